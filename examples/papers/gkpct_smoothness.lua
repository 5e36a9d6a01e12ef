-- GKPCT paper, figure 13b: the LPSD of real and generated frames.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "How smooth the generated frames are, against the real ones.")
local BLOCKS = { 5, 10, 15, 20, 25, 30 }

local function lpsd(name, frames)
  local values = tl.zeros { #frames, #BLOCKS }
  for index, frame in ipairs(frames) do
    for place, block in ipairs(BLOCKS) do
      values[index][place] = tl.metrics.lpsd(frame, { block = block })
    end
  end
  return { name = name, x = BLOCKS, y = values:mean(1), spread = values:std(1) }
end

local series = { lpsd("real", study.seq.frames), lpsd("generated", study:train():generate(80)) }
local title = study:title "Mean and deviation over the frames"
local chart = { title = title, x_label = "block side (pixels)", y_label = "LPSD" }
study:save_figure("gkpct_figure13b", tl.plot.line(series, chart))
print "Theirs: the generated frames have the lower LPSD at every side."
