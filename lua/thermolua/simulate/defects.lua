-- The defects of a simulated plate: their declaration, their outlines and their label image.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local materials = require "thermolua.materials"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

local defects = {}

local DEFAULT_RESISTANCE = 1e-3

-- Corners, within a square from -1 to 1.
local SQUARE = { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }
local CORNERS = {
  square = SQUARE,
  rectangle = SQUARE,
  diamond = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } },
  trapezoid = { { -0.5, -1 }, { 0.5, -1 }, { 1, 1 }, { -1, 1 } },
}

local SHAPE = types.choice("circle", "square", "rectangle", "diamond", "trapezoid", "polygon")
local LIST = types.list(options.record {
  { "shape", SHAPE, "a circle by default, or a polygon if there are points" },
  { "x", types.number(), "the column of its middle" },
  { "y", types.number(), "the row of its middle" },
  { "size_mm", types.positive, "its width" },
  { "height_mm", types.positive, "by default its width" },
  { "points", types.list(types.list(types.number())), "a polygon's corners { x, y }, in pixels" },
  { "depth_mm", types.positive, "of its top", required = true },
  { "resistance", types.number(0), "m²K/W, of the contact at its top" },
  { "material", materials.type, "of an insert" },
  { "thickness_mm", types.positive, "of an insert" },
})

---A list of defects, which may be empty.
---@type tl.Type
defects.type = {
  label = LIST.label,
  annotation = LIST.annotation,
  accept = function(value)
    if types.table.accept(value) and next(value) == nil then
      return {}
    end
    return LIST.accept(value)
  end,
}

local function grid(design)
  local x, y = core.zeros({ design.cols }, "float64"), core.zeros({ design.rows }, "float64")
  for i = 1, #x do x[i] = i end
  for i = 1, #y do y[i] = i end
  return x, y:reshape { #y, 1 }
end

local function polygon_mask(design, points)
  local x, y = grid(design)
  local inside = 0 * x + 0 * y
  for index, a in ipairs(points) do
    local b = points[index % #points + 1]
    if a[2] ~= b[2] then
      local spans = (y:lt(a[2]) - y:lt(b[2])):abs()
      inside = (inside - spans * x:lt(a[1] + (y - a[2]) * ((b[1] - a[1]) / (b[2] - a[2])))):abs()
    end
  end
  return inside
end

---@param defect table
---@param design table
---@return tl.Tensor 1 inside the outline
local function mask(defect, design)
  if defect.shape == "polygon" then
    return polygon_mask(design, defect.points)
  end
  local half_width = defect.size_mm / design.pixel_mm / 2
  local half_height = (defect.height_mm or defect.size_mm) / design.pixel_mm / 2
  if defect.shape == "circle" then
    local x, y = grid(design)
    return (((x - defect.x) / half_width) ^ 2 + ((y - defect.y) / half_height) ^ 2):lt(1)
  end
  local points = {}
  for index, corner in ipairs(CORNERS[defect.shape]) do
    points[index] = { defect.x + corner[1] * half_width, defect.y + corner[2] * half_height }
  end
  return polygon_mask(design, points)
end

function defects.build(design)
  local labels = core.zeros({ design.rows, design.cols }, "float32")
  local truth, solid = {}, {}
  for index, defect in ipairs(design.defects) do
    defect.shape = defect.shape or defect.points and "polygon" or "circle"
    defect.resistance = defect.resistance or not defect.material and DEFAULT_RESISTANCE or nil
    local inside = design.labels and design.labels:eq(index) or mask(defect, design)
    defect.area_px = math.tointeger(inside:sum())
    defect.area_mm2 = defect.area_px * design.pixel_mm ^ 2
    if (labels * inside):max() > 0 then
      errors.raise("defect %d overlaps another", index)
    end
    labels:assign(labels + index * inside)
    truth[index] = defect
    solid[index] = {
      depth_mm = defect.depth_mm,
      resistance = defect.resistance,
      thickness_mm = defect.thickness_mm,
      material = defect.material and materials.properties(defect.material),
    }
  end
  return labels, truth, solid
end

return defects
