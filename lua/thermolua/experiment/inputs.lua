-- Options that are images or recordings, which the command and a batch's job name by their files.
local catalog = require "thermolua.api.catalog"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local images = require "thermolua.image.stacks"
local options = require "thermolua.api.options"
local plan = require "thermolua.prepare.plan"
local reading = require "thermolua.io.read"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"

local inputs = {}

-- A word such as "3mm" or "-1" is a mistaken number, and must not pass for a file's name.
local IMAGE_FILE = types.where("an image's file", "string", function(value)
  return types.path.accept(value) and files.extension(value):find "^%a"
end, tostring)

local RECORDING_FILE = types.where("a recording's file or folder", "string", function(value)
  return types.path.accept(value) and not tonumber(value)
end, tostring)

---How the recording was read and prepared, for its reference to follow.
---@class tl.Treatment
---@field reading table<string, any>
---@field preparing? table<string, any>
---@field streamed? boolean the frames may be a reel, which only an inspection takes

---@param image tl.Tensor
---@param seq tl.Sequence
---@param path string
local function check_size(image, seq, path)
  local rows, cols = table.unpack(image:shape())
  local _, own_rows, own_cols = table.unpack(seq.frames:shape())
  if rows ~= own_rows or cols ~= own_cols then
    local cause = "%s: expected %d x %d pixels, as in the recording, got %d x %d"
    errors.raise(cause, path, own_cols, own_rows, cols, rows)
  end
end

---@param path string
---@return tl.Tensor
local function read_image(path)
  local image = tl.load(path)
  image = #image:shape() == 3 and #image == 1 and image[1] or image
  if #image:shape() ~= 2 then
    errors.raise("%s: expected one image, got the shape %s", path, errors.shape(image:shape()))
  end
  return image
end

---An image of the full frame is cropped and binned as the recording was.
---@param path string
---@param seq tl.Sequence
---@return tl.Tensor
local function read_thickness(path, seq)
  local image, window = read_image(path), seq.window
  local shape = image:shape()
  if window and shape[1] == window.rows and shape[2] == window.cols then
    local _, rows, cols = table.unpack(seq.frames:shape())
    local area =
      { x = window.x, y = window.y, width = cols * window.bin, height = rows * window.bin }
    image = tl.sequence(images.stacked(image)):crop(area):bin({ pixels = window.bin }).frames[1]
  end
  check_size(image, seq, path)
  return image
end

---Labels or a mask, cropped as the recording was.
---@param image tl.Tensor
---@param seq tl.Sequence
---@param path string
---@return tl.Tensor
local function aligned(image, seq, path)
  local fits, outcome = pcall(seq.align, seq, image)
  if not fits then
    errors.raise("%s: %s", path, catalog.cause(tostring(outcome)))
  end
  return outcome
end

---The option `invert` of tl.read_labels, by a name that is clear among a recording's options.
---@type tl.Parameter
inputs.INVERT_LABELS = { "invert_labels", types.boolean, "black marks the defects in the labels" }

---@param path string
---@param seq tl.Sequence
---@param invert? boolean
---@return tl.Tensor
function inputs.labels(path, seq, invert)
  local ok, image = pcall(tl.read_labels, path, { invert = invert })
  if not ok then
    local advice = "invert_labels = true%1, or invert_labels = false"
    error((tostring(image):gsub("invert = true(.-), or false", advice)), 0)
  end
  return aligned(image, seq, path)
end

---A mask is not read as labels are: it is usually white on most of the frame, and has any values.
---@param path string
---@param seq tl.Sequence
---@return tl.Tensor
local function read_mask(path, seq)
  return aligned(read_image(path):gt(0):to "float32", seq, path)
end

---@param path string
---@param seq tl.Sequence
---@param how tl.Treatment
---@return tl.Sequence
local function read_reference(path, seq, how)
  local twin = (how.streamed and reading.open or tl.read)(path, how.reading)
  check_size(twin.frames[1], seq, path)
  return how.preparing and plan.prepare_alike(twin, how.preparing) or twin
end

---Each has a name, the type of its path, a line of help, and the function that reads it.
---@type (tl.Parameter|{ read: fun(path: string, seq: tl.Sequence, how: tl.Treatment): any })[]
inputs.OPTIONS = {
  { "mask", types.path, "an image that is positive on the part", read = read_mask },
  { "thickness_mm", IMAGE_FILE, "an image of the nominal thickness", read = read_thickness },
  { "reference", RECORDING_FILE, "a shot of a sound part", read = read_reference },
}

---Its errors speak of files, and not of the tensors and sequences that stand for them in Lua.
---@param kind tl.Type
---@param path tl.Type
---@return tl.Type
local function or_path(kind, path)
  local either = types.either(kind, path)
  local label = either.label:gsub(", or an image %b()", ""):gsub(", or a sequence", "")
  return types.where(label, either.annotation, either.accept, either.parse)
end

---The same options, of which these also take a path.
---@param declared tl.Parameter[]
---@return tl.Parameter[]
function inputs.with_paths(declared)
  local widened = {}
  for _, input in ipairs(inputs.OPTIONS) do
    for _, option in ipairs(declared) do
      if option[1] == input[1] then
        local kind = option[2].parse and or_path(option[2], input[2]) or input[2]
        widened[#widened + 1] = { option[1], kind, option[3] }
      end
    end
  end
  return options.join(declared, widened)
end

---Takes the options that are paths out of `given`.
---@param given table<string, any>
---@return table<string, string> paths
function inputs.take_paths(given)
  local paths = {}
  for _, input in ipairs(inputs.OPTIONS) do
    local name = input[1]
    if type(given[name]) == "string" then
      paths[name], given[name] = types.path.accept(given[name]) or given[name], nil
    end
  end
  return paths
end

---Reads the files. An error starts with its option's name.
---@param paths table<string, string>
---@param seq tl.Sequence the recording that they go with
---@param how tl.Treatment
---@return table<string, any> values
function inputs.read(paths, seq, how)
  local values = {}
  for _, input in ipairs(inputs.OPTIONS) do
    local name = input[1]
    if paths[name] then
      local ok, value = pcall(input.read, paths[name], seq, how)
      if not ok and (type(value) ~= "string" or errors.is_interrupt(value)) then
        error(value, 0)
      end
      values[name] = ok and value or errors.raise("%s: %s", name, catalog.cause(value))
    end
  end
  return values
end

---What the reader said of a recording, and all that was said of its reference.
---@param seq tl.Sequence|tl.Health
---@param values table<string, any> options, with the contents of their files
---@return string[]
function inputs.notes(seq, values)
  local notes, twin = table.move(seq.notes, 1, #seq.notes, 1, {}), values.reference
  if type(twin) == "table" then
    for _, list in ipairs { twin.notes, twin.prepared and twin.prepared.steps } do
      for _, note in ipairs(list) do
        notes[#notes + 1] = "(its reference) " .. note
      end
    end
  end
  return notes
end

return inputs
