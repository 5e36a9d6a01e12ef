-- The earlier inspection, laid into the pixels of the later one.
local core = require "thermolua.core"
local landmarks = require "thermolua.image.landmarks"
local tl = require("thermolua.api").public

local overlay = {}

-- Holders and reflections belong to the set-up, and do not move with the part.
local ON_THE_PART = { mark = true, foil = true, fastener = true }

---@alias tl.Point { x: number, y: number }

---@class tl.Overlaid
---@field pose tl.Pose in the later pixels, about their middle
---@field place fun(point: tl.Point): tl.Point where an earlier point lies in the later pixels
---@field before tl.Tensor k on earlier defect k
---@field after tl.Tensor k on later defect k
---@field seen_before tl.Tensor the mask of what the earlier one is known to have inspected
---@field map_before? tl.Tensor

---@param findings tl.Findings
---@param place fun(point: tl.Point): tl.Point
---@return tl.Landmark[]
local function landmarks_of(findings, place)
  local list = {}
  for _, things in ipairs { findings.defects, findings.features } do
    for _, thing in ipairs(things) do
      local kind = things == findings.defects and "defect" or ON_THE_PART[thing.kind] and thing.kind
      if kind then
        local centre, area = place(thing), thing.area_px * findings.pixel_mm ^ 2
        list[#list + 1] = { x = centre.x, y = centre.y, area = area, kind = kind }
      end
    end
  end
  return list
end

---The largest are painted first, so that they hide none that lies within them.
---@param defects tl.Defect[]
---@param place fun(point: tl.Point): tl.Point
---@param frame tl.Findings
---@return tl.Tensor labels
local function painted(defects, place, frame)
  local labels, order =
    core.zeros({ frame.rows, frame.cols }, "float32"), tl.arange(#defects + 1):totable()
  order[#order] = nil
  table.sort(order, function(a, b)
    return defects[a].area_px > defects[b].area_px
      or (defects[a].area_px == defects[b].area_px and a < b)
  end)
  for _, id in ipairs(order) do
    local corners = {}
    for index, corner in ipairs(defects[id].outline) do
      local point = place(corner)
      corners[index] = { point.x, point.y }
    end
    core.paint_polygon(labels, core.from_table(corners, "float64"), id)
  end
  return labels
end

---@param image tl.Tensor in the earlier pixels
---@param after tl.Findings
---@param place fun(point: tl.Point): tl.Point a shift, a turn and a scale
---@return tl.Tensor image in the later pixels; 0 where the earlier frame ends
local function resampled(image, after, place)
  local origin, step = place { x = 0, y = 0 }, place { x = 1, y = 0 }
  local cos, sin = step.x - origin.x, step.y - origin.y
  local x = (tl.arange(after.cols) - origin.x):reshape { 1, after.cols } / (cos ^ 2 + sin ^ 2)
  local y = (tl.arange(after.rows) - origin.y):reshape { after.rows, 1 } / (cos ^ 2 + sin ^ 2)
  local rows, cols = table.unpack(image:shape())
  local from_x, from_y = cos * x + sin * y, cos * y - sin * x
  local inside = from_x:round():clamp(1, cols):eq(from_x:round())
    * from_y:round():clamp(1, rows):eq(from_y:round())
  local values = core.sample_image(
    image,
    from_x:clamp(1, cols),
    from_y:clamp(1, rows),
    { interpolation = "linear" }
  )
  return core.where(inside, values, 0):to "float32"
end

---@param before tl.Findings
---@param after tl.Findings
---@param max_shift_mm number
---@return tl.Overlaid
function overlay.lay(before, after, max_shift_mm)
  local middle = { x = (after.cols + 1) / 2, y = (after.rows + 1) / 2 }
  local function centring(findings)
    return function(point)
      local centred = {}
      for axis in pairs(middle) do
        local mm = findings.corner_mm[axis] + (point[axis] - 0.5) * findings.pixel_mm
        centred[axis] = (mm - after.corner_mm[axis]) / after.pixel_mm + 0.5 - middle[axis]
      end
      return centred
    end
  end
  local pose = landmarks.align(
    landmarks_of(before, centring(before)),
    landmarks_of(after, centring(after)),
    { reach_px = max_shift_mm / after.pixel_mm, likeness = 0, may_turn = true }
  )
  local function place(point)
    local x, y = landmarks.moved(pose, centring(before)(point))
    return { x = x + middle.x, y = y + middle.y }
  end
  return {
    pose = pose,
    place = place,
    before = painted(before.defects, place, after),
    after = painted(after.defects, function(point)
      return point
    end, after),
    seen_before = before.inspected and resampled(before.inspected, after, place):gt(0.5)
      or core.zeros({ after.rows, after.cols }, "float32"),
    map_before = before.map and resampled(before.map, after, place),
  }
end

return overlay
