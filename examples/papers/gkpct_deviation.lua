-- GKPCT paper, figure 13c: the standard deviation of the pixels inside each defect.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "How even the defects are in KPCT's and GKPCT's images.")
local seq, labels = study.seq, study.labels

-- In the image with the best SNR, scaled to 0..1 so that two methods can be compared.
local function deviations(result)
  local image = result:image(tl.metrics.best(result, labels).all.image)
  local found = tl.metrics.deviation((image - image:min()) / (image:max() - image:min()), labels)
  print(result.method:upper(), found)
  local x, y = {}, {}
  for label, value in pairs(found) do
    if label ~= "all" then
      x[#x + 1], y[#y + 1] = label, value
    end
  end
  return { name = ("%s (all: %.3f)"):format(result.method:upper(), found.all), x = x, y = y }
end

local series = { deviations(tl.kpct(seq)), deviations(tl.gkpct(seq, { gan = study:train() })) }
local title = study:title "Inside the defects"
local chart = { title = title, x_label = "defect", y_label = "standard deviation of the pixels" }
study:save_figure("gkpct_figure13c", tl.plot.scatter(series, chart))
print "Theirs: GKPCT has the lower deviation in each defect, and in all of them together."
