-- Where a mean curve starts to rise, peaks and turns: the first guesses for the fit of the heating.
local mean_curve = require "thermolua.prepare.mean_curve"
local series = require "thermolua.sequence.series"

---Points of a curve.
---@class tl.Rise
---@field cold integer the last before the rise; 0 if the curve starts at its top
---@field peak integer
---@field last_lit integer the last before the curve turns to fall

---@class tl.Wave
---@field period number
---@field crest number a time at which the temperature peaks
---@field first_peak? integer the point of the first crest
---@field last_peak? integer

local landmarks = {}

local LEAST_STEP = 0.005 -- of the rise: what counts as part of it
local FIRST_STIR = 0.05 -- of the swing: more than a camera drifts before the heating
local LEAST_DEPTH = 5 -- of a wave, in deviations of the scatter
local IRREGULAR = 0.25 -- of a period: how far from its place a wave may turn

---The values as if they did not change across the camera's jumps.
---@param curve tl.MeanCurve
---@return number[]
local function without_jumps(curve)
  local values, offset, next_jump = {}, 0, 1
  for point, value in ipairs(curve.values) do
    if curve.jumps[next_jump] == point then
      offset, next_jump = value - values[point - 1], next_jump + 1
    end
    values[point] = value - offset
  end
  return values
end

---The point that lies farthest to one side of the chord between two others.
---@param times number[]
---@param values number[]
---@param first integer
---@param last integer
---@param side 1|-1 above or below
---@return integer
local function knee(times, values, first, last, side)
  local slope = (values[last] - values[first]) / (times[last] - times[first])
  local chosen, farthest = first, 0
  for point = first + 1, last - 1 do
    local distance = side * (values[point] - values[first] - slope * (times[point] - times[first]))
    if distance > farthest then
      chosen, farthest = point, distance
    end
  end
  return chosen
end

---@param values number[]
---@param first integer
---@param level number
---@param side 1|-1
---@return integer point the first from `first` on that reaches the level from the other side
local function first_reaching(values, first, level, side)
  while first < #values and side * (values[first] - level) < 0 do
    first = first + 1
  end
  return first
end

---@param curve tl.MeanCurve
---@param peak? integer the top of the rise; by default the highest point
---@return tl.Rise
function landmarks.rise(curve, peak)
  local times, values = curve.times, without_jumps(curve)
  peak = peak or first_reaching(values, 1, select(2, series.extremes(values)), 1)
  local before, after = series.extremes(values, 1, peak), series.extremes(values, peak, #values)
  local halfway_up = first_reaching(values, 1, (before + values[peak]) / 2, 1)
  local halfway_down = first_reaching(values, peak, (after + values[peak]) / 2, -1)
  local cold = knee(times, values, 1, halfway_up, -1)
  local least_step = math.max(mean_curve.FAR * curve.scatter, LEAST_STEP * (values[peak] - before))
  while cold > 1 and values[cold] - values[cold - 1] > least_step do
    cold = cold - 1
  end
  -- A part does not cool to far below where it began, so such a start is warm already.
  local starts_warm = peak == 1 or values[cold] - after > (values[peak] - after) / 4
  return {
    cold = starts_warm and 0 or cold,
    peak = peak,
    last_lit = knee(times, values, peak, halfway_down, 1),
  }
end

---@param curve tl.MeanCurve
---@return integer point the last before the curve first turns upward
function landmarks.last_still(curve)
  local values = curve.values -- with its jumps, since a reflection of the lamp begins with one
  return knee(curve.times, values, 1, first_reaching(values, 1, values[1] + FIRST_STIR, 1), -1)
end

---The values less the straight line that fits them best.
---@param curve tl.MeanCurve
---@return number[]
local function detrended(curve)
  local values = without_jumps(curve)
  local slope, offset = series.line(curve.times, values)
  for point, time in ipairs(curve.times) do
    values[point] = values[point] - offset - slope * time
  end
  return values
end

---Peaks and troughs by turns, from the first peak after a rise. Each is followed by a move of more
---than `depth` the other way.
---@param values number[]
---@param depth number
---@return integer[] points
local function turning_points(values, depth)
  local turns, extreme, side = {}, 1, -1
  for point, value in ipairs(values) do
    if side * (value - values[extreme]) > 0 then
      extreme = point
    elseif side * (values[extreme] - value) > depth then
      turns[#turns + 1] = (side > 0 or #turns > 0) and extreme or nil
      extreme, side = point, -side
    end
  end
  return turns
end

---@param curve tl.MeanCurve
---@param turns integer[]
---@return number? period nil unless there are two peaks, and all turns are evenly spaced
local function period_of(curve, turns)
  if #turns < 3 then
    return nil
  end
  -- Turns are numbered by their spacing, so that some may be lost in a gap between frames.
  local times, numbers = series.pick(curve.times, turns), { 0 }
  local spacings = series.steps(times)
  local usual = #spacings < 4 and (times[3] - times[1]) / 2 or series.median(spacings)
  for index, spacing in ipairs(spacings) do
    numbers[index + 1] = numbers[index] + 1 + 2 * math.max((spacing / usual - 0.5) // 2, 0)
  end
  local half_period, offset = series.line(numbers, times)
  local strays = series.where(#times, function(index)
    return math.abs(times[index] - offset - numbers[index] * half_period)
      > 2 * IRREGULAR * half_period
  end)
  return #strays + numbers[#numbers] + 1 - #times <= #times // 4 and 2 * half_period or nil
end

---@param curve tl.MeanCurve
---@param period? number if it is known
---@return tl.Wave? wave nil if the curve does not swing regularly
function landmarks.wave(curve, period)
  local values, turns = detrended(curve), nil
  local lowest, highest = series.extremes(values)
  -- The warming up may span far more than the wave does, so ever smaller waves are looked for.
  for halvings = 1, 5 do
    local depth = math.max((highest - lowest) / 2 ^ halvings, LEAST_DEPTH * curve.scatter)
    local found = turning_points(values, depth)
    if period_of(curve, found) and (not turns or #found > #turns) then
      turns = found
    end
  end
  period = period or turns and period_of(curve, turns)
  if not period then
    return nil
  end
  local cosine, sine = 0, 0
  for point = 2, #values do -- The slope of the curve is less disturbed by the warming up.
    local angle = math.pi * (curve.times[point] + curve.times[point - 1]) / period
    local step = values[point] - values[point - 1]
    cosine, sine = cosine + step * math.cos(angle), sine + step * math.sin(angle)
  end
  return {
    period = period,
    crest = (math.atan(sine, cosine) / (2 * math.pi) + 0.25) * period,
    first_peak = turns and turns[1],
    last_peak = turns and turns[#turns - (#turns + 1) % 2],
  }
end

return landmarks
