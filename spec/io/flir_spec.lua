local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local frames = build.frames(4, 3, 5)

describe("reading FLIR", function()
  local planck = build.PLANCK

  local function signal_of(celsius)
    return planck.r1 / (planck.r2 * (math.exp(planck.b / (celsius + 273.15)) - planck.f)) - planck.o
  end

  local function seq_file(block_of)
    local blocks = {}
    for index, frame in ipairs(frames) do
      local block = block_of and block_of(index) or {}
      block.milliseconds = block.milliseconds or 990 + (index - 1) * 100 // 3
      blocks[index] = build.fff(frame, block)
    end
    return table.concat(blocks)
  end

  local function counts(bytes, options)
    options = options or {}
    options.counts = true
    return check.read(bytes, options)
  end

  it("walks frames of unlike lengths and byte orders, whatever their bytes hold", function()
    local decoy = build.fff(frames[1]):sub(1, 160)
    local bytes = seq_file(function(index)
      return {
        extra = decoy:rep(index - 1),
        order = index % 2 == 0 and ">" or "<",
        lens = "\xB5\xFF",
      }
    end)
    check.gives(frames, check.file(bytes), { counts = true })
    local magic = { { 0x4646, 0x0046 } }
    assert.same({ magic, magic }, counts(build.fff(magic):rep(2)).frames:totable())
  end)

  it("inverts what a camera would see of a part", function()
    local function read(seen, block, options)
      local seq = check.read(build.fff({ { math.floor(seen + 0.5) } }, block), options)
      assert.equal("C", seq.unit)
      assert.near(60, seq.frames:max(), 0.01) -- a count is about 0.005 K
    end
    read(signal_of(60))
    read(0.75 * signal_of(60) + 0.25 * signal_of(20), { emissivity = 0.75 })
    local part = 0.5 * signal_of(60) + 0.5 * signal_of(35)
    read(part, { emissivity = 0.75 }, { emissivity = 0.5, reflected_c = 35 })
    local function through(share, celsius, signal)
      return share * signal + (1 - share) * signal_of(celsius)
    end
    -- Without a window, the air is one layer, as in FLIR's own software.
    read(through(math.exp(-0.0625 * math.sqrt(8)), 5, signal_of(60)), { distance_m = 8, air_c = 5 })
    local air = math.exp(-0.0625 * math.sqrt(8 / 2))
    read(
      through(air, 5, through(0.8, 30, through(air, 5, signal_of(60)))),
      {},
      { distance_m = 8, air_c = 5, window_transmission = 0.8, window_c = 30 }
    )
  end)

  it("follows a calibration that changes", function()
    local frame = { { 12000, 60000 } }
    local seq = check.read(build.fff(frame) .. build.fff(frame, { emissivity = 0.5 }))
    assert.is_true(seq.frames[2][1][1] > seq.frames[1][1][1] + 1)
  end)

  it("leaves clipping within the header's range of counts to be found", function()
    local blocks = {}
    for index, level in ipairs { 0, 0, 0, 9000, 5000, 3000, 2000, 1500, 1200, 1000 } do
      local frame = (tl.randn({ 12, 12 }, { seed = index }) * 20 + 12000 + level):clamp(0, 20000)
      blocks[index] = build.fff(frame:floor():totable(), { milliseconds = 20 * index })
    end
    local seq = check.read(table.concat(blocks))
    assert.is_nil(seq.saturation)
    assert.equal(seq.frames:max(), seq:check().saturation)
  end)

  it("asks for a stored setting that cannot be true, unless it has no effect", function()
    local frame = { { 30000 } }
    local sound = { emissivity = 0.9, distance_m = 2, window_transmission = 0.9 }
    local expected = check.read(build.fff(frame, sound)).frames:max()
    for _, case in ipairs {
      { "reflected_c", 293, 20 },
      { "reflected_c", -253, 20 },
      { "air_c", 293, 20 },
      { "window_c", -273.15, 20 },
      { "humidity", 1.5, 0.5 },
      { "emissivity", 0, 0.9 },
      { "emissivity", 90, 0.9 },
      { "distance_m", -1, 2 },
      { "window_transmission", 90, 0.9 },
    } do
      local name, stored, right = table.unpack(case)
      local bytes = build.fff(frame, setmetatable({ [name] = stored }, { __index = sound }))
      check.refused(bytes, "not credible", name .. " = ")
      assert.near(expected, check.read(bytes, { [name] = right }).frames:max(), 1e-4)
      assert.equal(30000, counts(bytes).frames:max())
    end
    local unset = { reflected_c = -273.15, air_c = 900, window_c = 900, window_transmission = 0 }
    assert.equal(
      check.read(build.fff(frame)).frames:max(),
      check.read(build.fff(frame, unset)).frames:max()
    )
  end)

  it("passes over spare bytes at the end, but not the start of a frame", function()
    check.gives(frames, check.file(seq_file() .. "\0\0"), { counts = true })
    check.refused(seq_file() .. "FF", "frame 5 is cut short")
    check.refused(seq_file() .. ("\0"):rep(64), "frame 5 is cut short")
  end)

  it("reads a radiometric JPEG, with plain pixels or a PNG in either byte order", function()
    local frame = (tl.tensor(frames[1]) + 12000):totable()
    local expected = check.read(build.fff(frame)).frames:totable()
    for _, order in ipairs { false, "<", ">" } do
      local block = build.fff(frame, { payload = order and build.png_of_counts(frame, order) })
      check.gives(expected, check.file(build.flir_jpeg(block .. "\0", 1000)))
    end
    local small = build.fff(frame, { payload = build.png_of_counts({ frame[1] }, "<") })
    check.refused(build.flir_jpeg(small, 1000), "size or depth")
    check.refused(build.flir_jpeg(build.fff(frame), 1000):sub(1, 1500), "lacks piece 3 of the 3")
  end)

  it("times JPEGs by their stamps, and never by the sensor's rate", function()
    local function times(step)
      local folder = support.folder()
      for index, frame in ipairs(frames) do
        local block = build.fff(frame, { milliseconds = step * index })
        support.write(("%s/IR_%d.jpg"):format(folder, index), build.flir_jpeg(block, 1000))
      end
      return tl.read(folder, { counts = true }).times
    end
    assert.same({ 0, 1.5, 3, 4.5 }, times(1500):totable())
    assert.is_nil(times(0))
  end)

  it("carries the error of lossy CSQ, and says to record SEQ", function()
    local lossless = build.fff(build.LOSSY_COUNTS)
    local bytes = lossless .. build.fff(build.LOSSY_COUNTS, { payload = build.LOSSY_JPEG_LS })
    assert.equal(9, counts(bytes).packing_error)
    assert.equal(18, counts(bytes, { scale = -2 }).packing_error)
    local seq = check.read(bytes)
    local actual = (seq.frames[2] - seq.frames[1]):abs():max()
    assert.is_true(actual > 0 and actual <= seq.packing_error + 1e-5)
    local coldest = seq.frames[2]:min()
    assert.near(9, signal_of(coldest) - signal_of(coldest - seq.packing_error), 0.01)
    check.noted(seq, "record SEQ")
    local path, right = check.file(bytes), { crop = { x = 2 } } -- Its first row is the coldest.
    assert.equal(tl.read(path, right).packing_error, check.streamed(path, right).packing_error)
    local first = check.read(bytes, { frames = { 1, 1 } })
    assert.same({ {} }, { first.notes, first.packing_error })
  end)

  it("gives counts, marked so, where the camera has no calibration", function()
    local bytes = seq_file(function()
      return { planck = { r1 = 0, r2 = 0, b = 0, f = 0, o = 0 } }
    end)
    local seq = check.read(bytes)
    assert.same({ "counts", frames }, { seq.unit, seq.frames:totable() })
    check.noted(seq, "no usable calibration")
    support.assert_raises(function()
      check.read(bytes, { emissivity = 0.9 })
    end, "emissivity applies only")
  end)

  it("never gives a stack of NaN", function()
    check.refused(seq_file(), "frame 1: most pixels have no temperature", "counts = true")
  end)

  it("gives each frame its time, so that lost and frozen frames are reported", function()
    local blocks, noise = {}, tl.randn { 30, 8, 8 }
    for index = 1, 30 do
      local frame = (noise[index == 21 and 20 or index] * 20 + 12000):totable()
      for _, row in ipairs(frame) do
        for col, value in ipairs(row) do
          row[col] = value // 1
        end
      end
      blocks[index] = build.fff(frame, { milliseconds = 20 * (index > 10 and index + 3 or index) })
    end
    local seq = check.read(table.concat(blocks))
    assert.same({ 0, 0.18, 0.26 }, { seq.times[1], seq.times[10], seq.times[11] })
    local report = tostring(seq:check()):lower()
    assert.matches("dropped[^\n]*3", report)
    assert.matches("repeated[^\n]*21", report)
  end)

  it("counts time from the file's first frame, unless the caller gives a rate", function()
    assert.same({ 0.033, 0.1 }, counts(seq_file(), { frames = { 2 }, step = 2 }).times:totable())
    support.assert_close(
      { 0, 2 / 29.97 },
      counts(seq_file(), { fps = 29.97, step = 2 }).times,
      1e-15
    )
  end)

  it("falls back on the nominal rate if the stamps stand still", function()
    local seq = counts(seq_file(function()
      return { milliseconds = 0 }
    end))
    assert.equal(3 / 30, seq.times[4])
    check.noted(seq, "time stamps do not rise at frame 2")
  end)

  it("names a frame that is cut short, and takes the whole ones on request", function()
    local whole = seq_file()
    for _, missing in ipairs { 1, 40, #whole // 4 - 70, #whole // 4 - 2 } do
      local bytes = whole:sub(1, -missing - 1)
      check.refused(bytes, "frame 4 is cut short")
      assert.equal(3, #counts(bytes, { whole_frames = true }).frames)
    end
  end)

  it("accounts for every frame in a file of over 4 GB", function()
    local pieces, at, gap = {}, 0, 0x70000000
    for index, frame in ipairs(frames) do
      pieces[at] = build.fff(frame, { extra_size = index < #frames and gap or 0 })
      at = at + #pieces[at] + gap
    end
    check.gives(frames, check.sparse(pieces), { counts = true })
  end)

  it("unpacks CSQ, whose last frame may lack its padding", function()
    local zeros = { { 0, 0, 0, 0 } }
    local block = build.fff(zeros, { payload = build.jpeg_ls_zeros(4) .. "\0\0\0\0" })
    assert.same({ zeros, zeros }, counts(block .. block:sub(1, -5)).frames:totable())
    check.refused(block .. block:sub(1, -7), "frame 2 is cut short")
    check.refused(build.fff(zeros, { payload = build.jpeg_ls_zeros(2) }), "JPEG-LS data is damaged")
  end)
end)
