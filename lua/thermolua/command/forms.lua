-- What the subcommands that write a report share: the flags of the criteria and of the identity.
local criteria = require "thermolua.report.verdict.criteria"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local form = require "thermolua.report.form"
local identity = require "thermolua.report.identity"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

local forms = {}

---For a subcommand's `passes`.
forms.CRITERIA = {
  "Criteria",
  options.join({ { "criteria", types.path, "a file of these limits" } }, criteria.FIELDS),
}
forms.IDENTITY = {
  "Identity",
  options.join({ { "identity", types.path, "a file of these fields" } }, identity.FIELDS),
}

---A form's file, if one is named, with what the flags add to it or replace. No output may replace
---that file for as long as the command runs.
---@param kind { FIELDS: tl.Parameter[], resolve: function }
---@param path? string
---@param given table<string, any>
---@return table<string, any>?
local function filled_in(kind, path, given)
  local values = form.values(kind.FIELDS, path) or {}
  files.protect(kind, { path })
  for name, value in pairs(flags.pick(kind.FIELDS, given)) do
    values[name] = value
  end
  return (flags.checking(kind.resolve, next(values) and values or nil))
end

---@param given table<string, any>
---@return tl.Criteria?
function forms.criteria(given)
  return filled_in(criteria, given.criteria, given)
end

---@param given table<string, any>
---@return tl.Identity?
function forms.identity(given)
  return filled_in(identity, given.identity, given)
end

return forms
