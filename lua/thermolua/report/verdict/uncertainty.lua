-- Between which bounds an indication's true size and spacing lie. docs/report.md gives the rule,
-- and spec/bench/sizing.lua holds it against simulated parts.
local core = require "thermolua.core"

local uncertainty = {}

-- A side may be this share longer than it was measured, since a deep layer hides in the halo of a
-- shallower one, or this share shorter. Blur leaves at least these pixels open either way.
local LONGER, SHORTER, LEAST_PX = 0.25, 0.1, 4

-- An indication is faint under this many times the threshold, and its margins are then wider.
local FAINT_SCORE, FAINT_FACTOR = 2, 2

---@alias tl.Range { [1]: number, [2]: number } the least and the most

---@param side_px number
---@param factor number
---@return number least
---@return number most
local function side_range(side_px, factor)
  return math.max(0, side_px - factor * math.max(LEAST_PX, SHORTER * side_px)),
    side_px + factor * math.max(LEAST_PX, LONGER * side_px)
end

---The area varies as the rectangle round it does. An outline that was drawn has no score.
---@param region { length_px: number, width_px: number, area_px: number, score?: number }
---@param threshold number
---@return tl.Range length_px
---@return tl.Range area_px
function uncertainty.size(region, threshold)
  local factor = region.score and region.score < FAINT_SCORE * threshold and FAINT_FACTOR or 1
  local shortest, longest = side_range(region.length_px, factor)
  local narrowest, widest = side_range(region.width_px, factor)
  local filled = region.area_px / (region.length_px * region.width_px)
  return { shortest, longest }, { filled * shortest * narrowest, filled * longest * widest }
end

---Gaps to the nearest neighbour, with each region's edge moved inward by its margin.
---@param labels tl.Tensor
---@param ids integer[] those in the labels, rising
---@param margin_of fun(id: integer): number
---@return table<integer, { gap_px: number, id: integer }> by id
local function nearest(labels, ids, margin_of)
  local margins, found = {}, {}
  for place, id in ipairs(ids) do
    margins[place] = margin_of(id)
  end
  local rows = core.nearest_regions(labels, core.from_table(margins, "float64")):totable()
  for place, id in ipairs(ids) do
    found[id] =
      { gap_px = math.max(0, rows[place][1] + margins[place]), id = math.floor(rows[place][2]) }
  end
  return found
end

---An edge is as unsure as half the length. An indication that a drawn one covers touches it.
---@param record tl.Inspection
---@param labels tl.Tensor
local function add_spacings(record, labels)
  local defects, pixel_mm, by_id, ids = record.defects, record.pixel_mm, {}, {}
  for _, defect in ipairs(defects) do
    by_id[defect.id], defect.spacing_mm, defect.spacing_mm_range = defect, 0, { 0, 0 }
  end
  for place, region in ipairs(core.labelled_defects(labels)) do
    ids[place] = region.label
  end
  if #ids < 2 then
    return
  end
  ---@param bound? integer 1 with every indication at its least, and 2 at its most
  local function gaps(bound)
    return nearest(labels, ids, function(id)
      local length = uncertainty.size(by_id[id], record.threshold)
      return bound and (by_id[id].length_px - length[bound]) / 2 or 0
    end)
  end
  local measured, widest, narrowest = gaps(), gaps(1), gaps(2)
  for _, id in ipairs(ids) do
    local defect = by_id[id]
    defect.spacing_mm, defect.nearest = measured[id].gap_px * pixel_mm, measured[id].id
    defect.spacing_mm_range = { narrowest[id].gap_px * pixel_mm, widest[id].gap_px * pixel_mm }
  end
end

---Indications that nearly touch may be one damage, so each may be as large as all of them.
---@param defects tl.JudgedDefect[]
---@param labels tl.Tensor
---@param threshold number
---@return table<integer, { length: number, area: number }> by id, the most in pixels
local function joint_sizes(defects, labels, threshold)
  local marked, sizes = labels:gt(0), {}
  local groups = core.components(core.dilate(marked, LEAST_PX / 2), true)
  local regions, rows, cols = core.measure_regions(groups * marked), table.unpack(labels:shape())
  for _, defect in ipairs(defects) do
    local corner = defect.outline[1]
    local group = groups[math.min(math.ceil(corner.y), rows)][math.min(math.ceil(corner.x), cols)]
    local length, area = uncertainty.size(regions[math.floor(group)], threshold)
    sizes[defect.id] = { length = length[2], area = area[2] }
  end
  return sizes
end

---Gives each defect the bounds of its length and area, and its spacing with bounds if it has a
---neighbour.
---@param record tl.Inspection with a pixel size
---@param labels tl.Tensor of its defects
function uncertainty.add_ranges(record, labels)
  local defects, pixel_mm = record.defects, assert(record.pixel_mm)
  local joint = #defects > 1 and joint_sizes(defects, labels, record.threshold) or {}
  for _, defect in ipairs(defects) do
    local length, area = uncertainty.size(defect, record.threshold)
    local whole = joint[defect.id] or { length = 0, area = 0 }
    defect.length_mm_range = { length[1] * pixel_mm, math.max(length[2], whole.length) * pixel_mm }
    defect.area_mm2_range = { area[1] * pixel_mm ^ 2, math.max(area[2], whole.area) * pixel_mm ^ 2 }
  end
  if #defects > 1 then
    add_spacings(record, labels)
  end
end

return uncertainty
