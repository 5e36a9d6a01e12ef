-- How the help and the reference word an argument or an option.
local literal = require "thermolua.api.literal"

---@alias tl.ParameterWords { name: string, meaning: string, kind: string, default?: string, need?: string }

---@param declared? tl.Parameter[]
---@return tl.ParameterWords[]
return function(declared)
  local described = {}
  for index, parameter in ipairs(declared or {}) do
    described[index] = {
      name = parameter[1],
      meaning = parameter[3],
      kind = parameter[2].label,
      default = parameter.default ~= nil and literal(parameter.default) or nil,
      need = parameter.required and "required" or parameter.optional and "optional" or nil,
    }
  end
  return described
end
