local build = require "spec.io.build"

local frames = build.frames(3, 2, 4)
local small = { { 1, 2, 3 }, { 4, 5, 6 } }
local page = build.page(frames[1], "<f", { [270] = '{"shape": [2, 2, 4]}' })
local function one(code, tags)
  return build.tiff { build.page(small, code, tags) }
end
local ome = '<OME><Image><Pixels SizeT="2" PhysicalSizeX="3" TimeIncrement="2">'
  .. '<Plane TheT="0" DeltaT="1" DeltaTUnit="ms"/><Plane TheT="1" DeltaT="2"/>'
  .. "</Pixels></Image></OME>"
local described = build.page(small, "I1", { [270] = ome, [274] = 6 })
return {
  build.tiff { page, page, page, page },
  build.tiff { described, described },
  one("f", build.lerc(2, 3, "f", 20, 0.1)),
  one("I2", build.lerc(2, 3, "I2", 20, 2, build.zlib, 1)),
  one("f", build.lerc(2, 3, "f", 20, 0.1, build.zstandard, 2)),
  build.tiff { page, build.page(small, "I1", { [254] = 1 }), page },
  build.tiff({ build.page(frames[1], ">i8") }, { order = ">", big = true }),
  build.imagej(frames, 3, "frames=3\nunit=mm\nfinterval=20\ntunit=ms\n"),
  one("I1", { [259] = 8, [317] = 2, chunks = { build.zlib "abcdef" } }),
  one("I1", { [259] = 32773, [278] = 1, chunks = { "\2abc", "\xFEz" } }),
  one("I1", { [322] = 16, [323] = 16, chunks = { ("t"):rep(256) } }),
  one("I1", { [262] = 2, [277] = 4, [338] = 2, chunks = { ("aaaz"):rep(6) } }),
  one("I1", { [262] = 2, [277] = 3, [284] = 2, chunks = { "abcdef", "abcdef", "abcdef" } }),
  one("I1", { [258] = 1, [262] = 3, [320] = { 0, 9, 0, 9, 0, 9 }, chunks = { "\xA0\x40" } }),
  one("I2", { [258] = 12, chunks = { "0123456789" } }),
}
