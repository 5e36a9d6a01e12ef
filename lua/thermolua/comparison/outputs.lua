-- One run's three files: its figure, its images as numbers, and a record of how it was made.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.files"
local json = require "thermolua.json"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

local outputs = {}

outputs.FORMAT = { name = "thermolua run", version = 1 }

---Added to the stem. The record comes last, so that where it is, the others are.
outputs.ENDINGS = { ".png", ".tif", ".json" }

---Raises unless a file can be written here, so that nobody learns it after the long work.
---@param path string
function outputs.check_writable(path)
  -- A draft that is given up leaves the target as it was.
  local given_up = {}
  local _, problem = pcall(files.write_whole, path, function()
    error(given_up)
  end)
  if problem ~= given_up then
    error(problem, 0)
  end
end

---A copy of the fields for JSON, in which images and models are only described.
---@param fields table
---@param depth? integer of these fields within the whole
---@return table
function outputs.outline(fields, depth)
  json.check_depth(depth or 1)
  local copy = {}
  for key, value in next, fields do
    local is_vector = core.is_tensor(value) and #value:shape() == 1
    if types.table.accept(value) then
      value = outputs.outline(value, (depth or 1) + 1)
    elseif (type(value) == "table" or type(value) == "userdata") and not is_vector then
      value = errors.describe(value)
    end
    copy[key] = value
  end
  return copy
end

---@param stem string a path without its ending
---@param result tl.Result
---@param look table<string, any> the figure's options
---@param record table<string, any> gains what the result says of itself
function outputs.save(stem, result, look, record)
  result:save(stem .. ".png", look)
  result:save(stem .. ".tif")
  record.thermolua, record.method, record.images = version, result.method, result.names
  record.options, record.info = outputs.outline(result.options), outputs.outline(result.info)
  record.defects = result.method == "detect"
      and outputs.outline(result --[[@as tl.Detection]].defects)
    or nil
  json.write(stem .. ".json", outputs.FORMAT, record)
end

return outputs
