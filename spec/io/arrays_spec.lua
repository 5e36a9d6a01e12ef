local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local frames = build.frames(4, 3, 5)

describe("reading NPY", function()
  it("takes either byte order", function()
    for descr, code in pairs { ["<u2"] = "<I2", [">i4"] = ">i4", ["<f4"] = "<f", [">f8"] = ">d" } do
      check.gives(frames, check.file(build.npy(descr, { 4, 3, 5 }, build.pack(code, frames))))
    end
  end)

  it("takes Fortran order, over several tiles and with any number of axes", function()
    local t = tl.randn({ 900, 11, 19 }, { dtype = "float32" })
    local bytes = build.npy("<f4", t:shape(), build.pack("<f", t:transpose(1, 3):totable()), true)
    assert.equal(0, (check.read(bytes).frames - t):abs():max())
    local turned = tl.tensor(frames):transpose(1, 3):totable()
    check.gives(frames, check.file(build.npy(">u2", { 4, 3, 5 }, build.pack(">I2", turned), true)))
    t = tl.randn { 2, 3, 4, 5 }
    turned = t:transpose(1, 4):transpose(2, 3):totable()
    bytes = build.npy("<f8", t:shape(), build.pack("<d", turned), true)
    assert.same(t:totable(), tl.load(check.file(bytes)):totable())
    check.refused(bytes, "[2, 3, 4, 5]", "tl.load")
  end)

  it("takes half floats, booleans and scalars", function()
    local halves = build.pack("<I2", { 0x3C00, 0xC100, 0x0001, 0x7BFF, 0x7C00 })
    local loaded = tl.load(check.file(build.npy("<f2", { 5 }, halves)))
    assert.same({ 1, -2.5, 2 ^ -24, 65504, math.huge }, loaded:totable())
    assert.same({ 1 }, tl.load(check.file(build.npy("|b1", {}, "\1"))):totable())
  end)

  it("names what it does not read", function()
    check.refused(build.npy("<c16", { 1 }, ("\0"):rep(16)), "complex")
    check.refused(build.npy("|O", { 1 }, "pickle"), "Python objects")
    check.refused(build.npy("<f4", { 0, 3 }, ""), "no numbers")
    check.refused(build.npy("<f4", { -1 }, ""), "damaged")
    check.refused(build.npy("<u2", { 5, 3, 5 }, build.pack("<I2", frames)), "frame 5 is cut short")
  end)
end)

describe("values that float32 cannot hold", function()
  local function doubles(...)
    return build.npy("<f8", { 1, select("#", ...) }, build.pack("<d", { ... }))
  end

  it("are refused where they would be infinite, and a scale brings them in", function()
    check.refused(doubles(1, 1e39), "float32", "scale =")
    support.assert_close(1e29, check.read(doubles(1, 1e39), { scale = 1e-10 }).frames:max(), 1e-7)
    assert.equal(1e39, tl.load(check.file(doubles(1, 1e39))):max())
    assert.equal(math.huge, check.read(doubles(1, math.huge)).frames:max())
  end)

  it("are refused where their differences would be lost, and an offset keeps those", function()
    local bytes = doubles(1e9 + 0.25, 1e9 + 3)
    check.refused(bytes, "round away", "offset = -1000000000")
    assert.same({ 0.25, 3 }, check.read(bytes, { offset = -1e9 }).frames[1][1]:totable())
    assert.equal(1e9, check.read(doubles(0.25, 1e9 + 3)).frames:max())
    assert.equal(300, check.read(doubles(300.000001, 300.000002)).frames:max())
  end)
end)

