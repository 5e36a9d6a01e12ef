-- tl.stitch: one detection from several shots of a part. See docs/stitching.md.
local Detection = require "thermolua.detect.result"
local Sequence = require("thermolua.sequence").Sequence
local catalog = require "thermolua.api.catalog"
local coverage = require "thermolua.stitch.coverage"
local defects = require "thermolua.stitch.defects"
local errors = require "thermolua.api.errors"
local features = require "thermolua.stitch.features"
local images = require "thermolua.image.stacks"
local layout = require "thermolua.stitch.layout"
local merged = require "thermolua.util.merged"
local mosaic = require "thermolua.stitch.mosaic"
local options = require "thermolua.api.options"
local record = require "thermolua.util.record"
local thinning = require "thermolua.stitch.thinning"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"
local units = require "thermolua.model.units"
require "thermolua.detect"

local stitch = {}

local MOST_SHOTS = 1000

-- The options of tl.detect that are of one frame, and so go with each shot.
local OWN = {}
for index, name in ipairs { "mask", "reference", "thickness_mm" } do
  OWN[index] = catalog.option("tl.detect", name)
end

---Those that hold for all shots.
---@type tl.Parameter[]
stitch.OPTIONS = {}
for _, option in ipairs(catalog.options "tl.detect") do
  stitch.OPTIONS[#stitch.OPTIONS + 1] = option[1] ~= "mask" and option[1] ~= "reference" and option
    or nil
end
stitch.OPTIONS = options.join(stitch.OPTIONS, {
  {
    "thickness_mm",
    types.either(units.MEASURE, types.list(units.MEASURE)),
    "nominal: one number, or a list of those that the part has. What disagrees is damage",
  },
})

stitch.PLACE = types.number(-1e6, 1e6)

local SHOT = options.record(options.join({
  { "seq", Sequence.type, "the recording", required = true },
  { "x_mm", stitch.PLACE, "of its top left corner, to the right", default = 0 },
  { "y_mm", stitch.PLACE, "and downward", default = 0 },
}, OWN))

---A shot whose recording is fetched when it is needed, so that only one need be in memory.
---@class tl.PlacedShot
---@field x_mm number
---@field y_mm number
---@field fetch fun(): tl.Sequence, table<string, any> with its own options of tl.detect

---@param shots tl.PlacedShot[]
local function check_places(shots)
  if #shots > MOST_SHOTS then
    errors.raise("expected at most %d shots, got %d", MOST_SHOTS, #shots)
  end
  for number, shot in ipairs(shots) do
    for other = 1, number - 1 do
      if shots[other].x_mm == shot.x_mm and shots[other].y_mm == shot.y_mm then
        errors.raise(
          "shots %d and %d are at the same place; give x_mm and y_mm for each",
          other,
          number
        )
      end
    end
  end
end

---@param shots tl.PlacedShot[]
---@param number integer
---@param given table<string, any>
---@param told? table<string, any> options that go before all others
---@return tl.Detection
local function search(shots, number, given, told)
  local ok, found = pcall(function()
    local seq, own = shots[number].fetch()
    if not seq.pixel_mm then
      errors.raise "its pixel size is not known, so it cannot be placed; give pixel_mm"
    end
    local chosen = merged(given, own, told)
    -- The chance is that of the whole part, so each shot may have only its share.
    chosen.false_alarms = math.max(given.false_alarms / #shots, 1e-12)
    return tl.detect(seq, chosen)
  end)
  if not ok then
    local is_plain = type(found) == "string" and not errors.is_interrupt(found)
    error(is_plain and ("shot %d: %s"):format(number, catalog.cause(found)) or found, 0)
  end
  return found
end

---@param found tl.Detection
---@return boolean
local function knows_the_design(found)
  return (found.options.thickness_mm or found.options.reference) ~= nil
end

---Without millimetres the shots' thicknesses cannot be held against each other.
---@param whole tl.Layout
---@param damage tl.Tensor a mask
---@return string?
local function unsettled_thinning(whole, damage)
  for _, tile in ipairs(whole.tiles) do
    local is_open = not (tile.found.info.reach_mm or knows_the_design(tile.found))
    if is_open and (#tile.found.zones > 1 or (damage * whole.seams):any()) then
      return "thinning on a seam may have been taken for structure, in whole or in part; "
        .. "give diffusivity or material"
    end
  end
end

---@param shots tl.PlacedShot[]
---@param given table<string, any> resolved
---@return tl.Detection
function stitch.run(shots, given)
  check_places(shots)
  local tiles, paths = {}, {}
  for number, shot in ipairs(shots) do
    local found = search(shots, number, given)
    tiles[number] = { number = number, found = found, x_mm = shot.x_mm, y_mm = shot.y_mm }
    local own = found.source and found.source.paths or {}
    table.move(own, 1, #own, #paths + 1, paths)
  end
  local whole = layout.arrange(tiles)
  local joined, reach_mm = mosaic.join(whole), coverage.least(whole, "reach_mm")
  local labels, list = defects.join(whole, joined)
  local nominal_mm = reach_mm and thinning.nominal(whole, joined, labels:gt(0), reach_mm)
  if nominal_mm then
    for number, tile in ipairs(tiles) do
      if not knows_the_design(tile.found) then
        thinning.search_again(tile, nominal_mm, function(thickness_mm)
          local told = { thickness_mm = thickness_mm, diffusivity = tile.found.info.diffusivity }
          return search(shots, number, given, told)
        end)
      end
    end
    joined = mosaic.join(whole)
    labels, list = defects.join(whole, joined)
  end

  local found = joined --[[@as table]]
  local seen, doubts = features.join(whole, labels)
  doubts[#doubts + 1] = #tiles > 1 and unsettled_thinning(whole, labels:gt(0)) or nil
  found.labels, found.defects, found.features, found.inspected = labels, list, seen, nil
  for _, items in ipairs { found.defects, found.zones, found.features } do
    for _, item in ipairs(record(items)) do
      record(item)
    end
  end
  found.info = coverage.info(whole, labels, doubts)
  found.info.inconclusive = #list == 0 and #found.info.doubts > 0
  given.progress = nil
  found.method, found.options, found.pixel_mm = "detect", record(given), whole.pixel_mm
  found.images, found.names = images.stacked(found.map), { "map" }
  found.source = tiles[1].found.source and { paths = paths, format = tiles[1].found.source.format }
  return Detection.new(found)
end

topic.define {
  name = "tl.stitch",
  summary = "One map and one list of defects from several shots of a part.",
  details = "Each shot is searched by itself, so their lamps may differ, and a defect on a "
    .. "seam is one defect. "
    .. "x_mm and y_mm place the top left corner of a shot's frame. A shot may have its own mask, "
    .. "reference and thickness_mm.",
  arguments = { { "shots", types.list(SHOT), "the recordings, each with its place" } },
  options = stitch.OPTIONS,
  returns = { { "tl.Detection", "of the whole; each defect also lists its `shots`" } },
  example = "local left, right = seq:crop { width = 48 }, seq:crop { x = 31 }\n"
    .. 'print(tl.stitch({ { seq = left }, { seq = right, x_mm = 30 } }, { material = "cfrp" }))',
  run = function(shots, given)
    for _, shot in ipairs(shots) do
      function shot.fetch()
        return shot.seq, options.pick(OWN, shot)
      end
    end
    return stitch.run(shots, given)
  end,
}

return stitch
