-- GMLT paper, figures 11 and 12: how far the defects' pixels lie from the sound ones in each image.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "Pixel scatter and class densities of MLT and GMLT.")
local labels = study.labels
local results = { tl.mlt(study.seq), tl.gmlt(study.seq, { gan = study:train() }) }

-- Dividing by a mask leaves the other pixels infinite or NaN, which plots leave out.
local function classes(image)
  local flat = { #image * #image[1] }
  return (image / labels:eq(0)):reshape(flat), (image / labels:gt(0)):reshape(flat)
end

for figure, pair in ipairs { { 1, 2 }, { 3, 4 } } do
  local panels = {}
  for _, result in ipairs(results) do
    local sound_x, defect_x = classes(result.images[pair[1]])
    local sound_y, defect_y = classes(result.images[pair[2]])
    panels[#panels + 1] = tl.plot.scatter({
      { x = sound_x, y = sound_y, name = "sound" },
      { x = defect_x, y = defect_y, name = "defects" },
    }, {
      title = result.method:upper(),
      x_label = result.names[pair[1]],
      y_label = result.names[pair[2]],
      width = 320,
    })
    for _, index in ipairs(pair) do
      local sound, defect = classes(result.images[index])
      local title = ("DBS %.2f"):format(tl.metrics.dbs(result.images[index], labels).all)
      panels[#panels + 1] = tl.plot.density(
        { { values = sound, name = "sound" }, { values = defect, name = "defects" } },
        { title = title, x_label = result.names[index], width = 320 }
      )
    end
  end
  local grid = tl.plot.grid(panels, { title = study:title "Pixels by class", columns = 3 })
  study:save_figure("gmlt_figure" .. 10 + figure, grid)
end
print "Theirs, on their own specimen: the best all-defect DBS is 1.75 for MLT and 2.09 for GMLT."
