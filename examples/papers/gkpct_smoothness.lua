-- GKPCT paper, figure 13: LPSD of real and generated frames, and the deviation inside defects.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "How smooth generated frames are, and GKPCT's defects.")
local seq, labels, gan = study.seq, study.labels, study:train()

local function lpsd_by_block(name, frames)
  local series = { name = name, x = { 5, 10, 15, 20, 25, 30 }, y = {}, spread = {} }
  for place, block in ipairs(series.x) do
    local values = tl.zeros { #frames }
    for index, frame in ipairs(frames) do
      values[index] = tl.metrics.lpsd(frame, { block = block })
    end
    series.y[place], series.spread[place] = values:mean(), values:std()
  end
  return series
end

-- In the image with the best SNR, scaled to 0..1 so that two methods can be compared.
local function deviation_by_defect(result)
  local image = result.images[tl.metrics.best(result, labels).all.image]
  local found = tl.metrics.deviation((image - image:min()) / (image:max() - image:min()), labels)
  print(result.method:upper(), found)
  local series =
    { name = ("%s (all defects: %.3f)"):format(result.method:upper(), found.all), x = {}, y = {} }
  for label, value in pairs(found) do
    if label ~= "all" then
      table.insert(series.x, label)
      table.insert(series.y, value)
    end
  end
  return series
end

local lpsd = tl.plot.line(
  { lpsd_by_block("real", seq.frames), lpsd_by_block("generated", gan:generate(80)) },
  { title = "Frames: mean and deviation", x_label = "block side (pixels)", y_label = "LPSD" }
)
local deviation = tl.plot.scatter(
  { deviation_by_defect(tl.kpct(seq)), deviation_by_defect(tl.gkpct(seq, { gan = gan })) },
  { title = "Inside the defects", x_label = "defect", y_label = "standard deviation of the pixels" }
)
study:save_figure(
  "gkpct_figure13",
  tl.plot.grid({ lpsd, deviation }, { title = study:title "Smoothness" })
)
print "Theirs: generated frames have the lower LPSD at every side, and GKPCT the lower deviations."
