-- Frames that are not all in memory. A reel reads or makes them as they are asked for, and answers
-- to the few of a stack's methods that an inspection needs. The core's passes over a recording take
-- either (csrc/sequence/reel.h), and so do the functions here.
local core = require "thermolua.core"
local series = require "thermolua.sequence.series"
local types = require "thermolua.api.types"

---Writes some frames, whose numbers rise, into a dense stack of as many.
---@alias tl.Fill fun(numbers: integer[], out: tl.Tensor)

---@class tl.Reel
---@field count integer
---@field rows integer
---@field cols integer
---@field batch integer how many frames are best asked for at once
---@field fill tl.Fill
---@field [integer] tl.Tensor a frame
local Reel = {}

---@alias tl.Frames tl.Tensor|tl.Reel

local reels = {}

-- A batch of frames that are made in memory is about so large, and then stays in the cache.
local CACHED_BYTES = 16e6

local metatable = {}

---@param reel tl.Reel
---@return integer
function metatable.__len(reel)
  return reel.count
end

---@param reel tl.Reel
---@param key any
---@return any
function metatable.__index(reel, key)
  return math.type(key) and reel:take(1, { key })[1] or Reel[key]
end

---@param value any
---@return boolean
function reels.is_reel(value)
  return getmetatable(value) == metatable
end

---A stack or a reel. Only the first is a user's to give.
reels.TYPE = {
  label = types.stack.label,
  annotation = types.stack.annotation,
  accept = function(value)
    if reels.is_reel(value) then
      return value
    end
    return types.stack.accept(value)
  end,
}

---@param shape integer[] frames, rows and columns
---@param batch integer
---@param fill tl.Fill
---@return tl.Reel
function reels.new(shape, batch, fill)
  local reel = { count = shape[1], rows = shape[2], cols = shape[3], batch = batch, fill = fill }
  return setmetatable(reel, metatable)
end

---@param frames tl.Frames
---@return tl.Reel
function reels.of(frames)
  if reels.is_reel(frames) then
    return frames --[[@as tl.Reel]]
  end
  ---@cast frames tl.Tensor
  local shape = frames:shape()
  local batch = math.max(math.floor(CACHED_BYTES / (4 * shape[2] * shape[3])), 2 * core.threads())
  return reels.new(shape, batch, function(numbers, out)
    for run, part in reels.runs(numbers, out) do
      part:assign(frames:slice(1, run.first, run.last))
    end
  end)
end

---Some images as one stack, without the copy that tl.stack makes.
---@param images tl.Tensor[]
---@return tl.Reel
function reels.of_images(images)
  return reels.new({ #images, table.unpack(images[1]:shape()) }, 1, function(numbers, out)
    for index, number in ipairs(numbers) do
      out[index] = images[number]
    end
  end)
end

---Each run of consecutive numbers, with its part of a stack that has a frame for every number.
---@param numbers integer[]
---@param stack tl.Tensor
---@return fun(): { first: integer, last: integer }?, tl.Tensor?
function reels.runs(numbers, stack)
  local runs, index, done = series.runs(numbers), 0, 0
  return function()
    index = index + 1
    local run, before = runs[index], done
    done = run and done + run.last - run.first + 1 or done
    return run, run and stack:slice(1, before + 1, done)
  end
end

---Each batch of some frames in turn, and the place of its first among them. The next batch takes
---its memory.
---@param frames tl.Frames
---@param numbers? integer[] rising; by default all
---@return fun(): tl.Tensor?, integer?
function reels.batches(frames, numbers)
  local reel, last = reels.of(frames), 0
  numbers = numbers or series.where(reel.count, tonumber)
  local size = math.min(reel.batch, #numbers)
  local room = size > 0 and core.zeros({ size, reel.rows, reel.cols }, "float32")
  return function()
    local first = last + 1
    last = math.min(last + size, #numbers)
    if room and first <= last then
      local batch = room:slice(1, 1, last - first + 1)
      reel.fill(table.move(numbers, first, last, 1, {}), batch)
      return batch, first
    end
  end
end

---A reel of some frames, each batch of which is changed in place as it is made.
---@param frames tl.Frames
---@param change fun(batch: tl.Tensor, places: integer[]) places are the frames' new numbers
---@param numbers? integer[] rising; by default all
---@return tl.Reel
function reels.changed(frames, change, numbers)
  local source = reels.of(frames)
  local shape = { numbers and #numbers or source.count, source.rows, source.cols }
  return reels.new(shape, source.batch, function(places, out)
    source.fill(numbers and series.pick(numbers, places) or places, out)
    change(out, places)
  end)
end

---@param frames tl.Frames
---@return tl.Tensor stack the frames themselves, if they are one
function reels.whole(frames)
  if not reels.is_reel(frames) then
    return frames --[[@as tl.Tensor]]
  end
  return frames:take(1, series.where(#frames, tonumber))
end

---@return integer[]
function Reel:shape()
  return { self.count, self.rows, self.cols }
end

---@param axis 1
---@param first integer
---@param last integer
---@return tl.Reel
function Reel:slice(axis, first, last)
  assert(axis == 1 and first >= 1 and last <= self.count, "a reel is cut only between its frames")
  return reels.new({ last - first + 1, self.rows, self.cols }, self.batch, function(places, out)
    local numbers = {}
    for index, place in ipairs(places) do
      numbers[index] = first - 1 + place
    end
    self.fill(numbers, out)
  end)
end

---@param axis 1
---@param numbers integer[] rising
---@return tl.Tensor
function Reel:take(axis, numbers)
  assert(axis == 1 and numbers[1] >= 1 and numbers[#numbers] <= self.count, "no such frame")
  local stack = core.zeros({ #numbers, self.rows, self.cols }, "float32")
  for first = 1, #numbers, self.batch do
    local last = math.min(first + self.batch - 1, #numbers)
    self.fill(table.move(numbers, first, last, 1, {}), stack:slice(1, first, last))
  end
  return stack
end

return reels
