-- The layered plate of csrc/model/response.h: its curves, and their fit to a measured one.
-- Lengths are in root seconds, that is over the root of the plate's diffusivity.
local core = require "thermolua.core"
local merged = require "thermolua.util.merged"
local tl = require("thermolua.api").public

local layers = {}

---A field that is absent is 0.
---@class tl.Layers
---@field wall number
---@field loss? number
---@field coating? number
---@field coating_effusivity? number
---@field depth? number
---@field resistance? number
---@field effusivity? number
---@field escape? number
---@field gain? number
---@field skew? number
---@field baseline? number
---@field relative? boolean in a fit: the curve is a ratio to the plate without its buried layer

---A normal distribution within bounds, of a field or of its logarithm.
---@class tl.Prior
---@field expected number
---@field spread number
---@field least number
---@field most number
---@field logarithmic? boolean

---@class tl.LayerFit
---@field plate tl.Layers
---@field errors table<string, number> of the free fields; relative where the prior is logarithmic
---@field cost number the sum of the squared misfits, the priors' included

---A copy of a plate, or of its priors, with some fields changed.
---@type fun(plate: table, changes: table): any
layers.with = merged

---@param timing tl.Timing
---@param plates tl.Layers[]
---@return tl.Tensor [plates, spans]
function layers.curves(timing, plates)
  return core.respond(timing.weights, timing.ages, plates)
end

---The curves over that of another plate, each scaled to be 1 in the first span, as a recording is
---when it has been divided by its first image.
---@param timing tl.Timing
---@param plates tl.Layers[]
---@param other tl.Layers
---@return tl.Tensor [plates, spans]
function layers.ratios(timing, plates, other)
  local ratios = layers.curves(timing, plates) / layers.curves(timing, { other })
  return ratios / ratios:slice(2, 1, 1)
end

---A normal prior.
---@param expected number
---@param spread number
---@param least? number
---@return tl.Prior
function layers.about(expected, spread, least)
  return { expected = expected, spread = spread, least = least or -math.huge, most = math.huge }
end

---A log-normal prior, of which one deviation is this factor.
---@param expected number
---@param factor number
---@param most? number
---@return tl.Prior
function layers.within_factor(expected, factor, most)
  return {
    expected = math.log(expected),
    spread = math.log(factor),
    least = -math.huge,
    most = math.log(most or math.huge),
    logarithmic = true,
  }
end

---A prior that only keeps a fit from straying where the curve says nothing.
---@param expected number
---@return tl.Prior
function layers.unknown(expected)
  return layers.within_factor(expected, 20)
end

---The best of the fits that begin at each start.
---@param timing tl.Timing
---@param measured { curve: tl.Tensor, errors: tl.Tensor } [spans] each
---@param starts tl.Layers[]
---@param priors table<string, tl.Prior> of the fields that are free
---@return tl.LayerFit
function layers.fit(timing, measured, starts, priors)
  local rows, best = tl.stack { measured.curve, measured.errors, timing.earliness }, nil
  for _, start in ipairs(starts) do
    local plate, errors, cost = core.fit_layers(timing.weights, timing.ages, rows, start, priors)
    cost = cost < math.huge and cost or math.huge -- NaN too
    best = best and best.cost <= cost and best or { plate = plate, errors = errors, cost = cost }
  end
  return best
end

return layers
