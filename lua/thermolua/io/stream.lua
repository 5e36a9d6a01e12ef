-- The frames of files that are too large to hold, as a reel. They are read anew in each pass.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local lfs = require "lfs"
local progress = require "thermolua.api.progress"
local reels = require "thermolua.sequence.reel"
local source = require "thermolua.io.source"

---Some files, and how their frames are to be taken.
---@class tl.Feed
---@field files tl.SourceFile[] with their shares
---@field settings table as from io_options.for_core
---@field window tl.FileWindow

local stream = {}

-- An inspection works with about so many images of the frames' size, beside the recording.
local WORKING_IMAGES = 400

-- Of the free memory: what a recording and those images may take, and what is read at once.
local HELD_SHARE, READ_SHARE = 0.75, 0.25

-- Batches of a pass overlap by a few frames, and at this size that costs little.
local BATCH_BYTES = 48e6

local MOST_READERS = 4 -- of one file, each of which has to find its frames anew

---@param bytes number
---@param window tl.FileWindow
---@return integer frames at least one
local function frames_in(bytes, window)
  return math.max(math.floor(bytes / (4.0 * window.width * window.height)), 1)
end

---@param count integer of the frames
---@param window tl.FileWindow
---@return boolean
function stream.is_needed(count, window)
  return count + WORKING_IMAGES > frames_in(HELD_SHARE * core.free_memory(), window)
end

---@param feed tl.Feed
---@param first integer among the frames that are taken
---@param last integer
---@return tl.FilePart[]
local function parts_of(feed, first, last)
  local start, step = feed.files[1].before + feed.files[1].first, feed.window.step
  return source.parts(feed.files, start + (first - 1) * step, start + (last - 1) * step, step)
end

---Fills a stack with the frames from `first` on, and gives their stamps and losses.
---@alias tl.RunReader fun(first: integer, frames: tl.Tensor): tl.Tensor, tl.ReadLosses

---Reads every frame once, for what only all of them can tell.
---@param feed tl.Feed
---@param count integer of the frames
---@param bytes number how much to read at once
---@param read tl.RunReader
---@return tl.Tensor stamps
---@return tl.ReadLosses losses
local function survey(feed, count, bytes, read)
  local window = feed.window
  local size = math.min(frames_in(bytes, window), count)
  local room = core.zeros({ size, window.height, window.width }, "float32")
  local stamps, losses = core.zeros({ count }, "float64"), { packing_error = 0, rounded = false }
  for first = 1, count, size do
    local last = math.min(first + size - 1, count)
    local own, lost = read(first, room:slice(1, 1, last - first + 1))
    stamps:slice(1, first, last):assign(own)
    losses.packing_error = math.max(losses.packing_error, lost.packing_error)
    losses.rounded = losses.rounded or lost.rounded
    progress.report(feed.settings.progress, last, count, "reading")
  end
  return stamps, losses
end

---Unpacks the frames into scratch files, from which any can be had at once.
---@param feed tl.Feed
---@param count integer of the frames
---@return tl.Feed unpacked its files vanish with it
---@return tl.Tensor stamps
---@return tl.ReadLosses losses
local function unpack_frames(feed, count)
  local folder, window, files = os.getenv "TMPDIR" or "/var/tmp", feed.window, {}
  local function read_and_keep(first, frames)
    local parts = parts_of(feed, first, first + #frames - 1)
    local _, stamps, losses = core.read_files(parts, feed.settings, window, frames, false)
    local saved, handle, path = pcall(core.scratch_npy, folder, frames)
    if not saved then
      local cause = "the recording is too large to hold, and cannot be unpacked into %s: %s; "
        .. "set TMPDIR to a folder with %.0f MB free"
      local megabytes = math.ceil(4e-6 * count * window.width * window.height)
      error(errors.is_interrupt(handle) and handle or cause:format(folder, handle, megabytes), 0)
    end
    files[#files + 1] =
      { path = path, handle = handle, before = first - 1, first = 1, frames = #frames }
    return stamps, losses
  end
  local stamps, losses = survey(feed, count, READ_SHARE * core.free_memory(), read_and_keep)
  local whole = { x = 1, y = 1, width = window.width, height = window.height, step = 1 }
  return { files = files, settings = { frame_axis = 1 }, window = whole }, stamps, losses
end

---@param path string
---@return string
local function state_of(path)
  local found = lfs.attributes(path) or {}
  return ("%s %s %s"):format(found.ino, found.size, found.modification)
end

---Cuts a part into one for each of some readers.
---@param part tl.FilePart
---@param step integer
---@param readers userdata[]
---@return tl.FilePart[]
local function shared_out(part, step, readers)
  local parts, done = {}, 0
  for index = 1, math.min(#readers, part.count) do
    local count = (part.count - done) // (math.min(#readers, part.count) - index + 1)
    parts[index] =
      { path = part.path, first = part.first + done * step, count = count, open = readers[index] }
    done = done + count
  end
  return parts
end

---A file of many frames is kept open while they are read, since finding them takes time, and that
---several times over, for as many threads.
---@param feed tl.Feed
---@return tl.RunReader
local function reader_of(feed)
  local states, open_path, readers = {}, nil, {}
  for _, file in ipairs(feed.files) do
    states[file.path] = state_of(file.path)
  end
  local function readers_of(path)
    for index = 1, path ~= open_path and math.min(core.threads(), MOST_READERS) or 0 do
      readers[index] = core.open_file(path, feed.settings)
    end
    open_path = path
    return readers
  end
  return function(first, frames)
    local parts = parts_of(feed, first, first + #frames - 1)
    if #parts == 1 and parts[1].file.frames > 1 and readers_of(parts[1].path)[1] then
      parts = shared_out(parts[1], feed.window.step, readers)
    end
    local _, stamps, losses = core.read_files(parts, feed.settings, feed.window, frames, false)
    for _, part in ipairs(parts) do
      if state_of(part.path) ~= states[part.path] then
        errors.raise("%s was changed while it was being read", part.path)
      end
    end
    return stamps, losses
  end
end

---@param feed tl.Feed
---@param count integer of the frames
---@return tl.Reel frames
---@return tl.Tensor stamps
---@return tl.ReadLosses losses
function stream.open(feed, count)
  local listener, is_sequential = feed.settings.progress, false
  for _, file in ipairs(feed.files) do
    is_sequential = is_sequential or file.sequential and file.frames > 1
  end
  local stamps, losses
  if is_sequential then
    feed, stamps, losses = unpack_frames(feed, count)
  end
  local read, window = reader_of(feed), feed.window
  local batch_bytes = math.min(BATCH_BYTES, READ_SHARE * core.free_memory())
  if not is_sequential then
    stamps, losses = survey(feed, count, batch_bytes, read)
  end
  local function fill(numbers, out)
    for run, frames in reels.runs(numbers, out) do
      read(run.first, frames)
    end
    progress.report(listener, numbers[#numbers], count, "a pass over the recording")
  end
  local shape = { count, window.height, window.width }
  return reels.new(shape, frames_in(batch_bytes, window), fill), stamps, losses
end

return stream
