-- tl.inspect: from a recording to a folder with a report, the defects and the record of the work.
local api = require "thermolua.api"
local catalog = require "thermolua.api.catalog"
local check = require "thermolua.prepare.check"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local images = require "thermolua.image.stacks"
local inspection = require "thermolua.report.inspection"
local options = require "thermolua.api.options"
local page = require "thermolua.report.page"
local plan = require "thermolua.prepare.plan"
local recording = require "thermolua.sequence.recording"
local results = require "thermolua.util.results"
local types = require "thermolua.api.types"
require "thermolua.detect"

local tl, topic = api.public, api.topic "detection"

---@class tl.InspectionWork
---@field seq tl.Sequence as it was searched
---@field health tl.Health of the sequence as it was given
---@field found tl.Detection
---@field options table<string, any> of preparation and detection, as used
---@field labels? tl.Tensor
---@field score? tl.Score

local OUTPUTS = {
  "report.html",
  "defects.csv",
  "map.png",
  "map.tif",
  "depth_mm.tif",
  "thickness_mm.tif",
  "result.json",
}

local DETECT, PREPARING = catalog.options "tl.detect", catalog.options "seq:prepare"

---@param seq tl.Sequence
---@param given table<string, any>
---@return tl.InspectionWork
local function examine(seq, given)
  local preparing = options.pick(PREPARING, given)
  if next(preparing) and not given.prepare then
    errors.raise("%s has no effect without preparing", (next(preparing)))
  end
  local health
  if given.prepare then
    health, seq = check.check_and_prepare(seq, preparing)
    given.reference = given.reference and plan.prepare_alike(given.reference, preparing)
  else
    health = seq:check()
  end
  local found = tl.detect(seq, options.pick(DETECT, given))
  local used = options.pick(DETECT, found.options)
  for name, value in pairs(preparing) do
    used[name] = value
  end
  return {
    seq = seq,
    health = health,
    found = found,
    options = used,
    labels = given.labels,
    score = given.labels and tl.metrics.score(found, given.labels),
  }
end

---@param seq tl.Sequence
---@param given table<string, any>
---@return tl.Inspection
---@return tl.Detection
---@return string? earlier
local function inspect(seq, given)
  if given.labels then
    images.check_overlay(given.labels, seq.frames, "labels")
    core.labelled_defects(given.labels)
  end
  local set = {
    folder = given.out,
    names = OUTPUTS,
    format = inspection.FORMAT,
    recordings = { results.fingerprint(seq.frames) },
    overwrite = given.overwrite,
    reviewed = true,
  }
  results.check(set)

  local work = examine(seq, given)
  local record, document = inspection.record(work, given.metadata)
  local html, picture = page(record, work), work.found:plot():encode "png"

  local earlier = results.write(set, function(draft_of)
    local function place(name)
      return draft_of(files.join(given.out, name))
    end
    files.write_text(place "report.html", html)
    files.write_text(place "map.png", picture)
    work.found:table():save(place "defects.csv")
    work.found:save(place "map.tif")
    tl.save(place "depth_mm.tif", work.found.depth_map:to "float32")
    tl.save(place "thickness_mm.tif", work.found.thickness_map:to "float32")
    files.write_text(place "result.json", document)
  end)
  if earlier then
    return record, work.found, earlier
  end
  return record, work.found -- and no nil for the REPL to print
end

topic.define {
  name = "tl.inspect",
  summary = "Finds and sizes the defects in a recording, and writes a report into a folder.",
  details = ("It writes %s. The other options are those of tl.detect and seq:prepare."):format(
    table.concat(OUTPUTS, ", ")
  ),
  arguments = { recording.SEQUENCE },
  options = options.join({
    { "out", types.path, "the folder to write into; it is made if need be", required = true },
    { "labels", types.image, "known defects, to score the found ones against" },
    { "metadata", types.table, 'more to record, as in { part = "A-17" }' },
    results.OVERWRITE,
  }, DETECT, PREPARING),
  returns = {
    { "tl.Inspection", "what result.json holds" },
    { "tl.Detection", "as from tl.detect" },
    { "string?", "the folder to which earlier results were moved, if they were" },
  },
  example = 'print(tl.inspect(seq, { out = "results", material = "cfrp" }))',
  run = inspect,
}
