local build = require "spec.io.build"
local cameras = require "spec.io.cameras"

local frames = build.frames(3, 2, 4)
return {
  cameras.hcc(frames[1], { offset = 273, exponent = -8 }) .. cameras.hcc(frames[2], { ticks = 9 }),
}
