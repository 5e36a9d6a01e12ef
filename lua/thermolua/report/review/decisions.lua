-- An inspector's decisions on the indications, as review.json holds them.
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

---@class tl.Decision
---@field id integer the indication's; an added one has a new number
---@field action "confirm"|"dismiss"|"redraw"|"add"
---@field reason string
---@field outline? { x: number, y: number }[]

---@class tl.Review
---@field reviewer string
---@field saved string the time in UTC, as in ISO 8601
---@field decisions tl.Decision[] by rising id
---@field fingerprints tl.Fingerprints of the inspection that they were made on

local decisions = {}

decisions.FORMAT = { name = "thermolua review", version = 1 }
decisions.OUTCOMES =
  { confirm = "confirmed", dismiss = "dismissed", redraw = "redrawn", add = "added" }

local MOST_ID, COORDINATE = 1 << 24, types.number(-1e6, 1e6)

local WORDS = types.where("some words", "string", function(value)
  return type(value) == "string" and value:find "%S"
end)

local CORNER = options.record {
  { "x", COORDINATE, "the column", required = true },
  { "y", COORDINATE, "the row", required = true },
}

local DECISION = options.record {
  { "id", types.integer(1, MOST_ID), "the indication; by default an added one takes the next" },
  { "action", types.choice("confirm", "dismiss", "redraw", "add"), "what to do", required = true },
  { "reason", WORDS, "why", required = true },
  { "outline", types.list(CORNER), "of what is redrawn or added, in pixels" },
}

local FIELDS = {
  { "reviewer", WORDS, "who decided", required = true },
  { "decisions", types.table, "a list, which may be empty", required = true },
  { "saved", types.string, "when; by default now" },
}

---@type tl.Type
decisions.TYPE = types.either(types.path, options.record(FIELDS))

---@param path string
---@param own tl.Fingerprints
---@return table<string, any> review with the fields that a caller could have given
local function read(path, own)
  local fields, problem = json.parse(files.read_text(path), decisions.FORMAT, path)
  if not fields then
    error(problem, 0)
  end
  local theirs = types.table.accept(fields.fingerprints) or {}
  if theirs.recording ~= own.recording then
    errors.raise("%s: these decisions are for another recording", path)
  elseif theirs.indications ~= own.indications then
    local cause = "%s: these decisions are for another search of this recording, with other "
      .. "indications; review it again"
    errors.raise(cause, path)
  end
  return types.check(options.record(FIELDS), options.pick(FIELDS, fields), path)
end

---@param decision tl.Decision
---@param count integer of the automatic indications
---@return string? fault
local function fault_of(decision, count)
  local is_new = decision.action == "add"
  local is_drawn, corners = is_new or decision.action == "redraw", #(decision.outline or {})
  if not decision.id then
    return "it needs the indication's id"
  elseif is_new ~= (decision.id > count) then
    return (is_new and "no. %d is taken" or "there is no indication %d"):format(decision.id)
  elseif is_drawn and corners < 3 then
    return "it needs an outline of 3 or more corners"
  end
  return not is_drawn and corners > 0 and "only redraw and add take an outline" or nil
end

---The decisions, checked against the inspection.
---@param given string|table<string, any> a file, or its fields
---@param record tl.Inspection
---@return tl.Review
function decisions.resolve(given, record)
  local review = type(given) == "string" and read(given, record.fingerprints) or given
  local source = type(given) == "string" and given .. ": " or ""
  local list = next(review.decisions)
      and types.check(types.list(DECISION), review.decisions, source .. "the decisions")
    or {}
  local count, decided = #(record.automatic or record).defects, {}
  local last = count
  for _, decision in ipairs(list) do
    last = math.max(last, decision.id or 0)
  end
  for place, decision in ipairs(list) do
    if decision.action == "add" and not decision.id then
      decision.id, last = last + 1, last + 1
    end
    local fault = fault_of(decision, count)
      or decided[decision.id] and ("no. %d has a decision already"):format(decision.id)
    if fault then
      errors.raise("%sdecision %d: %s", source, place, fault)
    end
    decided[decision.id] = true
  end
  table.sort(list, function(a, b)
    return a.id < b.id
  end)
  return {
    reviewer = review.reviewer,
    saved = review.saved or os.date "!%Y-%m-%dT%H:%M:%SZ" --[[@as string]],
    decisions = list,
    fingerprints = record.fingerprints,
  }
end

return decisions