describe("reading bare numbers", function()
  it("skips headers", function()
    local bytes = "title"
    for _, frame in ipairs(frames) do
      bytes = bytes .. "ab" .. build.pack(">f", frame)
    end
    check.gives(frames, check.file(bytes), {
      raw_shape = { 4, 3, 5 },
      raw_type = "float32",
      raw_big_endian = true,
      raw_header_bytes = 5,
      raw_frame_header_bytes = 2,
    })
  end)

  it("refuses a size that does not fit the shape, and half a layout", function()
    local bytes = build.pack("<I2", frames)
    local function refused(options, words)
      support.assert_raises(function()
        check.read(bytes, options)
      end, words)
    end
    refused({ raw_shape = { 3, 6 }, raw_type = "uint16" }, "frame 4 is cut short")
    refused({ raw_shape = { 2, 3, 5 }, raw_type = "uint16" }, "has 2 frames, and the file 4")
    refused({ raw_shape = { 1 << 40, 1 << 40 }, raw_type = "int8" }, "too few for one frame")
    refused({ raw_shape = { 3, 5 } }, "both raw_shape and raw_type")
    refused({}, "give raw_shape")
  end)

  it("reads a part of 10 GB", function()
    local count = 10000000000 // 30
    local path = check.sparse { [(count - 4) * 30] = build.pack("<I2", frames) }
    local part = { frames = { count - 3 }, raw_shape = { 3, 5 }, raw_type = "uint16" }
    assert.same(frames, tl.read(path, part).frames:totable())
  end)
end)

describe("reading PNG", function()
  local function png(header, ...)
    header.cols, header.rows = header.cols or 2, header.rows or select("#", ...)
    return build.png(header, { ... })
  end

  it("takes grey of any depth, interlaced too", function()
    local lines = {}
    for index, row in ipairs(frames[4]) do
      lines[index] = build.pack(">I2", row)
    end
    check.gives({ frames[4] }, check.file(png({ cols = 5, bits = 16 }, table.unpack(lines))))
    check.gives({ { { 1, 0 } } }, check.file(png({ bits = 1 }, "\x80")))
    local passes = png({ rows = 2, bits = 8, interlaced = true }, "\1", "\2", "\3\4")
    check.gives({ { { 1, 2 }, { 3, 4 } } }, check.file(passes))
  end)

  it("takes grey stored with alpha, as RGB or through a palette", function()
    local greys = build.png_chunk("PLTE", "\9\9\9\7\7\7")
    check.gives({ { { 7, 9 } } }, check.file(png({ bits = 8, colour = 4 }, "\7\255\9\0")))
    check.gives({ { { 7, 9 } } }, check.file(png({ bits = 8, colour = 2 }, "\7\7\7\9\9\9")))
    check.gives({ { { 7, 9 } } }, check.file(png({ bits = 8, colour = 3, before = greys }, "\1\0")))
  end)

  it("refuses false colour, but gives a palette's indices as an array", function()
    check.refused(png({ bits = 8, colour = 2 }, "\7\7\7\9\0\9"), "export the temperatures")
    local colours = build.png_chunk("PLTE", "\0\0\0\255\0\0")
    local bytes = png({ bits = 8, colour = 3, before = colours }, "\0\1")
    check.refused(bytes, "colour picture")
    assert.same({ { 0, 1 } }, tl.load(check.file(bytes)):totable())
  end)

  it("asks where the bytes of its counts seem to be swapped", function()
    local frame = (tl.randn({ 9, 12 }, { seed = 1 }) * 40 + 18000):floor():totable()
    local swapped = build.png_of_counts(frame, "<")
    check.gives({ frame }, check.file(build.png_of_counts(frame, ">")))
    check.refused(swapped, "byte order", "swap_bytes = true")
    check.gives({ frame }, check.file(swapped), { swap_bytes = true })
    local stored = frame[1][1] % 256 * 256 + frame[1][1] // 256
    assert.equal(stored, check.read(swapped, { swap_bytes = false }).frames[1][1][1])
    local widened = ((tl.tensor(frame) / 100):floor() * 256):totable()
    check.gives({ widened }, check.file(build.png_of_counts(widened, ">")))
  end)

  it("refuses damage and animation", function()
    local bytes = png({ bits = 8 }, "\1\2")
    check.refused(bytes:sub(1, -20), "cut short")
    check.refused(build.patch(bytes, #bytes - 21, "\3"), "damaged")
    local control = build.png_chunk("acTL", ("\0"):rep(8))
    check.refused(png({ bits = 8, before = control }, "\1\2"), "animated")
  end)
end)
