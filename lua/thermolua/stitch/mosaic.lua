-- The shots' maps as one of each. A pixel comes from a shot that calls it damage, whatever the
-- others say. Otherwise it comes from the one that has it farthest from its frame's edge, where
-- doubt is least.
local core = require "thermolua.core"
local layout = require "thermolua.stitch.layout"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local rectangle = require "thermolua.util.rectangle"

local mosaic = {}

---@class tl.Mosaic
---@field map tl.Tensor
---@field threshold number the highest of the shots', to which each map is scaled
---@field inspected tl.Tensor a mask
---@field depth_map tl.Tensor
---@field thickness_map tl.Tensor
---@field zone_labels tl.Tensor
---@field zones tl.Zone[]

---Zones of different shots are one if their thicknesses agree. Where none is known, that can be
---said only of shots that are even all over.
---@param zones { thickness_mm?: number, even?: boolean }[] gains those that are new
---@param found tl.Detection
---@return integer[] places in `zones`, for each of the shot's
local function match_zones(zones, found)
  local places = {}
  for id, own in ipairs(found.zones) do
    local mm, even = own.thickness_mm, #found.zones == 1
    for place, zone in ipairs(zones) do
      local agrees = mm
          and zone.thickness_mm
          and math.abs(math.log(mm / zone.thickness_mm)) < 2 * margins.FINE
        or not (mm or zone.thickness_mm) and even and zone.even
      places[id] = places[id] or agrees and place or nil
    end
    if not places[id] then
      places[id], zones[#zones + 1] = #zones + 1, { thickness_mm = mm, even = even }
    end
  end
  return places
end

---Numbers the zones that kept any pixel, the thinnest first.
---@param joined tl.Mosaic
---@param zones { thickness_mm?: number }[]
---@param pixel_mm number
local function list_zones(joined, zones, pixel_mm)
  local regions, ids = core.measure_regions(joined.zone_labels), {}
  table.sort(regions, function(a, b)
    local first = zones[a.label].thickness_mm or math.huge
    local second = zones[b.label].thickness_mm or math.huge
    return first < second or (first == second and a.label < b.label)
  end)
  for place in ipairs(zones) do
    ids[place] = 0
  end
  for id, region in ipairs(regions) do
    ids[region.label] = id
    joined.zones[id] = {
      id = id,
      thickness_mm = zones[region.label].thickness_mm,
      area_px = region.area_px,
      area_mm2 = region.area_px * pixel_mm ^ 2,
    }
  end
  joined.zone_labels = pixels.relabel(joined.zone_labels, ids)
end

---@param whole tl.Layout
---@return tl.Mosaic
function mosaic.join(whole)
  local function blank(value)
    return pixels.constant(whole.covered, value)
  end
  local joined = { map = blank(0), depth_map = blank(0 / 0), thickness_map = blank(0 / 0) }
  joined.zone_labels, joined.zones, joined.threshold = blank(0), {}, 0
  local claims, zones = blank(0), {}
  for _, tile in ipairs(whole.tiles) do
    joined.threshold = math.max(joined.threshold, tile.found.threshold)
  end
  for _, tile in ipairs(whole.tiles) do
    local found = tile.found
    local labels, held = layout.fitted(tile, found.labels), rectangle.view(claims, tile.area)
    local claim = labels:ge(0) * layout.inwardness(tile.area) + labels:gt(0) * #claims
    local wins = claim:gt(held)
    held:assign(held:maximum(claim))
    for name, image in pairs {
      map = found.map * (joined.threshold / found.threshold),
      depth_map = found.depth_map,
      thickness_map = found.thickness_map,
      zone_labels = pixels.relabel(found.zone_labels, match_zones(zones, found)),
    } do
      local part = rectangle.view(joined[name], tile.area)
      part:assign(core.where(wins, layout.fitted(tile, image), part))
    end
  end
  joined.inspected = claims:gt(0)
  list_zones(joined, zones, whole.pixel_mm)
  return joined
end

return mosaic
