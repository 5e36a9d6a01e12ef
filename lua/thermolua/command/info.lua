local console = require "thermolua.command.console"
local flags = require "thermolua.command.flags"
local json = require "thermolua.util.json"
local recording = require "thermolua.command.recording"
local types = require "thermolua.api.types"

local FORMAT = { name = "thermolua health report", version = 1 }

---@type tl.Command
return {
  summary = "Report a recording's size, rate, unit and flash, and what is wrong with it.",
  example = "thermolua info plate.tif",
  arguments = { recording.ARGUMENT },
  options = { { "format", types.choice("txt", "json"), "of standard output", default = "txt" } },
  passes = { recording.PREPARING, recording.FLAGS },
  run = function(given)
    local health = recording.streamed(given, function(seq)
      return seq:check(flags.pick(recording.PREPARING[2], given))
    end)
    if given.format == "json" then
      console.write(json.document(FORMAT, health))
    else
      console.say(health)
    end
  end,
}
