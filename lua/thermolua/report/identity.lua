-- What was inspected, by whom and how, and the datum from which places are measured.
local errors = require "thermolua.api.errors"
local form = require "thermolua.report.form"
local types = require "thermolua.api.types"

---@class tl.Identity
---@field part? string
---@field serial? string
---@field inspector? string
---@field qualification? string
---@field procedure? string
---@field equipment? string
---@field place? string
---@field date? string
---@field datum? string
---@field datum_x? number
---@field datum_y? number

local identity = {}

local COORDINATE = types.number(-1e9, 1e9)

---A serial or a part's number may be written as a number.
---@type tl.Type
local WORDS = {
  label = "a string",
  annotation = "string",
  accept = function(value)
    return (type(value) == "string" or math.type(value) == "integer") and tostring(value) or nil
  end,
  parse = tostring,
}

---@type tl.Parameter[]
identity.FIELDS = {
  { "part", WORDS, "the part's name or number" },
  { "serial", WORDS, "its serial number" },
  { "inspector", WORDS, "who made the inspection" },
  { "qualification", WORDS, "the inspector's" },
  { "procedure", WORDS, "the written procedure that was followed" },
  { "equipment", WORDS, "the camera and the source of heat" },
  { "place", WORDS, "where the shot was taken" },
  { "date", WORDS, "when it was taken" },
  { "datum", WORDS, "the point of the part from which places are measured" },
  { "datum_x", COORDINATE, "the datum's column in the camera's full frame" },
  { "datum_y", COORDINATE, "the datum's row there" },
}

---@type tl.Parameter
identity.OPTION = {
  "identity",
  form.type(identity.FIELDS),
  "the part, the inspector, the datum and so on, or a file of them",
}

---@param given? string|tl.Identity
---@return tl.Identity?
function identity.resolve(given)
  local values = form.values(identity.FIELDS, given) or {}
  if
    (values.datum or values.datum_x or values.datum_y) and not (values.datum_x and values.datum_y)
  then
    errors.raise "a datum needs its pixel: give datum_x and datum_y"
  end
  return next(values) and values or nil
end

---The datum in the pixels that were inspected. By default it is the full frame's top left corner.
---@param record tl.Inspection
---@return { x: number, y: number }
function identity.datum(record)
  local given, window = record.identity or {}, record.window or { x = 1, y = 1, bin = 1 }
  return {
    x = ((given.datum_x or 0.5) - window.x + 0.5) / window.bin + 0.5,
    y = ((given.datum_y or 0.5) - window.y + 0.5) / window.bin + 0.5,
  }
end

---Gives each defect its `x_mm` and `y_mm`, if the pixel size is known.
---@param record tl.Inspection
function identity.locate(record)
  local datum, pixel_mm = identity.datum(record), record.pixel_mm
  for _, defect in ipairs(pixel_mm and record.defects or {}) do
    defect.x_mm, defect.y_mm = (defect.x - datum.x) * pixel_mm, (defect.y - datum.y) * pixel_mm
  end
end

return identity
