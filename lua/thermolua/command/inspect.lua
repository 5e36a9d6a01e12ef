local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local forms = require "thermolua.command.forms"
local inputs = require "thermolua.experiment.inputs"
local inspection = require "thermolua.report.inspection"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local DETECT = inputs.with_paths(catalog.options "tl.detect")
local RECORDED = options.join(recording.FLAGS[2], { recording.LABELS }, recording.LABELLING[2])

---@param given table<string, any>
local function inspect(given)
  local passed = recording.preparing(given)
  passed.criteria, passed.identity = forms.criteria(given), forms.identity(given)
  for name, value in pairs(flags.pick(DETECT, given)) do
    passed[name] = value
  end
  local paths, seq = inputs.take_paths(passed), recording.streamed(given, function(s) return s end)
  recording.add_inputs(paths, seq, given, passed)
  passed.labels = recording.labels(given, seq)
  passed.metadata = flags.pick(RECORDED, given)
  for name, path in pairs(paths) do
    passed.metadata[name] = path
  end
  passed.out, passed.overwrite = given.out, given.overwrite
  local record, found, earlier = tl.inspect(seq, passed)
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
