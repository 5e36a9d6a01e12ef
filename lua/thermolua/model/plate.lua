-- The plate that most of a part is: its back wall, its loss of heat and its coating, fitted to
-- the curve of its most ordinary pixels.
local layers = require "thermolua.model.layers"

local plate = {}

-- A real camera and lamp follow the model to about this share of the rise. The first span is off
-- by the second share, since it feels the lamp's own course, and the later ones ever less.
local MODEL_ERROR, EARLY_ERROR = 0.003, 0.05

-- Paint is taken if it lowers the sum of squares by this much. Any other layer is rarer, and must
-- do twice as well.
local WORTH_A_LAYER = 20

-- The effusivity of paint over that of a laminate.
local PAINT_EFFUSIVITY = 0.65

-- A reflector all over is clear if it raises the rise by this share. The little that lies behind
-- the skin of a sandwich puts the back wall less than this factor further away.
local CLEAR_REFLECTOR, DEEP_BEHIND = 0.05, 1.5

-- A back wall this many root recording times away never shows.
local BEYOND_REACH = 4

---What is known before the fit.
---@class tl.PlatePriors
---@field loss number a typical one
---@field coating? number the coating's, if the user has named one
---@field effusivity? number the plate's over that of a laminate, if its material is known

---@class tl.CurveTraits
---@field baseline boolean whether the curve's zero is unknown
---@field unevenness number by what share the pixels behind it differ at its end
---@field lossy? boolean whether it also feels what the part's edges lose

---@class tl.PlateFit: tl.LayerFit
---@field distortion tl.Tensor [spans], the measured rise over the fitted one
---@field layered boolean whether a clear reflector lies all over it, with much of it behind
---@field misfit number how far the curve is from it beyond its errors, as a share of the rise

