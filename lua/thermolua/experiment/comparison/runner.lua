-- Runs trials on one recording. It prepares the recording once, and trains a generator once for
-- all the runs of a seed that would each train the same one.
local augment = require "thermolua.gan.augment"
local contenders = require "thermolua.experiment.comparison.contenders"
local core = require "thermolua.core"
local entrants = require "thermolua.experiment.comparison.entrants"
local literal = require "thermolua.api.literal"
local options = require "thermolua.api.options"
local own_source = require "thermolua.gan.own_source"
local progress = require "thermolua.api.progress"
local recording = require "thermolua.sequence.recording"
local sources = require "thermolua.gan.sources"

---One trial with one of its seeds.
---@class tl.Step
---@field trial tl.Trial
---@field row integer the trial's place in the plan
---@field turn integer the seed's place in the trial's list
---@field seed? integer

local runner = {}

---Orders the steps seed by seed, so that only one seed's generators are in memory at a time.
---@param planned tl.Trial[]
---@return tl.Step[]
function runner.schedule(planned)
  local steps = {}
  for row, trial in ipairs(planned) do
    for turn, seed in ipairs(trial.seeds) do
      steps[#steps + 1] = { trial = trial, row = row, turn = turn, seed = seed or nil }
    end
  end
  table.sort(steps, function(a, b)
    return a.turn < b.turn or a.turn == b.turn and a.row < b.row
  end)
  return steps
end

---Reports that a step begins, and returns a progress function for the step's own stages.
---@param report function|false|nil
---@param index integer
---@param count integer
---@param name string
---@return function|false
function runner.announce(report, index, count, name)
  if not report then
    return false
  end
  progress.report(report, index - 1, count, "runs")
  return function(done, total, stage)
    return report(done, total, ("%d/%d %s: %s"):format(index, count, name, stage))
  end
end

---A new table of a step's options.
---@param step tl.Step
---@return table<string, any>
function runner.options(step)
  local given = { seed = step.seed }
  for name, value in pairs(step.trial.options) do
    given[name] = value
  end
  return given
end

---@param entrant tl.Entrant
---@param given table<string, any>
---@return table<string, any> options with their defaults
local function resolve(entrant, given)
  local declared = entrants.declared(entrant)
  return options.resolve(declared, options.pick(declared, given))
end

---A text that is the same for runs that would train the same generator; nil if the run trains none.
---@param entrant tl.Entrant
---@param given table<string, any>
---@return string?
local function training_key(entrant, given)
  local resolved = resolve(entrant, given)
  if own_source.needs_generator(resolved.augment) and not resolved.gan then
    local training = options.pick(sources.TRAINING_OPTIONS, resolved)
    training.prepare = resolved.prepare
    return literal.full(training)
  end
end

---@param trial tl.Trial
---@return boolean
function runner.trains(trial)
  return trial.options.generated ~= 0
    and training_key(trial.contender.entrant, trial.options) ~= nil
end

---A user's function may write into its frames, which the rows after it must not see.
---@param seq tl.Sequence
---@return tl.Sequence
local function private_copy(seq)
  local copy = {}
  for key, value in next, seq do
    copy[key] = core.is_tensor(value) and value:clone() or value
  end
  return setmetatable(copy, getmetatable(seq))
end

---A run's `more` holds options besides those of its step.
---@param seq tl.Sequence
---@return fun(step: tl.Step, report: function|false, more?: table): tl.Result run
---@return fun(): tl.Sequence used the recording, prepared if any run so far needed that
---@return fun(trial: tl.Trial) check raises what a trial that trains would after its training
function runner.new(seq)
  local prepared, needed, turn, trained
  local function shared()
    prepared = prepared or recording.prepared(seq, { prepare = true })
    return prepared
  end

  -- A row that prepares a copy of its own, or makes images as large, takes the shared copy's room.
  local function input_for(entrant, given)
    if given.prepare == false then
      return seq
    end
    local prepares_itself = entrant.preparation and next(entrant.preparation(given))
    needed = needed or not prepares_itself
    if prepares_itself or entrants.is_full_length(entrant, given) then
      prepared = nil
      return seq
    end
    return shared()
  end

  local function check(trial)
    local entrant = trial.contender.entrant
    local given, input = resolve(entrant, trial.options), input_for(entrant, trial.options)
    augment.check(input, given)
    sources.check_settings(input, given)
    if entrant.check then
      entrant.check(input, given, given.generated)
    end
  end

  local function run(step, report, more)
    local contender, given = step.trial.contender, runner.options(step)
    for name, value in pairs(more or {}) do
      given[name] = value
    end
    local entrant = contender.entrant
    local input = input_for(entrant, given)
    trained, turn = step.turn == turn and trained or {}, step.turn
    given.progress = report
    local key = training_key(entrant, given)
    given.gan = given.gan or trained[key]
    input = entrant.own and not entrant.ready and private_copy(input) or input
    local result = contenders.run(contender, input, given)
    if key then
      trained[key] = given.gan or rawget(result, "gan")
      result.options.gan = nil -- the record must not depend on which run came first
    end
    return result
  end

  local function used()
    return needed and shared() or seq
  end
  return run, used, check
end

return runner
