-- Hit or miss: a logistic curve, bounded by the likelihood ratio (MIL-HDBK-1823A).
local errors = require "thermolua.api.errors"
local likelihood = require "thermolua.pod.likelihood"
local normal = require "thermolua.pod.normal"
local tl = require("thermolua.api").public

-- The root of twice the drop in log-likelihood at the bound. Its square is 3.841, as in the
-- handbook's program; the one-sided 2.706 is too hopeful.
local CRITICAL = normal.quantile(0.975)

local MOST_STEPS, CLOSE = 60, 1e-9

---The root of a rising function, by false position in its Illinois form.
---@param start number where the function is negative
---@param step number a first guess at the distance from there
---@param rising fun(u: number): number
---@return number root infinite if there is none in reach
local function root_above(start, step, rising)
  local kept, kept_value, u, value = start, rising(start), start + step, rising(start + step)
  for _ = 1, MOST_STEPS do
    if math.abs(value) < CLOSE then
      return u
    end
    local is_bracketed = value * kept_value < 0
    local tried = is_bracketed and u - value * (u - kept) / (value - kept_value) or 2 * u - start
    local tried_value = rising(tried)
    if is_bracketed and tried_value * value > 0 then
      kept_value = kept_value / 2
    else
      kept, kept_value = u, value
    end
    u, value = tried, tried_value
  end
  return math.huge
end

---@param forms tl.Tensor [trials, parameters]
---@param offset number added to each trial's log-odds
---@param hits tl.Tensor
---@return tl.LogLikelihood
local function logistic(forms, offset, hits)
  return function(parameters)
    local odds = forms:matmul(parameters) + offset
    local smaller = 1 / odds:abs():exp()
    local value = hits * odds - odds:maximum(0) - (1 + smaller):log()
    local chance = tl.where(odds:gt(0), 1, smaller) / (1 + smaller)
    return value:sum(), likelihood.derivatives(forms, hits - chance, smaller / (1 + smaller) ^ 2)
  end
end

---@param x tl.Tensor
---@param hits tl.Tensor
local function check_overlap(x, hits)
  if hits:all() then
    errors.raise "every flaw was found, which fits any curve; add smaller flaws"
  elseif not hits:any() then
    errors.raise "no flaw was found, which fits any curve; add larger flaws"
  end
  local found, missed = x:select(hits), x:select(1 - hits)
  if missed:max() <= found:min() then
    errors.raise(
      "the hits and misses are separated: no missed flaw is larger than a found one, so any "
        .. "steep curve fits; add flaws of about the size where misses end"
    )
  elseif found:mean() <= missed:mean() then
    errors.raise "the missed flaws are on average no smaller than the found ones, so no curve rises"
  end
end

---@param x tl.Tensor the sizes or their logarithms, standardised
---@param hits tl.Tensor 1 or 0 for each
---@return tl.PodFit
return function(x, hits)
  check_overlap(x, hits)
  local line = tl.stack({ tl.ones { #x }, x }):transpose()
  local best, highest = likelihood.maximize(logistic(line, 0, hits), tl.zeros { 2 })
  local _, level = likelihood.maximize(logistic(tl.ones { #x, 1 }, 0, hits), tl.zeros { 1 })

  ---How far the data are from ruling out that the curve reaches these log-odds only at u. It is 0
  ---at the bound, and nearly linear in u.
  local function excess(odds, u)
    local through = logistic((x - u):reshape { #x, 1 }, odds, hits)
    local _, value = likelihood.maximize(through, tl.zeros { 1 })
    return math.sqrt(2 * math.max(highest - value, 0)) - CRITICAL
  end

  return {
    b0 = best[1],
    b1 = best[2],
    -- Only then is a level curve ruled out, and with it every u that is far enough.
    rises = 2 * (highest - level) > CRITICAL ^ 2,
    at = function(probability)
      local odds = math.log(probability / (1 - probability))
      local estimate = (odds - best[1]) / best[2]
      return estimate,
        root_above(estimate, 1 / best[2], function(u)
          return excess(odds, u)
        end)
    end,
  }
end
