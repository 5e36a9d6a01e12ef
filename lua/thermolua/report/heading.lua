-- The top of the report: what was inspected, and the verdict.
local criteria = require "thermolua.report.verdict.criteria"
local excitation = require "thermolua.model.excitation"
local html = require "thermolua.report.html"
local identity = require "thermolua.report.identity"
local inspection = require "thermolua.report.inspection"
local structure = require "thermolua.report.structure"
local text = require "thermolua.util.text"

local heading = {}

---The part and its serial number or, without them, the recording's name.
---@param record tl.Inspection
---@return string
function heading.title(record)
  local given = record.identity or {}
  return (given.part or record.input.name) .. (given.serial and ", serial " .. given.serial or "")
end

---@param given tl.Identity
---@return string
local function datum_text(given)
  if not given.datum_x then
    return "the full frame's top left corner"
  end
  local pixel = ("pixel %s, %s"):format(text.exact(given.datum_x), text.exact(given.datum_y))
  return given.datum and ("%s (%s)"):format(given.datum, pixel) or pixel
end

---@param record tl.Inspection
---@return string
local function identity_block(record)
  local given, rows = record.identity or {}, {}
  for _, field in ipairs(identity.FIELDS) do
    local name = field[1]
    rows[#rows + 1] = given[name] and not name:find "^datum" and { name, given[name] } or nil
  end
  rows[#rows + 1] = { "recording", record.input.name }
  if record.pixel_mm then
    rows[#rows + 1] = { "pixel size", text.number("%.4g", record.pixel_mm) .. " mm" }
    rows[#rows + 1] = { "datum", datum_text(given) }
  end
  return html.facts(rows, "identity")
end

---Each note once, as a sentence.
---@param notes string[]
---@param said table<string, true> gains them
---@return string
local function bullets(notes, said)
  local items = {}
  for _, note in ipairs(notes) do
    local sentence = note:gsub("^%l", string.upper):gsub("%.?$", ".", 1)
    items[#items + 1], said[note] = not said[note] and html.text("li", sentence) or nil, true
  end
  return items[1] and html.wrap("ul", items) or ""
end

---@param record tl.Inspection with a verdict
---@return string
local function criteria_text(record)
  local given, before = assert(record.criteria), record.automatic
  local source = given.specification and (" (%s)"):format(given.specification) or ""
  return ("Criteria%s: %s."):format(source, criteria.describe(given))
    .. (before and (" Before the review, the verdict was %s."):format(before.verdict) or "")
end

---The verdict, with what it covers and every note that could change how it is read.
---@param record tl.Inspection
---@return string
local function verdict(record)
  local is_open, extent, said = record.info.inconclusive, structure.extent(record.info), {}
  local stamp = record.verdict and html.text('span class="stamp"', record.verdict) or ""
  local parts = { html.wrap("p", stamp .. html.text("strong", inspection.finding(record))) }
  if record.verdict then
    parts[2] = html.text("p", criteria_text(record)) .. bullets(record.reasons, said)
  elseif is_open then
    parts[2] = html.text("p", "This recording cannot show that the part is sound:")
  end
  parts[#parts + 1] = extent and not is_open and html.text("p", extent) or nil
  parts[#parts + 1] = bullets(record.info.notes, said)
  local rule =
    "The threshold, a score of %s, is set for a %s%% chance of any indication on a sound part."
  local chance = text.number("%.3g", 100 * record.options.false_alarms)
  parts[#parts + 1] = html.note(rule:format(text.number("%.1f", record.threshold), chance))
  for _, note in ipairs(record.health.notes) do
    parts[#parts + 1] = html.note("Note: " .. note)
  end
  local class = record.verdict or is_open and "inconclusive" or #record.defects == 0 and "sound"
  return html.wrap(('div class="verdict%s"'):format(class and " " .. class or ""), parts)
end

---@param record tl.Inspection
---@return string
function heading.top(record)
  local heating = record.excitation
  local how = heating and heating.kind ~= "none" and "heated by " .. excitation.describe(heating)
    or heating and "heating not seen in the frames"
    or "heating not examined"
  local line = ("Thermographic inspection, %s, %s"):format(how, record.created:sub(1, 10))
  return html.wrap("header", {
    html.text('p class="kind"', line),
    html.text("h1", heading.title(record)),
    identity_block(record),
    verdict(record),
  })
end

return heading
