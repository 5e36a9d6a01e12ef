-- The one test of what the sound part leaves unexplained, at several scales. Defects must be left
-- out of the sound area before they can be seen, so it goes round until that area settles.
local core = require "thermolua.core"
local pixels = require "thermolua.image.pixels"
local progress = require "thermolua.api.progress"
local threshold = require "thermolua.detect.threshold"
local weighing = require "thermolua.detect.weighing"

local evidence = { FALSE_ALARMS = 0.01, FINEST_PX = 1.5 }

-- Each scale is twice the one before, while the sound area holds this many independent samples.
local LEAST_SAMPLES, MOST_SCALES = 8, 4

-- Neighbouring templates are so alike that this many of them make one independent test.
local TEMPLATES_PER_TEST = 3

-- However crowded the part, this share of the candidates counts as sound.
local LEAST_SOUND = 0.25

-- A neighbourhood is like the ordinary ones if it is within this many of their deviations.
local ALIKE = 2.5

-- What reaches this share of the threshold is suspect, and then has this weight in the background.
local SUSPECT, SUSPECT_WEIGHT = 0.8, 0.04

-- The sound area has settled when under this share of the candidates changes sides.
local SETTLED, MOST_ROUNDS = 0.02, 8

-- What is known to be damaged holds the surface to its first guess with this weight. Else a surface
-- that is fitted to one corner would swing freely over the rest.
local TETHER = 2e-3

-- What a smooth surface misses comes in patches of about this share of the part's size.
local PATCH_SHARE = 0.04

---What is to be tested.
---@class tl.Trial
---@field images tl.Tensor [images, rows, cols], smoothed by `smooth_px`
---@field smooth_px number
---@field part tl.Tensor the mask of what is inspected
---@field precision tl.Tensor as in tl.PixelNoise
---@field least_noise number that is granted to each image at any scale
---@field background tl.Tensor of the images' shape: the sound part, or a first guess at it
---@field doubt tl.Tensor of that shape: its standard deviations
---@field candidates tl.Tensor the mask of what may be sound
---@field refit? tl.Refit how to better that guess
---@field noise? tl.Tensor images whose sound area shows the noise, if the residual's does not
---@field templates? tl.Tensor [templates, images]: the courses that defects take; nil for any

---The background is `base`, a polynomial surface of this degree, and the camera's stripes.
---@alias tl.Refit { base: tl.Tensor|number, degree: integer }

---@class tl.Evidence
---@field trust tl.Tensor each pixel's weight in the background
---@field sound tl.Tensor the mask of the sound area, where that is 1
---@field residual tl.Tensor
---@field doubt tl.Tensor of the residual
---@field noise tl.Tensor images whose sound area shows the noise
---@field scales tl.Weighed[] the finest first

---The first sound area grows from the most ordinary share of the candidates, and takes in what is
---like that, as in the reweighted minimum covariance determinant (Rousseeuw and Van Driessen,
---1999). A covariance that is mostly a defect's would hide it, so it starts from size alone.
---@param trial tl.Trial
---@return tl.Tensor mask
local function most_ordinary(trial)
  local smooth, precision = weighing.smoother(trial, evidence.FINEST_PX)
  local images = smooth(trial.noise or trial.images - trial.background) * precision
  local function size_of(stack) -- by neighbourhoods, so that a wide and faint defect goes whole
    return pixels.blur((stack * stack):sum(1), 2 * evidence.FINEST_PX, trial.candidates)
  end
  local kept = pixels.lowest(size_of(images), trial.candidates, LEAST_SOUND)
  for _ = 1, 3 do
    local filters = weighing.filters(weighing.covariance(images:select(kept)), trial.least_noise)
    local size = size_of(pixels.mix(filters, images))
    local typical, deviation = pixels.spread(size, kept)
    kept = trial.candidates * size:le(typical + ALIKE * deviation)
  end
  return kept
end

