-- What lies under a defect: its curve, as a ratio to the sound plate's, is fitted by a buried gap,
-- a solid insert or a conducting inclusion. Lengths are in root seconds.
local core = require "thermolua.core"
local layers = require "thermolua.model.layers"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local plate = require "thermolua.model.plate"
local tl = require("thermolua.api").public
local walls = require "thermolua.model.walls"

local reflector = {}

-- The model follows a contrast to this share of it when that has half grown. Sideways flow makes
-- it worse in proportion to the time, and leaves the depth itself unsure by the second share.
local CONTRAST_ERROR, DEPTH_ERROR = 0.015, 0.025
-- A depth that is less sure than this share is not given.
local VAGUE = 0.25
-- A depth must take this many times the first frame's time to show.
local FIRST_FRAMES = 2.5

-- Effusivities over the plate's: none for a gap, that of a plastic, or more than 1. In CFRP, PTFE
-- has 0.77 and resin 0.59.
local INSULATING = { false, layers.within_factor(0.72, 1.12) }
local CONDUCTING = { layers.unknown(2) }

-- A map tries these resistances, over that of the plate above, and effusivities.
local MAPPED_LAYERS =
  { { 0.15, 0 }, { 0.3, 0 }, { 0.6, 0 }, { 1.5, 0 }, { 5, 0 }, { 100, 0 }, { 1, 2 } }

-- Most damage is a gap, so an insert must fit better by this much in the sum of squares. The same
-- difference makes one kind of layer e times as likely as another.
local FAVOUR = 4

---@class tl.MeasuredContrast
---@field contrast tl.Tensor [spans], the logarithm of the core's rise over the sound part's
---@field noise tl.Tensor [spans]
---@field bright boolean whether it is warmer in the first image already
---@field radius_px number
---@field wall number of the sound plate there

---@class tl.Reflector
---@field conducting boolean
---@field verdict "resolved"|"too_weak"|"too_shallow"|"misfit"|"vague"
---@field plate? tl.Layers with its depth and resistance, where resolved
---@field error? number of the depth, relative

---@param measured tl.MeasuredContrast
---@param timing tl.Timing
---@return { curve: tl.Tensor, errors: tl.Tensor }
---@return number half_time when the contrast has reached half of its peak
local function weigh(measured, timing)
  local curve = measured.contrast:exp()
  local size = (curve - 1):abs()
  local peak = (size - 2 * measured.noise):max()
  local half_time = timing.times[size:ge(peak / 2):argmax()]
  local grown = size:clone()
  for span = 2, #grown do
    grown[span] = math.max(grown[span], grown[span - 1])
  end
  local model = CONTRAST_ERROR * (grown + peak / 10) * (timing.times / half_time):maximum(1)
  return { curve = curve, errors = (measured.noise ^ 2 + model ^ 2):sqrt() }, half_time
end

---@param shot tl.Shot
---@param measured tl.MeasuredContrast
---@return tl.Reflector
function reflector.fit(shot, measured)
  local timing, clarity = shot.timing, measured.contrast / measured.noise
  local found = { conducting = clarity[clarity:abs():argmax()] < 0, verdict = "too_weak" }
  if measured.bright then
    return { conducting = false, verdict = "too_shallow" }
  elseif clarity:abs():max() <= margins.CLEAR then
    return found
  end
  local data, half_time = weigh(measured, timing)
  local first, guess = math.sqrt(shot.curves.times[1]), math.sqrt(half_time)
  -- The time in which heat from the rim has spread to the middle, and so escapes round the layer.
  local escape = measured.radius_px ^ 2 / (4 * walls.BLUR_SHARE ^ 2 * shot.spreading.rate) / 2
  local priors = {
    gain = layers.unknown(1),
    depth = layers.unknown(guess),
    resistance = layers.unknown(guess),
    escape = layers.within_factor(escape, 3),
  }
  local fits, best = {}, nil
  for index, effusivity in ipairs(found.conducting and CONDUCTING or INSULATING) do
    local start = layers.with(shot.fit.plate, {
      relative = true,
      gain = 1,
      skew = 0,
      baseline = 0,
      wall = measured.wall,
      escape = escape,
      depth = guess,
      resistance = guess,
      effusivity = effusivity and math.exp(effusivity.expected) or 0,
    })
    priors.effusivity = effusivity or nil
    fits[index] = layers.fit(timing, data, { start }, priors)
    best = best and best.cost <= fits[index].cost + FAVOUR and best or fits[index]
  end

  -- Each kind of layer that the curve does not rule out widens the error by its own depth.
  local depth, excess = best.plate.depth, math.max(best.cost / #timing.ends, 1)
  local variance = best.errors.depth ^ 2 * excess
    + (DEPTH_ERROR * (found.conducting and 2 or 1)) ^ 2
  for _, fit in ipairs(fits) do
    local odds = math.exp((best.cost - fit.cost) / (FAVOUR * excess))
    variance = variance + odds / (1 + odds) * (fit.plate.depth / depth - 1) ^ 2
  end
  found.plate, found.error = best.plate, math.sqrt(variance)
  found.verdict = depth ^ 2 + best.plate.coating ^ 2 < FIRST_FRAMES * first ^ 2 and "too_shallow"
    or excess > margins.CLEAR ^ 2 and "misfit"
    or found.error < VAGUE and "resolved"
    or "vague"
  return found
end

---Each masked pixel's depth, from when its own contrast sets in. What lies deeper, the back wall
---included, has then had no time to show.
---@param shot tl.Shot
---@param sound tl.Tensor [spans, rows, cols], the contrast of the sound part
---@param mask tl.Tensor
---@return tl.Tensor depths NaN off the mask, and where the contrast is too weak or too early
function reflector.map(shot, sound, mask)
  local timing, plates, depths = shot.timing, {}, {}
  local deep = plate.half_space(timing, shot.fit.plate)
  local shallowest = math.sqrt(FIRST_FRAMES * shot.curves.times[1])
  local deepest = walls.reach(shot.table, margins.LEAST_CONTRAST)
  -- What is too shallow is tried too, or it would pass for something deeper.
  local last_step = math.max(0, math.log(deepest / shallowest, walls.STEP) // 1)
  for step = -math.log(FIRST_FRAMES, walls.STEP) // 1, last_step do
    local depth = shallowest * walls.STEP ^ step
    for _, layer in ipairs(MAPPED_LAYERS) do
      plates[#plates + 1] =
        layers.with(deep, { depth = depth, resistance = layer[1] * depth, effusivity = layer[2] })
      depths[#plates] = { step >= 0 and depth or 0 / 0 }
    end
  end
  local added, noise = shot.contrast:exp() - sound:exp(), shot.noise.deviations
  mask = mask * (added:abs() / pixels.each(noise)):max(1):gt(margins.CLEAR)
  local entries =
    core.match_onsets(added, layers.ratios(timing, plates, deep) - 1, noise, walls.CONTRAST, mask)
  local found = tl.tensor(depths):flatten():take(1, tl.where(mask, entries + 1, 1):flatten())
  return tl.where(mask, found:reshape(mask:shape()):to "float32", 0 / 0)
end

return reflector
