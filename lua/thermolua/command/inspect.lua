local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local criteria = require "thermolua.report.verdict.criteria"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local form = require "thermolua.report.form"
local identity = require "thermolua.report.identity"
local inputs = require "thermolua.experiment.inputs"
local inspection = require "thermolua.report.inspection"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local DETECT = inputs.with_paths(catalog.options "tl.detect")
local RECORDED = options.join(recording.FLAGS[2], { recording.LABELS }, recording.LABELLING[2])

---A form's file, if one is named, with what the flags add to it or replace.
---@param fields tl.Parameter[]
---@param path? string
---@param given table<string, any>
---@return table<string, any>?
local function filled_in(fields, path, given)
  local values = form.values(fields, path) or {}
  for name, value in pairs(flags.pick(fields, given)) do
    values[name] = value
  end
  return next(values) and values or nil
end

---@param given table<string, any>
local function inspect(given)
  local passed = recording.preparing(given)
  passed.criteria =
    flags.checking(criteria.resolve, filled_in(criteria.FIELDS, given.criteria, given))
  passed.identity =
    flags.checking(identity.resolve, filled_in(identity.FIELDS, given.identity, given))
  files.protect(passed, { given.criteria or given.identity, given.identity })
  for name, value in pairs(flags.pick(DETECT, given)) do
    passed[name] = value
  end
  local paths, seq = inputs.take_paths(passed), recording.read(given)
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
    {
      "Criteria",
      options.join({ { "criteria", types.path, "a file of these limits" } }, criteria.FIELDS),
    },
    {
      "Identity",
      options.join({ { "identity", types.path, "a file of these fields" } }, identity.FIELDS),
    },
    { "Detection", DETECT },
    recording.PREPARING,
    recording.FLAGS,
    recording.LABELLING,
    recording.WRITING,
  },
  run = inspect,
}
