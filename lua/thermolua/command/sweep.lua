local comparing = require "thermolua.command.comparing"
local flags = require "thermolua.command.flags"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"

local PLOT = { "plot", flags.path_ending("png", "svg", "pdf"), "for a chart of the first metric" }

---@type tl.Command
return {
  summary = "Tabulate a method over several values of an option.",
  details = "Give the option its values between commas, as in --generated 20,40,80.",
  example = "thermolua sweep plate.tif --labels labels.tif --method mlt --neighbors 3,5",
  arguments = { recording.ARGUMENT },
  options = options.join(comparing.OPTIONS, { PLOT }),
  passes = comparing.passes "sweep",
  run = function(given)
    -- To detect, a plain list would be the thicknesses of one part.
    for index, value in ipairs(type(given.thickness_mm) == "table" and given.thickness_mm or {}) do
      given.thickness_mm[index] = { value }
    end
    comparing.run("sweep", given)
  end,
}
