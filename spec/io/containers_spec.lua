-- Files of named arrays. spec/reference/containers.py wrote the HDF5 files.
local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local frames = build.frames(5, 3, 4)
local kelvin = (tl.tensor(frames) / 4 + 290):totable()

describe("reading HDF5", function()
  local PYTHERMONDT, ARRAYS = "spec/reference/pythermondt.h5", "spec/reference/arrays.h5"

  local function refused(variable, ...)
    support.assert_raises(function()
      tl.read(ARRAYS, { variable = variable })
    end, ...)
  end

  it("gives pyThermoNDT's temperatures, times, lamp and labels", function()
    check.gives(kelvin, PYTHERMONDT)
    local seq = tl.read(PYTHERMONDT, { step = 2 })
    assert.same(
      { "K", { 0, 4, 9 }, { 0, 1, 0 } },
      { seq.unit, seq.times:totable(), seq.lamp:totable() }
    )
    assert.same({ 3, 4, 5 }, tl.load(PYTHERMONDT):shape())
    assert.equal(534, tl.load(PYTHERMONDT):max())
    assert.same({ 0, 1, 0, 0 }, tl.read_labels(PYTHERMONDT)[2]:totable())
  end)

  it("lists several arrays, and takes the one named", function()
    refused(nil, "channel (5 x 3 x 4 x 1)", "series/frame_* (5 x 3 x 4)", "variable =")
    for _, variable in ipairs { "/timed/cube", "timed.cube", "series", "channel", "spectrum" } do
      check.gives(frames, ARRAYS, { variable = variable })
    end
    assert.same({ 7.5 }, tl.load(ARRAYS, { variable = "scalar" }):totable())
    assert.same(frames, (-tl.load(ARRAYS, { variable = "many" })[2]):totable())
  end)

  it("heeds the units, and takes only the times that lie beside the frames", function()
    local seq = tl.read(ARRAYS, { variable = "timed" })
    assert.same({ "C", 0.16 }, { seq.unit, seq.times[5] })
    assert.is_nil(tl.read(ARRAYS, { variable = "channel" }).times)
    seq = tl.read(ARRAYS, { variable = "spectrum" })
    assert.is_nil(seq.times)
    check.noted(seq, "DomainValues may not be in seconds")
  end)

  it("carries the error of the scale-offset filter", function()
    local seq = tl.read(ARRAYS, { variable = "rounded" })
    assert.near(0.1, seq.packing_error, 1e-12)
    assert.is_true((seq.frames - tl.tensor(frames) - 0.123):abs():max() < seq.packing_error)
  end)

  it("names what it does not read", function()
    refused("lzf", "LZF", "gzip")
    refused("elsewhere", "other files")
    refused("title", "text")
    refused("many", "[2, 5, 3, 4]")
    check.refused(support.read(PYTHERMONDT):sub(1, -100), "damaged or cut short")
  end)

  it("survives damage anywhere, without a word from the library #slow", function()
    local ran = support.run_lua(([[
      local sound, path, failures = io.open(%q):read "a", %q, 0
      for at = 9, #sound, 401 do
        local file = io.open(path, "wb")
        file:write(sound:sub(1, at - 1), "\255\255", sound:sub(at + 2)):close()
        failures = failures + (pcall(tl.read, path) and 0 or 1)
      end
      io.write(tostring(failures > 0))
    ]]):format(PYTHERMONDT, check.file ""))
    assert.same({ status = 0, stdout = "true", stderr = "" }, ran)
  end)
end)

describe("reading NPZ", function()
  local function member(name, values)
    local t = tl.tensor(values)
    return { name .. ".npy", build.npy("<f8", t:shape(), build.pack("<d", values)) }
  end

  local function beside(...)
    return check.read(build.zip { member("cube", frames), member(...) })
  end

  it("takes a stack, or a series of matrices, packed or not", function()
    local series = { { "name.npy", build.npy("<U1", {}, "a\0\0\0") }, { "notes.txt", "words" } }
    for index, frame in ipairs(frames) do
      series[index + 2] = member("arr_" .. index + 7, frame)
    end
    for _, deflated in ipairs { false, true } do
      check.gives(frames, check.file(build.zip({ member("cube", frames) }, deflated)))
      check.gives(frames, check.file(build.zip(series, deflated)))
    end
  end)

  it("skips to the frames that are wanted", function()
    local large = build.frames(4, 48, 48)
    local bytes = build.zip { member("cube", large) }
    assert.same(
      { large[2], large[4] },
      check.read(bytes, { frames = { 2 }, step = 2 }).frames:totable()
    )
  end)

  it("notices a cut and a changed byte", function()
    local bytes = build.zip { member("cube", frames) }
    check.refused(bytes:sub(1, -30), "damaged or cut short")
    check.refused(build.patch(bytes, 300, "\1"), "damaged")
    check.refused(build.zip { { "a.npy", member("a", frames)[2]:sub(1, -2) } }, "a: ", "cut short")
  end)

  it("takes times that can only be seconds", function()
    assert.equal(0.5, beside("t", { 0, 0.125, 0.25, 0.375, 0.5 }).times[5])
    assert.equal(8, beside("time_s", { 0, 2, 4, 6, 8 }).times[5])
    local clock = (tl.arange(5) / 8 + 1700000000):totable()
    assert.equal(0.5, beside("timestamps", clock).times[5])
    for _, step in ipairs { 1, 33.3, 1 / 86400 } do
      local seq = beside("time", (tl.arange(5) * step):totable())
      assert.is_nil(seq.times)
      check.noted(seq, "time may not be in seconds")
    end
  end)

  it("leaves out a vector that does not fit the frames", function()
    check.noted(beside("times", { 0, 0.1 }), "times has not a number for each frame")
    check.noted(beside("lamp", { 0, 1, 0 / 0, 0, 0 }), "lamp has not a number for each frame")
    check.noted(beside("LookUpTable", { 290, 291 }), "not indices")
  end)
end)

describe("pyThermoNDT's MATLAB files", function()
  local function result(indices, entries, more)
    local fields = { "Tdata", "LookUpTable" }
    local values = {
      build.mat_cube("", indices),
      build.mat_vector("", (tl.arange(entries) / 4 + 289.75):totable()),
    }
    for name, vector in pairs(more or {}) do
      fields[#fields + 1], values[#values + 1] = name, build.mat_vector("", vector)
    end
    return build.mat { build.mat_struct("SimResult", fields, values) }
  end

  it("give kelvin and times", function()
    local bytes = result(frames, 535, { Time = { 0, 2, 4, 6, 9 } })
    check.gives(kelvin, check.file(bytes))
    local seq = check.read(bytes)
    assert.same({ "K", { 0, 2, 4, 6, 9 } }, { seq.unit, seq.times:totable() })
    check.refused(result(frames, 534), "index 534", "534 entries")
  end)

  it("hand the lamp's signal to preparation", function()
    local indices, times, lamp = {}, {}, {}
    for frame = 1, 40 do
      local heat = math.sqrt(math.max(frame - 5, 0)) - math.sqrt(math.max(frame - 15, 0))
      local image = (tl.randn({ 8, 8 }, { seed = frame }) + 100 + 100 * heat):floor()
      indices[frame], times[frame] = image:totable(), frame / 10
      lamp[frame] = frame > 5 and frame <= 15 and 1 or 0
    end
    local seq = check.read(result(indices, 500, { Time = times, ExcitationSignal = lamp }))
    assert.same(lamp, seq.lamp:totable())
    assert.near(1, seq:prepare().excitation.duration_s, 0.1)
  end)
end)
