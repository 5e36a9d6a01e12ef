-- A batch's job: reading its file, checking it, and listing its units.
local catalog = require "thermolua.api.catalog"
local contenders = require "thermolua.experiment.comparison.contenders"
local entrants = require "thermolua.experiment.comparison.entrants"
local errors = require "thermolua.api.errors"
local inputs = require "thermolua.experiment.inputs"
local literal = require "thermolua.api.literal"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local parts = require "thermolua.experiment.batch.parts"
local provenance = require "thermolua.experiment.comparison.provenance"
local read_table = require "thermolua.util.table_file"
local runner = require "thermolua.experiment.comparison.runner"
local scoring = require "thermolua.experiment.comparison.scoring"
local trials = require "thermolua.experiment.comparison.trials"
local types = require "thermolua.api.types"
require "thermolua.io.read"

---@class tl.BatchRecording
---@field name string
---@field path string
---@field labels? string
---@field invert_labels? boolean
---@field reading table<string, any> options of tl.read
---@field inputs table<string, string> the files of its mask, thickness and reference, by option
---@field inspecting? table<string, any> its other options of tl.inspect, if the job inspects

---@class tl.Unit
---@field number integer the same however the job's lists are ordered
---@field work string "kpct, tau = 2, seed 1"
---@field recording tl.BatchRecording
---@field label string names its work beside the bar of progress

---@class tl.MethodUnit: tl.Unit
---@field step tl.Step
---@field inputs table<string, string> those of the recording's that its method takes

---@class tl.Job
---@field recordings tl.BatchRecording[]
---@field units tl.Unit[] in the order in which they run: by recording, then by seed
---@field inspects? boolean whether each unit is an inspection
---@field out? string
---@field inputs string[] the files that it names, and its own

---@class tl.MethodJob: tl.Job
---@field units tl.MethodUnit[]
---@field swept string[]
---@field metrics tl.Metric[]
---@field settings table<string, any> for its summary

local jobs = {}

local MOST_UNITS = 1000000

local READING = catalog.options "tl.read"

local RECORDING = options.join({
  { "path", types.path, "a file or a folder of frames", required = true },
  { "labels", types.path, "an image of the known defects" },
  inputs.INVERT_LABELS,
  { "name", types.string, "in the summary; by default the path" },
}, inputs.OPTIONS, READING)

local PART = options.join(RECORDING, parts.OPTIONS)

local FIELDS = {
  {
    "recordings",
    types.list(types.either(types.path, types.table)),
    "paths, or tables with `path` and any of `labels`, `invert_labels`, `name`, `mask`, "
      .. "`thickness_mm`, `reference` and the options of tl.read",
    required = true,
  },
  { "methods", types.list(contenders.type), "as for tl.compare" },
  { "inspect", types.table, "in place of methods: options of tl.inspect for every recording" },
  { "options", types.table, "as for tl.sweep", default = {} },
  { "read", types.table, "options of tl.read for every recording", default = {} },
  trials.SEEDS,
  scoring.METRICS,
  { "out", types.path, "the folder for the results" },
}

---@param folder string "" or with its closing slash
---@param path? string
---@return string?
local function located(folder, path)
  return path and (path:find "^/" and path or folder .. path)
end

---@param item string|table
---@param declared tl.Parameter[] the fields that it may have
---@param shared table<string, any> those that the job gives to every recording
---@param folder string
---@return tl.BatchRecording
---@return table<string, any> fields checked, less those that became its `inputs`
local function new_recording(item, declared, shared, folder)
  local given = options.pick(declared, shared)
  item = type(item) == "string" and { item } or item --[[@as table]]
  for key, value in pairs(item) do
    given[key == 1 and "path" or key] = value
  end
  local resolved = options.resolve(declared, given)
  resolved.progress = nil
  local paths = inputs.take_paths(resolved)
  for name, path in pairs(paths) do
    paths[name] = located(folder, path)
  end
  local recording = {
    name = resolved.name or resolved.path,
    path = located(folder, resolved.path) --[[@as string]],
    labels = located(folder, resolved.labels),
    invert_labels = resolved.invert_labels,
    reading = options.pick(READING, resolved),
    inputs = paths,
  }
  return recording, resolved
