-- tl.review: applies an inspector's decisions to a folder of results. It needs no recording, and
-- always starts from the automatic result, so a later review replaces an earlier one.
local Detection = require "thermolua.detect.result"
local core = require "thermolua.core"
local decisions = require "thermolua.report.review.decisions"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local inspection = require "thermolua.report.inspection"
local json = require "thermolua.util.json"
local outputs = require "thermolua.report.outputs"
local page = require "thermolua.report.page"
local pixels = require "thermolua.image.pixels"
local review_page = require "thermolua.report.review.page"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"

local REVIEW = "review.json"

---@param image tl.Tensor
---@param decision tl.Decision
local function paint(image, decision)
  local corners = {}
  for index, corner in ipairs(decision.outline) do
    corners[index] = { corner.x, corner.y }
  end
  core.paint_polygon(image, core.from_table(corners, "float64"), decision.id)
end

---A drawn outline is measured as a found one is, by the pixels within it.
---@param decision tl.Decision
---@param unseen tl.Tensor -1 where nothing was inspected, and elsewhere 0
---@param pixel_mm? number
---@return tl.JudgedDefect
local function measured(decision, unseen, pixel_mm)
  local alone = unseen:clone()
  paint(alone, decision)
  local region = core.measure_regions(alone)[1] --[[@as table]]
  if not region then
    errors.raise("the outline of no. %d holds no pixel of the frame", decision.id)
  end
  region.id, region.label = decision.id, nil
  region.at_border = region.at_border or (alone * unseen):min() < 0
  if pixel_mm then
    region.length_mm, region.width_mm = region.length_px * pixel_mm, region.width_px * pixel_mm
    region.area_mm2 = region.area_px * pixel_mm ^ 2
  end
  return region
end

---@param record tl.Inspection with its review and its automatic result
---@param found tl.Tensor the automatic labels
---@return tl.JudgedDefect[] defects that stand
---@return tl.Tensor labels of those
local function standing(record, found)
  local defects, by_id, kept = inspection.copies(record.automatic.defects), {}, {}
  for _, decision in ipairs(record.review.decisions) do
    by_id[decision.id] = decision
    defects[#defects + 1] = decision.action == "add" and { id = decision.id } or nil
  end
  for id in ipairs(record.automatic.defects) do
    kept[id] = (not by_id[id] or by_id[id].action == "confirm") and id or 0
  end
  local labels = pixels.relabel(found, kept)
  local unseen, list = found:minimum(0), {}
  for _, defect in ipairs(defects) do
    local decision = by_id[defect.id] or {}
    if decision.outline then
      paint(labels, decision)
      for name, value in pairs(measured(decision, unseen, record.pixel_mm)) do
        defect[name] = value
      end
    end
    defect.review, defect.spacing_mm, defect.spacing_mm_range, defect.nearest =
      decisions.OUTCOMES[decision.action], nil, nil, nil
    list[#list + 1] = decision.action ~= "dismiss" and defect or nil
  end
  return list, labels
end

---As much of a detection as its picture and its table need.
---@param record tl.Inspection
---@param map tl.Tensor
---@param labels tl.Tensor
---@return tl.Detection
local function detection_of(record, map, labels)
  return Detection.new {
    method = "detect",
    names = { "map" },
    images = map:reshape { 1, table.unpack(map:shape()) },
    map = map,
    labels = labels,
    defects = record.automatic.defects,
    threshold = record.threshold,
    info = record.info,
    pixel_mm = record.pixel_mm,
  }
end

---@param path string
---@return tl.Tensor [rows, cols]
local function load_image(path)
  local image = tl.load(path)
  return image:reshape { table.unpack(image:shape(), #image:shape() - 1) }
end

---@param folder string
---@param given? string|table<string, any>
---@return tl.Inspection
---@return string? earlier
local function review(folder, given)
  local function path(name)
    return files.join(folder, name)
  end
  local before = tl.read_inspection(path "result.json")
  if not before.fingerprints then
    local remedy = before.info.shots and "inspect and review each shot" or "inspect it again"
    errors.raise("%s: these results have no review page; %s", folder, remedy)
  end
  before.review = decisions.resolve(given or path(REVIEW), before)
  before.automatic = before.automatic
    or { defects = before.defects, verdict = before.verdict, reasons = before.reasons }
  local set, contents = outputs.set(folder, before.fingerprints.recording), {}
  for _, name in ipairs(outputs.NAMES) do
    contents[name] = files.read_text(path(name))
  end
  local labels, evidence =
    load_image(path "indications.tif"), page.evidence_within(contents["report.html"])
  if not evidence or core.image_checksum(labels) ~= before.fingerprints.indications then
    errors.raise("%s: its files have been changed; inspect the recording again", folder)
  end

  set.typed = { path(REVIEW) }

  before.defects, labels = standing(before, labels)
  before.info.inconclusive = #before.defects == 0 and #before.info.doubts > 0
  local record, document = inspection.conclude(before, labels)
  local found = detection_of(record, load_image(path "map.tif"), labels)
  contents["result.json"], contents["defects.csv"] = document, outputs.listing(record, found)
  contents["report.html"] = page.whole(record, found, assert(evidence))
  contents["review.html"] = review_page.with_review(contents["review.html"], record.review)
  contents[REVIEW] = json.document(decisions.FORMAT, record.review)
  local earlier = outputs.write(set, contents)
  if earlier then
    return record, earlier
  end
  return record -- and no nil for the REPL to print
end

topic.define {
  name = "tl.review",
  summary = "Applies an inspector's decisions to an inspection, and rewrites its report.",
  details = "The report keeps the automatic result beside each change. A decision is { id, action, "
    .. 'reason }. Its action is "confirm", "dismiss", "redraw" or "add", and the last two take an '
    .. "`outline` of corners { x, y }. A file of decisions for another recording is refused.",
  arguments = {
    { "folder", types.path, "what tl.inspect wrote" },
    {
      "decisions",
      decisions.TYPE,
      "the file that review.html saved, or its fields; by default the folder's review.json",
      optional = true,
    },
  },
  returns = {
    { "tl.Inspection", "what result.json now holds" },
    { "string?", "the folder to which earlier results were moved, if they were" },
  },
  example = [[
tl.inspect(seq, { out = "results" })
print(tl.review("results", { reviewer = "Level 2", decisions = {
  { id = 2, action = "dismiss", reason = "an insert, as on the drawing" },
} }))]],
  run = review,
}
