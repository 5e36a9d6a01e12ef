-- The ordinary report and result.json, of several shots. It has their places where that of one
-- recording has its thermogram, and none of the sections that need the frames.
local core = require "thermolua.core"
local html = require "thermolua.report.html"
local inspection = require "thermolua.report.inspection"
local outputs = require "thermolua.report.outputs"
local page = require "thermolua.report.page"
local results = require "thermolua.util.results"
local structure = require "thermolua.report.structure"
local tl = require("thermolua.api").public

local report = {}

---What is kept of a shot once its frames are gone.
---@class tl.StitchedShot
---@field path string
---@field fingerprint string
---@field excitation? tl.Excitation
---@field notes string[] of its reading
---@field steps string[] of its preparation

---@class tl.Stitching
---@field out string
---@field overwrite? boolean
---@field criteria? tl.Criteria
---@field identity? tl.Identity
---@field metadata table<string, any>

local NO_REVIEW =
  "A review needs the frames of one recording. Inspect a shot by itself to review it."

---Raises unless the results could be written, before the shots are searched.
---@param stated tl.Stitching
function report.check(stated)
  results.check(outputs.set(stated.out, "", stated.overwrite))
end

---@param found tl.Detection
---@param shots tl.StitchedShot[]
---@return string
local function places(found, shots)
  local rows = {}
  for id, shot in ipairs(found.info.shots) do
    local name = shots[id].path:match "([^/]*)/*$"
    rows[id] =
      { id = id, name = name, x_mm = shot.x_mm, y_mm = shot.y_mm, reach_mm = shot.info.reach_mm }
  end
  local listing = tl.table({
    { key = "id", title = "Shot" },
    { key = "name", title = "Recording" },
    { key = "x_mm", title = "x (mm)", decimals = 1 },
    { key = "y_mm", title = "y (mm)", decimals = 1 },
    { key = "reach_mm", title = "Reach (mm)", decimals = 1 },
  }, rows)
  local caption = html.note "x and y locate each frame's top left corner, as it was stitched."
  return html.wrap("div", { html.text("h3", "Shots"), listing:format "html", caption })
end

---@param record tl.Inspection
---@param shots tl.StitchedShot[]
---@return string
local function provenance(record, shots)
  local rows = { { "program", "thermolua " .. record.version }, { "created", record.created } }
  for id, shot in ipairs(shots) do
    rows[#rows + 1] = { "shot " .. id, ("%s. %s"):format(shot.path, table.concat(shot.steps, " ")) }
  end
  rows[#rows + 1] = { "SHA-256", record.input.sha256 or "unknown: the input was no longer there" }
  local rest = html.note "result.json has the options, and each file's checksum."
  return html.wrap(
    'div class="whole"',
    html.section("How this was made", { html.facts(rows), rest })
  )
end

---The whole stands in for a recording. Its window makes places count from the shots' own origin.
---@param found tl.Detection
---@param shots tl.StitchedShot[]
---@return tl.InspectionWork
local function work_of(found, shots)
  local rows, cols = table.unpack(found.map:shape())
  local origin, notes, heating = found.info.origin_mm, {}, shots[1].excitation
  for id, shot in ipairs(shots) do
    for _, note in ipairs(shot.notes) do
      notes[#notes + 1] = ("shot %d: %s"):format(id, note)
    end
  end
  local health = { rows = rows, cols = cols, pixel_mm = found.pixel_mm, notes = notes }
  local window = { x = origin.x / found.pixel_mm + 1, y = origin.y / found.pixel_mm + 1, bin = 1 }
  local whole = tl.sequence(found.images)
  whole.source, whole.excitation, whole.window = found.source, heating, window
  return {
    seq = whole,
    health = health --[[@as tl.Health]],
    found = found,
    options = found.options,
  }
end

---@param found tl.Detection from stitch.run
---@param shots tl.StitchedShot[]
---@param stated tl.Stitching
---@return tl.Inspection
---@return string? earlier the folder to which earlier results were moved
function report.write(found, shots, stated)
  local prints = {}
  for id, shot in ipairs(shots) do
    prints[id] = shot.fingerprint
  end
  local fields = inspection.record(work_of(found, shots), {
    criteria = stated.criteria,
    identity = stated.identity,
    metadata = stated.metadata,
    recording = core.text_checksum(table.concat(prints)),
  })
  local set = outputs.set(stated.out, fields.fingerprints.recording, stated.overwrite)
  fields.fingerprints = nil -- They are what a review goes by.
  local record, document = inspection.conclude(fields, found.labels)
  local sections = {
    structure.coverage(found),
    structure.zones(found),
    structure.features(found),
    provenance(record, shots),
  }
  local evidence = { thermogram = places(found, shots), sections = table.concat(sections, "\n") }
  return record,
    outputs.write(set, {
      ["report.html"] = page.whole(record, found, evidence),
      ["review.html"] = html.page("No review", { html.text("p", NO_REVIEW) }, "data:"),
      ["defects.csv"] = outputs.listing(record, found),
      ["map.png"] = found:plot():encode "png",
      ["result.json"] = document,
    }, {
      ["map.tif"] = found.images,
      ["indications.tif"] = found.labels,
      ["depth_mm.tif"] = found.depth_map,
      ["thickness_mm.tif"] = found.thickness_map,
    })
end

return report
