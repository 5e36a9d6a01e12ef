-- What a comparison needs of an inspection, from whatever holds it.
local Detection = require "thermolua.detect.result"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local lfs = require "lfs"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"
require "thermolua.io.load"
require "thermolua.report.inspection"

local survey = {}

local MOST_PIXELS = 1 << 28

---@class tl.Findings
---@field defects tl.Defect[]
---@field features tl.Feature[]
---@field zones? tl.Zone[]
---@field info table<string, any>
---@field pixel_mm number
---@field corner_mm { x: number, y: number } where its frame starts in the full one
---@field rows integer
---@field cols integer
---@field inspected? tl.Tensor a mask; nil if it is not known which pixels were
---@field map? tl.Tensor
---@field is_first_format? boolean of 0.1.0, which mapped and outlined in another way
---@field path? string of its result.json

---@type tl.Type
survey.TYPE = types.where(
  "a folder of results, an inspection or a detection",
  "string|tl.Inspection|tl.Detection",
  function(value)
    local class = type(value) == "table" and (getmetatable(value) or {}).class
    return types.path.accept(value)
      or Detection.type.accept(value)
      or class and class.name == "tl.Inspection"
  end,
  tostring
)

---@param path string a folder of results, or its record
---@return string
function survey.record_path(path)
  return lfs.attributes(path, "mode") == "directory" and files.join(path, "result.json") or path
end

---A stored map is 0 where nothing was inspected. It is believed only if its count of those agrees.
---@param findings tl.Findings gains what the map beside its result.json tells
local function add_stored_map(findings)
  local rows, cols, count = findings.rows, findings.cols, findings.info.inspected_px
  local path = findings.path and files.folder_of(findings.path) .. "map.tif"
  local map = path and lfs.attributes(path, "mode") == "file" and tl.load(path)
  if map and map:count() == rows * cols and map:gt(0):sum() == count then
    findings.map = map:reshape { rows, cols }
    findings.inspected = findings.map:gt(0)
  elseif count == rows * cols then
    findings.inspected = core.zeros({ rows, cols }, "float32") + 1
  end
end

---@param things any
---@param name string
local function check_outlined(things, name)
  local place = types.number(-MOST_PIXELS, MOST_PIXELS)
  for index, thing in ipairs(types.check(types.table, things, name)) do
    local own = ("%s[%d]"):format(name, index)
    types.check(types.positive, types.check(types.table, thing, own).area_px, own .. ".area_px")
    local points = types.check(types.list(types.table), thing.outline, own .. ".outline")
    table.insert(points, thing)
    for _, point in ipairs(points) do
      types.check(place, point.x, "each x of " .. own)
      types.check(place, point.y, "each y of " .. own)
    end
  end
end

---@param source string|tl.Inspection|tl.Detection
---@param name string "before" or "after"
---@param pixel_mm? number for an inspection that has none
---@return tl.Findings
function survey.of(source, name, pixel_mm)
  local path = types.path.accept(source)
  local held = path and tl.read_inspection(path) or source --[[@as table]]
  local findings =
    { defects = held.defects, features = held.features or {}, zones = held.zones, info = held.info }
  name = path or name
  check_outlined(findings.defects, name .. ": defects")
  check_outlined(findings.features, name .. ": features")
  local window
  if Detection.type.accept(held) then
    findings.rows, findings.cols = table.unpack(held.labels:shape())
    findings.pixel_mm, findings.map, findings.inspected = held.pixel_mm, held.map, held.labels:ge(0)
  else
    findings.rows =
      types.check(types.integer(1, MOST_PIXELS), held.health.rows, name .. ": health.rows")
    findings.cols = types.check(
      types.integer(1, MOST_PIXELS // findings.rows),
      held.health.cols,
      name .. ": health.cols"
    )
    findings.path = path and survey.record_path(path)
    findings.pixel_mm, window = held.health.pixel_mm, held.window
    findings.is_first_format = held.format_version == 1 or nil
    add_stored_map(findings)
  end
  findings.pixel_mm = findings.pixel_mm
    or pixel_mm
    or errors.raise(
      "%s: its pixel size is not known, so no growth can be measured; give pixel_mm",
      name
    )
  types.check(types.positive, findings.pixel_mm, name .. ": pixel_mm")
  local unbinned_mm = window and findings.pixel_mm / window.bin
  findings.corner_mm = window
      and { x = (window.x - 1) * unbinned_mm, y = (window.y - 1) * unbinned_mm }
    or findings.info.origin_mm
    or { x = 0, y = 0 }
  return findings
end

return survey
