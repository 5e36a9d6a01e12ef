local build = require "spec.io.build"
local cameras = require "spec.io.cameras"

local frames = build.frames(3, 2, 4)
return { cameras.echotherm(frames) }
