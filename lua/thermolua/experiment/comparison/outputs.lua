-- One run's three files: its figure, its images as numbers, and a record of how it was made.
local json = require "thermolua.util.json"
local version = require "thermolua.version"

local outputs = {}

outputs.FORMAT = { name = "thermolua run", version = 1 }

---The endings of a run's files. The record comes last, so where it is, the others are too.
outputs.ENDINGS = { ".png", ".tif", ".json" }

---@param stem string a name or a path without its ending
---@return string[]
function outputs.names(stem)
  local names = {}
  for index, ending in ipairs(outputs.ENDINGS) do
    names[index] = stem .. ending
  end
  return names
end

---@param stem string a path without its ending
---@param draft_of tl.DraftOf
---@param result tl.Result
---@param look table<string, any> the figure's options
---@param record table<string, any> gains what the result says of itself
function outputs.save(stem, draft_of, result, look, record)
  result:save(draft_of(stem .. ".png"), look)
  result:save(draft_of(stem .. ".tif"))
  record.thermolua, record.method, record.images = version, result.method, result.names
  record.options, record.info = json.outline(result.options), json.outline(result.info)
  record.defects = result.method == "detect" and json.outline(result --[[@as tl.Detection]].defects)
    or nil
  json.write(draft_of(stem .. ".json"), outputs.FORMAT, record)
end

return outputs
