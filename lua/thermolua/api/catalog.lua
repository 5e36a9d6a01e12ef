-- Looks things up among the declarations.
local api = require "thermolua.api"
local errors = require "thermolua.api.errors"

local catalog = {}

---@param name? string in full: "tl.read", "seq:crop"
---@return tl.Function?
function catalog.find(name)
  for _, entry in ipairs(api.functions) do
    if entry.name == name then
      return entry
    end
  end
end

---The declared options of a public function, for a caller that passes them on.
---@param name string in full
---@return tl.Parameter[]
function catalog.options(name)
  return (catalog.find(name) or errors.raise("%s is not declared", name)).options or {}
end

return catalog
