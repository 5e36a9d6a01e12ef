local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local contenders = require "thermolua.experiment.comparison.contenders"
local entrants = require "thermolua.experiment.comparison.entrants"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local inputs = require "thermolua.experiment.inputs"
local methods = require "thermolua.methods.builtin"
local options = require "thermolua.api.options"
local outputs = require "thermolua.experiment.comparison.outputs"
local recording = require "thermolua.command.recording"
local results = require "thermolua.util.results"
local scoring = require "thermolua.experiment.comparison.scoring"
local summary = require "thermolua.experiment.comparison.summary"
local tables = require "thermolua.util.table"
local types = require "thermolua.api.types"

local METHOD_OPTIONS = inputs.with_paths(entrants.merged_options(methods.names))
local METRICS = { "snr", "dbs" }

---@param given table<string, any>
---@return table<string, any> options for the method
---@return table<string, string> paths of those that are files, which are still to be read
local function checked_options(given)
  local contender, shared = contenders.new(given.method), flags.pick(METHOD_OPTIONS, given)
  shared.seed = entrants.option(contender.entrant, "seed") and shared.seed
  contenders.check_taken({ contender }, shared)
  local paths = inputs.take_paths(shared)
  local trains = entrants.option(contender.entrant, "gan") and (shared.augment or "gan") == "gan"
  if (given.gan or given.save_gan) and (not trains or shared.generated == 0) then
    flags.refuse "--gan and --save-gan go with a method that trains a generator, such as gkpct"
  end
  for _, ending in ipairs(given.save_gan and outputs.ENDINGS or {}) do
    if "." .. files.extension(given.save_gan) == ending then
      flags.refuse("--save-gan needs a name such as plate.gan, since %s is for the results", ending)
    end
  end
  return contenders.options(contender, shared), paths
end

---@param given table<string, any>
local function analyze(given)
  local chosen, paths = flags.checking(checked_options, given)
  local judging = options.resolve(scoring.OPTIONS, flags.pick(scoring.BACKGROUND, given))
  judging.metrics = METRICS
  local seq, fingerprint = recording.prepared(given)
  local labels = recording.labels(given, seq)
  if labels then
    scoring.check_early(seq, labels, judging)
  end
  recording.add_inputs(paths, seq, given, chosen)
  chosen.gan = recording.generator(given)
  local stem = files.join(given.out, given.method)
  local set = {
    folder = given.out,
    names = outputs.names(given.method),
    format = outputs.FORMAT,
    recordings = { fingerprint },
    overwrite = given.overwrite,
  }
  results.check(set)
  if given.save_gan then
    files.check_writable(given.save_gan)
  end
  local result = contenders.run(contenders.new(given.method), seq, chosen)
  for name, path in pairs(paths) do
    result.options[name] = path
  end
  if given.save_gan then
    rawget(result, "gan"):save(given.save_gan)
  end
  local scores = labels and scoring.score(result, labels, judging)
  result.info.recording_notes = inputs.notes(seq, chosen)
  local earlier = results.write(set, function(draft_of)
    local look = { labels = labels, colormap = given.colormap }
    outputs.save(stem, draft_of, result, look, { scores = scores, source = seq.source })
  end)
  console.notes(result.info.recording_notes, seq.prepared and seq.prepared.steps)
  console.say(result)
  if scores then
    local run = { setting = { method = given.method }, scores = scores }
    console.say(tables.Table.new(summary.tabulate({ { run } }, { "method" }, METRICS)))
  end
  console.wrote(stem .. ".png (figure), .tif (numbers) and .json (options and scores)", earlier)
end

---@type tl.Command
return {
  summary = "Run one method on a recording, and write its images.",
  details = "With labels, it also prints each defect's SNR and DBS.",
  example = "thermolua analyze plate.tif --method kpct --labels labels.tif --out results/",
  arguments = { recording.ARGUMENT },
  options = {
    { "method", types.choice(table.unpack(methods.names)), "what to run", default = "pct" },
    recording.LABELS,
    { "out", types.path, "the folder for <method>.png, .tif and .json", default = "results" },
    recording.GENERATOR,
    { "save_gan", types.path, "where to save the generator" },
    catalog.option("r:save", "colormap"),
  },
  passes = {
    { "Methods", METHOD_OPTIONS },
    { "Scoring", scoring.BACKGROUND },
    recording.PREPARING,
    recording.FLAGS,
    recording.LABELLING,
    recording.WRITING,
  },
  run = analyze,
}
