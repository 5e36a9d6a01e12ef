-- Runs a batch's units. What goes wrong with a recording or a method is that unit's result; what
-- goes wrong with writing stops the batch, since every other unit would meet it too.
local files = require "thermolua.util.files"
local inputs = require "thermolua.experiment.inputs"
local inspect_files = require "thermolua.experiment.inspect_files"
local merged = require "thermolua.util.merged"
local outputs = require "thermolua.experiment.comparison.outputs"
local runner = require "thermolua.experiment.comparison.runner"
local scoring = require "thermolua.experiment.comparison.scoring"
local staging = require "thermolua.util.staging"
local store = require "thermolua.experiment.batch.store"
local tl = require("thermolua.api").public

local work = {}

---@alias tl.OpenRecording { seq: tl.Sequence, labels?: tl.Tensor, inputs: table, run: function }

---@param recording tl.BatchRecording
---@return tl.OpenRecording
local function open(recording)
  local seq = tl.read(recording.path, recording.reading)
  local labels = recording.labels and inputs.labels(recording.labels, seq, recording.invert_labels)
  local values = inputs.read(recording.inputs, seq, { reading = recording.reading })
  return { seq = seq, labels = labels, inputs = values, run = (runner.new(seq)) }
end

---@param opened tl.OpenRecording
---@param unit tl.MethodUnit
---@param report function|false
---@return tl.Result
---@return tl.RunScores?
local function compute(opened, unit, report)
  local labels, given, values = opened.labels, unit.step.trial.scoring, {}
  if labels then
    scoring.check_early(opened.seq, labels, given)
  end
  for name in pairs(unit.inputs) do
    values[name] = opened.inputs[name]
  end
  local result = opened.run(unit.step, report, values)
  for name, path in pairs(unit.inputs) do
    result.options[name] = path
  end
  result.info.recording_notes = inputs.notes(opened.seq, values)
  return result, labels and scoring.score(result, labels, given)
end

---Attempts a unit's work. If the progress function cancels or raises, that stops the batch, and is
---no failure of the unit.
---@param report function|false
---@param call fun(report: function|false): any, any
---@return any outcome nil on failure
---@return any problem on failure; otherwise the second outcome
local function attempt(report, call)
  local stopped = false
  local outcome, second = store.attempt(call, report and function(...)
    stopped = true
    local answer = report(...)
    stopped = answer == false
    return answer
  end)
  if stopped then
    error(second, 0)
  end
  return outcome, second
end

---Gives the function that runs one method and stores its outcome. It holds one recording at a time.
---@param out string
---@return fun(unit: tl.MethodUnit, stem: string, report: function|false)
function work.methods(out)
  local current, opened, unreadable
  return function(unit, stem, report)
    files.check_writable(out .. "/" .. stem .. ".json")
    if unit.recording ~= current then
      current, opened = unit.recording, nil -- lets the last one go before the next is read
      opened, unreadable = store.attempt(open, current)
    end
    local result, outcome = nil, unreadable
    if opened then
      result, outcome = attempt(report, function(watched)
        return compute(opened, unit, watched)
      end)
    end
    if result then
      local look = { labels = opened.labels, title = result.method:upper() }
      staging.write(outputs.names(out .. "/" .. stem), function(draft_of)
        outputs.save(out .. "/" .. stem, draft_of, result, look, { scores = outcome })
      end)
    else
      store.write_problem(out, stem, outcome)
    end
  end
end

---Gives the function that inspects one part, into the folder that its stem names.
---@param out string
---@param overwrite boolean
---@return fun(unit: tl.Unit, stem: string, report: function|false)
function work.inspections(out, overwrite)
  return function(unit, stem, report)
    local recording, folder = unit.recording, out .. "/" .. stem
    local given = merged(recording.reading, recording.inputs, recording.inspecting)
    given.labels, given.invert_labels = recording.labels, recording.invert_labels
    given.out, given.overwrite = folder, overwrite
    local record, problem = attempt(report, function(watched)
      return (inspect_files(recording.path, merged(given, { progress = watched })))
    end)
    if record then
      os.remove(folder .. ".json") -- why an earlier run failed
    elseif problem:find(": cannot write: ", 1, true) then
      error(problem, 0)
    else
      store.write_problem(out, stem, problem)
    end
  end
end

return work