end

---@param items (string|table)[]
---@param new fun(item: string|table): tl.BatchRecording
---@return tl.BatchRecording[]
local function recordings_of(items, new)
  local recordings, seen = {}, {}
  for index, item in ipairs(items) do
    local ok, recording = pcall(new, item)
    if not ok then
      errors.raise("recording %d: %s", index, recording)
    elseif seen[recording.name] then
      errors.raise(
        'the recording %s comes twice; tell the two apart with name = "..."',
        recording.name
      )
    end
    recordings[index], seen[recording.name] = recording, true
  end
  return recordings
end

---@param fields table<string, any>
---@return tl.Step[]
---@return table<string, string> paths the options that name files
---@return table<string, any> given its options, resolved
local function steps_of(fields)
  local given = options.resolve(inputs.with_paths(trials.sweepable), fields.options)
  local paths = inputs.take_paths(given)
  given = options.resolve(trials.sweepable, given)
  given.seeds, given.metrics = fields.seeds, fields.metrics
  local planned = trials.plan(fields.methods, given)
  for _, trial in ipairs(planned) do
    if trial.options.gan then
      errors.raise "a batch takes no gan: each unit trains on its own recording, with its own seed"
    elseif trial.contender.entrant.ready then
      errors.raise "a batch takes no ready images, since they belong to one recording"
    end
  end
  return runner.schedule(planned), paths, given
end

---A method takes a file for an option that can be an image or a recording, unless its row gives
---that option itself.
---@param recording tl.BatchRecording
---@param step tl.Step
---@return table<string, string>
local function inputs_for(recording, step)
  local contender, paths = step.trial.contender, {}
  for name, path in pairs(recording.inputs) do
    local option = contender.own[name] == nil and entrants.option(contender.entrant, name)
    local kinds = option and option[2].annotation or ""
    paths[name] = (kinds:find "tl%.Tensor" or kinds:find "tl%.Sequence") and path or nil
  end
  return paths
end

---@param recording tl.BatchRecording
---@param units tl.MethodUnit[] its own
local function check_taken(recording, units)
  for name in pairs(recording.inputs) do
    local taken = false
    for _, unit in ipairs(units) do
      taken = taken or unit.inputs[name] ~= nil
    end
    if not taken then
      errors.raise("%s: none of the methods takes a file as its %s", recording.name, name)
    end
  end
end

