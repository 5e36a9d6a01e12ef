-- Signal against size: a line with normal scatter, of which the ends may be censored, bounded by
-- the delta method (MIL-HDBK-1823A).
--
-- The parameters are (b0, b1, 1) / sigma, in which the likelihood is concave (Olsen, 1978). At the
-- maximum the delta method gives the same bound in these as in the handbook's (b0, b1, ln sigma).
local errors = require "thermolua.api.errors"
local likelihood = require "thermolua.pod.likelihood"
local normal = require "thermolua.pod.normal"
local tl = require("thermolua.api").public

local CONFIDENT = normal.quantile(0.95)

---@param forms tl.Tensor [readings, 3], which give each one's residual in deviations
---@param sides number[] 1 where the signal is at most the reading, -1 at least, and 0 exactly it
---@param measured integer how many are 0
---@return tl.LogLikelihood
local function censored_line(forms, sides, measured)
  local last = tl.tensor { 0, 0, 1 }
  return function(parameters)
    local precision, slopes, bends = parameters[3], {}, {}
    local value = measured * math.log(precision)
    for index, z in ipairs(forms:matmul(parameters):totable()) do
      local side = sides[index]
      if side == 0 then
        value, slopes[index], bends[index] = value - z * z / 2, -z, 1
      else
        local log_probability, ratio = normal.below(side * z)
        value = value + log_probability
        slopes[index], bends[index] = side * ratio, ratio * (ratio + side * z)
      end
    end
    local gradient, information = likelihood.derivatives(forms, tl.tensor(slopes), tl.tensor(bends))
    return value,
      gradient + last * measured / precision,
      information + tl.eye(3) * last * measured / precision ^ 2
  end
end

---@param x tl.Tensor
---@param y tl.Tensor the readings that are not censored, at those x
local function check_scatter(x, y)
  local across, up = x - x:mean(), y - y:mean()
  if x:min() == x:max() then
    errors.raise "every signal between floor and ceiling is of one size, which fits any line"
  elseif (across * up):mean() ^ 2 >= (1 - 1e-12) * x:var() * y:var() then
    errors.raise "the signals lie exactly on a line, so they tell nothing of their scatter"
  end
end

---@param x tl.Tensor the sizes or their logarithms, standardised
---@param signals tl.Tensor [flaws, repeats]
---@param given { threshold: number, floor?: number, ceiling?: number }
---@return tl.PodFit
return function(x, signals, given)
  local repeats = signals:shape()[2]
  local floor, ceiling = given.floor or -math.huge, given.ceiling or math.huge
  if floor >= ceiling then
    errors.raise("floor must be below ceiling, got %g and %g", floor, ceiling)
  end
  local y = signals:flatten():maximum(floor):minimum(ceiling)
  local sides = y:le(floor) - y:ge(ceiling)
  local measured = sides:eq(0)
  if measured:sum() < 3 then
    errors.raise("expected at least 3 signals between floor and ceiling, got %d", measured:sum())
  end
  x = (x:reshape { #x, 1 } + 0 * signals):flatten()
  check_scatter(x:select(measured), y:select(measured))

  local middle, spread = y:mean(), y:std()
  local forms = tl.stack({ -tl.ones { #x }, -x, (y - middle) / spread }):transpose()
  local model = censored_line(forms, sides:totable(), math.floor(measured:sum()))
  local best, _, information = likelihood.maximize(model, tl.tensor { 0, 0, 1 })

  ---Repeats of one flaw are far from independent, so together they count as one reading.
  local function deviation(gradient)
    return math.sqrt(repeats * (gradient * tl.linalg.solve(information, gradient)):sum())
  end

  local threshold, sigma = (given.threshold - middle) / spread, spread / best[3]
  return {
    b0 = middle + best[1] * sigma,
    b1 = best[2] * sigma,
    sigma = sigma,
    rises = best[2] > normal.quantile(0.975) * deviation(tl.tensor { 0, 1, 0 }),
    at = function(probability)
      local estimate = (threshold * best[3] - best[1] + normal.quantile(probability)) / best[2]
      local gradient = tl.tensor { -1, -estimate, threshold } / best[2]
      return estimate, estimate + CONFIDENT * deviation(gradient)
    end,
  }
end
