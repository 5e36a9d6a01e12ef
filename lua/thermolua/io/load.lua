-- tl.load: a plain array from a file.
local core = require "thermolua.core"
local files = require "thermolua.util.files"
local io_options = require "thermolua.io.options"
local source = require "thermolua.io.source"
local topic = require("thermolua.api").topic "arrays"
local types = require "thermolua.api.types"

---@param path string
---@param given table<string, any>
---@param image_wanted? boolean of a file's several arrays, an image goes before a stack
---@return tl.Tensor
local function load_array(path, given, image_wanted)
  local settings = io_options.for_core(given)
  settings.plain_array, settings.image_wanted = true, image_wanted
  local described, count = source.describe({ path }, settings, {})
  local file, parts = described[1], source.share_out(described, 1, count, 1)
  io_options.check_heeded(file, given)
  local window = source.window(file, nil, 1)
  local t = core.read_files(parts, settings, window, file.dtype, given.progress)
  t = t:reshape(file.shape)
  files.protect(t, { path })
  return t
end

topic.define {
  name = "tl.load",
  summary = "The array in a file of any format that tl.read takes, in the shape that it has there.",
  details = "float32 and float64 stay as they are. Integers of up to 16 bits come as float32; "
    .. "wider ones and text as float64. A picture with a palette of colours gives its indices.",
  arguments = { { "path", types.path, "a file" } },
  options = io_options.load,
  returns = { { "tl.Tensor", "a new tensor" } },
  example = 'print(tl.load "labels.tif")',
  run = function(path, given)
    return load_array(path, given)
  end,
}

return load_array