---A real part is no polynomial, and where the surface is extrapolated, into a corner above all,
---what it misses is magnified. That is added to the doubt.
---@param trial tl.Trial
---@param trust tl.Tensor
---@return tl.Tensor residual
---@return tl.Tensor doubt
local function refit(trial, trust)
  local surface, sound = { degree = trial.refit.degree, stripes = true }, trust:eq(1)
  local damaged = trial.part * (1 - trial.candidates)
  local weights, damage = trust + TETHER * damaged, (trial.images - trial.background) * damaged
  local residual = core.remove_surface(trial.images - damage - trial.refit.base, weights, surface)
  local patch_px = PATCH_SHARE * math.sqrt(trial.part:sum())
  local _, missed = core.frame_spreads(pixels.blur(residual, patch_px, sound), sound)
  local patch_leverage = 4 * math.pi * patch_px ^ 2 * core.surface_leverage(weights, surface)
  local variance = pixels.each(missed ^ 2) * patch_leverage + trial.doubt * trial.doubt
  return residual + damage, variance:sqrt()
end

---@param trial tl.Trial
---@param found tl.Evidence but for its scales, which it gains
---@param false_alarms number the chance of any indication on a sound part
---@return tl.Evidence
local function weigh(trial, found, false_alarms)
  local templates = trial.templates
  local calm = pixels.lowest(trial.doubt[#trial.doubt], found.sound, 1 - LEAST_SOUND)
  local widest_px = math.sqrt(calm:sum() / (2 * math.pi * LEAST_SAMPLES))
  -- A background that follows the part's structure also follows what is too faint for fine scales.
  local count = trial.refit and MOST_SCALES or MOST_SCALES // 2
  count = math.max(1, math.min(count, 1 + math.log(widest_px / evidence.FINEST_PX, 2) // 1))
  local tests = count * math.max(templates and #templates / TEMPLATES_PER_TEST or 1, 1)
  found.scales = {}
  for index = 1, count do
    local scale = weighing.at_scale(trial, found, calm, evidence.FINEST_PX * 2 ^ (index - 1))
    scale.threshold = threshold.for_noise(false_alarms / tests, {
      freedom = templates and 1 or #found.residual,
      sigma_px = scale.sigma_px,
      area_px = trial.part:sum(),
      samples = scale.samples,
    })
    found.scales[index] = scale
  end
  return found
end

---A suspect peak leaves the sound area with its skirts, or the background would rise to meet it.
---They keep a little weight, unless they are well above the threshold: a stripe or a corner that
---the background had missed once would else never be fitted again.
---@param trial tl.Trial
---@param found tl.Evidence
---@return tl.Tensor trust
local function trust_in(trial, found)
  local candidates, height = trial.candidates, pixels.constant(trial.part, 0)
  for _, scale in ipairs(found.scales) do
    -- What is plain at a finer scale is only smeared by a coarser one.
    local smeared = core.dilate(height:gt(2), 3 * scale.sigma_px)
    height = height:maximum(scale.map / scale.threshold * (1 - smeared))
  end
  local margin_px = 2 * evidence.FINEST_PX
  local skirts = height:gt((SUSPECT + pixels.spread(height, found.sound)) / 2)
  local suspect = core.dilate(core.flood(skirts, height:gt(SUSPECT), false), margin_px)
  local sound = candidates * (1 - suspect)
  if sound:sum() < LEAST_SOUND * candidates:sum() then
    return pixels.lowest(pixels.blur(height, margin_px), candidates, LEAST_SOUND)
  end
  local doubtful = candidates * (1 - core.dilate(height:gt(1 / SUSPECT), margin_px))
  return sound:maximum(SUSPECT_WEIGHT * doubtful)
end

---@param trial tl.Trial
---@param false_alarms number the chance of any indication on a sound part
---@param listener? function|false
---@return tl.Evidence
function evidence.gather(trial, false_alarms, listener)
  local trust, found = most_ordinary(trial), nil
  for round = 1, MOST_ROUNDS do
    progress.report(listener, round - 1, MOST_ROUNDS, "fitting the sound part")
    found = { trust = trust, sound = trust:eq(1), doubt = trial.doubt, scales = {} }
    if round > 1 and trial.refit then
      found.residual, found.doubt = refit(trial, trust)
    else
      found.residual = trial.images - trial.background
    end
    found.noise = trial.noise or found.residual
    trust = trust_in(trial, weigh(trial, found, evidence.FALSE_ALARMS))
    if round > 1 and (trust - found.trust):abs():sum() < SETTLED * trial.candidates:sum() then
      break
    end
  end
  return false_alarms == evidence.FALSE_ALARMS and found or weigh(trial, found, false_alarms)
end

return evidence
