local build = require "spec.io.build"

local frames = build.frames(3, 2, 4)
return {
  build.npy("<u2", { 3, 2, 4 }, build.pack("<I2", frames)),
  build.npy(">f8", { 3, 2, 4 }, build.pack(">d", frames), true),
  build.npy("<f2", { 3, 2, 2, 2 }, build.pack("<I2", frames), true),
  build.npy("|b1", {}, "\1"),
}
