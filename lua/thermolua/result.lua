-- What every method returns.
local errors = require "thermolua.api.errors"
local topic = require("thermolua.api").topic "methods"

---@param result tl.Result
---@return string
local function summary(result)
  local lines =
    { ("%s: images %s"):format(result.method:upper(), errors.shape(result.images:shape())) }
  for _, note in ipairs(result.info.notes) do
    lines[#lines + 1] = "  note: " .. note
  end
  return table.concat(lines, "\n")
end

return topic.class {
  name = "tl.Result",
  variable = "r",
  label = "a result",
  summary = "The images that a method made of a recording.",
  fields = {
    { "method", "string", "the method's name" },
    { "images", "tl.Tensor", "[images, rows, cols], float32" },
    { "names", "string[]", 'one for each image, such as "PC1"' },
    { "options", "table<string, any>", "every option as used, defaults filled in" },
    { "info", "table<string, any>", "the method's own figures, and a list of `notes`" },
    { "source", "{ paths: string[], format: string }?", "as in the sequence" },
    { "pixel_mm", "number?", "as in the sequence" },
  },
  tostring = summary,
}
