-- tl.compare and tl.sweep: methods against known defects.
local Comparison = require "thermolua.experiment.comparison.class"
local catalog = require "thermolua.api.catalog"
local contenders = require "thermolua.experiment.comparison.contenders"
local errors = require "thermolua.api.errors"
local json = require "thermolua.util.json"
local methods = require "thermolua.methods"
local metrics = require "thermolua.metrics"
local options = require "thermolua.api.options"
local provenance = require "thermolua.experiment.comparison.provenance"
local recording = require "thermolua.sequence.recording"
local runner = require "thermolua.experiment.comparison.runner"
local scoring = require "thermolua.experiment.comparison.scoring"
local summary = require "thermolua.experiment.comparison.summary"
local topic = require("thermolua.api").topic "metrics"
local trials = require "thermolua.experiment.comparison.trials"
local types = require "thermolua.api.types"

local comparison = {}

local PCT_SMOOTHED_ALIKE = { "pct", smooth_px = 1.5 }

local USUAL_METHODS = {
  "raw",
  "pct",
  "kpct",
  "mlt",
  "gpct",
  "gkpct",
  "gkpct (interpolated)",
  "gkpct (smoothed)",
  "gmlt",
  "gmlt (interpolated)",
  "gmlt (smoothed)",
  "detect",
}

