-- The trial for images that follow no known physics: a method's result, a few frames, or frames
-- that were each scaled to their own range. The sound part is then the most ordinary state that
-- they show, and a defect may depart from it in any way.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local margins = require "thermolua.model.margins"
local noise = require "thermolua.image.noise"
local pixels = require "thermolua.image.pixels"
local structure = require "thermolua.detect.structure"

local empirical = {}

-- Frames are averaged over this many spans, which lengthen with this power of their number.
local SPANS, SPAN_GROWTH = 6, 2.5

-- The noise of n images can be measured on no fewer than about n times this many pixels.
local PIXELS_PER_IMAGE, MOST_IMAGES = 56, 32

-- Nothing has taken the lamps out of these images, so their background is less even.
local DEGREE = 6

-- Of an image's own deviation: the least noise that it is granted.
local LEAST_NOISE = 0.005

---@param stack tl.Tensor
---@param most integer
---@return tl.Tensor
local function at_most(stack, most)
  local ends = {}
  for span = 1, math.min(most, #stack) do
    local last = math.floor(#stack * (span / math.min(most, #stack)) ^ SPAN_GROWTH + 0.5)
    ends[span] = math.max((ends[span - 1] or 0) + 1, last)
  end
  return core.span_means(stack, ends)
end

---@param stack tl.Tensor
---@param mask tl.Tensor of the part
---@param are_frames boolean
---@return tl.Trial
function empirical.trial(stack, mask, are_frames)
  local affordable = math.max(1, mask:sum() // PIXELS_PER_IMAGE)
  stack = at_most(stack, math.min(are_frames and SPANS or MOST_IMAGES, affordable))
  local part = mask * stack:abs():lt(1e30):min(1)
  if not part:any() then
    errors.raise "no pixel is left to inspect: each is masked, not finite, or was hardly heated"
  end
  local values = stack:select(part):to "float64"
  local means = values:mean(2)
  local scales = values:std(2):maximum(1e-3 * means:abs()):maximum(1e-30)
  stack = core.where(part, (stack - pixels.each(means)) / pixels.each(scales), 0)
  local cleaned, measured = noise.measure(stack, part, 1, LEAST_NOISE)
  local smoothed = pixels.blur(cleaned, margins.SMOOTH_PX, part)
  return {
    images = smoothed,
    smooth_px = margins.SMOOTH_PX,
    part = part,
    precision = measured.precision,
    least_noise = LEAST_NOISE,
    background = structure.even(smoothed, part),
    doubt = 0 * smoothed,
    candidates = part,
    refit = { base = 0, degree = DEGREE },
  }
end

return empirical
