-- Where each shot lies on the whole part. The whole has the finest of the shots' pixels.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local landmarks = require "thermolua.image.landmarks"
local pixels = require "thermolua.image.pixels"
local rectangle = require "thermolua.util.rectangle"
local tl = require("thermolua.api").public

local layout = {}

local MOST_PIXELS = 50e6

-- A given place is corrected by at most this much, and only if it is over a pixel off.
local REACH_MM = 10

-- Two views are of one thing if the smaller has this share of the larger's area.
local LIKENESS = 0.7

---One shot among the others.
---@class tl.Tile
---@field number integer
---@field found tl.Detection
---@field x_mm number of the top left corner of its frame
---@field y_mm number
---@field moved_mm? number[] by how much those were corrected
---@field area tl.Rectangle its pixels in the whole
---@field zoom number how many of those make the side of one of its own

---@class tl.Layout
---@field tiles tl.Tile[]
---@field pixel_mm number
---@field origin_mm { x: number, y: number } the whole's top left corner
---@field covered tl.Tensor the mask of what any shot shows
---@field seams tl.Tensor the mask of the frames' edges that lie within the whole

---The defects and marks that lie clear of the frame's edge, in pixels of the whole.
---@param tile tl.Tile
---@param pixel_mm number
---@return tl.Landmark[]
local function landmarks_of(tile, pixel_mm)
  local found, list = tile.found, {}
  local rows, cols = table.unpack(found.map:shape())
  local zoom = found.pixel_mm / pixel_mm
  for _, things in ipairs { found.defects, found.features } do
    for _, thing in ipairs(things) do
      local is_whole = thing.kind ~= "reflection" and thing.kind ~= "holder"
      for _, corner in ipairs(thing.outline) do
        is_whole = is_whole
          and math.min(corner.x, corner.y, cols + 1 - corner.x, rows + 1 - corner.y) > 2
      end
      list[#list + 1] = is_whole
          and {
            x = tile.x_mm / pixel_mm + (thing.x - 0.5) * zoom,
            y = tile.y_mm / pixel_mm + (thing.y - 0.5) * zoom,
            area = thing.area_px * zoom ^ 2,
            kind = thing.kind or "defect",
          }
        or nil
    end
  end
  return list
end

---@param list tl.Landmark[]
---@param tile tl.Tile
---@param pixel_mm number
---@param into tl.Landmark[] gains those of the list that the tile shows
local function add_within(list, tile, pixel_mm, into)
  local rows, cols = table.unpack(tile.found.map:shape())
  for _, mark in ipairs(list) do
    local x = (mark.x * pixel_mm - tile.x_mm) / tile.found.pixel_mm
    local y = (mark.y * pixel_mm - tile.y_mm) / tile.found.pixel_mm
    into[#into + 1] = x > 0 and x < cols and y > 0 and y < rows and mark or nil
  end
end

---Moves each shot onto those before it, where the overlap shows something whole in both.
---@param tiles tl.Tile[]
---@param pixel_mm number
local function correct(tiles, pixel_mm)
  local placed = {}
  for index, tile in ipairs(tiles) do
    local own, shared, others = landmarks_of(tile, pixel_mm), {}, {}
    for before = 1, index - 1 do
      add_within(own, tiles[before], pixel_mm, shared)
      add_within(placed[before], tile, pixel_mm, others)
    end
    local how = { reach_px = REACH_MM / pixel_mm, may_turn = false, likeness = LIKENESS }
    local pose = landmarks.align(shared, others, how)
    if pose.x ^ 2 + pose.y ^ 2 > 1 then
      tile.moved_mm = { pose.x * pixel_mm, pose.y * pixel_mm }
      tile.x_mm, tile.y_mm = tile.x_mm + tile.moved_mm[1], tile.y_mm + tile.moved_mm[2]
    end
    placed[index] = landmarks_of(tile, pixel_mm)
  end
end

---The nearest pixels of an image, at another size.
---@param image tl.Tensor
---@param rows integer
---@param cols integer
---@return tl.Tensor
function layout.resized(image, rows, cols)
  for axis, length in ipairs { rows, cols } do
    local own = image:shape()[axis]
    image = own == length and image
      or image:take(axis, ((tl.arange(length) - 0.5) * own / length):ceil())
  end
  return image:to "float32"
end

---One of a shot's images, in the pixels of the whole.
---@param tile tl.Tile
---@param image tl.Tensor
---@return tl.Tensor
function layout.fitted(tile, image)
  return layout.resized(image, tile.area.height, tile.area.width)
end

---How many pixels each lies within its frame; 1 on the edge.
---@param area tl.Rectangle
---@return tl.Tensor
function layout.inwardness(area)
  local function along(length)
    return tl.arange(length):minimum(length + 1 - tl.arange(length)):to "float32"
  end
  local rows, cols = area.height, area.width
  return along(rows):reshape({ rows, 1 }):minimum(along(cols):reshape { 1, cols })
end

---The mask of the pixels within a distance of the image's edge, or of what the mask leaves out.
---@param mask tl.Tensor
---@param width_px integer
---@return tl.Tensor
function layout.rim(mask, width_px)
  local rows, cols = table.unpack(mask:shape())
  local frame = layout.inwardness { x = 1, y = 1, width = cols, height = rows }
  return mask * (1 - core.erode(mask, width_px) * frame:gt(width_px))
end

---What no shot shows, though there are shots on both sides of it.
---@param whole tl.Layout
---@return tl.Tensor mask
function layout.gaps(whole)
  local covered, between = whole.covered, pixels.constant(whole.covered, 0)
  for axis = 1, 2 do
    local before = covered:cumsum(axis)
    local all = before:slice(axis, covered:shape()[axis], covered:shape()[axis])
    between = between:maximum(before:gt(0) * before:lt(all))
  end
  return between * (1 - covered)
end

---@param tiles tl.Tile[] they gain their areas
---@return tl.Layout
function layout.arrange(tiles)
  local pixel_mm, left, top, rows, cols = math.huge, math.huge, math.huge, 0, 0
  for _, tile in ipairs(tiles) do
    pixel_mm = math.min(pixel_mm, tile.found.pixel_mm)
  end
  correct(tiles, pixel_mm)
  for _, tile in ipairs(tiles) do
    left, top = math.min(left, tile.x_mm), math.min(top, tile.y_mm)
  end
  for _, tile in ipairs(tiles) do
    local own_rows, own_cols = table.unpack(tile.found.map:shape())
    tile.zoom = tile.found.pixel_mm / pixel_mm
    -- Both edges are rounded, so that shots which abut in millimetres do so in pixels.
    local x, y = (tile.x_mm - left) / pixel_mm + 0.5, (tile.y_mm - top) / pixel_mm + 0.5
    local right, bottom = (x + own_cols * tile.zoom) // 1, (y + own_rows * tile.zoom) // 1
    rows, cols = math.max(rows, bottom), math.max(cols, right)
    if rows * cols > MOST_PIXELS then
      local cause =
        "the shots spread over more than %d million pixels; are x_mm and y_mm in millimetres?"
      errors.raise(cause, MOST_PIXELS / 1e6)
    end
    x, y = math.floor(x), math.floor(y)
    tile.area =
      { x = x + 1, y = y + 1, width = math.floor(right) - x, height = math.floor(bottom) - y }
  end
  local covered = core.zeros({ math.floor(rows), math.floor(cols) }, "float32")
  local edges = covered:clone()
  for _, tile in ipairs(tiles) do
    rectangle.view(covered, tile.area):assign(1)
    local own = rectangle.view(edges, tile.area)
    own:assign(own:maximum(layout.inwardness(tile.area):eq(1)))
  end
  return {
    tiles = tiles,
    pixel_mm = pixel_mm,
    origin_mm = { x = left, y = top },
    covered = covered,
    seams = edges * (1 - layout.rim(covered, 1)),
  }
end

return layout
