-- The surface of a half-space under any heating. Every opaque part follows it until the heat
-- meets a defect or the back wall.
local core = require "thermolua.core"

local half_space = {}

-- Rates from e^-20 to e^20 over the time, a factor of e apart, give the rise to 0.02%.
local WIDEST_LOG_RATE, FASTEST_RATE = 20, 1e12
-- Two unknowns, and enough frames besides to tell how well they fit.
local FEWEST_FRAMES = 6

---1 / sqrt(t) is the integral of exp(-rate t) / sqrt(pi rate) over all rates, so the response to
---any heating is that integral of what a body retains of it.
---@param heating tl.Excitation
---@param time number
---@return number
local function rise_at(heating, time)
  local sum = 0
  for log_rate = -WIDEST_LOG_RATE, WIDEST_LOG_RATE do
    local rate = math.min(math.exp(log_rate) / time, FASTEST_RATE)
    sum = sum + core.excitation_retained(heating, rate, time) * math.sqrt(rate)
  end
  return sum / math.sqrt(math.pi)
end

---@param heating tl.Excitation
---@param times tl.Tensor positive, since it began
---@return tl.Tensor rise in the unit in which a flash gives 1 / sqrt(t)
function half_space.rise(heating, times)
  if heating.kind == "flash" then
    return 1 / times:sqrt()
  end
  local rise = {}
  for frame, time in ipairs(times:totable()) do
    rise[frame] = rise_at(heating, time)
  end
  return core.from_table(rise, "float64")
end

---Fits curve = start + gain x rise to the first frames. More frames average the noise down, until
---the back wall spoils the fit, so it takes as many as give the start its least standard error.
---@param rise tl.Tensor of a half-space
---@param curve tl.Tensor measured at the same times
---@return number? start nil if no such fit puts it below the whole curve
function half_space.starting_temperature(rise, curve)
  local mean_x, mean_y, xx, xy, yy = 0, 0, 0, 0, 0
  local least_variance, best, coolest = math.huge, nil, curve:min()
  local values = curve:totable()
  for count, x in ipairs(rise:totable()) do
    local y = values[count]
    local dx, dy = x - mean_x, y - mean_y -- Welford's updates of the centred sums
    mean_x, mean_y = mean_x + dx / count, mean_y + dy / count
    xx, xy, yy = xx + dx * (x - mean_x), xy + dx * (y - mean_y), yy + dy * (y - mean_y)
    local gain = xy / xx
    local variance = (yy - gain * xy) / (count - 2) * (1 / count + mean_x ^ 2 / xx)
    local start = mean_y - gain * mean_x
    if
      count >= math.min(FEWEST_FRAMES, #rise)
      and start < coolest
      and variance < least_variance
    then
      least_variance, best = variance, start
    end
  end
  return best
end

return half_space
