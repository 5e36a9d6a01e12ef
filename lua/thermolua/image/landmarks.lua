-- Lays one view of a part over another by the things that both show, such as defects and marks.
-- Sound laminate looks alike everywhere, so the images themselves cannot do that.
local landmarks = {}

-- So many of the largest are enough to fix a pose.
local MOST = 40

-- One thing's centre is found again to within about this many pixels.
local SCATTER_PX = 3

-- A turn is fitted only to things that lie this many times the scatter from their middle.
local LEAST_LEVER = 5

---@class tl.Landmark
---@field x number
---@field y number
---@field area number
---@field kind string only things of one kind are paired

---A point p goes to p turned about the origin, plus (x, y).
---@class tl.Pose
---@field x number
---@field y number
---@field turn number in radians, from x toward y
---@field pairs integer how many things it rests on

---@class tl.Aligning
---@field reach_px number how far one thing may have moved
---@field likeness number the least share of the larger's area that the smaller of a pair has
---@field may_turn boolean

---@alias tl.LandmarkPair { from: tl.Landmark, to: tl.Landmark, weight: number }

---@param pose tl.Pose
---@param point { x: number, y: number }
---@return number x
---@return number y
function landmarks.moved(pose, point)
  local cos, sin = math.cos(pose.turn), math.sin(pose.turn)
  return cos * point.x - sin * point.y + pose.x, sin * point.x + cos * point.y + pose.y
end

---@param list tl.Landmark[]
---@return tl.Landmark[]
local function largest(list)
  list = table.move(list, 1, #list, 1, {})
  table.sort(list, function(a, b)
    return a.area > b.area or (a.area == b.area and a.x < b.x)
  end)
  return table.move(list, 1, MOST, 1, {})
end

---A thing that has grown has moved its centre, so a pair counts less the more its areas differ.
---@param moving tl.Landmark[]
---@param fixed tl.Landmark[]
---@param how tl.Aligning
---@return tl.LandmarkPair[]
local function candidates(moving, fixed, how)
  local found = {}
  for _, from in ipairs(moving) do
    for _, to in ipairs(fixed) do
      local is_near = (to.x - from.x) ^ 2 + (to.y - from.y) ^ 2 <= how.reach_px ^ 2
      local likeness = math.min(from.area / to.area, to.area / from.area)
      found[#found + 1] = is_near
          and likeness >= how.likeness
          and from.kind == to.kind
          and { from = from, to = to, weight = likeness ^ 4 }
        or nil
    end
  end
  return found
end

---@param pose tl.Pose
---@param possible tl.LandmarkPair[]
---@return tl.LandmarkPair[] agreeing weighted by how well they do
---@return number support
local function agreeing_with(pose, possible)
  local agreeing, support = {}, 0
  for _, pair in ipairs(possible) do
    local x, y = landmarks.moved(pose, pair.from)
    local miss = ((x - pair.to.x) ^ 2 + (y - pair.to.y) ^ 2) / SCATTER_PX ^ 2
    if miss < 4 then
      local weight = pair.weight / (1 + miss)
      agreeing[#agreeing + 1] = { from = pair.from, to = pair.to, weight = weight }
      support = support + weight
    end
  end
  return agreeing, support
end

---The pose of least weighted squares.
---@param agreeing tl.LandmarkPair[] at least one
---@param may_turn boolean
---@return tl.Pose
local function fitted(agreeing, may_turn)
  local total, from, to = 0, { x = 0, y = 0 }, { x = 0, y = 0 }
  for _, pair in ipairs(agreeing) do
    total = total + pair.weight
    for side, middle in pairs { from = from, to = to } do
      middle.x = middle.x + (pair[side].x - middle.x) * pair.weight / total
      middle.y = middle.y + (pair[side].y - middle.y) * pair.weight / total
    end
  end
  local along, across = 0, 0
  for _, pair in ipairs(agreeing) do
    local ax, ay = pair.from.x - from.x, pair.from.y - from.y
    local bx, by = pair.to.x - to.x, pair.to.y - to.y
    along = along + pair.weight * (ax * bx + ay * by)
    across = across + pair.weight * (ax * by - ay * bx)
  end
  local has_lever = along > total * (LEAST_LEVER * SCATTER_PX) ^ 2
  local pose = {
    x = 0,
    y = 0,
    turn = may_turn and has_lever and math.atan(across, along) or 0,
    pairs = #agreeing,
  }
  local x, y = landmarks.moved(pose, from)
  pose.x, pose.y = to.x - x, to.y - y
  return pose
end

---Each pair that could be one thing proposes a shift, and the one that most others bear out is
---refined. Without any pair nothing moves.
---@param moving tl.Landmark[]
---@param fixed tl.Landmark[]
---@param how tl.Aligning
---@return tl.Pose
function landmarks.align(moving, fixed, how)
  local possible = candidates(largest(moving), largest(fixed), how)
  local best, most = { x = 0, y = 0, turn = 0, pairs = 0 }, 0
  for _, pair in ipairs(possible) do
    local pose = fitted({ pair }, false)
    for _ = 1, 3 do
      local agreeing = agreeing_with(pose, possible)
      pose = agreeing[1] and fitted(agreeing, how.may_turn) or pose
    end
    local _, support = agreeing_with(pose, possible)
    if support > most then
      best, most = pose, support
    end
  end
  return best
end

return landmarks
