-- tl.changes: what became of a part's damage between two inspections. See docs/changes.md.
local Groups = require "thermolua.image.groups"
local core = require "thermolua.core"
local judging = require "thermolua.changes.judging"
local overlay = require "thermolua.changes.overlay"
local pixels = require "thermolua.image.pixels"
local record = require "thermolua.util.record"
local rectangle = require "thermolua.util.rectangle"
local result = require "thermolua.changes.result"
local survey = require "thermolua.changes.survey"
local text = require "thermolua.util.text"
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"

-- Less growth than this, in millimetres or in pixels, is within the scatter of repeated shots.
local TOLERANCE = 1.5

-- The room that the measures of growth need round a damage.
local MARGIN_PX = 8

---Earlier and later defects that overlap are one damage. The later ones are counted on from the
---earlier.
---@param laid tl.Overlaid
---@param before tl.Findings
---@param after tl.Findings
---@return table[] list for each damage, the ids in `before` and `after`
---@return integer[] places in that list, for each defect
local function group(laid, before, after)
  local groups, count, list, places = Groups.new(), #before.defects, {}, {}
  for _, box in ipairs(core.labelled_defects(laid.after)) do
    local own = rectangle.view(laid.after, box):eq(box.label)
    groups:join(count + box.label, rectangle.view(laid.before, box), own)
  end
  for number = 1, count + #after.defects do
    places[number] = places[groups:first(number)] or #list + 1
    list[places[number]] = list[places[number]] or { before = {}, after = {} }
    local is_earlier = number <= count
    table.insert(
      list[places[number]][is_earlier and "before" or "after"],
      is_earlier and number or number - count
    )
  end
  return list, places
end

---@param ids integer[] places in the list; they become the ids, which differ after a review
---@param findings tl.Findings
---@return tl.Defect[]
---@return number? area_mm2 of them all
---@return number? length_mm of the longest
local function defects_of(ids, findings)
  local list, area_px, length_px = {}, 0, 0
  for index, id in ipairs(ids) do
    list[index], ids[index] = findings.defects[id], findings.defects[id].id or id
    area_px, length_px = area_px + list[index].area_px, math.max(length_px, list[index].length_px)
  end
  return list, ids[1] and area_px * findings.pixel_mm ^ 2, ids[1] and length_px * findings.pixel_mm
end

