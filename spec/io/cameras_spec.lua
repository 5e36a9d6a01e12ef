local build = require "spec.io.build"
local cameras = require "spec.io.cameras"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local frames = build.frames(4, 3, 5)

describe("reading PTW", function()
  local before_midnight = 24 * 360000 - 4
  local stamps = { before_midnight, before_midnight + 3, before_midnight + 6, before_midnight + 9 }

  it("gives counts, timed across midnight", function()
    local bytes = build.ptw(frames, stamps)
    check.gives(frames, check.file(bytes))
    local seq = check.read(bytes)
    assert.same({ "counts", 16383 }, { seq.unit, seq.saturation })
    assert.same({ 0, 0.03, 0.06, 0.09 }, seq.times:totable())
    assert.same({ 0.09 }, check.read(bytes, { frames = { 4 } }).times:totable())
  end)

  it("trusts the stamps over the header's period, and says so", function()
    check.noted(check.read(build.ptw(frames, { 0, 3, 6, 9 })), "says 100 frames a second")
    assert.same({}, check.read(build.ptw(frames, { 0, 1, 2, 3 })).notes)
  end)

  it("names a frame that is cut short", function()
    check.refused(build.ptw(frames, stamps):sub(1, -2), "frame 4 is cut short")
  end)
end)

describe("reading FPF", function()
  it("gives kelvin in any of its types", function()
    for _, code in ipairs { "i2", "i4", "f", "d" } do
      check.gives({ frames[2] }, check.file(cameras.fpf(frames[2], code)))
    end
    local seq = check.read(cameras.fpf(frames[1], "f"))
    assert.same({ "K" }, { seq.unit, seq.times })
    assert.is_nil(check.read(cameras.fpf(frames[1], "f", nil, 2)).unit) -- the object's signal
  end)

  it("times a folder by its dates", function()
    local folder = support.folder()
    support.write(
      folder .. "/1.fpf",
      cameras.fpf(frames[1], "f", { 2023, 12, 31, 23, 59, 59, 900 })
    )
    support.write(folder .. "/2.fpf", cameras.fpf(frames[2], "f", { 2024, 1, 1, 0, 0, 0, 25 }))
    assert.same({ 0, 0.125 }, tl.read(folder).times:totable())
  end)

  it("refuses damage", function()
    local bytes = cameras.fpf(frames[1], "f")
    check.refused(bytes:sub(1, -2), "cut short")
    check.refused(build.patch(bytes, 42, "\4"), "FPF header")
  end)
end)

describe("reading SFMOV", function()
  it("gives floats or counts", function()
    check.gives(frames, check.file(cameras.sfmov(frames, "Flt32", "<f")))
    check.gives(frames, check.file(cameras.sfmov(frames, "Int16", ">I2", "BytOrd HL\r\n")))
    local seq = check.read(cameras.sfmov({ { { 65000 } } }, "Int16", "<I2"))
    assert.same({ "counts", 65000 }, { seq.unit, seq.frames:max() })
    assert.is_nil(check.read(cameras.sfmov(frames, "Flt32", "<f")).unit)
  end)

  it("refuses too few bytes, too many, and an unknown type", function()
    local bytes = cameras.sfmov(frames, "Flt32", "<f")
    check.refused(bytes:sub(1, -2), "frame 4 is cut short")
    check.refused(bytes .. "xy", "2 bytes more")
    check.refused(cameras.sfmov(frames, "RGB24", "<f"), "DaType")
  end)
end)

describe("reading EchoTherm", function()
  it("finds the counts from the end of the file, and takes the rate", function()
    check.gives(frames, check.file(cameras.echotherm(frames)))
    local seq = check.read(cameras.echotherm(frames))
    assert.same({ "counts", 0.016 }, { seq.unit, seq.times[2] })
  end)

  it("refuses a cut, and another depth", function()
    check.refused(cameras.echotherm(frames):sub(1, -31), "cut short")
    check.refused(cameras.echotherm(frames):gsub("Pixel=16", "Pixel=12"), "16 bits")
  end)
end)

