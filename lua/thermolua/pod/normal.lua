-- The standard normal distribution, far into its tails.
local normal = {}

local LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2

-- The series serves up to here and the continued fraction beyond; each then gives 13 digits.
local SERIES_END, TERMS = 3, 60

---The logarithm of the probability below z, and the density at z over that probability. They are
---from Abramowitz and Stegun, 26.2.11 and 26.2.14.
---@param z number
---@return number log_probability
---@return number ratio
function normal.below(z)
  local log_density, size = -z * z / 2 - LOG_ROOT_TWO_PI, math.abs(z)
  local probability
  if size < SERIES_END then
    local sum, term = 0, z
    for index = 1, TERMS do
      sum, term = sum + term, term * z * z / (2 * index + 1)
    end
    probability = 0.5 + math.exp(log_density) * sum
  else
    local ratio = size
    for index = TERMS, 1, -1 do
      ratio = size + index / ratio
    end
    if z < 0 then
      return log_density - math.log(ratio), ratio
    end
    probability = 1 - math.exp(log_density) / ratio
  end
  return math.log(probability), math.exp(log_density) / probability
end

---The z below which this probability lies. Its logarithm is concave, so Newton's method is safe.
---@param probability number
---@return number
function normal.quantile(probability)
  local z = 0
  for _ = 1, 20 do
    local log_probability, ratio = normal.below(z)
    z = z + (math.log(probability) - log_probability) / ratio
  end
  return z
end

return normal
