-- tl.inspect: from a recording to a folder with a report, the defects and the record of the work.
local api = require "thermolua.api"
local catalog = require "thermolua.api.catalog"
local check = require "thermolua.prepare.check"
local core = require "thermolua.core"
local criteria = require "thermolua.report.verdict.criteria"
local digest = require "thermolua.report.digest"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local identity = require "thermolua.report.identity"
local images = require "thermolua.image.stacks"
local inspection = require "thermolua.report.inspection"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local outputs = require "thermolua.report.outputs"
local page = require "thermolua.report.page"
local plan = require "thermolua.prepare.plan"
local reading = require "thermolua.io.read"
local recording = require "thermolua.sequence.recording"
local results = require "thermolua.util.results"
local review_page = require "thermolua.report.review.page"
local types = require "thermolua.api.types"
require "thermolua.detect"
require "thermolua.report.review"

local tl, topic = api.public, api.topic "detection"

---@class tl.InspectionWork
---@field seq tl.Sequence as it was searched
---@field digest tl.Digest of it
---@field health tl.Health of the sequence as it was given
---@field found tl.Detection
---@field options table<string, any> of preparation and detection, as used
---@field labels? tl.Tensor
---@field score? tl.Score

local DETECT, PREPARING = catalog.options "tl.detect", catalog.options "seq:prepare"
local PATHS = types.either(types.path, types.list(types.path))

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
    digest = digest.of(seq),
    health = health,
    found = found,
    options = used,
    labels = given.labels,
    score = given.labels and tl.metrics.score(found, given.labels),
  }
end

---No output may replace the file of the criteria or of the identity.
---@param given table<string, any>
local function protect_forms(given)
  local paths = { types.path.accept(given.criteria) }
  paths[#paths + 1] = types.path.accept(given.identity)
  files.protect(given, paths)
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
  local stated = {
    criteria = criteria.resolve(given.criteria),
    identity = identity.resolve(given.identity),
    metadata = given.metadata,
    recording = results.fingerprint(seq.frames),
  }
  protect_forms(given)
  local set = outputs.set(given.out, stated.recording, given.overwrite)
  results.check(set)

  local made = {}
  stated.checksums = inspection.checksums({ seq, given.reference }, function()
    made.work = examine(seq, given)
    made.evidence, made.review = page.evidence(made.work), review_page.pictures(made.work)
  end)
  local found, record, document = made.work.found, inspection.record(made.work, stated)
  local texts = {
    ["report.html"] = page.whole(record, found, page.with_provenance(made.evidence, record)),
    ["review.html"] = review_page.new(record, made.review),
    ["defects.csv"] = outputs.listing(record, found),
    ["map.png"] = found:plot():encode "png",
    ["result.json"] = document,
  }
  local earlier = outputs.write(set, texts, {
    ["map.tif"] = found.images,
    ["indications.tif"] = found.labels,
    ["depth_mm.tif"] = found.depth_map:to "float32",
    ["thickness_mm.tif"] = found.thickness_map:to "float32",
  })
  if earlier then
    return record, found, earlier
  end
  return record, found -- and no nil for the REPL to print
end

topic.define {
  name = "tl.inspect",
  summary = "Finds and sizes the defects in a recording, and writes a report into a folder.",
  details = ("It writes %s. The other options are those of tl.detect and seq:prepare."):format(
    table.concat(outputs.NAMES, ", ")
  ),
  arguments = {
    {
      "seq",
      types.either(recording.SEQUENCE[2], PATHS),
      "the recording, or its files; these may be larger than memory",
    },
  },
  options = options.join({
    { "out", types.path, "the folder to write into; it is made if need be", required = true },
    { "reading", types.table, "for files, the options of tl.read" },
    criteria.OPTION,
    identity.OPTION,
    { "labels", types.image, "known defects, to score the found ones against" },
    { "metadata", types.table, 'more to record, as in { part = "A-17" }' },
    results.OVERWRITE,
  }, DETECT, PREPARING),
  returns = {
    { "tl.Inspection", "what result.json holds" },
    { "tl.Detection", "as from tl.detect" },
    { "string?", "the folder to which earlier results were moved, if they were" },
  },
  example = 'print(tl.inspect(seq, { out = "results", criteria = { max_length_mm = 25 } }))',
  run = function(input, given)
    if PATHS.accept(input) then
      local how = merged({ progress = given.progress }, given.reading)
      given.metadata = merged(given.reading, given.metadata)
      given.metadata.progress = nil
      return reading.streamed(input, how, function(seq)
        return inspect(seq, given)
      end)
    elseif given.reading then
      errors.raise "reading applies only to files, and this is a sequence"
    end
    return inspect(input, given)
  end,
}
