-- The report's sections on the defects: their table, their curves and their score.
local api = require "thermolua.api"
local digest = require "thermolua.report.digest"
local html = require "thermolua.report.html"
local pictures = require "thermolua.report.pictures"
local remarks = require "thermolua.util.remarks"
local structure = require "thermolua.report.structure"
local text = require "thermolua.util.text"
local wording = require "thermolua.sequence.wording"

local tl = api.public

local sections = {}

local MOST_CURVES, MOST_CURVE_BYTES = 12, 70000
local MOST_POINTS = 1000 -- of a curve; its chart is not so many dots wide
local DEFECT_COLOR, SOUND_COLOR = "#d55e00", "#0072b2"

---@param record tl.Inspection
---@return tl.Column[]
local function columns(record)
  local unit, has = record.pixel_mm and "mm" or "px", {}
  for _, defect in ipairs(record.defects) do
    for key in pairs(defect) do
      has[key] = true
    end
  end
  has.spacing_mm = has.spacing_mm and record.criteria and record.criteria.min_spacing_mm
  local function measure(key, name)
    return { key = key, title = ("%s (%s)"):format(name, unit), decimals = 1 }
  end
  local list = {}
  for _, column in ipairs {
    { key = "id", title = "No." },
    measure(record.pixel_mm and "x_mm" or "x", "x"),
    measure(record.pixel_mm and "y_mm" or "y", "y"),
    measure("length_" .. unit, "Length"),
    measure("width_" .. unit, "Width"),
    structure.area_column(record),
    measure("spacing_mm", "Spacing"),
    { key = "depth_mm", title = "Depth ± σ (mm)", decimals = 2, spread = "depth_error_mm" },
    { key = "score", title = "Score", decimals = 1 },
    { key = "kind", title = "Kind" },
    { key = "review", title = "Review" },
    { key = "verdict", title = "Verdict" },
  } do
    list[#list + 1] = has[column.key] and column or nil
  end
  return list
end

---What a row cannot say. Each remark is made once, with the defects that it concerns.
---@param record tl.Inspection
---@return string[]
local function table_notes(record)
  local defects, finest_px = record.defects, record.info.scales_px[1]
  local groups = remarks.group(defects, function(defect)
    return defect.reasons and defect.reasons[1] and table.concat(defect.reasons, "; "),
      defect.depth_reason and "depth not resolved. " .. defect.depth_reason,
      (defect.scale_px or 0) > finest_px
        and "faint, and scored on a smoother map than the one shown",
      defect.at_border and "reaches the edge of what was inspected, and may be larger"
  end)
  local origin = record.pixel_mm and "from the datum, to the right and downward"
    or "from the top left"
  local list = { ("x and y locate the centre %s."):format(origin) }
  list[2] = defects[1].kind
    and "Insulating is a delamination, a void or thinning; conducting is water or metal."
  for _, remark in ipairs(groups) do
    local ids = remark.ids
    local who = #ids > 1 and #ids == #defects and "All" or "No. " .. table.concat(ids, ", ")
    list[#list + 1] = ("%s: %s."):format(who, (remark.text:gsub("%.$", "")))
  end
  return list
end

---@param record tl.Inspection
---@return string
function sections.table(record)
  local listing = tl.table(columns(record), record.defects, { notes = table_notes(record) })
  local markup = listing:format "html"
  for _, verdict in ipairs { "accept", "reject", "inconclusive" } do
    markup = markup:gsub(("<td>(%s</td>)"):format(verdict), ('<td class="%s">%%1'):format(verdict))
  end
  return html.section("Indications", { html.wrap('div class="wide"', markup) })
end

---Cooling after a flash is a straight line on log scales, from which a defect departs. A wave
---needs linear ones.
---@param id integer
---@param curve tl.DepthCurve
---@param seq tl.Sequence
---@return tl.Figure
local function curves_of(id, curve, seq)
  local shown = digest.span_ends(seq, #curve.defect, MOST_POINTS)
  local x = (curve.times or tl.arange(#curve.defect)):take(1, shown)
  local defect, sound = curve.defect:take(1, shown), curve.surroundings:take(1, shown)
  local unit = seq.unit and (" (%s)"):format(wording.unit(seq.unit)) or ""
  local rises = seq.prepared ~= nil and seq.prepared.cold_frames > 0
  local is_periodic = seq.excitation ~= nil and seq.excitation.kind == "periodic"
  local log_time = curve.times ~= nil and curve.times[1] > 0 and not is_periodic
  local cooling = tl.plot.line({
    { x = x, y = defect, name = "defect", color = DEFECT_COLOR },
    { x = x, y = sound, name = "sound", color = SOUND_COLOR, dashed = true },
  }, {
    title = ("No. %d"):format(id),
    y_label = (rises and "rise" or "value") .. unit,
    x_log = log_time,
    y_log = log_time and rises and sound:min() > 0 and defect:min() > 0,
    width = 200,
    height = 135,
  })
  local excess = defect - sound
  local contrast = tl.plot.line({ x = x, y = excess, color = DEFECT_COLOR }, {
    x_label = curve.times and "time (s)" or "frame",
    y_label = "excess" .. unit,
    x_log = log_time,
    width = 200,
    height = 120,
  })
  return tl.plot.grid({ cooling, contrast }, { columns = 1 })
end

---@param work tl.InspectionWork
---@return string
function sections.curves(work)
  local cards, defects = {}, work.found.defects
  for index = 1, math.min(#defects, MOST_CURVES) do
    local defect = defects[index]
    if defect.curve then
      local description = ("The course of indication %d and of its surroundings"):format(defect.id)
      cards[#cards + 1] = html.wrap(
        "div",
        html.figure(curves_of(defect.id, defect.curve, work.seq), description, MOST_CURVE_BYTES)
      )
    end
  end
  local rest = #defects > MOST_CURVES
      and (" The first %d are shown; review.html has the rest."):format(MOST_CURVES)
    or ""
  return #cards == 0 and ""
    or html.section("Curves in time", {
      html.note(
        "Each indication's core and a sound ring round it; below, the core's excess." .. rest
      ),
      html.wrap('div class="cards"', cards),
    })
end

local SCORE_COLUMNS = {
  { key = "label", title = "Known defect" },
  { key = "found", title = "Found as no." },
  { key = "iou", title = "Overlap (IoU)", decimals = 2 },
  { key = "snr", title = "SNR against a ring", decimals = 2 },
}

---@param work tl.InspectionWork
---@return string
function sections.score(work)
  local score = work.score
  if not score then
    return ""
  end
  local counts = "Known defects found: %d. Missed: %d. Other indications: %d."
  local median = score.median_iou and text.number(" Median IoU: %.2f.", score.median_iou) or ""
  return html.section("Score against the labels", {
    html.pair {
      html.wrap("div", {
        html.text("p", counts:format(score.hits, score.misses, score.false_alarms) .. median),
        #score.defects > 0 and tl.table(SCORE_COLUMNS, score.defects):format "html" or "",
      }),
      pictures.known(work.found, work.labels),
    },
  })
end

return sections