---Labels of one inspection's defects, as those of the damages that they belong to.
---@param laid tl.Overlaid
---@param places integer[]
---@param count integer of the earlier defects
---@return tl.Tensor before
---@return tl.Tensor after
local function relabelled(laid, places, count)
  return pixels.relabel(laid.before, places),
    pixels.relabel(laid.after, table.move(places, count + 1, #places, 1, {}))
end

---@param list table[] they gain their sizes and statuses
---@param places integer[]
---@param laid tl.Overlaid
---@param pair { before: tl.Findings, after: tl.Findings, tolerance_mm: number }
local function judge_all(list, places, laid, pair)
  local earlier, later = relabelled(laid, places, #pair.before.defects)
  local boxes = {}
  for _, box in ipairs(core.labelled_defects(earlier:maximum(later))) do
    boxes[box.label] = rectangle.widened(box, MARGIN_PX, later)
  end
  for place, change in ipairs(list) do
    local box = boxes[place] or { x = 1, y = 1, width = 1, height = 1 } -- It is off the frame.
    local damage = {
      mask_before = rectangle.view(earlier, box):eq(place),
      mask_after = rectangle.view(later, box):eq(place),
      seen_before = rectangle.view(laid.seen_before, box),
      seen_after = pair.after.inspected and rectangle.view(pair.after.inspected, box),
    }
    if
      laid.map_before
      and pair.after.map
      and pair.before.is_first_format == pair.after.is_first_format
    then
      damage.map_before, damage.map_after =
        rectangle.view(laid.map_before, box), rectangle.view(pair.after.map, box)
    end
    damage.before, change.area_before_mm2, change.length_before_mm =
      defects_of(change.before, pair.before)
    damage.after, change.area_mm2, change.length_mm = defects_of(change.after, pair.after)
    local centre = damage.after[1] or laid.place(damage.before[1])
    change.x, change.y = centre.x, centre.y
    change.status, change.remark, change.growth_mm =
      judging.judge(damage, pair.before, pair.after, pair.tolerance_mm)
  end
end

---@param value number
---@return string
local function tenths(value)
  return (text.number("%.1f", value):gsub("^%-0%.0$", "0.0"))
end

---@param laid tl.Overlaid
---@param pair { before: tl.Findings, after: tl.Findings }
---@param alignment table
---@return string[]
local function notes_on(laid, pair, alignment)
  local notes = {}
  if laid.pose.pairs > 0 then
    local note = "the part had moved by %s mm in x and %s mm in y, and turned by %s degrees, as %s"
    notes[1] = note:format(
      tenths(alignment.x_mm),
      tenths(alignment.y_mm),
      tenths(alignment.turn),
      laid.pose.pairs == 1 and "one indication or mark shows"
        or laid.pose.pairs .. " indications and marks show"
    )
  elseif #pair.before.defects > 0 and #pair.after.defects > 0 then
    notes[1] = "nothing shows in both, so they were not aligned; if the part lay farther "
      .. "off, raise max_shift_mm"
  end
  if pair.before.is_first_format ~= pair.after.is_first_format then
    notes[#notes + 1] = "one inspection is of version 1, whose outlines can be "
      .. "smaller; inspect its recording again to compare like with like"
  elseif not (pair.before.map and pair.after.map) then
    notes[#notes + 1] =
      "growth was measured on the outlines alone, which is rougher; give both folders, with map.tif"
  end
  for _, side in ipairs { { "earlier", pair.before.info }, { "later", pair.after.info } } do
    local info = side[2]
    for _, doubt in ipairs(info.doubts or info.inconclusive and info.notes or {}) do
      notes[#notes + 1] = ("the %s inspection is in doubt: %s"):format(side[1], doubt)
    end
  end
  return record(notes)
end

---@param before string|tl.Inspection|tl.Detection
---@param after string|tl.Inspection|tl.Detection
---@param given table<string, any>
---@return tl.Changes
local function compare(before, after, given)
  local pair = {
    before = survey.of(before, "before", given.pixel_mm),
    after = survey.of(after, "after", given.pixel_mm),
  }
  local pixel_mm = pair.after.pixel_mm
  pair.tolerance_mm = given.tolerance_mm or TOLERANCE * math.max(1, pixel_mm, pair.before.pixel_mm)
  local laid = overlay.lay(pair.before, pair.after, given.max_shift_mm)
  local list, places = group(laid, pair.before, pair.after)
  judge_all(list, places, laid, pair)

  local changes = { tolerance_mm = pair.tolerance_mm, pixel_mm = pixel_mm }
  for _, status in ipairs(result.STATUSES) do
    for _, change in ipairs(list) do
      if change.status == status.name then
        change.id, changes[#changes + 1] = #changes + 1, record(change)
      end
    end
  end
  for number, place in ipairs(places) do
    places[number] = list[place].id
  end
  local earlier, later = relabelled(laid, places, #pair.before.defects)
  local labels = core.where(later, later, earlier)
  changes.labels = pair.after.inspected and core.where(labels + pair.after.inspected, labels, -1)
    or labels
  changes.labels_before = earlier
  local pose = laid.pose
  changes.alignment = record {
    x_mm = pose.x * pixel_mm,
    y_mm = pose.y * pixel_mm,
    turn = math.deg(pose.turn),
    pairs = pose.pairs,
  }
  changes.notes = notes_on(laid, pair, changes.alignment)
  return result.Changes.new(changes)
end

topic.define {
  name = "tl.changes",
  summary = "What is new, has grown, is the same or is gone between two inspections of a part.",
  details = 'It aligns the two by their indications and marks. A damage is "unknown" '
    .. "where the later "
    .. "inspection could not have shown it whole.",
  arguments = { { "before", survey.TYPE, "the earlier" }, { "after", survey.TYPE, "the later" } },
  options = {
    {
      "tolerance_mm",
      types.positive,
      "more growth than this counts; by default 1.5 mm or 1.5 pixels, whichever is more",
    },
    {
      "max_shift_mm",
      types.number(0),
      "how far the part may have lain from its earlier place; 0 aligns nothing",
      default = 10,
    },
    {
      "pixel_mm",
      types.positive,
      "the side of a pixel, for an inspection that was made without it",
    },
  },
  returns = { { "tl.Changes", "a list; each has a `status`" } },
  example = 'tl.inspect(seq, { out = "2026" })\nprint(tl.changes("2026", tl.detect(seq)))',
  run = compare,
}