---@param timing tl.Timing
---@param sound tl.Layers
---@return tl.Layers deep the same plate with no back wall in reach, and nothing buried
function plate.half_space(timing, sound)
  local wall = BEYOND_REACH * math.sqrt(timing.ages[#timing.ages])
  return layers.with(sound, { wall = wall, resistance = 0 })
end

---@alias tl.Hypothesis { starts: tl.Layers[], priors: table<string, tl.Prior>, kind: string }

---The bare plate, the one with a resistance all over, and the coated one.
---@param timing tl.Timing
---@param base tl.Layers
---@param priors table<string, tl.Prior>
---@param known tl.PlatePriors
---@return tl.Hypothesis[]
local function hypotheses(timing, base, priors, known)
  local first, last = math.sqrt(timing.mean_ages[1]), math.sqrt(timing.ages[#timing.ages])
  local paint = PAINT_EFFUSIVITY / (known.effusivity or 1)
  local coating = {
    coating = known.coating and layers.within_factor(known.coating, 1.2)
      or layers.within_factor(first, 3, last / 4),
    coating_effusivity = layers.within_factor(paint, known.coating and 1.3 or 2),
  }
  local coated = { coating = known.coating or first, coating_effusivity = paint }
  if known.coating then
    base, priors = layers.with(base, coated), layers.with(priors, coating)
  end
  priors = layers.with(priors, { wall = layers.unknown(last) })
  local buried = layers.with(priors, {
    depth = layers.unknown(last / 2),
    resistance = layers.unknown(1),
  })
  local found = {
    { starts = {}, priors = priors, kind = "bare" },
    { starts = {}, priors = buried, kind = "buried" },
    not known.coating and { starts = {}, priors = layers.with(priors, coating), kind = "coated" }
      or nil,
  }
  for _, share in ipairs { 0.15, 0.4, 1 } do
    local start = layers.with(base, { wall = share * last })
    table.insert(found[1].starts, start)
    local gap = { depth = share * last / 2, resistance = 1, wall = 2 * last }
    table.insert(found[2].starts, layers.with(start, gap))
    table.insert(found[3] and found[3].starts or {}, layers.with(start, coated))
  end
  return found
end

---The cheapest fit, where a further layer has its price. A coating that is like the plate only
---stands in for some of its thickness, so it is not taken; but it can explain a buried layer away.
---@param timing tl.Timing
---@param measured { curve: tl.Tensor, errors: tl.Tensor }
---@param candidates tl.Hypothesis[]
---@return tl.PlateFit fit but for the fields of its own
---@return boolean is_buried whether nothing explains the curve as well as a buried layer
local function choose(timing, measured, candidates)
  local best, least, least_sham = nil, math.huge, math.huge
  for _, hypothesis in ipairs(candidates) do
    if not best or least > WORTH_A_LAYER then
      local fit = layers.fit(timing, measured, hypothesis.starts, hypothesis.priors)
      local is_coated, effusivity = hypothesis.kind == "coated", fit.plate.coating_effusivity or 0
      local is_paint = is_coated and effusivity < 1
      local cost = fit.cost
        + WORTH_A_LAYER * (hypothesis.kind == "bare" and 0 or is_paint and 1 or 2)
      if is_coated and math.abs(math.log(effusivity, PAINT_EFFUSIVITY)) < 1 / 2 then
        least_sham = cost
      elseif not best or cost < least then
        best, least = fit, cost
      end
    end
  end
  ---@cast best tl.PlateFit
  return best, best.plate.resistance > 0 and least < least_sham
end

---@param timing tl.Timing
---@param curve tl.Tensor [spans]: rises, or without a known baseline any measure of temperature
---@param known tl.PlatePriors
---@param how tl.CurveTraits
---@return tl.PlateFit? fit nil if the curve does not even begin as a half-space's does
function plate.fit(timing, curve, known, how)
  local ideal = timing.half_space / timing.half_space[1]
  local offset, scale = 0, curve[1]
  if how.baseline then
    local x, y = ideal:slice(1, 1, #curve // 2 + 1), curve:slice(1, 1, #curve // 2 + 1)
    scale = ((x - x:mean()) * y):mean() / x:var()
    offset = y:mean() - scale * x:mean()
  end
  if not (scale > 0 and scale < math.huge) then
    return nil
  end
  curve = (curve - offset) / scale
  local times = timing.times
  local shares = (
    MODEL_ERROR ^ 2
    + (EARLY_ERROR * timing.earliness ^ 2) ^ 2
    + (how.unevenness * times / times[#times]) ^ 2
  ):sqrt()
  local size = curve:maximum(ideal)
  local measured = { curve = curve, errors = shares * size }
  local gain = 1 / timing.half_space[1]
  local base = plate.half_space(timing, { wall = 0, gain = gain, loss = known.loss })
  local priors = {
    gain = layers.unknown(gain),
    skew = layers.about(0, EARLY_ERROR),
    loss = layers.about(known.loss, known.loss * (how.lossy and 5 or 0.7), 0),
    baseline = how.baseline and layers.about(0, 1) or nil,
  }

  local best, is_buried = choose(timing, measured, hypotheses(timing, base, priors, known))
  local fitted = best.plate
  local rise = fitted.gain * layers.curves(timing, { fitted })[1]
  local model = rise * (1 + fitted.skew * timing.earliness) + fitted.baseline
  local beyond = (((model - curve) / size) ^ 2 - shares ^ 2):maximum(0)
  -- Where the curve is sure, what the model misses is put down to the lamp and the camera.
  local trust = 1 / (1 + (how.unevenness * times / times[#times] / MODEL_ERROR) ^ 2)
  best.distortion = 1 + trust * ((curve - fitted.baseline) / rise - 1)
  local unbroken = layers.with(fitted, { resistance = 0 })
  best.layered = is_buried
    and fitted.wall > DEEP_BEHIND * fitted.depth
    and layers.ratios(timing, { fitted }, unbroken):max()
      > 1 + CLEAR_REFLECTOR * (how.lossy and 3 or 1)
  best.misfit = math.sqrt(beyond:mean())
  fitted.gain, fitted.baseline = scale * fitted.gain, offset + scale * fitted.baseline
  return best --[[@as tl.PlateFit]]
end

return plate
