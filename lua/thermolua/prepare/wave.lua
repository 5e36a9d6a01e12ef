-- Dates a wave. A sine sets in so gently that its start shows only in how the part warms up, and a
-- template that fits any part leaves several degrees open. So the simplest account is tried first,
-- a plain slab under a prompt lamp, and anything more must earn its place.
local trial = require "thermolua.prepare.trial"

local wave = {}

-- Transit times, in periods. The fit starts from a thin slab, a middling one and a thick one.
local FIRST_TRANSITS, THINNEST, THICKEST = { 0.15, 1.5, 15 }, 1e-3, 1e3
local FIRST_LAG = 0.03 -- periods
local FIRST_LOSS, LEAST_LOSS, MOST_LOSS = 0.03, 1e-4, 1 -- in the root of the frequency
-- What the template for any part counts as, in numbers fitted. A free phase counts as more than
-- the lag that it can mimic, which is the likelier of the two.
local ANY_PART, ANY_PHASE = 3, 2

---@class tl.Account
---@field template tl.TemplateKind
---@field guess tl.Guess with the heating as it was fitted
---@field fit tl.Trial
---@field extras integer how many numbers it fits beyond the fewest
---@field cost number its chi squared, and a price for each of those

---@generic T: table
---@param original T
---@param changes table false removes a field
---@return T
local function changed(original, changes)
  local copy = {}
  for _, fields in ipairs { original, changes } do
    for name, value in pairs(fields) do
      copy[name] = value or nil
    end
  end
  return copy
end

---@param curve tl.MeanCurve
---@param template tl.TemplateKind
---@param guess tl.Guess
---@param extras integer
---@return tl.Account
local function account(curve, template, guess, extras)
  local fit = trial.run(curve, template, guess)
  return {
    template = template,
    guess = changed(guess, { heating = fit.heating }),
    fit = fit,
    extras = extras,
    cost = fit.chi_squared + trial.SIGNIFICANT * extras,
  }
end

---@param best? tl.Account
---@param other tl.Account
---@return tl.Account
local function cheaper(best, other)
  return best and not (other.cost < best.cost) and best or other
end

---A guess without the lamp's reflection, and without its lag unless that is known.
---@param guess tl.Guess
---@param numbers table those of its heating to begin with
---@return tl.Guess
---@return integer extras
local function bare(guess, numbers)
  local heating = changed(changed(guess.heating, numbers), { lag_s = guess.bounds.lag_s and 0 })
  local bounds = changed(guess.bounds, { lag_s = false })
  return changed(guess, { heating = heating, bounds = bounds, plain = true }),
    guess.variant and ANY_PHASE or 0
end

---@param curve tl.MeanCurve
---@param guess tl.Guess
---@param hz number
---@return tl.Account
local function plain_slab(curve, guess, hz)
  local best
  for _, transit in ipairs(FIRST_TRANSITS) do
    local first =
      { hz = hz, log_transit = math.log(transit / hz), loss = FIRST_LOSS * math.sqrt(hz) }
    local slab, extras = bare(guess, first)
    slab.bounds.log_transit = { math.log(THINNEST / hz), math.log(THICKEST / hz) }
    slab.bounds.loss = { LEAST_LOSS * math.sqrt(hz), MOST_LOSS * math.sqrt(hz) }
    slab.steady = true
    best = cheaper(best, account(curve, "slab", slab, extras))
  end
  return best
end

---Adds the camera's drift, the lamp's lag and its reflection, in the order of what they explain.
---@param curve tl.MeanCurve
---@param best tl.Account
---@param lags? number[] the bounds of the lag, if it is not known
---@return tl.Account
local function enriched(curve, best, lags)
  local guess, richer = best.guess, best
  local options, lag = {}, FIRST_LAG / guess.heating.hz
  options[#options + 1] = guess.steady and { steady = false }
  options[#options + 1] = guess.plain and { plain = false }
  if lags and not guess.bounds.lag_s then
    local earlier = guess.bounds.start_s and guess.heating.start_s - lag
    options[#options + 1] = {
      heating = changed(guess.heating, { lag_s = lag, start_s = earlier }),
      bounds = changed(guess.bounds, { lag_s = lags }),
    }
  end
  for _, option in ipairs(best.fit.chi_squared > trial.SIGNIFICANT and options or {}) do
    richer = cheaper(richer, account(curve, best.template, changed(guess, option), best.extras + 1))
  end
  return richer == best and best or enriched(curve, richer, lags)
end

---@param curve tl.MeanCurve
---@param guess tl.Guess
---@param heating tl.Excitation to begin with
---@return tl.Account
local function any_part(curve, guess, heating)
  local any, extras = bare(guess, heating)
  return enriched(curve, account(curve, "signed", any, extras + ANY_PART), guess.bounds.lag_s)
end

---@param curve tl.MeanCurve
---@param guesses tl.Guess[] every shape and start that the wave may have
---@param likeliest tl.Guess the one that suits a part of any kind best, as it was fitted
---@return tl.Trial best
---@return tl.Guess guess from which it came
function wave.explain(curve, guesses, likeliest)
  local slabs, simplest = {}, nil
  for index, guess in ipairs(guesses) do
    slabs[index] = plain_slab(curve, guess, likeliest.heating.hz)
    simplest = cheaper(simplest, slabs[index])
  end
  local best = any_part(curve, likeliest, likeliest.heating)
  for index, guess in ipairs(guesses) do
    if not guess.heating.square == not simplest.guess.heating.square then
      local slab = enriched(curve, slabs[index], guess.bounds.lag_s)
      best = cheaper(best, slab)
      if best.cost > trial.SIGNIFICANT * ANY_PART then
        best = cheaper(best, any_part(curve, guess, slab.fit.heating))
      end
    end
  end
  return best.fit, best.guess
end

return wave
