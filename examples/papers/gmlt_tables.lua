-- GMLT paper: Tables 1 and 2, and the sheets of figures 6, 7, 8 and 10.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen1", "SNR and DBS of TSR, PCT, MLT and GMLT, and their images.")
local seq = study.seq

-- The last two rows are controls that the paper lacks: added frames that need no network.
local methods = { "tsr", "pct", "mlt", "gmlt", "gmlt (interpolated)", "gmlt (smoothed)" }
local options = study:with_training { methods = methods, metrics = { "snr", "dbs" } }
local scores = tl.compare(seq, study.labels, options)
study:save_table("gmlt_table1", "SNR", scores:where { metric = "snr" })
study:save_table("gmlt_table2", "DBS", scores:where { metric = "dbs" })

study:save_sheet("gmlt_figure6", tl.tsr(seq))
study:save_sheet("gmlt_figure7", tl.pct(seq))
study:save_sheet("gmlt_figure8", tl.mlt(seq))
study:save_sheet("gmlt_figure10", tl.gmlt(seq, { gan = study:train() }))
