local build = require "spec.io.build"
local cameras = require "spec.io.cameras"

local frames = build.frames(3, 2, 4)
return { cameras.fpf(frames[1], "f", { 2024, 5, 6, 7, 8, 9, 10 }), cameras.fpf(frames[1], "i2") }
