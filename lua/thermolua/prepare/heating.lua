-- Finds the heating: each kind that the mean curve's shape allows is fitted to it, and the best is
-- taken if it does far better than a camera's drift. See docs/preparation.md.
local dating = require "thermolua.prepare.dating"
local guesses = require "thermolua.prepare.guesses"
local landmarks = require "thermolua.prepare.landmarks"
local mean_curve = require "thermolua.prepare.mean_curve"
local trial = require "thermolua.prepare.trial"

---What is known before the fit.
---@class tl.HeatingClues
---@field known? tl.Excitation on the recording's clock; what it holds is not fitted
---@field given? boolean whether that is so even if the curve does not bear it out
---@field starts? { [1]: number, [2]: number } times on that clock between which it started
---@field template? tl.TemplateKind "lamp" if the curve is the lamp's own signal
---@field timed? boolean whether the clock is in seconds
---@field least_swing? number that is not the camera's noise

---@class tl.FoundHeating
---@field excitation tl.Excitation on the recording's clock
---@field rise tl.Rise
---@field settled? boolean whether it is a wave whose start was not recorded
---@field heat number[] the fitted rise at each point of the curve, in the curve's values

local heating = {}

local CLEAR_GAIN = 3 -- a richer template must divide the misfit by this
local LONGEST_FLASH_S = 0.015
local FEWEST_COOLING, FEWEST_FOR_LAMPS = 3, 12 -- frames

---Whether a lamp that is on for so many frames, over so long a time, is a flash.
---@param frames integer
---@param seconds? number
---@return boolean
function heating.is_flash(frames, seconds)
  return frames <= 2 or seconds ~= nil and seconds <= LONGEST_FLASH_S
end

---The kinds that the curve's shape allows, the simplest first.
---@param curve tl.MeanCurve
---@param rise tl.Rise
---@param clues tl.HeatingClues
---@return tl.HeatingKind[]
local function kinds_to_try(curve, rise, clues)
  local times, kinds = curve.times, {}
  local seconds = (times[rise.peak] - times[math.max(rise.cold, 1)]) * curve.interval
  local sudden = heating.is_flash(rise.peak - rise.cold, clues.timed and seconds or nil)
  local cools = #times - rise.peak + 1 >= FEWEST_COOLING
  -- Only a wave can be made out below the noise of one pixel, so a smaller swing is the camera's.
  local strong = curve.swing > (clues.least_swing or 0) and mean_curve.FAR * curve.scatter < 1
  local long = #times >= FEWEST_FOR_LAMPS
  kinds[#kinds + 1] = strong and sudden and cools and "flash" or nil
  kinds[#kinds + 1] = strong and not sudden and long and "step" or nil
  kinds[#kinds + 1] = strong and not sudden and long and cools and "pulse" or nil
  kinds[#kinds + 1] = long and "periodic" or nil
  return kinds
end

---The guesses of one kind, held to what is known.
---@param curve tl.MeanCurve
---@param rise tl.Rise
---@param clues tl.HeatingClues
---@param kind tl.HeatingKind
---@return tl.Guess[]
local function guesses_of(curve, rise, clues, kind)
  local starts = clues.starts
    and {
      (clues.starts[1] - curve.origin) / curve.interval,
      (clues.starts[2] - curve.origin) / curve.interval,
    }
  local known = mean_curve.from_clock(curve, clues.known or { kind = kind })
  local list = guesses[kind](curve, rise, known)
  for _, guess in ipairs(list) do
    for name, value in pairs(known) do
      guess.heating[name], guess.bounds[name] = value, nil
    end
    guess.bounds.start_s = guess.bounds.start_s and (starts or guess.bounds.start_s)
  end
  return list
end

---A variant is worth its time only if it varies the best so far, and that leaves more than noise.
---@param guess tl.Guess
---@param best tl.Trial
---@param curve tl.MeanCurve
---@return boolean?
local function is_needless(guess, best, curve)
  return guess.variant
    and (
      not guess.heating.square ~= not best.heating.square
      or best.misfit < CLEAR_GAIN * curve.scatter ^ 2
    )
end

---@param curve tl.MeanCurve
---@param rise tl.Rise
---@param clues tl.HeatingClues
---@return tl.Trial? best
---@return tl.Guess? guess from which it came
local function best_trial(curve, rise, clues)
  local best, best_guess, best_gain = nil, nil, clues.given and 0 or 1
  for _, kind in ipairs(clues.known and { clues.known.kind } or kinds_to_try(curve, rise, clues)) do
    local drift
    for _, guess in ipairs(guesses_of(curve, rise, clues, kind)) do
      if #guess.points >= FEWEST_COOLING and not (best and is_needless(guess, best, curve)) then
        drift = drift or trial.drift_misfit(curve, guess)
        local tried = trial.run(curve, clues.template or "part", guess)
        if drift / tried.misfit > CLEAR_GAIN * best_gain then
          best, best_guess, best_gain = tried, guess, drift / tried.misfit
        end
      end
    end
  end
  return best, best_guess
end

---@param curve tl.MeanCurve
---@param clues tl.HeatingClues
---@return tl.FoundHeating? found nil if nothing heats the part, or a given kind has no first guess
function heating.find(curve, clues)
  local rise = landmarks.rise(curve)
  local best, guess = best_trial(curve, rise, clues)
  if not (best and guess) then
    return nil
  end
  guess.heating = best.heating
  local kind = best.heating.kind
  if kind ~= "flash" and not clues.template then
    local all = kind == "periodic" and guesses_of(curve, rise, clues, kind) or { guess }
    best, guess = dating.explain(curve, all, guess)
    if guess.settled and not (best.heating.square or clues.starts) then
      best.heating.start_s = guesses.settled_start(curve, best.heating)
    end
  end
  local excitation = mean_curve.to_clock(curve, best.heating)
  excitation.phase = excitation.phase and (excitation.phase + math.pi) % (2 * math.pi) - math.pi
  for name, value in pairs(clues.known or {}) do
    excitation[name] = value or nil
  end
  return { excitation = excitation, rise = rise, heat = best.heat, settled = guess.settled }
end

return heating
