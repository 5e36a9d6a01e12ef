-- The customer's limits. thermolua has none of its own.
local errors = require "thermolua.api.errors"
local form = require "thermolua.report.form"
local text = require "thermolua.util.text"
local types = require "thermolua.api.types"

---@class tl.Criteria
---@field max_length_mm? number
---@field max_area_mm2? number
---@field min_spacing_mm? number
---@field specification? string

---@class tl.Limit
---@field key string in the criteria
---@field measure string a defect's field; that name with "_range" after it has its bounds
---@field noun string
---@field unit string
---@field is_least? boolean

local criteria = {}

---@type tl.Parameter[]
criteria.FIELDS = {
  { "max_length_mm", types.number(0), "the greatest length that an indication may have" },
  { "max_area_mm2", types.number(0), "the greatest area that one may have" },
  { "min_spacing_mm", types.positive, "the least gap between the edges of two" },
  { "specification", types.string, "the document that sets these limits" },
}

---@type tl.Parameter
criteria.OPTION = {
  "criteria",
  form.type(criteria.FIELDS),
  "the customer's limits, or a file of them; without any there is no verdict",
}

---@type tl.Limit[]
criteria.LIMITS = {
  { key = "max_length_mm", measure = "length_mm", noun = "length", unit = "mm" },
  { key = "max_area_mm2", measure = "area_mm2", noun = "area", unit = "mm²" },
  {
    key = "min_spacing_mm",
    measure = "spacing_mm",
    noun = "spacing",
    unit = "mm",
    is_least = true,
  },
}

---"length at most 25 mm, spacing at least 50 mm"
---@param given tl.Criteria
---@return string
function criteria.describe(given)
  local parts = {}
  for _, limit in ipairs(criteria.LIMITS) do
    local value, bound = given[limit.key], limit.is_least and "at least" or "at most"
    parts[#parts + 1] = value
      and ("%s %s %s %s"):format(limit.noun, bound, text.exact(value), limit.unit)
  end
  return table.concat(parts, ", ")
end

---@param given? string|tl.Criteria
---@return tl.Criteria?
function criteria.resolve(given)
  local values = form.values(criteria.FIELDS, given)
  if values and criteria.describe(values) == "" then
    errors.raise "the criteria set no limit; give max_length_mm, max_area_mm2 or min_spacing_mm"
  end
  return values
end

return criteria
