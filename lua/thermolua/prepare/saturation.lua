-- Where the camera clips, and which frames and pixels that spoils.
local core = require "thermolua.core"
local reels = require "thermolua.sequence.reel"
local series = require "thermolua.sequence.series"

local saturation = {}

local FEW_PIXELS, FEW_QUANTA, FLAT = 8, 4, 0.01
local SPOILT_SHARE = 0.001 -- of a frame's pixels
local LONG_SHARE = 0.1 -- of the frames

---@param level tl.Level
---@return boolean
local function is_piled(level)
  return level.at_high > FEW_PIXELS + 3 * level.at_next
end

---Clipping piles pixels up on the highest value, where a natural tail would thin out. Values with
---no noise do that too, but they do it at lower levels as well, or are all but flat.
---@param levels tl.Level[]
---@param quantum number
---@return number? ceiling
function saturation.infer(levels, quantum)
  local top = 1
  for frame, level in ipairs(levels) do
    if level.readings > 0 and (levels[top].readings == 0 or level.high > levels[top].high) then
      top = frame
    end
  end
  local ceiling, spread = levels[top].high, levels[top].high - levels[top].low
  local lower, most_piled = nil, top
  for frame, level in ipairs(levels) do
    if level.readings > 0 and level.high < ceiling then
      lower = lower and lower > top and lower or frame -- the next one after the top, or before it
    elseif level.high == ceiling and level.at_high > levels[most_piled].at_high then
      most_piled = frame
    end
  end
  local below = levels[lower]
  if not (below and is_piled(levels[most_piled])) or is_piled(below) then
    return nil
  end
  local flat = (spread > 0 and spread or below.high - below.low) < FLAT * (ceiling - below.mean)
  local coarse = math.max(spread, below.high - below.low) <= FEW_QUANTA * quantum
  return not flat and not coarse and ceiling or nil
end

---Dropping frames for pixels that clip for long would lose too much of all the others.
---@param frames tl.Frames
---@param levels tl.Level[] measured with this ceiling
---@param ceiling number
---@param bad_pixels tl.Tensor
---@return tl.Tensor? mask of those pixels; nil if there are none, or they are most of the picture
function saturation.lasting(frames, levels, ceiling, bad_pixels)
  local clipping = series.where(#levels, function(frame)
    return levels[frame].at_ceiling > 0
  end)
  local longest = math.max(LONG_SHARE * #levels, 3)
  if #clipping <= longest then
    return nil
  end
  local counts, limit = bad_pixels, core.from_table({ ceiling }, "float32")
  for batch in reels.batches(frames, clipping) do
    counts = counts + batch:ge(limit):sum(1)
  end
  local mask = counts:gt(longest)
  return mask:any() and mask:mean() < 0.5 and mask or nil
end

---Pixels that are at the ceiling all the time, such as a lamp in view, spoil no frame.
---@param levels tl.Level[] measured with the ceiling, if there is one
---@return table<integer, true>
function saturation.frames(levels)
  local always, saturated = math.huge, {}
  for _, level in ipairs(levels) do
    always = level.readings > 0 and math.min(always, level.at_ceiling) or always
  end
  for frame, level in ipairs(levels) do
    saturated[frame] = level.at_ceiling > 2 * always + SPOILT_SHARE * level.readings or nil
  end
  return saturated
end

return saturation
