-- The summary and the index page of a job that inspects: a row for each part, with its verdict.
local collect = require "thermolua.experiment.batch.collect"
local criteria = require "thermolua.report.verdict.criteria"
local footnotes = require "thermolua.util.table.footnotes"
local html = require "thermolua.report.html"
local json = require "thermolua.util.json"
local merged = require "thermolua.util.merged"
local text = require "thermolua.util.text"
local version = require "thermolua.version"

local verdicts = {}

---What can become of a part, worst first. The style is a class of the report's style sheet.
local OUTCOMES = {
  { "reject", counted = "rejected", style = "reject" },
  { "failed", counted = "failed to be inspected", style = "inconclusive" },
  { "to do", counted = "not yet inspected", style = "inconclusive" },
  { "inconclusive", counted = "inconclusive", style = "inconclusive" },
  { "none", counted = "without criteria", style = "inconclusive" },
  { "accept", counted = "accepted", style = "accept" },
}

local STYLES = {}
for _, outcome in ipairs(OUTCOMES) do
  STYLES[outcome[1]] = outcome.style
end

---Every job has the same columns, for the programs that read them.
---@type tl.Column[]
local COLUMNS = {
  { key = "recording", role = "part" },
  { key = "part" },
  { key = "serial" },
  { key = "status" },
  { key = "verdict" },
  { key = "found" },
  { key = "reviewer" },
  { key = "report" },
  { key = "reasons", role = "warnings" },
  { key = "criteria", role = "options" },
  { key = "options", role = "options" },
}

---@param given tl.Criteria
---@return string
local function criteria_text(given)
  local limits = criteria.describe(given)
  return given.specification and ("%s (%s)"):format(limits, given.specification) or limits
end

---@param recording tl.BatchRecording
---@param state tl.PartState
---@return table<string, any>
local function row_of(recording, state)
  local given = merged(recording.inspecting, recording.inputs, { read = recording.reading })
  local limits, identity = given.criteria, given.identity or {}
  given.criteria, given.identity, given.metadata = nil, nil, nil
  local reasons = state.reasons or { state.problem }
  return {
    recording = recording.name,
    part = identity.part,
    serial = identity.serial,
    status = state.status,
    verdict = state.verdict or "none",
    found = state.found,
    reviewer = state.reviewer,
    report = state.status == "done" and state.stem .. "/report.html" or nil,
    reasons = reasons[1] and table.concat(reasons, "\n"),
    criteria = limits and criteria_text(limits),
    options = footnotes.fields(json.outline(given)),
  }
end

---@param row table<string, any>
---@return string outcome one of OUTCOMES
local function outcome_of(row)
  return row.status == "done" and row.verdict or row.status
end

---@param rows table<string, any>[]
---@return string tally "3 parts: 1 rejected, 2 accepted"
---@return string? style of the worst outcome
local function tally(rows)
  local counts, words, style = {}, {}, nil
  for _, row in ipairs(rows) do
    counts[outcome_of(row)] = (counts[outcome_of(row)] or 0) + 1
  end
  for _, outcome in ipairs(OUTCOMES) do
    local count = counts[outcome[1]]
    if count then
      words[#words + 1], style = ("%d %s"):format(count, outcome.counted), style or outcome.style
    end
  end
  return ("%s: %s"):format(text.counted(#rows, "part"), table.concat(words, ", ")), style
end

---The fields of a tl.Table.
---@param job tl.Job
---@param states tl.PartState[] one for each unit
---@return table<string, any>
function verdicts.summary(job, states)
  local rows, columns = {}, {}
  for index, unit in ipairs(job.units) do
    rows[index] = row_of(unit.recording, states[index])
  end
  for place, column in ipairs(COLUMNS) do
    columns[place] = merged(column)
  end
  return {
    title = tally(rows),
    columns = columns,
    rows = rows,
    notes = collect.recording_notes(job.units, states),
    settings = { work = "inspect" },
    thermolua = version,
  }
end

local HEADINGS = { "Recording", "Part", "Serial", "Verdict", "Found", "Remarks" }

---@param row table<string, any>
---@param common? string the criteria, if all parts have the same
---@return string html
local function table_row(row, common)
  local name, outcome, why = text.html(row.recording), outcome_of(row), {}
  for reason in (row.reasons or ""):gmatch "[^\n]+" do
    why[#why + 1] = html.text("div", reason)
  end
  why[#why + 1] = row.reviewer and html.text("div", "Reviewed by " .. row.reviewer)
  why[#why + 1] = not common and html.text("div", "Criteria: " .. (row.criteria or "none")) or nil
  local link = row.report and html.wrap(('a href="%s"'):format(text.html(row.report)), name)
  return html.wrap("tr", {
    html.wrap("td", link or name),
    html.text("td", row.part or ""),
    html.text("td", row.serial or ""),
    html.text(('td class="%s"'):format(STYLES[outcome]), outcome),
    html.text("td", tostring(row.found or "")),
    html.wrap("td", table.concat(why)),
  })
end

---@param rows table<string, any>[]
---@return string? criteria nil unless all parts have the same
local function common_criteria(rows)
  for _, row in ipairs(rows) do
    if row.criteria ~= rows[1].criteria then
      return nil
    end
  end
  return rows[1].criteria or "none, and so there is no verdict"
end

---@param data tl.Table the summary
---@return string html
function verdicts.index(_, _, data)
  local common, headings, rows = common_criteria(data.rows), {}, {}
  for place, heading in ipairs(HEADINGS) do
    headings[place] = html.text("th", heading)
  end
  for index, row in ipairs(data.rows) do
    rows[index] = table_row(row, common)
  end
  local listing = { html.wrap("thead", html.wrap("tr", headings)), html.wrap("tbody", rows) }
  local words, style = tally(data.rows)
  local body = {
    html.text("h1", "Inspected parts"),
    html.wrap(('div class="verdict %s"'):format(style), {
      html.text("strong", words),
      html.text("p", "Criteria: " .. (common or "as listed for each part") .. "."),
      html.note "Each verdict holds for what the search covers, which the part's report states.",
    }),
    collect.OTHER_FORMATS,
    html.wrap('div class="wide"', html.wrap("table", listing)),
  }
  for _, note in ipairs(data.notes) do
    body[#body + 1] = html.note(note)
  end
  return html.page("Inspected parts", body, "'none'")
end

return verdicts
