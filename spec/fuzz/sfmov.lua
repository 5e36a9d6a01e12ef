local build = require "spec.io.build"
local cameras = require "spec.io.cameras"

local frames = build.frames(3, 2, 4)
return {
  cameras.sfmov(frames, "Flt32", "<f"),
  cameras.sfmov(frames, "Int16", ">I2", "BytOrd HL\r\n"),
}
