-- How many generated frames help? The GKPCT paper tries 20, 40, ... 160.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "SNR, DBS and LPSD against the number of generated frames.")

-- The base methods have no generated frames, and give the levels to beat.
local options = study:with_training {
  methods = { "gkpct", "gmlt", "gpct", "kpct", "mlt", "pct" },
  generated = { 20, 40, 60, 80, 100, 120, 140, 160 },
}
local sweep = tl.sweep(study.seq, study.labels, options)
study:save_table("sweep_generated", "generated frames", sweep)
print [[
Theirs, on their own specimen: the GKPCT paper finds the largest SNR at 80 generated frames, and
prints no figures for the others. All-defect SNR without and with those 80: KPCT 2.00 and 2.25,
PCT 1.67 and 1.35; in the GMLT paper, MLT 2.35 and 2.64.
]]

local panels = {}
for index, metric in ipairs { "snr", "dbs", "lpsd" } do
  panels[index] = sweep:plot { metric = metric }
end
local title = study:title "Generated frames: mean and deviation over the seeds"
study:save_figure("sweep_generated", tl.plot.grid(panels, { title = title, columns = 3 }))
