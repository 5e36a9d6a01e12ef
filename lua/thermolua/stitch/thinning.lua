-- Thinning that a seam cuts. A shot takes a thin region that reaches its frame's edge for
-- structure, in whole or in part. Only the whole shows that the region is enclosed, and what
-- thickness lies round it; each shot that has a part of it is then searched again, and told that
-- thickness.
local core = require "thermolua.core"
local images = require "thermolua.image.stacks"
local layout = require "thermolua.stitch.layout"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local rectangle = require "thermolua.util.rectangle"
local structure = require "thermolua.detect.structure"

local thinning = {}

-- A region is thin if the logarithm of its thickness is this far under that of its surroundings.
local THIN = 0.15

-- The shots have outlined it already if no more than this share of it is outside their defects.
local OUTLINED = 0.1

---The thickness that the part should have, on and round each thin region that is still to outline.
---@param whole tl.Layout
---@param joined tl.Mosaic
---@param damage tl.Tensor a mask
---@param reach_mm number which stands for the thickness where no back wall shows
---@return tl.Tensor? nominal_mm 0 elsewhere; nil if there is no such region
function thinning.nominal(whole, joined, damage, reach_mm)
  local part, thickness = joined.inspected, joined.thickness_map
  local thinness = -core.where(thickness:gt(0), thickness, reach_mm):log()
  thinness = pixels.blur(thinness, 2, part)
  local levelled = structure.leveller(part)(images.stacked(thinness))[1]
  local skin = pixels.quantile(levelled, part, 0.97)
  local thin = core.flood(part * (thinness - levelled):gt(THIN), whole.seams, true)
  local regions, count = core.components(thin, true)
  local open = pixels.constant(part, 0)
  for label = 1, count do
    local region = regions:eq(label)
    -- A bay between ribs is enclosed too, but it is as thin as the skin elsewhere.
    local is_bay = math.abs(pixels.quantile(thinness, region, 0.75) - skin) < margins.FINE
    if not is_bay and (region * (1 - damage)):sum() > OUTLINED * region:sum() then
      open = open + region
    end
  end
  return open:any() and core.dilate(open, 4) * part / levelled:exp() or nil
end

---A shot's second search, with what only the first one found, and the first one's coverage and
---doubts.
---@param first tl.Detection
---@param second tl.Detection
---@return tl.Detection second
local function keeping(first, second)
  local called = second.labels:gt(0)
  for id, defect in ipairs(first.defects) do
    local own = first.labels:eq(id)
    if not (own * called):any() then
      second.defects[#second.defects + 1] = defect
      second.labels = core.where(own, #second.defects, second.labels)
      second.map = core.where(own, first.map, second.map)
    end
  end
  second.info = first.info
  return second
end

---@param tile tl.Tile
---@param nominal_mm tl.Tensor of the whole
---@param search fun(thickness_mm: tl.Tensor): tl.Detection
function thinning.search_again(tile, nominal_mm, search)
  local own =
    layout.resized(rectangle.view(nominal_mm, tile.area), table.unpack(tile.found.map:shape()))
  if own:any() then
    tile.found = keeping(tile.found, search(own))
  end
end

return thinning
