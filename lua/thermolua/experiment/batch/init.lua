-- tl.batch: runs methods on many recordings. The work is split into units (one recording, method,
-- set of options and seed, or one part's inspection), each stored by itself, so that a batch can be
-- resumed.
local collect = require "thermolua.experiment.batch.collect"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local jobs = require "thermolua.experiment.batch.job"
local lfs = require "lfs"
local options = require "thermolua.api.options"
local parts = require "thermolua.experiment.batch.parts"
local results = require "thermolua.util.results"
local runner = require "thermolua.experiment.comparison.runner"
local store = require "thermolua.experiment.batch.store"
local tables = require "thermolua.util.table"
local topic = require("thermolua.api").topic "system"
local types = require "thermolua.api.types"
local verdicts = require "thermolua.experiment.batch.verdicts"
local work = require "thermolua.experiment.batch.work"

local batch = {}

local SUMMARIES = { "index.html", "summary.csv", "summary.md", "summary.json" }

---What differs between the two kinds of job.
---@alias tl.BatchKind { state: tl.StateReader, worker: function, pages: table<string, any> }

---@type tl.BatchKind, tl.BatchKind
local METHODS, INSPECTIONS =
  { state = store.method_state, worker = work.methods, pages = collect },
  { state = parts.state, worker = work.inspections, pages = verdicts }

local Batch = topic.class {
  name = "tl.Batch",
  variable = "batch",
  label = "a batch's table",
  summary = "A batch's summary, or the list of its units, with what became of them.",
  parent = tables.Table,
  fields = {
    { "ran", "integer", "how many units this call ran" },
    { "counts", "table<string, integer>", 'how many units are "done", "failed" and "to do"' },
    { "problems", "string[]", "why units failed, each cause once" },
    { "earlier", "string?", "the folder to which an earlier summary was moved, if it was" },
  },
}

---@param job tl.Job
---@param out string
local function check_folder(job, out)
  local folder = lfs.attributes(out)
  for _, path in ipairs(folder and job.inputs or {}) do
    local input = lfs.attributes(path)
    if input and input.dev == folder.dev and input.ino == folder.ino then
      errors.raise("%s: this is a recording; choose another folder for the results", out)
    end
  end
  files.protect(job, job.inputs)
end

---@param out string
---@param states tl.UnitState[]
---@param overwrite boolean
---@return tl.ResultSet
local function summary_set(out, states, overwrite)
  local recordings, seen = {}, {}
  for _, state in ipairs(states) do
    local fingerprint = state.fingerprint
    if fingerprint and not seen[fingerprint] then
      recordings[#recordings + 1], seen[fingerprint] = fingerprint, true
    end
  end
  return {
    folder = out,
    names = SUMMARIES,
    format = tables.JSON,
    recordings = recordings,
    overwrite = overwrite,
    shares = "units",
  }
end

---@param set tl.ResultSet
---@param job tl.Job
---@param states tl.UnitState[]
---@param kind tl.BatchKind
---@return tl.Batch summary
---@return string? earlier
local function write_summary(set, job, states, kind)
  local data = Batch.new(kind.pages.summary(job, states))
  local earlier = results.write(set, function(draft_of)
    local index = kind.pages.index(job, states, data)
    files.write_text(draft_of(files.join(set.folder, SUMMARIES[1])), index)
    for place = 2, #SUMMARIES do
      data:save(draft_of(files.join(set.folder, SUMMARIES[place])))
    end
  end)
  return data, earlier
end

---Runs the units that are not done, including those that failed before.
---@param units tl.Unit[]
---@param states tl.UnitState[] are brought up to date
---@param run fun(unit: tl.Unit, stem: string, report: function|false)
---@param state_of fun(unit: tl.Unit): tl.UnitState
---@param report function|false
---@return integer ran
local function run_units(units, states, run, state_of, report)
  local ran = 0
  for index, unit in ipairs(units) do
    local own_report = runner.announce(report, index, #units, unit.label)
    -- Another process may have done it since the states were read.
    local state = states[index].status == "done" and states[index] or state_of(unit)
    if state.stem and (state.status ~= "done" or state.unversioned) then
      run(unit, state.stem, own_report)
      ran, state = ran + 1, state_of(unit)
    end
    states[index] = state
  end
  return ran
end

---@param units tl.Unit[]
---@param states tl.UnitState[]
---@return table<string, any> fields of a tl.Table
local function unit_list(units, states)
  local rows = {}
  for index, unit in ipairs(units) do
    rows[index] = {
      unit = unit.number,
      status = states[index].status,
      recording = unit.recording.name,
      work = unit.work,
    }
  end
  local columns = { { key = "unit" }, { key = "status" }, { key = "recording" }, { key = "work" } }
  return { columns = columns, rows = rows, notes = collect.recording_notes(units, states) }
end

---@param units tl.Unit[]
---@param states tl.UnitState[]
---@return table<string, integer> counts
---@return string[] problems
local function tally(units, states)
  local counts, problems, seen = { done = 0, failed = 0, ["to do"] = 0 }, {}, {}
  for index, state in ipairs(states) do
    counts[state.status] = counts[state.status] + 1
    local name, problem = units[index].recording.name, state.problem
    if problem and not problem:find(name, 1, true) then
      problem = name .. ": " .. problem
    end
    if problem and not seen[problem] then
      problems[#problems + 1], seen[problem] = problem, true
    end
  end
  return counts, problems
end

---Raises unless the options fit each other and the job.
---@param job tl.Job
---@param given table<string, any>
function batch.check(job, given)
  if (given.list and 1 or 0) + (given.unit and 1 or 0) + (given.collect and 1 or 0) > 1 then
    errors.raise "give only one of list, unit and collect"
  elseif not (given.out or job.out) then
    errors.raise 'name the folder for the results: out = "results" in the job, or the option out'
  elseif given.unit and not job.units[given.unit] then
    errors.raise("the job has units 1 to %d, got %d", #job.units, given.unit)
  end
end

---@param job tl.Job
---@param number? integer of the one that is wanted
---@param listing boolean
---@return tl.Unit[]
local function chosen_units(job, number, listing)
  local numbered = {}
  for _, unit in ipairs(job.units) do
    numbered[unit.number] = unit
  end
  return number and { numbered[number] } or listing and numbered or job.units
end

---@param source string|table
---@param given table<string, any>
---@return tl.Batch
local function run_batch(source, given)
  local job = jobs.load(source)
  batch.check(job, given)
  local out = (given.out or job.out):gsub("(.)/+$", "%1")
  check_folder(job, out)
  local kind = job.inspects and INSPECTIONS or METHODS
  local units, states = chosen_units(job, given.unit, given.list), {}
  local state_of = store.open(out, kind.state)
  for index, unit in ipairs(units) do
    states[index] = state_of(unit)
  end
  local set = not (given.list or given.unit) and summary_set(out, states, given.overwrite)
  if set then
    results.check(set)
  end
  local ran, earlier = 0, nil
  if not (given.list or given.collect) then
    -- If this run is killed, the index must not go on showing verdicts that no longer hold.
    if set and job.inspects then
      earlier = select(2, write_summary(set, job, states, kind))
    end
    ran = run_units(units, states, kind.worker(out, given.overwrite), state_of, given.progress)
  end
  local data, later
  if set then
    data, later = write_summary(set, job, states, kind)
  else
    data = Batch.new(unit_list(units, states))
  end
  data.earlier = earlier or later
  data.ran, data.counts, data.problems = ran, tally(units, states)
  return data
end

topic.define {
  name = "tl.batch",
  summary = "Runs methods on many recordings, or inspects them, and writes a summary and an index.",
  details = "A job holds `recordings` and `methods`, and any of `options` (lists are swept), "
    .. "`seeds`, `metrics`, `read` and `out`. In place of `methods`, `inspect` holds options of "
    .. "tl.inspect, and the summary lists each part's verdict. A second call skips the units whose "
    .. "input and options are unchanged. A bad recording is reported, and the rest go on.",
  arguments = {
    { "job", types.either(types.table, types.path), "the job, or a Lua file that returns it" },
  },
  options = {
    { "out", types.path, "the folder for the results, in place of the job's" },
    { "list", types.boolean, "only list the units", default = false },
    { "unit", types.integer(1), "run only the unit of this number, and write no summary" },
    { "collect", types.boolean, "run nothing, and summarise what is stored", default = false },
    results.OVERWRITE,
    options.progress,
  },
  returns = { { "tl.Batch", "the summary; with `list` or `unit`, the units" } },
  example = [[
print(tl.batch {
  recordings = { { path = "plate.tif", labels = "labels.tif" } },
  methods = { "pct" },
  out = "results",
})]],
  run = run_batch,
}

return batch
