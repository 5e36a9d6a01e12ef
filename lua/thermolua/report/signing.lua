-- The report's sections that people answer for: the review's changes, and the signatures.
local decisions = require "thermolua.report.review.decisions"
local html = require "thermolua.report.html"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public

local signing = {}

local CHANGES = {
  { key = "id", title = "No." },
  { key = "decision", title = "Decision" },
  { key = "before", title = "Automatic result" },
  { key = "after", title = "After review" },
  { key = "reason", title = "Reason" },
}

---"12.0 x 8.5 mm, reject"
---@param defect? tl.JudgedDefect
---@return string?
local function in_brief(defect)
  return defect
    and ("%s x %s %s%s"):format(
      text.number("%.1f", defect.length_mm or defect.length_px),
      text.number("%.1f", defect.width_mm or defect.width_px),
      defect.length_mm and "mm" or "px",
      defect.verdict and ", " .. defect.verdict or ""
    )
end

---@param record tl.Inspection
---@return string
function signing.review(record)
  local review, automatic = record.review, record.automatic
  if not (review and automatic) then
    return ""
  end
  local standing, rows, unseen = {}, {}, #automatic.defects
  for _, defect in ipairs(record.defects) do
    standing[defect.id] = defect
  end
  for index, decision in ipairs(review.decisions) do
    local before = automatic.defects[decision.id]
    unseen = unseen - (before and 1 or 0)
    rows[index] = {
      id = decision.id,
      decision = decisions.OUTCOMES[decision.action],
      before = in_brief(before) or "not found",
      after = in_brief(standing[decision.id]) or "no indication",
      reason = decision.reason,
    }
  end
  local summary = ("Reviewed by %s on %s."):format(review.reviewer, review.saved:sub(1, 10))
    .. (
      unseen > 0 and (" No decision was made on %s."):format(text.counted(unseen, "indication"))
      or ""
    )
  return html.section("Review", {
    html.text("p", summary),
    rows[1] and html.wrap('div class="wide changes"', tl.table(CHANGES, rows):format "html") or "",
    html.note "The pictures and curves after the signatures show the automatic result.",
  })
end

---@param record tl.Inspection
---@return string
function signing.signatures(record)
  local given, rows = record.identity or {}, {}
  local function line(role, name)
    table.move({ { role, name or "" }, { "signature", "" }, { "date", "" } }, 1, 3, #rows + 1, rows)
  end
  line("inspected by", given.inspector)
  if record.review then
    line("reviewed by", record.review.reviewer)
  end
  line "approved by"
  local parts = { html.facts(rows, "signatures") }
  parts[2] = record.verdict
    and html.note(
      "The verdict holds the criteria above against what the search covers. The limits are the "
        .. "customer's, and no conformance with any standard is claimed."
    )
  return html.wrap('div class="whole"', html.section("Signatures", parts))
end

return signing
