-- Describes the files of a recording, and works out the frames to read from each.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local metadata = require "thermolua.io.metadata"
local progress = require "thermolua.api.progress"
local rectangle = require "thermolua.util.rectangle"

---A file, and its frames `first`, `first + step`, ... of which there are `count`.
---@class tl.SourceFile: tl.FileDescription
---@field path string
---@field before integer the frames in the files before it
---@field first integer
---@field count integer
---@field times? number[] these five from our own metadata
---@field measured? integer[]
---@field window? tl.Window
---@field prepared? tl.Preparation
---@field packing_error? number

local source = {}

local FILES_AT_ONCE = 64

---@param file tl.SourceFile
---@param model tl.SourceFile
---@param settings table
local function check_file(file, model, settings)
  local shape, rows, cols = settings.raw_shape, settings.frame_rows, settings.frame_cols
  if file.problem then
    errors.raise("%s: %s", file.path, file.problem)
  elseif shape and #shape == 3 and shape[1] ~= file.frames then
    errors.raise("%s: raw_shape has %d frames, and the file %d", file.path, shape[1], file.frames)
  elseif cols and (file.rows ~= rows or file.cols ~= cols) then
    local cause = "%s: frame_shape lays out text only, and these frames have the shape %s"
    errors.raise(cause, file.path, errors.shape { file.rows, file.cols })
  elseif file.rows ~= model.rows or file.cols ~= model.cols then
    local expected = ("%d x %d pixels, as in %s"):format(model.cols, model.rows, model.path)
    errors.raise("%s: expected %s, got %d x %d", file.path, expected, file.cols, file.rows)
  elseif file.unit ~= model.unit then
    local expected = ("%s, as in %s"):format(model.unit or "no unit", model.path)
    errors.raise("%s: expected %s, got %s", file.path, expected, file.unit or "none")
  end
end

---Describes the files as far as the last frame that is wanted.
---@param paths string[]
---@param settings table
---@param notes string[]
---@return tl.SourceFile[] files
---@return integer frames that were counted
function source.describe(paths, settings, notes)
  local files, frames = {}, 0
  settings.alone = #paths == 1
  settings.frame_limit = settings.frames and settings.frames[2]
  for first = 1, #paths, FILES_AT_ONCE do
    local batch = {}
    for index = first, math.min(first + FILES_AT_ONCE - 1, #paths) do
      batch[#batch + 1] = { path = paths[index] }
    end
    for index, file in ipairs(core.describe_files(batch, settings)) do
      ---@cast file tl.SourceFile
      file.path, file.before = batch[index].path, frames
      if file.problem and settings.whole_frames and #files > 0 and #files + 1 == #paths then
        notes[#notes + 1] = ("left out the last file, %s: %s"):format(file.path, file.problem)
        break
      end
      metadata.apply(file)
      check_file(file, files[1] or file, settings)
      files[#files + 1], frames = file, frames + file.frames
      if frames >= (settings.frame_limit or math.huge) then
        return files, frames
      end
    end
    if #paths > FILES_AT_ONCE then
      progress.report(settings.progress, #files, #paths, "looking at the files")
    end
  end
  return files, frames
end

---Which of the frames first, first + step, ... last lie in each file.
---@param files tl.SourceFile[]
---@param first integer
---@param last integer
---@param step integer
---@return tl.FilePart[] parts of those that have a share
function source.parts(files, first, last, step)
  local parts = {}
  step = math.min(step, last)
  for _, file in ipairs(files) do
    local stop = math.min(last, file.before + file.frames)
    if first <= stop then
      local count = (stop - first) // step + 1
      parts[#parts + 1] =
        { file = file, path = file.path, first = first - file.before, count = count }
      first = first + count * step
    end
  end
  return parts
end

---Notes those shares in the files.
---@param files tl.SourceFile[]
---@param first integer
---@param last integer
---@param step integer
---@return tl.SourceFile[] files those that have one
function source.share_out(files, first, last, step)
  local sharing = {}
  for index, part in ipairs(source.parts(files, first, last, step)) do
    sharing[index], part.file.first, part.file.count = part.file, part.first, part.count
  end
  return sharing
end

---@param file tl.SourceFile
---@param area? tl.Rectangle
---@param step integer
---@return tl.FileWindow
function source.window(file, area, step)
  local window = rectangle.within(area or { x = 1, y = 1 }, file.rows, file.cols)
  return { x = window.x, y = window.y, width = window.width, height = window.height, step = step }
end

return source
