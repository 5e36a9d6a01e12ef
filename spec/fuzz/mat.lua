local build = require "spec.io.build"

local frames = build.frames(3, 2, 4)
local image = build.mat_cube("", { frames[1] })
local nested = build.mat_struct("s", { "cells" }, { build.mat_cell("", { image, image }) })
return {
  build.mat { build.mat_cube("cube", frames) },
  build.mat({ build.mat_cube("frames", frames) }, true),
  build.mat { nested },
  build.mat({ nested }, true),
  build.mat { build.mat_cube("Frame0", { frames[1] }), build.mat_cube("Frame1", { frames[2] }) },
}
