local batch = require "thermolua.experiment.batch"
local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local flags = require "thermolua.command.flags"
local jobs = require "thermolua.experiment.batch.job"
local recording = require "thermolua.command.recording"
local text = require "thermolua.util.text"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local OPTIONS = catalog.options "tl.batch"
local FAILED = 1

---@type tl.Command
return {
  summary = "Run methods on many recordings, or inspect many parts, skipping what is done.",
  details = "--list prints a line for each unit: its number, status, recording and work, between "
    .. "tabs. Otherwise the exit status is 1 unless every unit is done. As with inspect, the "
    .. "verdicts do not change it.",
  example = "thermolua batch job.lua --out results/",
  arguments = { { "job", types.path, "a Lua file that returns the job" } },
  options = OPTIONS,
  passes = { recording.WRITING },
  run = function(given)
    local chosen = flags.pick(OPTIONS, given)
    flags.checking(batch.check, jobs.load(given.job), chosen)
    local data = tl.batch(given.job, chosen)
    if given.list or given.unit then
      for _, row in ipairs(data.rows) do
        local cells = { row.unit, row.status, text.line(row.recording), text.line(row.work) }
        console.write(table.concat(cells, "\t") .. "\n")
      end
    else
      console.write(tostring(data) .. "\n")
      console.moved(data.earlier)
    end
    if given.list then
      return
    end
    for _, note in ipairs(given.unit and data.notes or {}) do
      console.warn(note)
    end
    for _, problem in ipairs(data.problems) do
      console.warn(problem)
    end
    local counts = data.counts
    if not given.unit then
      local line = "%s done, %d failed, %d to do; %d ran now\n"
      io.stderr:write(
        line:format(text.counted(counts.done, "unit"), counts.failed, counts["to do"], data.ran)
      )
    end
    return counts.failed + counts["to do"] > 0 and FAILED or nil
  end,
}
