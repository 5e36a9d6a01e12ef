-- A flash lamp glows on for seconds, and the part mirrors it. That is added to the picture, so its
-- share of the signal grows as the part cools, from the very first frame on. Anything buried, by
-- contrast, shows only after a delay.
local core = require "thermolua.core"
local images = require "thermolua.image.stacks"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local reflection = {}

-- The first three spans give a reflection's size, and the fourth must roughly bear it out.
local SPANS = 4
-- What seems to be over this share of the first image is a layer just below the surface.
local LARGEST_SHARE = 0.35
-- A reflection is taken to be smooth at this scale.
local SMOOTH_PX = 2.5

---@class tl.Reflection
---@field share tl.Tensor of the first image, at each pixel
---@field doubt tl.Tensor the standard deviation of that
---@field mask tl.Tensor where it is clear of the noise

---How a glow's share of the signal grows in the first spans, if it fades at the rate that best
---explains the pixels that change most.
---@param excess tl.Tensor [SPANS, rows, cols], over the typical pixel
---@param cooled tl.Tensor [SPANS], the typical signal over its first
---@param times tl.Tensor [SPANS]
---@param usable tl.Tensor
---@return tl.Tensor [SPANS]
local function growth_of(excess, cooled, times, usable)
  local changing =
    pixels.lowest(-pixels.blur(excess[2] + excess[3], SMOOTH_PX, usable), usable, 1 / 4)
  local seen, best, nearest = core.frame_spreads(excess, changing), nil, nil
  for step = 0, 8 do -- up to a rate that takes 30% off the glow within these spans
    local growth = 0.5 ^ (step / 8 * (times - times[1]) / (times[SPANS] - times[1]) / 2) / cooled
      - 1
    local likeness = growth:matmul(seen) / math.sqrt((growth ^ 2):sum())
    if not best or likeness > nearest then
      best, nearest = growth, likeness
    end
  end
  return best
end

---A delamination just below the surface can grow as a reflection does, but a reflection is part of
---the first image. So what has a steep edge that the first image lacks is buried.
---@param share tl.Tensor what would be reflected
---@param first tl.Tensor
---@param plain tl.Tensor the mask of where it grows as a reflection does
---@param scatter number of the share
---@return tl.Tensor mask
local function absent_from_first(share, first, plain, scatter)
  local own = pixels.blur(first:maximum(1e-6):log(), SMOOTH_PX, plain)
  local lamp = { degree = 3, stripes = false }
  local across, down = core.gradient((core.remove_surface(tl.stack { share, own }, plain, lamp)))
  local steepness = across[1] ^ 2 + down[1] ^ 2
  local least = (margins.FINE + margins.CLEAR * scatter) / (2 * SMOOTH_PX)
  local steep = plain * steepness:gt(least ^ 2)
  local followed = across[1] * across[2] + down[1] * down[2]
  -- Over a long stretch of the edge, the surface's own texture averages out.
  local lacking = pixels.blur(steepness / 4 - followed, 4 * SMOOTH_PX, steep):gt(0)
  local edges = core.erode(steep * lacking, 1)
  if not edges:any() then
    return edges
  end
  local top = share:select(core.dilate(edges, 2 * SMOOTH_PX)):max()
  return core.fill_holes(core.flood(share:gt(top / 2):maximum(edges), edges, true))
end

