local console = require "thermolua.command.console"
local flags = require "thermolua.command.flags"
local json = require "thermolua.util.json"
local reading = require "thermolua.io.read"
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
    local how = flags.pick(recording.FLAGS[2], given)
    local health = reading.streamed(recording.path(given), how, function(seq)
      return seq:check(flags.pick(recording.PREPARING[2], given))
    end)
    if given.format == "json" then
      console.write(json.document(FORMAT, health))
    else
      console.say(health)
    end
  end,
}
