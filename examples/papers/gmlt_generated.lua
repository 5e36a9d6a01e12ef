-- GMLT paper, figure 9 (and the GKPCT paper's 10 and 11): generated frames, and where they lie
-- among the real ones.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "Generated frames, and their t-SNE map with the real ones.")
local real, generated = study.seq.frames, study:train():generate(80)

local shown, names = {}, {}
for place, frame in ipairs { 1, 16, 32, 48, 64, 80 } do
  shown[place], names[place] = generated[frame], "generated frame " .. frame
end
local sheet = { names = names, title = study:title "Generated frames", colormap = study.colormap }
study:save_figure("gmlt_figure9a", tl.plot.sheet(shown, sheet))

-- A generated frame has no unit or level, so every frame is standardised: one to a column.
local count, rows, cols = table.unpack(real:shape())
local frames = tl.concat({ real, generated }):reshape({ count + 80, rows * cols }):transpose()
local map = tl.tsne(((frames - frames:mean(1)) / frames:std(1)):transpose()).embedding
local real_map, generated_map =
  map:slice(1, 1, count):transpose(), map:slice(1, count + 1, #map):transpose()

local numbers = {}
for frame = 1, count do
  numbers[frame] = frame
end
study:save_figure(
  "gmlt_figure9b",
  tl.plot.scatter({
    { x = generated_map[1], y = generated_map[2], name = "generated", color = "#d55e00" },
    {
      x = real_map[1],
      y = real_map[2],
      name = "real, by number",
      color = "#0072b2",
      labels = numbers,
    },
  }, {
    title = study:title "t-SNE of the frames",
    x_label = "t-SNE 1",
    y_label = "t-SNE 2",
    width = 560,
    height = 440,
  })
)
print "Theirs: in both papers the generated frames gather round the middle of the real sequence."
