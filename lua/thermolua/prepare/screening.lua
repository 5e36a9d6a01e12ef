-- Sorts out a recording's frames and pixels. seq:check reports this, and seq:prepare acts on it.
local core = require "thermolua.core"
local repeats = require "thermolua.prepare.repeats"
local saturation = require "thermolua.prepare.saturation"
local series = require "thermolua.sequence.series"

---@class tl.Screening
---@field levels tl.Level[] of the good pixels of each frame
---@field bad_pixels tl.Tensor NaN at the pixels that are wrong throughout, and 0 elsewhere
---@field measured tl.Tensor 0 at those that hold a counter or are saturated for long, else 1
---@field quantum number the rounding step of the values
---@field faults table<tl.Fault, integer> how many pixels have each
---@field faulty tl.FaultyPixel[] the first thousand
---@field faulty_count integer
---@field left_alone integer pixels that look faulty, but are too many for that
---@field saturation? number
---@field saturated table<integer, true>
---@field blank table<integer, true> frames with no picture
---@field torn table<integer, true>
---@field repeated integer[]
---@field frozen integer[]
---@field flat_start integer how many of the first frames are blank only in being constant

local MOST_FAULTY_SHARE, FEW_PIXELS = 0.1, 8
local ALL_BUT_FLAT = 0.001 -- of the recording's range of values

---Where rounding leaves some frames all but constant, a constant one is a picture too, unless it
---lies far below all the others.
---@param varied tl.Level[] of the frames that are not constant
---@param quantum number
---@return number lowest value that such a picture may have
local function lowest_constant_picture(varied, quantum)
  local lowest, highest, flattest = math.huge, -math.huge, math.huge
  for _, level in ipairs(varied) do
    lowest, highest = math.min(lowest, level.mean), math.max(highest, level.mean)
    flattest = math.min(flattest, level.high - level.low)
  end
  local span = highest - lowest + quantum
  if #varied == 0 then
    return -math.huge
  elseif flattest > math.max(1.5 * quantum, ALL_BUT_FLAT * span) then
    return math.huge
  end
  return lowest - span / 2
end

---A frame is blank if it has under half of the usual readings, or is constant while others vary.
---@param found tl.Screening
---@param idle integer
local function add_blank(found, idle)
  local levels = found.levels
  local usual = series.median(series.column(levels, "readings"))
  local varied = series.pick(
    levels,
    series.where(#levels, function(frame)
      return levels[frame].high > levels[frame].low
    end)
  )
  local lowest_constant = lowest_constant_picture(varied, found.quantum)
  found.blank, found.flat_start = {}, 0
  for frame, level in ipairs(levels) do
    local empty = level.readings == 0 or level.readings < usual / 2
    local flat = level.high == level.low and level.low < lowest_constant
    found.blank[frame] = empty or flat or frame <= idle or nil
    if flat and not empty and found.flat_start == frame - 1 then
      found.flat_start = frame
    end
  end
end

---@param found tl.Screening
---@return integer[] frames those that are neither blank nor torn
local function pictures(found)
  return series.where(#found.levels, function(frame)
    return not found.blank[frame] and not found.torn[frame]
  end)
end

---@param found tl.Screening
---@param frames tl.Frames
---@return boolean any whether there are bad pixels
local function add_faults(found, frames)
  local bad_pixels, faults, faulty, counters = core.pixel_faults(frames, pictures(found))
  local wrong, shape = faults.dead + faults.offset + faults.blinking, frames:shape()
  if wrong > FEW_PIXELS + MOST_FAULTY_SHARE * shape[2] * shape[3] then
    faults.dead, faults.offset, faults.blinking, faulty = 0, 0, 0, {}
    found.left_alone, wrong, bad_pixels = wrong, 0, core.where(counters, bad_pixels, 0)
  end
  found.bad_pixels, found.faults, found.faulty = bad_pixels, faults, faulty
  found.measured, found.faulty_count = 1 - counters, wrong + faults.counter + faults.missing
  return wrong + faults.counter > 0
end

---@param frames tl.Frames
---@param ceiling? number|false where the camera clips; nil to infer it, false for nowhere
---@param idle integer how many of the first frames are known to hold no picture
---@return tl.Screening
return function(frames, ceiling, idle)
  local _, rows, cols = table.unpack(frames:shape())
  local found = { bad_pixels = core.zeros({ rows, cols }, "float32"), left_alone = 0, torn = {} }
  local function measure()
    found.levels = core.frame_levels(frames, found.bad_pixels, ceiling or nil)
    add_blank(found, idle)
  end
  found.quantum = core.find_quantum(frames)
  measure()
  local filled, stale = core.torn_frames(frames, pictures(found), found.quantum)
  found.torn = series.set(filled)
  if add_faults(found, frames) then
    measure()
  end
  local inferred = ceiling == nil and saturation.infer(found.levels, found.quantum)
  if inferred then
    ceiling = inferred
    measure()
  end
  local clipped = ceiling and saturation.lasting(frames, found.levels, ceiling, found.bad_pixels)
  if clipped then
    found.bad_pixels = core.where(clipped, 0 / 0, found.bad_pixels)
    found.measured = found.measured * (1 - clipped)
    measure()
  end
  found.saturation, found.saturated = ceiling or nil, saturation.frames(found.levels)
  found.repeated, found.frozen = repeats.find(frames, found.levels, found.quantum)
  for _, frame in ipairs(repeats.torn(frames, stale, series.set(found.repeated, found.frozen))) do
    found.torn[frame] = true
  end
  return found
end
