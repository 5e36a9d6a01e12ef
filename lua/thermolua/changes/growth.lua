-- By how much a damage has grown, in length. The greatest of three measures counts: the extent of
-- its outline and that of its top on the map, which no alignment can change, and the farthest
-- advance of its edge, which shows a lobe on a large damage.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local growth = {}

-- An outline is ragged, and rounded to pixels, so this much of its growth proves nothing.
local SLACK_PX = 1

-- On the map, half of this height is still well clear of the noise.
local LEAST_TOP = 4 * margins.CLEAR

---In every direction, the width of the ellipse that has an image's second moments. All its pixels
---count, so it hardly feels a ragged edge.
---@param weights tl.Tensor
---@return tl.Tensor
local function extents(weights)
  local rows, cols = table.unpack(weights:shape())
  local x, y = tl.arange(cols):reshape { 1, cols }, tl.arange(rows):reshape { rows, 1 }
  weights = weights:to "float64" / weights:sum()
  x, y = x - (x * weights):sum(), y - (y * weights):sum()
  local xx, yy, xy = (x * x * weights):sum(), (y * y * weights):sum(), (x * y * weights):sum()
  local angles = tl.arange(36) * math.pi / 36
  local cos, sin = angles:cos(), angles:sin()
  return 4 * (xx * cos * cos + yy * sin * sin + 2 * xy * cos * sin + 1 / 12):sqrt()
end

---The part of a damage that is over half as high as its top, with a soft edge. From shot to shot
---that varies far less than the outline does, but it holds only the strongest layer.
---@param map? tl.Tensor
---@param mask tl.Tensor
---@return tl.Tensor? weights nil if there is no map, or the damage is faint
local function upper_half(map, mask)
  local top = map and pixels.quantile(map, mask, 0.9) or 0
  return top > LEAST_TOP and (5 * map / top - 2):clamp(0, 1) * core.dilate(mask, 2) or nil
end

---@param damage tl.Damage of which both masks have pixels
---@return number pixels
function growth.measure(damage)
  local before, after = damage.mask_before, damage.mask_after
  local advance = (core.distance_transform(before) * after * pixels.blur(after, 2):gt(0.5)):max()
  local widening = (extents(after) - extents(before)):max()
  local top_before, top_after =
    upper_half(damage.map_before, before), upper_half(damage.map_after, after)
  if top_before and top_after then
    local of_top = (extents(top_after) - extents(top_before)):max()
    return math.max(of_top, widening - SLACK_PX, advance - SLACK_PX, 0)
  end
  -- With the outlines alone, a false alarm is better than growth that is missed.
  return math.max(widening - SLACK_PX / 2, advance - SLACK_PX, 0)
end

return growth
