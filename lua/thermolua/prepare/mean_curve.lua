-- The frames' mean values over time, from which the heating is found.
local series = require "thermolua.sequence.series"

---Its points are some of a recording's frames. Times are in intervals between frames since the
---first point, and values in swings above the lowest, so that no unit or clock upsets a fit.
---@class tl.MeanCurve
---@field frames integer[] each point's number in the recording
---@field times number[]
---@field values number[]
---@field origin number the time on the recording's clock that is 0 here
---@field interval number the time on that clock that is 1 here
---@field swing number the difference in the recording's unit that is 1 here
---@field scatter number the deviation of a value about a smooth curve
---@field clipped table<integer, true> the points that show the curve's shape, but are not fitted
---@field spikes table<integer, true> frames that were left out, as their means stand alone
---@field jumps integer[] the points at which the camera's offset may have changed, rising

local mean_curve = {}

mean_curve.FAR = 10 -- deviations of the scatter that chance does not reach

mean_curve.FEWEST_FOR_SCATTER = 9 -- points
mean_curve.LEAST_SCATTER = 1e-5 -- of the swing; values without noise are still rounded

---Fourth differences cancel any cubic, and have 70 times the variance of white noise.
---@param values number[]
---@return number
function mean_curve.scatter(values)
  local sizes = {}
  for _, bend in ipairs(series.steps(series.steps(series.steps(series.steps(values))))) do
    sizes[#sizes + 1] = bend ~= 0 and math.abs(bend) or nil
  end
  return #sizes + 4 >= mean_curve.FEWEST_FOR_SCATTER
      and series.median(sizes) / (0.6745 * math.sqrt(70))
    or 0
end

---The values that stand alone, far from neighbours which agree with each other.
---@param values number[]
---@param quantum number by which rounding alone can move a mean
---@return integer[] places
function mean_curve.spikes(values, quantum)
  local scatter = mean_curve.scatter(values)
  local function apart(first, second)
    return values[first] and values[second] and math.abs(values[first] - values[second]) or 0
  end
  return series.where(#values - 1, function(at)
    local usual = math.max(apart(at - 2, at - 1), apart(at - 1, at + 1), apart(at + 1, at + 2))
    return #values > 4 and apart(at - 1, at) > mean_curve.FAR * (usual + scatter) + quantum
  end)
end

---@param frames integer[] at least two
---@param clock number[] the time of every frame of the recording
---@param levels number[] the value of every frame
---@return tl.MeanCurve? curve nil if the values never change
function mean_curve.new(frames, clock, levels)
  local times, values = series.pick(clock, frames), series.pick(levels, frames)
  local lowest, highest = series.extremes(values)
  local origin, interval, swing = times[1], series.median(series.steps(times)), highest - lowest
  if not (swing > 0 and swing < math.huge and (times[#times] - origin) / interval < 1e12) then
    return nil
  end
  for point = 1, #frames do
    times[point], values[point] =
      (times[point] - origin) / interval, (values[point] - lowest) / swing
  end
  return {
    frames = frames,
    times = times,
    values = values,
    origin = origin,
    interval = interval,
    swing = swing,
    scatter = math.max(mean_curve.scatter(values), mean_curve.LEAST_SCATTER),
    clipped = {},
    spikes = {},
    jumps = {},
  }
end

---The time from a point to the next, or at the end from the one before.
---@param curve tl.MeanCurve
---@param point integer
---@return number
function mean_curve.interval_at(curve, point)
  point = math.max(math.min(point, #curve.times - 1), 1)
  return curve.times[point + 1] - curve.times[point]
end

---A heating whose times are counted in another way.
---@param heating tl.Excitation
---@param factor number what one unit of time becomes
---@param start? number its start in the new way
---@return tl.Excitation
local function rescaled(heating, factor, start)
  return {
    kind = heating.kind,
    start_s = start,
    duration_s = heating.duration_s and heating.duration_s * factor,
    lag_s = heating.lag_s and heating.lag_s * factor,
    hz = heating.hz and heating.hz / factor,
    phase = heating.phase,
    square = heating.square,
  }
end

---@param curve tl.MeanCurve
---@param heating tl.Excitation in seconds on the recording's clock
---@return tl.Excitation heating in the curve's times
function mean_curve.from_clock(curve, heating)
  local start = heating.start_s and (heating.start_s - curve.origin) / curve.interval
  return rescaled(heating, 1 / curve.interval, start)
end

---@param curve tl.MeanCurve
---@param heating tl.Excitation in the curve's times
---@return tl.Excitation heating in seconds on the recording's clock
function mean_curve.to_clock(curve, heating)
  return rescaled(heating, curve.interval, curve.origin + heating.start_s * curve.interval)
end

return mean_curve
