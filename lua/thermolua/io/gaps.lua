-- Frames that a recording has lost, by the numbers or clock in its files' names, or by its stamps.
local names = require "thermolua.io.names"
local series = require "thermolua.sequence.series"

local gaps = {}

---How many frames are lost before each value of a count or a clock. The period is the expected one
---if the usual steps bear it out. Otherwise it is their median, or a step that divides all others.
---@param values number[] rising, and `stride` frames apart where none is lost
---@param stride integer
---@param tick number a step may be off by less than this
---@param expected? number
---@return number[]? lost in all since the first; nil if a step is under half of the usual one
---@return number? period
local function lost_frames(values, stride, tick, expected)
  local steps, lost = series.steps(values), { 0 }
  local median, least, sum, usual = series.median(steps) or 1, math.huge, 0, 0
  for _, step in ipairs(steps) do
    if math.abs(step - median) <= math.max(1.001 * tick, median / 4) then
      sum, usual = sum + step, usual + 1
    end
    least = math.min(least, step)
  end
  for _, step in ipairs(steps) do
    least = tick == 0 and step % least == 0 and least or median
  end
  local agrees = expected and math.abs(sum / usual - stride * expected) <= expected / 4
  local period = agrees and expected or least / stride
  for index, step in ipairs(steps) do
    local excess = step - stride * period
    local more = math.abs(excess) < 0.999 * tick and 0 or -((0.5 - excess / period) // 1)
    if more < 0 then
      return nil
    end
    lost[index + 1] = lost[index] + more
  end
  return lost, period
end

---@param lost number[]
---@param describe fun(index: integer): string the gap before that item
---@return string? listed nil if there are none
local function list_gaps(lost, describe)
  local listed = {}
  for index = 2, #lost do
    listed[#listed + 1] = lost[index] > lost[index - 1] and describe(index) or nil
  end
  return #listed > 0 and names.listing(listed) or nil
end

---How many files are lost before each, by the count in their names that leaves the fewest
---missing. Numbers that are mostly missing are no count.
---@param files tl.SourceFile[]
---@param fps? number
---@param notes string[]
---@return number[] lost empty if the names do not say
function gaps.in_names(files, fps, notes)
  local paths, last = {}, files[#files]
  for index, file in ipairs(files) do
    paths[index] = file.path
  end
  local lost, values, period = {}, {}, 1 ---@type number[], table, number?
  local counts = names.counts(paths)
  for _, count in ipairs(counts) do
    local own, step = lost_frames(count, 1, count.tick or 0, count.tick and fps and 1 / fps)
    if own and own[#own] < (lost[#lost] or math.huge) then
      lost, values, period = own, count, step
    end
  end
  notes[#notes + 1] = #lost == 0 and #counts > 0 and "the files are numbered unevenly" or nil
  local listed = list_gaps(lost, function(index)
    local missing, number = lost[index] - lost[index - 1], values[index - 1]
    if values.plain then
      local range = missing > 1 and "%.14g-%.14g" or "%.14g"
      return range:format(number + period, number + missing * period)
    end
    return ("%.0f before %s"):format(missing, names.base(paths[index]))
  end)
  local applies = last.before + last.frames == #files and (lost[#lost] or 0) <= #files
  notes[#notes + 1] = listed
    and ("the numbering of the files has gaps (missing: %s)%s"):format(
      listed,
      applies and "; times from a frame rate allow for them" or ""
    )
  return applies and lost or {}
end

---How many frames are lost before each that was read, by their stamps. A given rate replaces that
---of the stamps, but not what they say of lost frames.
---@param stamps number[] rising
---@param step integer
---@param fps number
---@param notes string[]
---@return number[] lost empty if the stamps do not say
function gaps.in_stamps(stamps, step, fps, notes)
  local tick = 0.001 -- Many cameras' clocks count whole milliseconds.
  for _, time in ipairs(stamps) do
    tick = math.abs((time * 1000 + 0.5) % 1 - 0.5) < 1e-6 and tick or 0
  end
  local lost = lost_frames(stamps, step, tick, 1 / fps) or {}
  local listed = list_gaps(lost, function(index)
    return ("%.0f before frame %d"):format(lost[index] - lost[index - 1], index)
  end)
  if listed then
    notes[#notes + 1] = ("the time stamps show lost frames (%s); the times allow for them"):format(
      listed
    )
  elseif #lost == 0 then
    notes[#notes + 1] = "the time stamps are uneven, and the given frame rate replaced them"
  end
  return lost
end

return gaps