---Adds equally smoothed PCT to a list that has the detection map. Smoothing alone raises SNR, so
---the map would otherwise have an unfair advantage.
---@param items (string|table)[]
---@return (string|table)[]
local function with_fair_baseline(items)
  local labels, detects = {}, false
  for _, contender in ipairs(contenders.list(items)) do
    labels[contender.label], detects = true, detects or contender.entrant.name == "detect"
  end
  local completed = table.move(items, 1, #items, 1, {})
  if detects and not labels[contenders.new(PCT_SMOOTHED_ALIKE).label] then
    completed[#completed + 1] = PCT_SMOOTHED_ALIKE
  end
  return completed
end

---The trials that the resolved options of tl.compare or tl.sweep ask for. Only checks, and so
---is quick.
---@param given table<string, any>
---@param sweeping? boolean
---@return tl.Trial[]
function comparison.plan(given, sweeping)
  if given.method and given.methods then
    errors.raise "give method or methods, not both"
  elseif sweeping and not (given.method or given.methods) then
    errors.raise 'give the method to sweep, such as "gkpct"'
  elseif sweeping and #trials.swept(given) == 0 then
    errors.raise(
      "give one of the options as a list of values, such as generated = { 20, 40 }, or "
        .. "--generated 20,40 for the command"
    )
  end
  local items = given.methods or given.method or USUAL_METHODS
  return trials.plan(with_fair_baseline(items), given)
end

---Calls a function, and says in any error which row it came from.
---@param trial tl.Trial
---@param call function
---@param ... any
---@return any
local function for_row(trial, call, ...)
  local ok, outcome = pcall(call, ...)
  if not ok and type(outcome) == "string" and not errors.is_interrupt(outcome) then
    errors.raise("%s: %s", trial.contender.label, catalog.cause(outcome))
  elseif not ok then
    error(outcome, 0)
  end
  return outcome
end

---The runs that train no generator go first, so that no mistake in them waits for a training.
---@param planned tl.Trial[]
---@return tl.Step[]
local function in_order(planned)
  local first, last = {}, {}
  for _, step in ipairs(runner.schedule(planned)) do
    table.insert(runner.trains(step.trial) and last or first, step)
  end
  return table.move(last, 1, #last, #first + 1, first)
end

---@param run fun(step: tl.Step, report: function|false): tl.Result
---@param labels tl.Tensor
---@param planned tl.Trial[]
---@param report function|false
---@return tl.Run[][] groups one for each trial
local function run_all(run, labels, planned, report)
  local groups, steps = {}, in_order(planned)
  for index, step in ipairs(steps) do
    local trial = step.trial
    local own_report = runner.announce(report, index, #steps, trial.contender.label)
    local result = for_row(trial, run, step, own_report)
    groups[step.row] = groups[step.row] or {}
    groups[step.row][step.turn] = {
      setting = trial.setting,
      seed = step.seed,
      scores = for_row(trial, scoring.score, result, labels, trial.scoring),
      options = json.outline(result.options),
      notes = result.info.notes,
    }
  end
  return groups
end

---@param seq tl.Sequence
---@param labels tl.Tensor
---@param given table<string, any>
---@param sweeping? boolean
---@return tl.Comparison
local function compare(seq, labels, given, sweeping)
  local planned, swept = comparison.plan(given, sweeping), trials.swept(given)
  for _, trial in ipairs(planned) do
    scoring.check_early(seq, labels, trial.scoring)
    if trial.contender.entrant.ready then -- Images that do not fit are refused before any work.
      for_row(trial, contenders.run, trial.contender, seq, trial.options)
    end
  end
  local run, used, check = runner.new(seq)
  for _, trial in ipairs(planned) do
    if runner.trains(trial) then
      for_row(trial, check, trial)
    end
  end
  local groups = run_all(run, labels, planned, given.progress)
  local fields = summary.tabulate(groups, { "method", table.unpack(swept) }, given.metrics)
  fields.swept, fields.runs, fields.settings = swept, {}, provenance.settings(used(), given)
  for _, note in ipairs(seq.notes) do
    table.insert(fields.notes, "The recording: " .. note)
  end
  for _, runs in ipairs(groups) do
    table.move(runs, 1, #runs, #fields.runs + 1, fields.runs)
  end
  return Comparison.new(fields)
end

local METHODS = types.list(contenders.type)

---One method or a list, given to the code as a list. { "kpct", tau = 1.4 } is one method.
---@type tl.Type
local ONE_OR_MORE = {
  label = contenders.type.label .. "; or a list of such",
  annotation = "string|table|function",
  accept = function(value)
    return METHODS.accept(value) or METHODS.accept { value }
  end,
  parse = METHODS.parse,
}

local COMMON = { scoring.METRICS, trials.SEEDS, options.progress }

---@type tl.Declaration
local COMPARE = {
  name = "tl.compare",
  summary = "A table of methods by defects, for SNR, DBS and LPSD.",
  details = "An option of a method goes to each method that takes it. Methods that generate frames "
    .. "share one generator for each seed. The detection map comes with PCT smoothed as it is.",
  arguments = { recording.SEQUENCE, metrics.LABELS },
  returns = { { "tl.Comparison", "the table" } },
  example = 'print(tl.compare(seq, labels, { methods = { "raw", "pct", { "kpct", tau = 1.4 } } }))',
  run = compare,
}

---@type tl.Declaration
local SWEEP = {
  name = "tl.sweep",
  summary = "As tl.compare, with a row for each value of the options that are given as lists.",
  details = "Several lists make a grid. A method without the swept option gets one row, as a "
    .. "baseline. A generator is trained again only for values that change its training.",
  arguments = { recording.SEQUENCE, metrics.LABELS },
  returns = { { "tl.Comparison", "the table" } },
  example = 'print(tl.sweep(seq, labels, { method = "mlt", neighbors = { 3, 5, 8 } }))',
  run = function(seq, labels, given)
    return compare(seq, labels, given, true)
  end,
}

-- Both take every option of every method, and so gain those of a method that a user defines.
methods.watch(function()
  COMPARE.options = options.join({
    { "methods", METHODS, "by default the raw frames, the papers' six, the controls and detect" },
  }, COMMON, trials.shared)
  SWEEP.options = options.join({
    { "method", ONE_OR_MORE, "the method to run, or several" },
    { "methods", METHODS, "the same, as tl.compare calls it" },
  }, COMMON, trials.sweepable)
end)
topic.define(COMPARE)
topic.define(SWEEP)

return comparison
