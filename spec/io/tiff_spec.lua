local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

describe("reading TIFF", function()
  local frames = build.frames(4, 3, 5)

  local function pages(code, tags)
    local list = {}
    for index, frame in ipairs(frames) do
      list[index] = build.page(frame, code, tags)
    end
    return list
  end

  local function one_page(frame, code, tags)
    return build.tiff { build.page(frame, code, tags) }
  end

  it("takes every type in either byte order, also as BigTIFF", function()
    for _, order in ipairs { "<", ">" } do
      for index, code in ipairs { "I2", "i2", "I4", "i4", "I8", "i8", "f", "d" } do
        local layout = { order = order, big = index % 2 == 0 }
        check.gives(frames, check.file(build.tiff(pages(order .. code), layout)))
      end
    end
  end)

  it("keeps signs, and gives float64 where float32 would round", function()
    local narrow = tl.load(check.file(one_page({ { -128, 127 } }, "i1")))
    assert.same({ "float32", { { -128, 127 } } }, { narrow:dtype(), narrow:totable() })
    local wide = tl.load(check.file(one_page({ { 4294967295, 16777217 } }, "<I4")))
    assert.same({ "float64", { { 4294967295, 16777217 } } }, { wide:dtype(), wide:totable() })
  end)

  it("joins compressed strips, the last of them short", function()
    local frame = frames[1]
    local chunks = {
      build.zlib(build.pack("<I2", { frame[1], frame[2] })),
      build.zlib(build.pack("<I2", frame[3])),
    }
    local tags = { [259] = 8, [278] = 2, chunks = chunks }
    check.gives({ frame }, check.file(one_page(frame, "<I2", tags)))
  end)

  it("joins tiles that overhang the frame", function()
    local padded, tiles = tl.tensor(build.frames(1, 32, 32)[1]), {}
    for index = 0, 3 do
      local top, left = index // 2 * 16, index % 2 * 16
      local tile = padded:slice(1, top + 1, top + 16):slice(2, left + 1, left + 16)
      tiles[index + 1] = build.pack("<I2", tile:totable())
    end
    local frame = build.frames(1, 20, 27)[1]
    local tags = { [322] = 16, [323] = 16, chunks = tiles }
    check.gives({ frame }, check.file(one_page(frame, "<I2", tags)))
  end)

  it("unpacks 1-bit and 12-bit samples", function()
    local mask = one_page({ { 0, 0, 0 }, {} }, "I1", { [258] = 1, chunks = { "\xA0\x40" } })
    assert.same({ { 1, 0, 1 }, { 0, 1, 0 } }, tl.load(check.file(mask)):totable())
    local packed = one_page({ { 0, 0 } }, "I2", { [258] = 12, chunks = { "\xAB\xC1\x23" } })
    assert.same({ { 0xABC, 0x123 } }, tl.load(check.file(packed)):totable())
  end)

  it("leaves out thumbnails and odd pages, and says so", function()
    local list = pages "<I2"
    table.insert(list, 1, build.page({ { 1 } }, "I1"))
    table.insert(list, 3, build.page(frames[1], "<I2", { [254] = 1 }))
    check.gives(frames, check.file(build.tiff(list)))
    check.noted(check.read(build.tiff(list)), "left out 2 of the 6 pages")
  end)

  it("reads grey stored as RGB, and refuses false colour", function()
    local function rgb(tags)
      tags[262], tags[277] = 2, tags[277] or 3
      return one_page({ { 0, 0 } }, "I1", tags)
    end
    check.gives({ { { 7, 9 } } }, check.file(rgb { chunks = { "\7\7\7\9\9\9" } }))
    check.gives({ { { 7, 9 } } }, check.file(rgb { [277] = 4, chunks = { "\7\7\7\1\9\9\9\2" } }))
    local planes =
      { [270] = '{"shape": [3, 1, 2]}', [284] = 2, chunks = { "\7\9", "\7\9", "\7\9" } }
    check.gives({ { { 7, 9 } } }, check.file(rgb(planes)))
    check.refused(rgb { chunks = { "\7\7\7\9\9\8" } }, "x = 2, y = 1", "export the temperatures")
  end)

  it("takes a palette of colours for labels, and not for a recording", function()
    local map = { 0, 0xFFFF, 0, 0, 0, 0 }
    local bytes = one_page(
      { { 0, 0 } },
      "I1",
      { [258] = 1, [262] = 3, [320] = map, chunks = { "\x40" } }
    )
    assert.same({ { 0, 1 } }, tl.load(check.file(bytes)):totable())
    check.refused(bytes, "colour picture")
  end)

  it("names what it does not read", function()
    check.refused(one_page(frames[1], "I2", { [259] = 34712 }), "compression 34712")
    check.refused(one_page({ { 1 } }, "I1", { [259] = 7 }), "JPEG")
    check.refused(one_page({ { 1 } }, "d", { [339] = 6 }), "complex")
    check.refused(one_page({ { 1 } }, "I3"), "24-bit")
    check.refused(build.imagej(frames, 4, "channels=2\nframes=2\n"), "hyperstack")
    local ome = '<OME><Pixels SizeC="2" SizeT="2" SizeZ="1"/></OME>'
    check.refused(one_page(frames[1], "I2", { [270] = ome }), "hyperstack")
  end)

  it("reads all of an ImageJ stack with one directory, with its scales", function()
    local bytes = build.imagej(frames, 4, "frames=4\nunit=cm\nfinterval=12.5\ntunit=ms\nfps=7\n")
    check.gives(frames, check.file(bytes))
    local seq = check.read(bytes)
    assert.equal(5, seq.pixel_mm)
    support.assert_close({ 0, 0.0125, 0.025, 0.0375 }, seq.times, 1e-12)
    assert.is_nil(check.read(build.imagej(frames, 4, "fps=7\n")).times)
  end)

  it("knows ImageJ's spellings of its units", function()
    local lengths = { ["\\u00B5m"] = 1e-3, ["µm"] = 1e-3, microns = 1e-3, inch = 25.4, nm = 1e-6 }
    for unit, size in pairs(lengths) do
      local seq = check.read(build.imagej(frames, 4, "unit=" .. unit .. "\n"))
      support.assert_close(size / 2, seq.pixel_mm, 1e-12)
    end
    for unit, size in pairs { seconds = 1, ["\\u00B5s"] = 1e-6, usec = 1e-6, minutes = 60 } do
      local seq = check.read(build.imagej(frames, 4, "finterval=2\ntunit=" .. unit .. "\n"))
      support.assert_close(2 * size, seq.times[2], 1e-12)
    end
    check.noted(check.read(build.imagej(frames, 4, "unit=cubit\n")), "give pixel_mm")
    assert.same({}, check.read(build.imagej(frames, 4, "unit=pixel\n")).notes)
  end)

  it("takes no pixel size from oblong pixels, or from a screen's 72 to the inch", function()
    local function read(unit, across, down)
      local tags = { [270] = "ImageJ=1\nunit=" .. unit, [282] = { across, 1 }, [283] = { down, 1 } }
      return check.read(one_page(frames[1], "<I2", tags))
    end
    assert.equal(0.5, read("mm", 2, 2).pixel_mm)
    assert.equal(0.5, read("mm\nyunit=cm", 2, 20).pixel_mm)
    assert.is_nil(read("mm", 2, 4).pixel_mm)
    check.noted(read("mm", 2, 4), "0.5 mm wide and 0.25 mm high")
    assert.is_nil(read("inch", 72, 72).pixel_mm)
  end)

  local function ome(...)
    local list = pages "<I2"
    local images = "<Image><Pixels " .. table.concat({ ... }, "</Pixels></Image><Image><Pixels ")
    list[1][270] = '<?xml version="1.0"?><OME>' .. images .. "</Pixels></Image></OME>"
    return build.tiff(list)
  end

  it("takes OME's sizes, intervals and times", function()
    local seq = check.read(ome 'SizeT="4" PhysicalSizeX="250" TimeIncrement="0.5">')
    assert.same({ 0.25, 1.5 }, { seq.pixel_mm, seq.times[4] })
    local units =
      "PhysicalSizeX='2' PhysicalSizeXUnit='mm' TimeIncrement='20' TimeIncrementUnit='ms'"
    seq = check.read(ome(units .. ' PhysicalSizeY="2000" PhysicalSizeYUnit="&#181;m">'))
    support.assert_close({ 2, 0.02 }, tl.tensor { seq.pixel_mm, seq.times[2] }, 1e-12)
    assert.is_nil(check.read(ome 'PhysicalSizeX="250" PhysicalSizeY="500">').pixel_mm)
    local planes = ('<Plane TheT="%d" DeltaT="%d"/>'):rep(4):format(0, 0, 1, 1, 2, 2, 3, 5)
    seq = check.read(ome('SizeT="4" TimeIncrement="1">' .. planes), { frames = { 2 } })
    assert.same({ 1, 2, 5 }, seq.times:totable())
  end)

  it("lists several series, and takes the one named or all", function()
    local shaped, unlike = pages "<I2", pages "<I2"
    shaped[1][270], shaped[3][270] = '{"shape": [2, 3, 5]}', '{"shape": [2, 3, 5]}'
    unlike[3], unlike[4] = build.page(frames[3], "<f"), build.page(frames[4], "<f")
    local images = ome('SizeT="2" PhysicalSizeX="1">', 'SizeT="2" PhysicalSizeX="500">')
    for _, bytes in ipairs { build.tiff(shaped), build.tiff(unlike), images } do
      check.refused(bytes, "2 series", "2 (2 of 5 x 3 pixels", "series = 1")
      check.gives({ frames[3], frames[4] }, check.file(bytes), { series = 2 })
      support.assert_raises(function()
        check.read(bytes, { series = 3 })
      end, "2 series")
    end
    assert.equal(0.5, check.read(images, { series = 2 }).pixel_mm)
    check.gives(frames, check.file(build.tiff(shaped)), { series = "all" })
  end)

  it("makes one series of frames that each have a description", function()
    for _, shape in ipairs { "3, 5", "4, 3, 5" } do
      check.gives(
        frames,
        check.file(build.tiff(pages("<I2", { [270] = '{"shape": [' .. shape .. "]}" })))
      )
    end
  end)

  it("takes the temperatures, and not the previews of them", function()
    local list, preview = {}, build.page(build.frames(1, 6, 9)[1], "I1")
    for index, page in ipairs(pages "<f") do
      list[2 * index - 1], list[2 * index] = preview, page
    end
    check.gives(frames, check.file(build.tiff(list)))
    check.gives({ frames[1] }, check.file(build.tiff { list[1], list[2] }))
  end)

  it("turns the frames as their orientation says", function()
    local shown = { -- of the stored { { 1, 2, 3 }, { 4, 5, 6 } }, by the TIFF specification
      { { 1, 2, 3 }, { 4, 5, 6 } },
      { { 3, 2, 1 }, { 6, 5, 4 } },
      { { 6, 5, 4 }, { 3, 2, 1 } },
      { { 4, 5, 6 }, { 1, 2, 3 } },
      { { 1, 4 }, { 2, 5 }, { 3, 6 } },
      { { 4, 1 }, { 5, 2 }, { 6, 3 } },
      { { 6, 3 }, { 5, 2 }, { 4, 1 } },
      { { 3, 6 }, { 2, 5 }, { 1, 4 } },
    }
    local untagged = build.page(shown[1], "I1")
    for tag, frame in ipairs(shown) do
      local path = check.file(build.tiff { build.page(shown[1], "I1", { [274] = tag }), untagged })
      check.gives({ frame, frame }, path)
      assert.same({ frame, frame }, tl.load(path):totable())
    end
    check.refused(build.tiff { untagged, build.page(shown[1], "I1", { [274] = 3 }) }, "orientation")
  end)

  it("carries the error that LERC was allowed", function()
    local function read(code, ...)
      return check.read(one_page(frames[1], code, build.lerc(3, 5, code, 20, ...)))
    end
    local seq = read("f", 0.125)
    assert.same({ 20, 0.125 }, { seq.frames:min(), seq.packing_error })
    check.noted(seq, "up to 0.12")
    assert.equal(0.25, read("f", 0.25, build.zlib, 1).packing_error)
    assert.equal(3, read("I2", 3, build.zstandard, 2).packing_error)
    assert.is_nil(read("f", 0).packing_error)
    assert.is_nil(read("I2", 0.5).packing_error)
  end)

  it("reads the end of an ImageJ stack of over 4 GB", function()
    local count, frame_bytes = 200000000, 3 * 5 * 2
    local start = build.imagej({ frames[1] }, count)
    local last_at = #start + (count - 2) * frame_bytes
    local path = check.sparse { [0] = start, [last_at] = build.pack(">I2", frames[4]) }
    assert.same({ frames[4] }, tl.read(path, { frames = { count } }).frames:totable())
  end)

  it("names a frame that is cut short, and takes the whole ones on request", function()
    local whole = build.tiff(pages "<I2")
    local cut = { whole:sub(1, -2), whole:sub(1, -60), build.imagej(frames, 4):sub(1, -2) }
    for _, bytes in ipairs(cut) do
      check.refused(bytes, "frame 4 is cut short", "whole_frames")
      local seq = check.read(bytes, { whole_frames = true })
      assert.same({ table.unpack(frames, 1, 3) }, seq.frames:totable())
      check.noted(seq, "frame 4 is cut short")
      assert.equal(3, #check.read(bytes, { frames = { 1, 3 } }).frames)
    end
  end)

  it("looks no further than it must for the first frames", function()
    local list = {}
    for index, frame in ipairs(build.frames(30, 3, 5)) do
      list[index] = build.page(frame, "<I2")
    end
    for index = 20, 30 do
      list[index] = build.page(build.frames(1, index, 1)[1], "<I2")
    end
    check.refused(build.tiff(list), "one size and type")
    assert.same(frames, check.read(build.tiff(list), { frames = { 1, 4 } }).frames:totable())
  end)

  it("holds a claim of one-bit pixels against the file as if they were bytes", function()
    local tags = { [256] = 20000, [257] = 20000, [258] = 1, [259] = 8 }
    check.refused(one_page(frames[1], "I1", tags), "claims 400 MB")
  end)

  it("names a frame whose compressed data is damaged", function()
    check.refused(one_page(frames[1], "I2", { [259] = 8 }), "frame 1 is damaged")
  end)

  it("applies a scale and an offset before rounding to float32", function()
    local seq =
      check.read(one_page({ { 7329 } }, "<I2"), { scale = 0.04, offset = -273.15, unit = "C" })
    support.assert_close(20.01, seq.frames:max(), 1e-7)
    assert.equal("C", seq.unit)
  end)
end)
