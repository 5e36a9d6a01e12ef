-- The time of each frame that was read: from the caller, the file's stamps, or its frame rate.
local core = require "thermolua.core"
local gaps = require "thermolua.io.gaps"

local times = {}

local DAY_SECONDS = 86400

---The place of each frame in the whole recording, counted from 0, lost files included.
---@param files tl.SourceFile[]
---@param step integer
---@param lost number[]
---@return number[]
local function frame_places(files, step, lost)
  local places = {}
  for index, file in ipairs(files) do
    for taken = 0, (file.count or 0) - 1 do
      places[#places + 1] = file.before + (lost[index] or 0) + file.first - 1 + taken * step
    end
  end
  return places
end

---The times that the files give, since the first frame of the recording; nil if any frame has none.
---@param files tl.SourceFile[]
---@param step integer
---@param stamps tl.Tensor
---@return number[]?
local function stamped_times(files, step, stamps)
  local list, origin = {}, files[1].start or 0
  for _, file in ipairs(files) do
    for taken = 0, (file.count or 0) - 1 do
      local time = file.times and file.times[file.first + taken * step]
        or stamps[#list + 1] - origin
      if time ~= time then
        return nil
      elseif file.start and time < (list[#list] or 0) - DAY_SECONDS / 2 then -- past midnight
        time, origin = time + DAY_SECONDS, origin - DAY_SECONDS
      end
      -- Clock stamps are large numbers, so their difference has rounding error. It is rounded to
      -- the clock's microseconds.
      list[#list + 1] = file.start and (time * 1e6 + 0.5) // 1 / 1e6 or time
    end
  end
  return list
end

---@param list number[]
---@return integer? index of the first time that is no later than the one before
local function first_setback(list)
  for index = 2, #list do
    if list[index] <= list[index - 1] then
      return index
    end
  end
end

---How many frame periods lie between the flash and the first frame of a prepared recording; 0 for
---any other.
---@param file tl.SourceFile
---@return number
local function frames_since_flash(file)
  local stored = file.prepared and file.times
  return stored and #stored > 1 and stored[1] / (stored[2] - stored[1]) or 0
end

---@param files tl.SourceFile[] all of them, with their shares
---@param stamps tl.Tensor
---@param given table<string, any>
---@param notes string[]
---@return tl.Tensor?
function times.of_frames(files, stamps, given, notes)
  local fps = given.fps or files[1].fps
  local places = frame_places(files, given.step, gaps.in_names(files, fps, notes))
  if given.times then
    return given.times
  end
  local stamped = stamped_times(files, given.step, stamps)
  local setback = stamped and first_setback(stamped)
  if stamped and not setback and given.fps then
    for index, lost in ipairs(gaps.in_stamps(stamped, given.step, given.fps, notes)) do
      places[index] = places[1] + (index - 1) * given.step + lost
    end
  elseif stamped and not setback then
    return core.from_table(stamped, "float64")
  elseif setback and not given.fps then
    local instead = fps and "the file's nominal frame rate is used" or "give fps"
    notes[#notes + 1] = ("the time stamps do not rise at frame %d; %s"):format(setback, instead)
  end
  return fps and (core.from_table(places, "float64") + frames_since_flash(files[1])) / fps
end

return times
