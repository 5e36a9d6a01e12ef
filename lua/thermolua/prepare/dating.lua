-- Dates a lamp whose kind is known. Its start shows only in how the part warms up, which a template
-- that fits any part leaves open: a sine's by several degrees. So the simplest account is tried
-- first, a plain slab under a prompt lamp, and anything more must earn its place.
local trial = require "thermolua.prepare.trial"

local dating = {}

-- Times are in periods. Where there is no wave, the recording counts as this many.
local PERIODS_WITHOUT_WAVE = 3
-- Transit times through the slab. The fit starts from a thin slab, a middling one and a thick one.
local FIRST_TRANSITS, THINNEST, THICKEST = { 0.15, 1.5, 15 }, 1e-3, 1e3
local FIRST_LAG = 0.5 -- intervals between frames
local FIRST_LOSS, LEAST_LOSS, MOST_LOSS = 0.03, 1e-4, 1 -- in the root of the frequency
-- What the template for any part counts as, in numbers fitted. A free phase counts as more than
-- the lag that it can mimic, which is the likelier of the two.
local ANY_PART, ANY_PHASE = 3, 2

---@class tl.Account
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
  if not best or other.cost < best.cost then
    return other
  end
  return best
end

---@param guess tl.Guess
---@return tl.Guess prompt with no lag, unless that is known
local function without_lag(guess)
  local heating = changed(guess.heating, { lag_s = guess.bounds.lag_s and 0 })
  return changed(guess, { heating = heating, bounds = changed(guess.bounds, { lag_s = false }) })
end

---@param guess tl.Guess
---@return integer
local function extras_of(guess)
  return guess.variant and ANY_PHASE or guess.far_back and 1 or 0
end

---@param curve tl.MeanCurve
---@param guess tl.Guess
---@param hz number
---@return tl.Account
local function plain_slab(curve, guess, hz)
  local best
  local bounds = changed(guess.bounds, {
    log_transit = { math.log(THINNEST / hz), math.log(THICKEST / hz) },
    loss = { LEAST_LOSS * math.sqrt(hz), MOST_LOSS * math.sqrt(hz) },
  })
  for _, transit in ipairs(FIRST_TRANSITS) do
    local heating = changed(guess.heating, {
      hz = guess.heating.hz and hz,
      log_transit = math.log(transit / hz),
      loss = FIRST_LOSS * math.sqrt(hz),
    })
    local slab = changed(guess, { heating = heating, bounds = bounds, plain = true, steady = true })
    best = cheaper(best, account(curve, "slab", without_lag(slab), extras_of(guess)))
  end
  return best
end

---Adds to a slab the camera's drift, the lamp's lag and its reflection, in the order of what they
---explain.
---@param curve tl.MeanCurve
---@param best tl.Account
---@param lags? number[] the bounds of the lag, if it is not known
---@return tl.Account
local function enriched(curve, best, lags)
  local guess, richer = best.guess, best
  local options = {}
  options[#options + 1] = guess.steady and { steady = false }
  options[#options + 1] = guess.plain and { plain = false }
  if lags and not guess.bounds.lag_s then
    options[#options + 1] = {
      heating = changed(guess.heating, { lag_s = FIRST_LAG }),
      bounds = changed(guess.bounds, { lag_s = lags }),
    }
  end
  for _, option in ipairs(best.fit.chi_squared > trial.SIGNIFICANT and options or {}) do
    richer = cheaper(richer, account(curve, "slab", changed(guess, option), best.extras + 1))
  end
  return richer == best and best or enriched(curve, richer, lags)
end

---A reflection is only fitted together with the lag, as it would else put the start too late.
---@param curve tl.MeanCurve
---@param guess tl.Guess
---@param heating tl.Excitation to begin with
---@return tl.Account
local function any_part(curve, guess, heating)
  local any, extras = changed(guess, { heating = heating }), extras_of(guess) + ANY_PART
  local plain = changed(any, { plain = true })
  local prompt = guess.bounds.lag_s and account(curve, "signed", without_lag(plain), extras)
  extras = extras + (prompt and 1 or 0)
  local best = cheaper(prompt, account(curve, "signed", plain, extras))
  return cheaper(best, account(curve, "signed", any, extras + 1))
end

---@param curve tl.MeanCurve
---@param guesses tl.Guess[] every shape and start that the heating may have
---@param likeliest tl.Guess the one that suits a part of any kind best, as it was fitted
---@return tl.Trial best
---@return tl.Guess guess from which it came
function dating.explain(curve, guesses, likeliest)
  local hz = likeliest.heating.hz or PERIODS_WITHOUT_WAVE / curve.times[#curve.times]
  local slabs, simplest = {}, nil
  for index, guess in ipairs(guesses) do
    slabs[index] = plain_slab(curve, guess, hz)
    simplest = cheaper(simplest, slabs[index])
  end
  local best = any_part(curve, likeliest, likeliest.heating)
  for index, guess in ipairs(guesses) do
    if (guess.heating.square or false) == (simplest.guess.heating.square or false) then
      local slab = enriched(curve, slabs[index], guess.bounds.lag_s)
      best = cheaper(best, slab)
      if guess ~= likeliest and best.cost > trial.SIGNIFICANT * ANY_PART then
        best = cheaper(best, any_part(curve, guess, slab.fit.heating))
      end
    end
  end
  return best.fit, best.guess
end

return dating