---@param ratios tl.Tensor [spans, rows, cols], the rises over what the surface predicts
---@param usable tl.Tensor the mask of where that prediction is sure
---@param timing tl.Timing
---@param first tl.Tensor the first image, which must bear a reflection out
---@return tl.Reflection? nil if none shows, or none could be told from the part's own curve
function reflection.find(ratios, usable, timing, first)
  if #ratios < 2 * SPANS or not usable:any() then
    return nil
  end
  local early = pixels.blur(ratios:slice(1, 1, SPANS), margins.SMOOTH_PX, usable)
  local typical, times = core.frame_spreads(early, usable), timing.times:slice(1, 1, SPANS)
  local cooled = typical / typical[1]
  if cooled[SPANS] > (times[1] / times[SPANS]) ^ (1 / 3) then
    return nil -- A half-space cools with a power of 1/2; this is no flash, or a very thin wall.
  end
  local excess = (early / pixels.each(typical) - 1) * usable
  local growth = growth_of(excess, cooled, times, usable)
  local course = growth:clone()
  course[SPANS] = 0
  local share = pixels.mix(course:reshape { 1, SPANS } / (course ^ 2):sum(), excess)[1]
  local foretold = growth[SPANS] * share
  local misfit = excess[SPANS] - foretold
  local _, scatter = pixels.spread(misfit - pixels.blur(misfit, SMOOTH_PX, usable), usable)
  local allowed = margins.ROUGH / 2 * foretold:abs() + margins.CLEAR * scatter + margins.LEAST_NOISE
  local buried = misfit:abs():gt(allowed):maximum(share:abs():gt(LARGEST_SHARE))
  local plain = usable * (1 - core.dilate(buried, SMOOTH_PX))
  if plain:any() then
    buried = absent_from_first(share, first, plain, scatter)
    plain = plain * (1 - core.dilate(buried, 2 * SMOOTH_PX))
  end
  if not plain:any() then
    return nil
  end
  local smooth = pixels.blur(share, SMOOTH_PX, plain)
  local lowest = pixels.quantile(smooth, plain, 0.1)
  smooth = smooth - lowest
  local _, noise = pixels.spread(share - smooth, plain)
  local mask = plain * smooth:gt(margins.CLEAR * math.max(noise, margins.LEAST_NOISE / 2))
  if not core.erode(mask, 2 * SMOOTH_PX):any() then
    return nil
  end
  local filled, guessed = core.bridge_holes(images.stacked(smooth), plain)
  -- A bridge cuts off the top of a glow. The second span, which shows least of what is buried, may
  -- put it back as far as the bridge is in doubt.
  local earliest = pixels.blur(excess[2], SMOOTH_PX, usable) / growth[2] - lowest
  filled = earliest:clamp(filled[1], filled[1] + margins.CLEAR * guessed[1])
  filled = pixels.blur(filled, margins.SMOOTH_PX):clamp(-LARGEST_SHARE, LARGEST_SHARE)
  return {
    share = filled,
    doubt = margins.FINE * filled:abs() + pixels.blur(guessed[1], SMOOTH_PX),
    mask = mask,
  }
end

---Subtracts a reflection. How it fades is read from the pixels where its pattern is steepest, so
---that neither defects nor the part's structure, which have other patterns, move the answer.
---@param ratios tl.Tensor the rises over what the surface predicts once the reflection is off it
---@param found tl.Reflection
---@param usable tl.Tensor
---@return tl.Tensor ratios without it
---@return tl.Tensor doubt their standard deviations
function reflection.remove(ratios, found, usable)
  local pattern = found.share / (1 - found.share)
  local pattern_x, pattern_y = core.gradient(images.stacked(pattern))
  local steepness = pattern_x * pattern_x + pattern_y * pattern_y
  local steep = pixels.lowest(steepness[1] * -1, found.mask, 0.5)
  local across, down = core.gradient(pixels.blur(ratios, math.sqrt(SMOOTH_PX ^ 2 + 2), usable))
  local fading, scatter =
    core.frame_spreads((across * pattern_x + down * pattern_y) / (steepness + 1e-20), steep)
  fading[1] = 1
  for span = 2, #fading do
    fading[span] = math.max(0, math.min(fading[span], fading[span - 1]))
  end
  local reflected = pixels.each(fading) * pattern
  local samples = math.max(1, steep:sum() / (4 * math.pi * (2 * SMOOTH_PX) ^ 2))
  local unsure = pixels.each(scatter / math.sqrt(samples)) * pattern
  return ratios - reflected, pixels.each(fading) * found.doubt + unsure:abs()
end

return reflection
