local build = require "spec.io.build"
local cameras = require "spec.io.cameras"

local frames = build.frames(3, 2, 4)
local images = {
  cameras.irb_image(frames[1], { ms = 5 }),
  cameras.irb_image(frames[3], { compression = 1, ms = 25 }),
}
return { cameras.irb(images), cameras.irb(images, "VARIOCAM", true) }
