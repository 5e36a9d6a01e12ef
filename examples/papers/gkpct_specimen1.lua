-- GKPCT paper: Table 1, and the sheets of figures 7, 8, 9 and 12.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "SNR of PCT, GPCT, KPCT and GKPCT, and their images.")
local seq = study.seq

-- The paper's kernel widths suit its own frame count and contrast; ours follow from the data.
-- The last two rows are controls that the paper lacks: added frames that need no network.
local methods = {
  "raw",
  "pct",
  "gpct",
  "kpct",
  "gkpct",
  { "kpct", tau = 1.4, normalize = "minmax", label = "kpct (paper's tau)" },
  { "gkpct", tau = 5.6, normalize = "minmax", label = "gkpct (paper's tau)" },
  "gkpct (interpolated)",
  "gkpct (smoothed)",
}
local options = study:with_training { methods = methods, metrics = { "snr" } }
study:save_table("gkpct_table1", "SNR", tl.compare(seq, study.labels, options))

local gan = study:train()
study:save_sheet("gkpct_figure7", tl.pct(seq))
study:save_sheet("gkpct_figure8", tl.gpct(seq, { gan = gan }))
study:save_sheet("gkpct_figure9", tl.kpct(seq))
study:save_sheet("gkpct_figure12", tl.gkpct(seq, { gan = gan }))
