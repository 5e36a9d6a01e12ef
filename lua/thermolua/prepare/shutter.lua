-- A camera closes its shutter now and then to measure its offsets anew, and every pixel then reads
-- a little more or less than before. This finds those steps and takes them off.
local core = require "thermolua.core"
local mean_curve = require "thermolua.prepare.mean_curve"
local reels = require "thermolua.sequence.reel"
local series = require "thermolua.sequence.series"
local tl = require("thermolua.api").public

local shutter = {}

local FEWEST_LOST = 3 -- frames in a row, for which the shutter may have been closed
local LARGEST_STEP = 0.5 -- of the mean curve's swing; a larger one is the heating itself
local GRAIN_PX = 1.5 -- finer patterns are the camera's, and coarser ones may be the part's
local CLIP = 3.5 -- deviations of a pattern; what lies beyond is a defect, and is left alone
local LONGEST_BRIDGE = 2.5 -- the times on both sides of a step, as a ratio, after a flash
local FEWEST_FOR_FLEXIBLE = 6 -- frames on each side of a step

---The points of a mean curve at which the offset may have changed: those after lost frames, and
---those where it jumps although its slope is the same on both sides.
---@param curve tl.MeanCurve
---@param quantum number by which rounding alone can move a mean
---@return integer[]
function shutter.suspects(curve, quantum)
  local times, values = curve.times, curve.values
  local function slope(point)
    return (values[point] - values[point - 1]) / (times[point] - times[point - 1])
  end
  return series.where(#times, function(point)
    if point == 1 or math.abs(values[point] - values[point - 1]) > LARGEST_STEP then
      return false
    elseif curve.frames[point] - curve.frames[point - 1] > FEWEST_LOST then
      return true
    elseif point == 2 or point == #times then
      return false
    end
    local before, after = slope(point - 1), slope(point + 1)
    local doubt = math.abs(after - before)
      + 2 * curve.scatter / mean_curve.interval_at(curve, point)
    local rounding = quantum / curve.swing / (times[point] - times[point - 1])
    return math.abs(slope(point) - (before + after) / 2) > mean_curve.FAR * doubt + rounding
  end)
end

