-- What the times of a recording say: its rate, and where frames were lost.
local errors = require "thermolua.api.errors"
local series = require "thermolua.sequence.series"

local timing = {}

local GAP_RATIO, NEARBY_STEPS = 1.6, 5

---Raises unless the times are finite and rise strictly.
---@param times number[]
function timing.check(times)
  for index, time in ipairs(times) do
    if time - time ~= 0 then
      errors.raise("times must be finite, got %s for frame %d", errors.describe(time), index)
    elseif index > 1 and time <= times[index - 1] then
      local before = times[index - 1]
      errors.raise("times must rise, got %s for frame %d after %s", time, index, before)
    end
  end
end

---The mean over the ordinary steps, which sees through both rounded stamps and gaps.
---@param times number[]
---@return number? fps nil for one frame
function timing.rate(times)
  local steps = series.steps(times)
  local usual, count, sum = series.median(steps), 0, 0
  for _, step in ipairs(steps) do
    if step < GAP_RATIO * usual and usual < GAP_RATIO * step then
      count, sum = count + 1, sum + step
    end
  end
  return count > 0 and count / sum or nil
end

---A gap is a step much longer than those on both sides, so a change of rate is none.
---@param times number[]
---@return { after: integer, missing: integer }[]
function timing.gaps(times)
  local steps, gaps = series.steps(times), {}
  for index, step in ipairs(steps) do
    local before = series.median(steps, index - NEARBY_STEPS, index - 1) or 0
    local usual = math.max(before, series.median(steps, index + 1, index + NEARBY_STEPS) or 0)
    local missing = usual > 0 and math.tointeger(math.floor(step / usual - 0.5))
    if missing and step > GAP_RATIO * usual then
      gaps[#gaps + 1] = { after = index, missing = missing }
    end
  end
  return gaps
end

return timing
