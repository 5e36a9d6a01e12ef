local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local forms = require "thermolua.command.forms"
local inputs = require "thermolua.experiment.inputs"
local inspect_files = require "thermolua.experiment.inspect_files"
local inspection = require "thermolua.report.inspection"
local merged = require "thermolua.util.merged"
local recording = require "thermolua.command.recording"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local DETECT = inputs.with_paths(catalog.options "tl.detect")

---@param given table<string, any>
local function inspect(given)
  recording.preparing(given) -- It refuses flags that would have no effect.
  local chosen = merged(given)
  chosen.criteria, chosen.identity = forms.criteria(given), forms.identity(given)
  local record, found, earlier, passed = inspect_files(recording.path(given), chosen)
  console.notes(
    inputs.notes(record.health, passed),
    record.preparation and record.preparation.steps
  )
  console.say(found)
  if passed.labels then
    console.say(tl.metrics.score(found, passed.labels))
  end
  if record.verdict then
    console.say(inspection.verdict_text(record))
  end
  local report = files.join(given.out, "report.html")
  console.wrote(
    report .. ", and beside it review.html, defects.csv, result.json and the maps",
    earlier
  )
end

---@type tl.Command
return {
  summary = "Find and size the defects in a recording, and write a report.",
  details = "Finding defects or rejecting the part is no failure: the exit status is 0 either way.",
  example = "thermolua inspect plate.tif --material cfrp --max-length-mm 25 --out results/",
  arguments = { recording.ARGUMENT },
  options = {
    { "out", types.path, "the folder to write into", default = "results" },
    recording.LABELS,
  },
  passes = {
    forms.CRITERIA,
    forms.IDENTITY,
    { "Detection", DETECT },
    recording.PREPARING,
    recording.FLAGS,
    recording.LABELLING,
    recording.WRITING,
  },
  run = inspect,
}
