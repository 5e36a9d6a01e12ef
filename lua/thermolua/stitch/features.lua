-- What the shots saw that is not damage, each thing once.
local core = require "thermolua.core"
local layout = require "thermolua.stitch.layout"
local pixels = require "thermolua.image.pixels"

local features = {}

local NO_HOLDER = "shot %d took something on a seam for a holder, at x = %.0f, y = %.0f; it may be "
  .. "an inclusion or a fastener, so take a shot that shows it whole"

---@param feature tl.Feature
---@param tile tl.Tile
---@param pixel_mm number
---@return table feature in the pixels of the whole
local function placed(feature, tile, pixel_mm)
  local function moved(point)
    return {
      x = tile.area.x - 0.5 + (point.x - 0.5) * tile.zoom,
      y = tile.area.y - 0.5 + (point.y - 0.5) * tile.zoom,
    }
  end
  local own = moved(feature) --[[@as table]]
  own.kind, own.shot, own.outline = feature.kind, tile.number, {}
  own.area_px = math.floor(feature.area_px * tile.zoom ^ 2 + 0.5)
  own.area_mm2 = own.area_px * pixel_mm ^ 2
  for index, corner in ipairs(feature.outline) do
    own.outline[index] = moved(corner)
  end
  return own
end

---@param image tl.Tensor
---@param point { x: number, y: number }
---@return number
local function value_at(image, point)
  local rows, cols = table.unpack(image:shape())
  local row = math.max(1, math.min(rows, math.floor(point.y + 0.5)))
  return image[row][math.max(1, math.min(cols, math.floor(point.x + 0.5)))]
end

---A holder reaches in from outside. One that has inspected part all round it is something else.
---@param holder tl.Feature
---@param outside tl.Tensor the mask of what is near the whole's edge, or cut off by it
---@return boolean
local function is_enclosed(holder, outside)
  for _, corner in ipairs(holder.outline) do
    if value_at(outside, corner) > 0 then
      return false
    end
  end
  return true
end

---@param whole tl.Layout
---@param labels tl.Tensor the whole's
---@return tl.Feature[]
---@return string[] doubts
function features.join(whole, labels)
  local all, list, doubts = {}, {}, {}
  for _, tile in ipairs(whole.tiles) do
    for _, feature in ipairs(tile.found.features) do
      all[#all + 1] = placed(feature, tile, whole.pixel_mm)
      all[#all].id = #all
    end
  end
  -- The largest view of a thing comes first, and stands for the other shots' views of it.
  table.sort(all, function(a, b)
    return a.area_px > b.area_px or (a.area_px == b.area_px and a.id < b.id)
  end)
  local taken = pixels.constant(labels, 0)
  local outside = 1 - core.fill_holes(labels:ge(0)) + layout.rim(whole.covered, 2)
  for _, feature in ipairs(all) do
    local shot, is_holder = value_at(taken, feature), feature.kind == "holder"
    -- Another shot may have seen what this one's holder hid, or took for a holder.
    if
      (shot == 0 or shot == feature.shot) and not (is_holder and value_at(labels, feature) >= 0)
    then
      local corners = {}
      for index, corner in ipairs(feature.outline) do
        corners[index] = { corner.x, corner.y }
      end
      core.paint_polygon(taken, core.from_table(corners, "float64"), feature.shot)
      feature.id, list[#list + 1] = #list + 1, feature
      if is_holder and is_enclosed(feature, outside) then
        doubts[#doubts + 1] = NO_HOLDER:format(feature.shot, feature.x, feature.y)
      end
    end
  end
  return list, doubts
end

return features
