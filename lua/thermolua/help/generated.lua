-- The files of the checkout that are made from the declarations. docs/generate writes them.
require "thermolua"
local annotations = require "thermolua.api.annotations"
local reference = require "thermolua.help.reference"

---@return table<string, string> contents by path
return function()
  local contents = { ["lua/thermolua/annotations.lua"] = annotations() }
  for path, page in pairs(reference()) do
    contents["docs/" .. path] = page
  end
  return contents
end
