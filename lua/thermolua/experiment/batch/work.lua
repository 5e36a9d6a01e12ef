-- Runs a batch's units. What goes wrong with a recording or a method is that unit's result; what
-- goes wrong with writing stops the batch, since every other unit would meet it too.
local files = require "thermolua.util.files"
local inputs = require "thermolua.experiment.inputs"
local json = require "thermolua.util.json"
local outputs = require "thermolua.experiment.comparison.outputs"
local runner = require "thermolua.experiment.comparison.runner"
local scoring = require "thermolua.experiment.comparison.scoring"
local staging = require "thermolua.util.staging"
local store = require "thermolua.experiment.batch.store"
local tl = require("thermolua.api").public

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
---@param unit tl.Unit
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

---Wraps the progress function to note when it cancels or raises. That stops the batch, and is not
---recorded as a failure of the unit.
---@param report function|false
---@param watch { stopped?: boolean }
---@return function|false
local function watched(report, watch)
  return report
    and function(...)
      watch.stopped = true
      local answer = report(...)
      watch.stopped = answer == false
      return answer
    end
end

---Gives the function that runs one unit and stores its outcome. It holds one recording at a time.
---@param out string
---@return fun(unit: tl.Unit, stem: string, report: function|false)
return function(out)
  local current, opened, unreadable
  return function(unit, stem, report)
    files.check_writable(out .. "/" .. stem .. ".json")
    if unit.recording ~= current then
      current, opened = unit.recording, nil -- lets the last one go before the next is read
      opened, unreadable = store.attempt(open, current)
    end
    local watch, result, outcome = {}, nil, unreadable
    if opened then
      result, outcome = store.attempt(compute, opened, unit, watched(report, watch))
    end
    if watch.stopped then
      error(outcome, 0)
    elseif result then
      local look = { labels = opened.labels, title = result.method:upper() }
      staging.write(outputs.names(out .. "/" .. stem), function(draft_of)
        outputs.save(out .. "/" .. stem, draft_of, result, look, { scores = outcome })
      end)
    else
      json.write(out .. "/" .. stem .. ".json", outputs.FORMAT, { problem = outcome })
    end
  end
end
