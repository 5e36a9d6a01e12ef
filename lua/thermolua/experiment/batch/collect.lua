-- The summary of a batch and its index page. Both come from the stored units alone, so that they
-- are the same however the work was spread, stopped and resumed.
local html = require "thermolua.report.html"
local json = require "thermolua.util.json"
local remarks = require "thermolua.util.remarks"
local summary = require "thermolua.experiment.comparison.summary"
local text = require "thermolua.util.text"

local collect = {}

---The units that make one row of the summary, one for each seed.
---@alias tl.BatchRow { unit: tl.MethodUnit, state: tl.UnitState }[]

---@param units tl.MethodUnit[]
---@param states tl.UnitState[]
---@return tl.BatchRow[]
local function rows_of(units, states)
  local rows, before, recording = {}, 0, nil
  for index, unit in ipairs(units) do
    before, recording = unit.recording == recording and before or #rows, unit.recording
    local place = before + unit.step.row
    rows[place] = rows[place] or {}
    rows[place][unit.step.turn] = { unit = unit, state = states[index] }
  end
  return rows
end

---A mean over some of the seeds would mislead, so a row has figures only when all are done.
---@param row tl.BatchRow
---@return tl.Run[]
local function runs_of(row)
  local setting = { recording = row[1].unit.recording.name, status = "done" }
  for key, value in pairs(row[1].unit.step.trial.setting) do
    setting[key] = value
  end
  for _, member in ipairs(row) do
    if member.state.status ~= "done" and setting.status ~= "failed" then
      setting.status, setting.problem = member.state.status, member.state.problem
    end
  end
  local done, runs = setting.status == "done", {}
  setting.found = done and row[1].state.found or nil
  for turn, member in ipairs(row) do
    local state = done and member.state or {}
    if state.options then
      state.options.read = json.outline(member.unit.recording.reading)
    end
    runs[turn] = {
      setting = setting,
      seed = member.unit.step.seed,
      scores = state.scores,
      options = state.options,
      notes = state.notes,
    }
  end
  return runs
end

---What the reader and preparation said, each note once, after the recordings that it concerns.
---@param units tl.Unit[]
---@param states tl.UnitState[]
---@return string[]
function collect.recording_notes(units, states)
  local items, by_name = {}, {}
  for index, unit in ipairs(units) do
    local name = unit.recording.name
    if not by_name[name] then
      by_name[name] = { id = #items + 1, name = name, seen = {} }
      items[#items + 1] = by_name[name]
    end
    local item = by_name[name]
    for _, note in ipairs(states[index].recording_notes or {}) do
      item[#item + 1], item.seen[note] = not item.seen[note] and note or nil, true
    end
  end
  local notes = {}
  for index, remark in ipairs(remarks.group(items, table.unpack)) do
    local names = {}
    for place, id in ipairs(remark.ids) do
      names[place] = items[id].name
    end
    local whose = #names > 1 and #names == #items and "Every recording" or table.concat(names, ", ")
    notes[index] = whose .. ": " .. remark.text
  end
  return notes
end

---The fields of a tl.Table.
---@param job tl.MethodJob
---@param states tl.UnitState[] one for each unit
---@return table<string, any>
function collect.summary(job, states)
  local groups, detects, fails = {}, false, false
  for place, row in ipairs(rows_of(job.units, states)) do
    groups[place] = runs_of(row)
    local setting = groups[place][1].setting
    detects, fails = detects or setting.found ~= nil, fails or setting.problem ~= nil
  end
  local keys = { "recording", "method", table.unpack(job.swept) }
  keys[#keys + 1] = "status"
  keys[#keys + 1] = detects and "found" or nil
  local fields = summary.tabulate(groups, keys, job.metrics)
  fields.columns[#fields.columns + 1] = fails and { key = "problem" } or nil
  fields.settings = job.settings
  local notes = collect.recording_notes(job.units, states)
  table.move(notes, 1, #notes, #fields.notes + 1, fields.notes)
  return fields
end

collect.OTHER_FORMATS = [[
<p>Also as <a href="summary.csv">CSV</a>, <a href="summary.md">Markdown</a> and
<a href="summary.json">JSON</a>.</p>]]

local FIGURE = [[
<figure><a href="$stem.png"><img src="$stem.png" alt="$work" loading="lazy"></a>
<figcaption>$work: <a href="$stem.tif">numbers</a>, <a href="$stem.json">record</a></figcaption>
</figure>]]

---@param job tl.Job
---@param states tl.UnitState[]
---@param data tl.Table the summary
---@return string html
function collect.index(job, states, data)
  local listing = html.wrap('div class="wide"', data:format "html")
  local parts = { html.text("h1", "Batch summary"), collect.OTHER_FORMATS, listing }
  local recording
  for index, unit in ipairs(job.units) do
    if states[index].status == "done" then
      if unit.recording ~= recording then
        parts[#parts + 1] = html.text("h2", unit.recording.name)
      end
      local words = { stem = states[index].stem, work = text.html(unit.work) }
      parts[#parts + 1], recording = FIGURE:gsub("%$(%a+)", words), unit.recording
    end
  end
  return html.page("thermolua batch", parts, "'self' file:")
end

return collect