---The frames at which the offset did change: a reflection also jumps, as the lamp switches.
---@param curve tl.MeanCurve
---@param heating tl.Excitation on the recording's clock
---@return integer[]
function shutter.steps(curve, heating)
  local function power(point)
    local time = curve.origin + curve.times[point] * curve.interval
    return core.excitation_power(heating, time - (heating.start_s or 0))
  end
  local frames = {}
  for _, point in ipairs(curve.jumps) do
    local closed = curve.frames[point] - curve.frames[point - 1] > FEWEST_LOST
    local switches = not closed and math.abs(power(point + 1) - power(point - 2)) > 0.9
    frames[#frames + 1] = not switches and curve.frames[point] or nil
  end
  return frames
end

---The weights of the frames that give the height of a step, in a fit by it and by these curves.
---@param curves number[][]
---@param step number[] 0 before it, and 1 from it on
---@return tl.Tensor? weights nil if the curves can make a step themselves
local function step_weights(curves, step)
  local basis = {}
  local function remainder(values)
    local curve = core.from_table(values, "float64")
    local size = (curve * curve):sum()
    for _, unit in ipairs(basis) do
      curve = curve - unit * (unit * curve):sum()
    end
    local left = (curve * curve):sum()
    return left > 1e-12 * size and curve or nil, left
  end
  for _, values in ipairs(curves) do
    local curve, size = remainder(values)
    basis[#basis + 1] = curve and curve / math.sqrt(size)
  end
  local curve, size = remainder(step)
  return curve and curve / size
end

---@param image tl.Tensor
---@return number deviation about its median, which outliers do not move
local function spread_of(image)
  return 1.4826 * (image - image:median()):abs():median()
end

---As much of a measured pattern as is not noise, by Wiener's rule, and without its outliers.
---@param pattern tl.Tensor
---@param noise number its deviation if there were no step
---@return tl.Tensor
local function believable(pattern, noise)
  local spread = spread_of(pattern)
  local share = spread > noise and 1 - (noise / spread) ^ 2 or 0
  return pattern:clamp(-CLIP * spread, CLIP * spread) * share
end

---@class tl.ShutterStep
---@field frame integer the first with the new offset
---@field height? number its mean; nil if it could not be measured, and is left in the frames

---What is needed to tell a step from the part's own course, for the prepared frames.
---@class tl.Course
---@field heating tl.Excitation
---@field times number[] since the heating's start
---@field heat number[] the fitted mean rise, in any unit

---Fine detail follows the mean curve, and a stiff fit measures its step with little noise. Coarse
---detail may be a defect's, with a course of its own, and is averaged enough for a flexible fit.
---@param frames tl.Frames those round the step
---@param course tl.Course of those frames
---@param at integer the first of them after the step
---@return tl.Tensor step [rows, cols]
local function measure_step(frames, course, at)
  local ones, step, slow, fast, lamp = {}, {}, {}, {}, {}
  local age = course.times[at]
  for frame, time in ipairs(course.times) do
    ones[frame], step[frame] = 1, frame >= at and 1 or 0
    slow[frame] = core.excitation_retained(course.heating, 0.5 / age, time)
    fast[frame] = core.excitation_retained(course.heating, 2 / age, time)
    lamp[frame] = core.excitation_power(course.heating, time)
  end
  local stiff = step_weights({ ones, course.heat }, step) or step_weights({ ones }, step)
  local is_long = math.min(at - 1, #frames - at + 1) >= FEWEST_FOR_FLEXIBLE
  local flexible = is_long and step_weights({ ones, course.heat, slow, fast, lamp }, step) or stiff
  local count, sums = #frames, core.weigh_frames(frames, tl.stack { flexible, stiff })
  local function fine(image)
    return image - core.blur(image, GRAIN_PX)
  end
  local pair = at < count and at or at - 2
  local noise = pair > 0 and spread_of(fine(frames[pair + 1] - frames[pair])) / math.sqrt(2) or 0
  local coarse = core.blur(sums[1], GRAIN_PX)
  local coarse_noise = noise * math.sqrt((flexible * flexible):sum() / (4 * math.pi)) / GRAIN_PX
  local level = coarse:median()
  return level
    + believable(coarse - level, coarse_noise)
    + believable(fine(sums[2]), noise * math.sqrt((stiff * stiff):sum()))
end

---The frames from half a step's time to twice its time, within those between its neighbours.
---@param times number[]
---@param earliest integer
---@param at integer
---@param latest integer
---@return integer first
---@return integer last
local function window_of(times, earliest, at, latest)
  local first, last = at - 1, at
  while
    first > earliest and (times[first] > times[at - 1] / 2 or at - first < FEWEST_FOR_FLEXIBLE)
  do
    first = first - 1
  end
  while last < latest and (times[last] < 2 * times[at] or last - at < FEWEST_FOR_FLEXIBLE) do
    last = last + 1
  end
  return first, last
end

---Takes the steps off. Too much happens during a gap soon after a flash for the cooling to be
---carried across it, so such a step is left.
---@param frames tl.Frames
---@param course tl.Course
---@param steps integer[] the first frame after each, rising, and none of them 1
---@return tl.Reel frames
---@return table<integer, number> heights the means of those that were taken off
function shutter.remove(frames, course, steps)
  local heights, times, offsets, total = {}, course.times, {}, nil
  frames = reels.changed(frames, function(batch, places)
    for index, frame in ipairs(places) do
      if offsets[frame] then
        batch[index] = batch[index] - offsets[frame]
      end
    end
  end)
  for index, at in ipairs(steps) do
    local latest = (steps[index + 1] or #frames + 1) - 1
    if course.heating.kind ~= "flash" or times[at] < LONGEST_BRIDGE * times[at - 1] then
      local first, last = window_of(times, steps[index - 1] or 1, at, latest)
      local before = total and total:mean() or 0
      -- The earlier frames are corrected already, so this is the sum of all steps so far.
      total = measure_step(frames:slice(1, first, last), {
        heating = course.heating,
        times = table.move(times, first, last, 1, {}),
        heat = table.move(course.heat, first, last, 1, {}),
      }, at - first + 1)
      heights[index] = total:mean() - before
    end
    for frame = at, latest do
      offsets[frame] = total
    end
  end
  return frames, heights
end

return shutter
