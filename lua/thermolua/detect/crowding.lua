-- Small flaws that lie all over the view leave no sound area to compare them with, and so count as
-- the part's own noise. But they drain, as all delaminations do: the picture turns grainy before
-- the back wall shows, and evens out again. The grain of a weave or a core lasts.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"

local crowding = {}

-- The grain must be this many times what is left of it at the end, the noise, and what any laminate
-- may have.
local FADES = 2

---@param shot tl.Shot
---@param mask tl.Tensor of what was taken to be sound
---@return boolean
function crowding.shows(shot, mask)
  local detail = shot.contrast - pixels.blur(shot.contrast, margins.GRAIN_PX, shot.part)
  local _, grain = core.frame_spreads(detail, mask)
  local before_wall = shot.timing.mean_ages:lt((shot.fit.plate.wall / 2) ^ 2)
  local usual = math.max(grain[#grain], shot.noise.deviations:max(), margins.LEAST_CONTRAST / 4)
  return (before_wall * grain):max() > FADES * usual
end

return crowding