---@param step tl.Step
---@param swept string[]
---@return string
local function work_of(step, swept)
  local setting = step.trial.setting
  local words = { setting.method }
  for _, name in ipairs(swept) do
    words[#words + 1] = setting[name] ~= nil and name .. " = " .. literal.full(setting[name]) or nil
  end
  words[#words + 1] = step.seed and "seed " .. step.seed
  return table.concat(words, ", ")
end

---The place of each text in the order of their bytes, which no locale changes. Digits count as
---numbers, so that 2 comes before 10.
---@param texts string[]
---@return integer[]
local function ranks_of(texts)
  local order, keys, ranks = {}, {}, {}
  for index, words in ipairs(texts) do
    local padded = words:gsub("%d+", function(digits)
      return ("%03d%s"):format(#digits, digits)
    end)
    order[index], keys[index] =
      index, padded:gsub(".", function(byte)
        return ("%03d"):format(byte:byte())
      end)
  end
  table.sort(order, function(a, b)
    return keys[a] < keys[b] or keys[a] == keys[b] and a < b
  end)
  for rank, index in ipairs(order) do
    ranks[index] = rank
  end
  return ranks
end

---@param recordings tl.BatchRecording[]
---@return integer[] ranks of their names
local function name_ranks_of(recordings)
  local names = {}
  for index, recording in ipairs(recordings) do
    names[index] = recording.name
  end
  return ranks_of(names)
end

---A job's lists may come from `pairs`, in another order in each process. So its units are numbered
---by the recording's name and then by their work, and not by their places.
---@param recordings tl.BatchRecording[]
---@param steps tl.Step[]
---@param swept string[]
---@return tl.MethodUnit[]
local function units_of(recordings, steps, swept)
  local works, units = {}, {}
  for index, step in ipairs(steps) do
    works[index] = work_of(step, swept)
  end
  local name_ranks, work_ranks = name_ranks_of(recordings), ranks_of(works)
  for row, recording in ipairs(recordings) do
    for index, step in ipairs(steps) do
      units[#units + 1] = {
        number = (name_ranks[row] - 1) * #steps + work_ranks[index],
        work = works[index],
        recording = recording,
        label = step.trial.contender.label,
        step = step,
        inputs = inputs_for(recording, step),
      }
    end
    check_taken(recording, table.move(units, #units - #steps + 1, #units, 1, {}))
  end
  return units
end

---@param fields table<string, any>
---@param folder string
---@return tl.MethodJob
local function job_of_methods(fields, folder)
  local steps, paths, chosen = steps_of(fields)
  local shared, swept = merged(paths, fields.read), trials.swept(chosen)
  local recordings = recordings_of(fields.recordings, function(item)
    return (new_recording(item, RECORDING, shared, folder))
  end)
  if #recordings * #steps > MOST_UNITS then
    errors.raise("the job has %d units, and the limit is %d", #recordings * #steps, MOST_UNITS)
  end
  return {
    recordings = recordings,
    units = units_of(recordings, steps, swept),
    swept = swept,
    settings = provenance.scoring(chosen),
    metrics = fields.metrics,
    inputs = {},
  }
end

---@param fields table<string, any>
---@param folder string
---@return tl.Job
local function job_of_inspections(fields, folder)
  local forms, units = {}, {}
  local shared = merged(fields.read, options.resolve(parts.OPTIONS, fields.inspect))
  local settle = parts.settler(shared, function(path)
    forms[#forms + 1] = located(folder, path)
    return forms[#forms]
  end)
  local recordings = recordings_of(fields.recordings, function(item)
    local recording, own = new_recording(item, PART, shared, folder)
    recording.inspecting = settle(own)
    return recording
  end)
  for index, rank in ipairs(name_ranks_of(recordings)) do
    local recording = recordings[index]
    units[index] =
      { number = rank, work = "inspect", label = recording.name, recording = recording }
  end
  return { recordings = recordings, units = units, inspects = true, inputs = forms }
end

---@param given table<string, any> a job
local function check_kind(given)
  if not (given.methods or given.inspect) then
    errors.raise 'a job needs methods, as in methods = { "pct" }, or inspect = { criteria = ... }'
  end
  for _, item in ipairs(given.methods or {}) do
    if (type(item) == "table" and item[1] or item) == "inspect" then
      errors.raise "inspect is no method; in place of methods, give inspect = { criteria = ... }"
    end
  end
  for _, name in ipairs(given.inspect and { "methods", "options", "seeds", "metrics" } or {}) do
    if given[name] then
      errors.raise("a job that inspects takes no %s; its options go into inspect = { ... }", name)
    end
  end
end

---@param source string|table a job, or the path of its file; its own paths then start from there
---@return tl.Job
function jobs.load(source)
  local path = type(source) == "string" and source or nil
  local given = path and read_table(path) or source ---@cast given table
  local fields, folder = options.resolve(FIELDS, given), path and path:match "^.*/" or ""
  check_kind(given)
  options.resolve(READING, fields.read)
  local job = (fields.inspect and job_of_inspections or job_of_methods)(fields, folder)
  local named = job.inputs
  named[#named + 1] = path
  for _, recording in ipairs(job.recordings) do
    named[#named + 1] = recording.path
    named[#named + 1] = recording.labels
    for _, input in pairs(recording.inputs) do
      named[#named + 1] = input
    end
  end
  job.out = located(folder, fields.out)
  return job
end

return jobs
