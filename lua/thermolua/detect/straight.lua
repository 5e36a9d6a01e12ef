-- Straight structure, such as a stringer or a ply drop, repeats along its length. So even a notch
-- in its edge is damage.
local core = require "thermolua.core"
local images = require "thermolua.image.stacks"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local straight = {}

-- Structure runs in one direction if this share of its edges lie within this angle of that.
local STRAIGHT_SHARE, STRAIGHT_RADIANS = 0.6, 0.1

---@param image tl.Tensor
---@param mask tl.Tensor where its edges count
---@return number? angle along them, if they have one
function straight.direction(image, mask)
  local across, down = core.gradient(images.stacked(pixels.blur(image, 3, mask)))
  local weights = (across * across + down * down) * mask
  local doubled = 2 * down:atan2(across) -- so that opposite slopes count as one direction
  local function mean_of(counted)
    return math.atan((doubled:sin() * counted):sum(), (doubled:cos() * counted):sum())
  end
  local mean, aligned = mean_of(weights), weights
  for _, width in ipairs { 0.8, 0.4, 2 * STRAIGHT_RADIANS } do
    aligned = weights * (doubled - mean):cos():gt(math.cos(width))
    mean = mean_of(aligned)
  end
  return aligned:sum() > STRAIGHT_SHARE * weights:sum() and (mean / 2 + math.pi / 2) % math.pi
    or nil
end

---Lowers the peaks that are shorter than a line in that direction. The line may pass over what is
---in doubt, or an error at its end would lower all of it.
---@param shot tl.Shot
---@param stack tl.Tensor minus the logarithm of the wall, and then the spans
---@param angle number
---@param length number of the line, in pixels
---@return tl.Tensor
function straight.level(shot, stack, angle, length)
  local leeway = 2 * tl.concat { images.stacked(shot.doubt[#shot.doubt]), shot.doubt }
  return stack:minimum(core.open_along(stack + leeway, shot.part, length, angle))
end

return straight
