local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local function saved(name, value)
  local path = support.folder() .. "/" .. name
  if type(value) == "table" then
    value:save(path)
  else
    tl.save(path, value)
  end
  return path
end

local endings = { "tif", "TIFF", "mat" }

describe("tl.save", function()
  it("gives back every bit, with the type and the shape", function()
    for _, ending in ipairs { "npy", table.unpack(endings) } do
      for _, shape in ipairs { { 3, 1 }, { 1, 2, 3 }, { 3, 4, 5 }, { 2, 3, 2, 4 } } do
        for _, dtype in ipairs { "float32", "float64" } do
          local t = tl.randn(shape, { dtype = dtype }):transpose(1, 2)
          local loaded = tl.load(saved("t." .. ending, t))
          assert.same({ dtype, t:totable() }, { loaded:dtype(), loaded:totable() })
        end
      end
    end
  end)

  it("writes a TIFF page of several strips", function()
    local t = tl.randn { 2, 300, 1000 }
    assert.equal(0, (tl.load(saved("t.tif", t)) - t):abs():max())
  end)

  it("writes NPY as NumPy does", function()
    local header = "{'descr': '<f8', 'fortran_order': False, 'shape': (2,)}"
    local padded = header .. (" "):rep(117 - #header) .. "\n"
    local expected = "\x93NUMPY\1\0" .. string.pack("<s2dd", padded, -0.0, math.huge)
    local path = saved("t.npy", tl.tensor { -0.0, math.huge })
    assert.equal(expected, support.read(path))
    assert.equal(expected, support.read(saved("again.npy", tl.load(path))))
  end)

  it("writes CSV with no more digits than it takes", function()
    local t = tl.tensor { { 0.1, -2 }, { 1 / 3, 1e21 } }
    assert.equal("0.1,-2\n0.33333333333333331,1e+21\n", support.read(saved("t.csv", t)))
    assert.equal("0.1\n-2\n", support.read(saved("t.csv", t[1]:to "float32")))
    t = tl.randn { 300, 40 }
    assert.equal(0, (tl.load(saved("t.csv", t)) - t):abs():max())
  end)

  it("refuses an unknown ending, and a stack as CSV", function()
    support.assert_raises(function()
      saved("t.png", tl.zeros { 2, 2 })
    end, ".npy, .tif, .csv or .mat")
    support.assert_raises(function()
      saved("t.csv", tl.zeros { 2, 2, 2 })
    end, "CSV holds a matrix")
  end)

  it("notices that the disk takes no more, and leaves the earlier file whole", function()
    local folder = support.folder()
    local ran = support.run_lua(
      ([[
        for _, ending in ipairs { "csv", "mat", "npy", "tif" } do
          local path = %q .. "/t." .. ending
          io.open(path, "w"):write("earlier"):close()
          print(select(2, pcall(tl.save, path, tl.randn { 100, 100 })), io.open(path):read "a")
        end
      ]]):format(folder),
      "trap '' XFSZ; ulimit -f 20;"
    )
    assert.equal(4, select(2, ran.stdout:gsub("cannot write: File too large\tearlier", "")))
    assert.same({ "t.csv", "t.mat", "t.npy", "t.tif" }, support.list(folder))
  end)
end)

describe("seq:save", function()
  local function plate()
    return tl.sequence(
      tl.tensor(build.frames(5, 4, 6)),
      { fps = 29.97, unit = "°C", pixel_mm = 0.58 }
    )
  end

  it("keeps all that is known of a recording", function()
    local seq = plate():crop({ x = 2, width = 4 }):prepare()
    seq.saturation, seq.notes = 1000.5, { "simulated, not measured" }
    for _, ending in ipairs(endings) do
      local back = tl.read(saved("seq." .. ending, seq))
      assert.same(
        { seq.frames:totable(), seq.times:totable() },
        { back.frames:totable(), back.times:totable() }
      )
      for _, field in ipairs { "unit", "pixel_mm", "saturation", "window", "prepared", "notes" } do
        assert.same(seq[field], back[field])
      end
    end
  end)

  it("invents nothing", function()
    local back = tl.read(saved("seq.tif", tl.sequence(plate().frames)))
    assert.same({}, { back.times, back.unit, back.pixel_mm, back.prepared })
  end)

  it("lets the reader take a part, and the caller override", function()
    local path = saved("seq.tif", plate():crop { y = 2 })
    local part = tl.read(path, { frames = { 2, 5 }, step = 3, crop = { x = 3, y = 2 } })
    assert.same({ 1 / 29.97, 4 / 29.97 }, part.times:totable())
    assert.same({ x = 3, y = 3, bin = 1, rows = 4, cols = 6 }, part.window)
    local other = tl.read(path, { fps = 10, unit = "K", pixel_mm = 2 })
    assert.same({ 0.4, "K", 2 }, { other.times[5], other.unit, other.pixel_mm })
    assert.is_nil(tl.read(path, { scale = 2 }).unit)
  end)

  it("keeps the error of lossy packing, as every part of the sequence does", function()
    local lossy = require("thermolua.sequence").derive(plate(), { packing_error = 0.125 })
    local part = lossy:range(2):crop({ x = 2 }):bin({ pixels = 2 }):prepare { flash = false }
    assert.equal(0.125, part.packing_error)
    for _, ending in ipairs(endings) do
      assert.equal(0.25, tl.read(saved("seq." .. ending, part), { scale = 2 }).packing_error)
    end
  end)

  it("refuses metadata of a newer version, and damaged metadata", function()
    local bytes = support.read(saved("seq.tif", plate()))
    check.refused(bytes:gsub('"format_version":3', '"format_version":4'), "version 4")
    check.refused(bytes:gsub('"pixel_mm":0.58', '"pixel_mm":true'), "pixel_mm")
  end)

  it("never writes over a file while something read from it lives", function()
    local path = saved("seq.tif", plate())
    local frames = tl.read(path).frames
    collectgarbage()
    support.assert_raises(function()
      tl.save(path, frames)
    end, "this is an input")
  end)
end)
