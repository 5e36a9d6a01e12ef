-- The report as one HTML page, which loads nothing and runs nothing.
local defects = require "thermolua.report.defects"
local heading = require "thermolua.report.heading"
local html = require "thermolua.report.html"
local inspection = require "thermolua.report.inspection"
local literal = require "thermolua.api.literal"
local pictures = require "thermolua.report.pictures"
local sheets = require "thermolua.report.sheets"
local signing = require "thermolua.report.signing"
local structure = require "thermolua.report.structure"

local page = {}

---@param values table<string, any>
---@return { [1]: string, [2]: string }[] sorted by name
local function named_values(values)
  local rows = {}
  for index, name in ipairs(literal.sorted_keys(values)) do
    local value = values[name]
    rows[index] = { tostring(name), type(value) == "string" and value or literal.full(value) }
  end
  return rows
end

---Pixels in the report count from the corner of what was inspected, which may not be the camera's.
---@param window tl.Window
---@return string
local function part_of_frame(window)
  local binned = window.bin > 1 and (", binned %d x %d"):format(window.bin, window.bin) or ""
  local words = "From x = %d, y = %d of the full frame%s. Pixels in this report count from there."
  return words:format(window.x, window.y, binned)
end

---@param work tl.InspectionWork
---@return string
local function recording(work)
  local rows, prepared = work.health:findings(), work.seq.prepared
  local steps = prepared and table.concat(prepared.steps, " ")
  rows[#rows + 1] = work.seq.window and { "part", part_of_frame(work.seq.window) }
  rows[#rows + 1] = { "preparation", steps or "None: the frames were taken as they are." }
  return html.wrap('div class="whole"', html.section("The recording", { html.facts(rows) }))
end

---@param input tl.InspectedInput
---@return string
local function file_names(input)
  local more = #input.files > 1 and (" and %d more, listed in result.json"):format(#input.files - 1)
  return input.files[1] and input.files[1].path .. (more or "")
    or "not read from a file, so it has no checksum"
end

---@param input tl.InspectedInput
---@return string
local function checksum(input)
  return input.sha256 or "unknown: the input was no longer there"
end

---@param record tl.Inspection
---@return { [1]: string, [2]: string }[]
local function options_of(record)
  local shown, reference = {}, record.options.reference
  for name, value in pairs(record.options) do
    shown[name] = type(value) == "table" and value.shape and inspection.image_text(value) or value
  end
  shown.reference = reference
    and file_names(reference)
      .. (reference.files[1] and ", SHA-256 " .. checksum(reference) or "")
  return named_values(shown)
end

---@param record tl.Inspection
---@return string
local function provenance(record)
  local input = record.input
  local rows = { { "program", "thermolua " .. record.version }, { "created", record.created } }
  rows[3] = { "input", file_names(input) }
  rows[4] = input.files[1] and { "SHA-256", checksum(input) }
  local parts = { html.facts(rows), html.text("h3", "Options") }
  parts[3] = html.facts(options_of(record))
  if record.metadata then
    parts[4], parts[5] = html.text("h3", "Also recorded"), html.facts(named_values(record.metadata))
  end
  return html.wrap('div class="whole"', html.section("How this was made", parts))
end

---The parts of the page that need the recording. A review keeps them as they are.
---@alias tl.PageEvidence { thermogram: string, sections: string }

---@param work tl.InspectionWork
---@return tl.PageEvidence evidence but for how it was made
function page.evidence(work)
  local sections = {
    structure.coverage(work.found),
    structure.zones(work.found),
    structure.features(work.found),
    defects.score(work),
    defects.curves(work),
    sheets(work),
    recording(work),
  }
  return { thermogram = pictures.thermogram(work), sections = table.concat(sections, "\n") }
end

---@param evidence tl.PageEvidence
---@param record tl.Inspection
---@return tl.PageEvidence
function page.with_provenance(evidence, record)
  return {
    thermogram = evidence.thermogram,
    sections = evidence.sections .. "\n" .. provenance(record),
  }
end

---Users' text cannot pass for these comments, since its angle brackets are escaped.
---@param name string
---@return string opening
---@return string closing
local function marks(name)
  return ("<!-- %s -->"):format(name), ("<!-- end of %s -->"):format(name)
end

---@param markup string an earlier page
---@return tl.PageEvidence? evidence nil if the page is not one of ours
function page.evidence_within(markup)
  local evidence = {}
  for _, name in ipairs { "thermogram", "sections" } do
    local opening, closing = marks(name)
    local _, before = markup:find(opening, 1, true)
    local after = before and markup:find(closing, before, true)
    if not after then
      return nil
    end
    evidence[name] = markup:sub(before + 1, after - 1)
  end
  return evidence
end

---@param record tl.Inspection
---@param found tl.Detection with the indications that stand
---@param evidence tl.PageEvidence
---@return string
function page.whole(record, found, evidence)
  local function marked(name)
    local opening, closing = marks(name)
    return opening .. evidence[name] .. closing
  end
  local body = {
    heading.top(record),
    html.pair { pictures.map(found, record), marked "thermogram" },
    #record.defects > 0 and defects.table(record) or "",
    signing.review(record),
    signing.signatures(record),
    marked "sections",
  }
  return html.page("Inspection of " .. heading.title(record), body, "data:")
end

return page
