-- GKPCT paper: Tables 2, 3 and 4, and figure 14.
local tl = require "thermolua"
local new_study = dofile((arg[0]:match "^.*/" or "") .. "study.lua")

local study = new_study("specimen2", "SNR, half-image SNR and LPSD of PCT, GPCT, KPCT and GKPCT.")
local seq, labels = study.seq, study.labels

local function compare(options)
  options.methods, options.generated = { "raw", "pct", "gpct", "kpct", "gkpct" }, 60
  return tl.compare(seq, labels, study:with_training(options))
end

local whole = compare { metrics = { "snr", "lpsd" } }
local halves = compare { metrics = { "snr" }, background = "half" }
study:save_table("gkpct_table2", "SNR", whole:where { metric = "snr" })
study:save_table("gkpct_table3", "SNR in half images", halves)
study:save_table("gkpct_table4", "LPSD", whole:where { metric = "lpsd" })

local generative = { gan = study:train(), generated = 60 }
local results = { tl.pct(seq), tl.gpct(seq, generative), tl.kpct(seq), tl.gkpct(seq, generative) }
local images, names = {}, {}
for index, result in ipairs(results) do
  local best = tl.metrics.best(result, labels).all
  images[index] = result.images[best.image]
  names[index] = ("%s, %s: SNR %.2f"):format(result.method:upper(), best.name, best.value)
end
local title = study:title "Each method's best image"
local sheet = { title = title, names = names, labels = labels, colormap = study.colormap }
study:save_figure("gkpct_figure14", tl.plot.sheet(images, sheet))
