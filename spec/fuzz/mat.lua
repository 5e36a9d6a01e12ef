local build = require "spec.io.build"

local frames = build.frames(3, 2, 4)
local image = build.mat_cube("", { frames[1] })
local nested = build.mat_struct("s", { "cells" }, { build.mat_cell("", { image, image }) })
local times = build.mat_vector("Time", { 0, 0.1, 0.2 })
local indices = build.mat_cube("Tdata", { { { 0, 1 }, { 1, 0 } } })
return {
  build.mat { build.mat_cube("cube", frames), times, build.mat_vector("lamp", { 0, 1, 0 }) },
  build.mat { indices, build.mat_vector("LookUpTable", { 290, 291 }) },
  build.mat { build.mat_cube("cube", frames) },
  build.mat({ build.mat_cube("frames", frames) }, true),
  build.mat { nested },
  build.mat({ nested }, true),
  build.mat { build.mat_cube("Frame0", { frames[1] }), build.mat_cube("Frame1", { frames[2] }) },
}
