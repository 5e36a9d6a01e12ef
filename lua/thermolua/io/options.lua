-- The options of tl.read and tl.load. The commands make their flags from `read`.
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local rectangle = require "thermolua.util.rectangle"
local sequence = require "thermolua.sequence"
local types = require "thermolua.api.types"

local POSITION = types.integer(1)
local POSITIONS = types.list(POSITION)
local CELSIUS = types.number(-273, 5000)

---@param label string
---@param test fun(list: integer[]): boolean
---@return tl.Type
local function positions_where(label, test)
  return {
    label = label,
    annotation = "integer[]",
    accept = function(value)
      local list, advice = POSITIONS.accept(value)
      return list and test(list) and list or nil, advice
    end,
    parse = POSITIONS.parse,
  }
end

local RANGE = positions_where("{ first, last } or { first }, counted from 1", function(list)
  return #list == 1 or (#list == 2 and list[1] <= list[2])
end)

local FRAME_SHAPE = positions_where("{ rows, cols }", function(list)
  return #list == 2
end)

local RAW_SHAPE = positions_where("{ rows, cols } or { frames, rows, cols }", function(list)
  return #list == 2 or #list == 3
end)

local SHARE = types.where("a number above 0 and at most 1", "number", function(value)
  return types.positive.accept(value) and value <= 1
end, tonumber)

local SCALE = types.where("a number other than 0", "number", function(value)
  return types.number().accept(value) and value ~= 0
end, tonumber)

local SEPARATORS = { comma = ",", semicolon = ";", tab = "\t", space = " " }

local SEPARATOR = types.where('",", ";", "tab" or "space"', "string", function(value)
  return SEPARATORS[value] or (type(value) == "string" and value:find "^[,;\t |]$")
end, tostring)

local SERIES = types.either(POSITION, types.choice "all")

-- stylua: ignore
local RAW_TYPE = types.choice(
  "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64", "float32", "float64"
)

---@type tl.Parameter[]
local LAYOUT = {
  { "variable", types.string, 'MATLAB, HDF5, NPZ: the array to take, such as "result.cube"' },
  { "series", SERIES, 'TIFF: which of several recordings in a file to take, or "all" as one' },
  { "swap_bytes", types.boolean, "PNG: the low byte comes first, as FLIR's cameras write it" },
  { "separator", SEPARATOR, "text: what stands between values, if it is not to be detected" },
  { "decimal", types.choice(".", ","), "text: the decimal mark, if it is not to be detected" },
  {
    "numbering",
    types.choice("none", "top", "left", "both"),
    "text: the edges of the table that number its columns or rows, if that is not to be detected",
  },
  { "frame_rows", POSITION, "text: how many rows make a frame, if that is not to be detected" },
  { "frame_shape", FRAME_SHAPE, "text: the rows and columns of a frame, also if a line holds one" },
  { "skip_lines", types.integer(0), "text: how many lines at the top are no rows of the table" },
  { "raw_shape", RAW_SHAPE, "takes the file as bare numbers, in frames of { rows, cols }" },
  { "raw_type", RAW_TYPE, "of the bare numbers" },
  { "raw_big_endian", types.boolean, "the bare numbers have their highest byte first" },
  { "raw_header_bytes", types.integer(0), "to skip before the bare numbers" },
  { "raw_frame_header_bytes", types.integer(0), "to skip before each frame of bare numbers" },
  { "whole_frames", types.boolean, "leaves out a last frame that is cut short" },
}

---@type tl.Parameter[]
local SELECTION = {
  {
    "frame_axis",
    types.integer(1, 8),
    "arrays: the axis of time, counted from 1 in the shape that NumPy, h5py or MATLAB prints",
  },
  { "frames", RANGE, "the first and last frame to read" },
  { "step", POSITION, "reads every step-th frame; fps stays that of the file", default = 1 },
  { "crop", rectangle.type, "the rectangle to read: x, y, width, height" },
  { "pattern", types.string, 'the files to take of a folder or list, such as "frame_*.csv"' },
  { "scale", SCALE, "multiplies the stored values, as 0.04 does for FLIR's linear TIFF" },
  { "offset", types.number(), "is added after the scale, such as -273.15" },
}

---@type tl.Parameter[]
local SCENE = {
  { "emissivity", SHARE, "FLIR: of the part, in place of the file's" },
  { "reflected_c", CELSIUS, "FLIR: the temperature that the part reflects" },
  { "distance_m", types.number(0, 1e4), "FLIR: from the camera to the part" },
  { "air_c", CELSIUS, "FLIR: the temperature of the air" },
  { "humidity", types.number(0, 1), "FLIR: of the air, as a fraction" },
  { "window_c", CELSIUS, "FLIR: the temperature of a window in between" },
  { "window_transmission", SHARE, "FLIR: of that window" },
}

local COUNTS = { "counts", types.boolean, "FLIR: gives the sensor's counts, not temperatures" }

local FLIR = { FLIR = true, ["FLIR JPEG"] = true }

---The options that only some formats heed, and that would mislead if they were passed over.
local FORMATS_OF = {
  frame_axis = { NPY = true, NPZ = true, MATLAB = true, HDF5 = true, TIFF = true },
  series = { TIFF = true },
  swap_bytes = { PNG = true },
}

local io_options = {
  read = options.join(sequence.OPTIONS, SELECTION, LAYOUT, SCENE, { COUNTS, options.progress }),
  load = options.join(LAYOUT, { options.progress }),
}

---Raises if an option is given that has no effect on this file.
---@param file tl.SourceFile
---@param given table<string, any>
function io_options.check_heeded(file, given)
  for _, option in ipairs(SCENE) do
    if given[option[1]] and (not FLIR[file.format] or file.unit == "counts") then
      local cause = "%s applies only where FLIR's counts are converted to temperatures"
      errors.raise("%s: " .. cause, file.path, option[1])
    end
  end
  for _, option in ipairs(io_options.read) do
    local formats = FORMATS_OF[option[1]]
    if formats and given[option[1]] and not formats[file.format] then
      errors.raise("%s: %s does not apply to %s files", file.path, option[1], file.format)
    end
  end
end

---The options as the core takes them.
---@param given table<string, any>
---@return table<string, any>
function io_options.for_core(given)
  local settings = options.pick(io_options.read, given)
  settings.separator = SEPARATORS[given.separator] or given.separator
  if given.series == "all" then
    settings.series, settings.all_series = nil, true
  end
  if given.frame_shape and given.frame_rows then
    errors.raise "give frame_rows or frame_shape, not both"
  elseif given.frame_shape then
    settings.frame_rows, settings.frame_cols = table.unpack(given.frame_shape)
  end
  local shape = given.raw_shape
  if shape and given.raw_type then
    settings.raw_rows, settings.raw_cols = shape[#shape - 1], shape[#shape]
    return settings
  end
  for name in pairs(given) do
    if name:find "^raw_" then
      errors.raise 'bare numbers need both raw_shape and raw_type, as in { 240, 320 } and "uint16"'
    end
  end
  return settings
end

return io_options
