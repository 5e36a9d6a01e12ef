local comparing = require "thermolua.command.comparing"
local recording = require "thermolua.command.recording"

---@type tl.Command
return {
  summary = "Tabulate methods against known defects: SNR, DBS and LPSD.",
  details = "Besides the methods there are raw, and controls such as gkpct:interpolated.",
  example = "thermolua compare plate.tif --labels labels.tif --methods raw,pct,mlt --out table.csv",
  arguments = { recording.ARGUMENT },
  options = comparing.OPTIONS,
  passes = comparing.passes "compare",
  run = function(given)
    comparing.run("compare", given)
  end,
}
