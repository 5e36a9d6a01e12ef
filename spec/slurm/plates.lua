-- Writes four simulated plates into a folder: two sound, and two with a delamination.
local tl = require "thermolua"

for seed, plate in ipairs { { "a" }, { "b", size_mm = 8 }, { "c", size_mm = 34 }, { "d" } } do
  local defect = { shape = "circle", x = 40, y = 35, size_mm = plate.size_mm, depth_mm = 0.5 }
  local defects = { plate.size_mm and defect }
  local seq = tl.simulate { frames = 60, rows = 72, cols = 96, seed = seed, defects = defects }
  seq:save(("%s/%s.tif"):format(arg[1], plate[1]))
end
