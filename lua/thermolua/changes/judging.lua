-- What became of one damage. The benefit of a doubt never goes to the part: "same" and "gone" are
-- said only of what the later inspection could see.
local growth = require "thermolua.changes.growth"
local text = require "thermolua.util.text"

local judging = {}

-- A place counts as inspected if this share of it was.
local SEEN = 0.9

-- An outline that has kept less than this share of its area is worth a remark.
local SHRUNK = 0.6

---One damage, in a rectangle round it.
---@class tl.Damage
---@field before tl.Defect[]
---@field after tl.Defect[]
---@field mask_before tl.Tensor
---@field mask_after tl.Tensor
---@field map_before? tl.Tensor both, or neither
---@field map_after? tl.Tensor
---@field seen_before tl.Tensor a mask
---@field seen_after? tl.Tensor nil if the later coverage is not known

---@param damage tl.Damage
---@param before tl.Findings
---@param after tl.Findings
---@return string? why the later inspection cannot speak for the whole of the earlier damage
local function out_of_sight(damage, before, after)
  if not damage.seen_after then
    return "it is not known which pixels the later inspection covered; its map.tif tells"
  end
  local area_px = 0
  for _, defect in ipairs(damage.before) do
    area_px = area_px + defect.area_px * (before.pixel_mm / after.pixel_mm) ^ 2
  end
  -- What was painted of it is less if the frame cuts it, and on coarser pixels also by rounding.
  local mask = damage.mask_before
  local is_cut = mask:sum() < SEEN * area_px - math.sqrt(area_px)
  if is_cut or not mask:any() or (mask * damage.seen_after):sum() < SEEN * mask:sum() then
    return "the later inspection did not cover the whole of its place"
  end
end

---@param damage tl.Damage
---@param before tl.Findings
---@param after tl.Findings
---@return string? why the later inspection may have missed it in a place that it covered
local function out_of_reach(damage, before, after)
  local info = after.info
  if info.inconclusive or #(info.doubts or {}) > 0 then
    return "the later inspection is no all-clear; see its notes"
  elseif #(after.zones or {}) > math.max(#(before.zones or {}), 1) then
    return "the later inspection has more zones, and may have taken it for structure"
  end
  for _, defect in ipairs(damage.before) do
    if defect.depth_mm and info.reach_mm and defect.depth_mm > info.reach_mm then
      return ("the later inspection reached only %s mm deep"):format(
        text.number("%.1f", info.reach_mm)
      )
    end
  end
end

---@param defects tl.Defect[]
---@return boolean
local function any_at_border(defects)
  for _, defect in ipairs(defects) do
    if defect.at_border then
      return true
    end
  end
  return false
end

---@param damage tl.Damage
---@param before tl.Findings
---@param after tl.Findings
---@param tolerance_mm number
---@return string status
---@return string? remark
---@return number? growth_mm
function judging.judge(damage, before, after, tolerance_mm)
  local added = damage.mask_after * (1 - damage.mask_before)
  local unseen = (added * damage.seen_before):sum() < SEEN * added:sum()
      and "the earlier inspection did not cover all of it, so it may have been there then"
    or nil
  if #damage.before == 0 then
    return "new", unseen
  end
  local hidden = out_of_sight(damage, before, after)
  if #damage.after == 0 then
    local doubt = hidden or out_of_reach(damage, before, after)
    return doubt and "unknown" or "gone", doubt
  end
  local growth_mm = growth.measure(damage) * after.pixel_mm
  if growth_mm > tolerance_mm then
    return "grown", unseen, growth_mm
  elseif damage.seen_after and hidden then
    return "unknown", hidden, growth_mm
  elseif any_at_border(damage.after) and not any_at_border(damage.before) then
    return "unknown",
      "it now reaches the edge of what was inspected, and may go on beyond",
      growth_mm
  end
  local has_shrunk = damage.mask_after:sum() < SHRUNK * damage.mask_before:sum()
  return "same",
    any_at_border(damage.after)
        and "it reaches the edge of what was inspected, and may have grown beyond"
      or has_shrunk and "it seems smaller, but damage does not heal; compare the set-ups"
      or nil,
    growth_mm
end

return judging
