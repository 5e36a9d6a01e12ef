-- GMLT paper, figure 9 (and the GKPCT paper's 10 and 11): generated frames, and where they lie
-- among the real ones.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "Generated frames, and their t-SNE map with the real ones.")
local real, generated = study.seq.frames, study:train():generate(80)
local sheet = { title = study:title "Generated frames", colormap = study.colormap }
study:save_figure("gmlt_figure9a", generated:plot(sheet))

-- A generated frame has no unit or level, so every frame is standardised: one to a column.
local count, rows, cols = table.unpack(real:shape())
local frames = tl.concat({ real, generated }):reshape({ count + 80, rows * cols }):transpose()
local map = tl.tsne(((frames - frames:mean(1)) / frames:std(1)):transpose()).embedding

local function points(name, first, last)
  local part = map:slice(1, first, last):transpose()
  return { name = name, x = part[1], y = part[2] }
end
local series = { points("real, by number", 1, count), points("generated", count + 1, #map) }
series[1].labels = {}
for frame = 1, count do
  series[1].labels[frame] = frame
end

local title = study:title "t-SNE of the frames"
local chart = { title = title, x_label = "t-SNE 1", y_label = "t-SNE 2", width = 560, height = 440 }
study:save_figure("gmlt_figure9b", tl.plot.scatter(series, chart))
print "Theirs: in both papers the generated frames gather round the middle of the real sequence."