describe("reading HCC", function()
  local function hcc(header_of)
    local bytes = ""
    for index, frame in ipairs(frames) do
      bytes = bytes .. cameras.hcc(frame, header_of and header_of(index) or {})
    end
    return bytes
  end

  it("applies each frame's own scale and offset, and then the caller's", function()
    check.gives(frames, check.file(hcc()))
    local bytes = hcc(function(index)
      return { exponent = -index, offset = 10 * index }
    end)
    assert.equal(311 / 8 + 30, check.read(bytes).frames[3][1][1])
    assert.equal(
      2 * (311 / 8 + 30) + 1,
      check.read(bytes, { scale = 2, offset = 1 }).frames[3][1][1]
    )
  end)

  it("takes the stamps, and no unit", function()
    local seq = check.read(hcc(function(index)
      return { ticks = 9000000 + 625000 * index }
    end))
    assert.same({ { 0, 0.0625, 0.125, 0.1875 } }, { seq.times:totable(), seq.unit })
  end)

  it("refuses damage and old versions, and leaves text that starts alike", function()
    check.refused(hcc():sub(1, -2), "frame 4 is cut short")
    check.refused(build.patch(hcc(), #hcc() // 2, "XX"), "frame 3 is damaged")
    check.refused(cameras.hcc(frames[1], { version = 9 }), "before 10")
    assert.equal(30, #tl.load(check.file("TC1\tTC2\n" .. ("20.5\t21.5\n"):rep(30))))
  end)
end)

describe("reading IRB", function()
  -- A high byte h and a low byte l give 200 + h^2 + (2 h + 1) l / 256.
  local kelvin = {}
  for index, frame in ipairs(frames) do
    local counts = tl.tensor(frame)
    local high = (counts / 256):floor()
    kelvin[index] = (200 + high ^ 2 + (2 * high + 1) * (counts / 256 - high)):totable()
  end

  local function images(image_of)
    local list = {}
    for index, frame in ipairs(frames) do
      list[index] = cameras.irb_image(frame, image_of and image_of(index) or {})
    end
    return list
  end

  it("goes between the entries of its table, packed or not, listed or linked", function()
    local mixed = images(function(index)
      return { compression = index % 2 }
    end)
    check.gives(kelvin, check.file(cameras.irb(mixed)))
    check.gives(kelvin, check.file(cameras.irb(mixed, "VARIOCAM", true)))
    local top = check.read(cameras.irb { cameras.irb_image({ { 0xFF80 } }, {}) })
    assert.same({ "K", 200 + 255 ^ 2 }, { top.unit, top.frames:max() })
  end)

  it("takes milliseconds of the second, or since the start", function()
    local function times(step, wrap)
      local timed = images(function(index)
        local ms = 700 + step * (index - 1)
        return { seconds = ms // 1000, ms = ms % wrap }
      end)
      return check.read(cameras.irb(timed)).times:totable()
    end
    assert.same({ 0, 0.25, 0.5, 0.75 }, times(250, 1000))
    assert.same({ 0, 0.25, 0.5, 0.75 }, times(250, 1000000))
    assert.same({ 0, 1.05, 2.1, 3.15 }, times(1050, 1000))
  end)

  it("refuses by name what is not understood", function()
    check.refused(cameras.irb(images(), "oSaveIRB"), "oSaveIRB", "IRBIS")
    check.refused(
      cameras.irb { cameras.irb_image(frames[1], { compression = 2 }) },
      "compression 2"
    )
  end)

  it("refuses damage, and links that go round in a circle", function()
    check.refused(cameras.irb(images()):sub(1, -2), "frame 4 is cut short")
    local packed = cameras.irb { cameras.irb_image(frames[1], { compression = 1 }) }
    check.refused(build.patch(packed, #packed - 2, "\1"), "packed pixels are damaged")
    local video = cameras.irb(images(), "VARIOCAM", true)
    local back = string.pack("<I4I4", 128, #images()[1])
    check.refused(build.patch(video, #video - 64 + 12, back), "is damaged")
  end)
end)
