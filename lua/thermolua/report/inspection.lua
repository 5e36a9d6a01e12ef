-- The record of an inspection: plain data, which is also what result.json holds.
local core = require "thermolua.core"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local judge = require "thermolua.report.verdict"
local lfs = require "lfs"
local printable = require "thermolua.util.record"
local text = require "thermolua.util.text"
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

---@class tl.InspectedInput
---@field name string
---@field format? string
---@field files { path: string, bytes?: integer, sha256?: string }[] the last two unless it is gone
---@field sha256? string of the one file, or of the files' checksums, one on each line

---An option that was an image, such as the mask.
---@class tl.InspectedImage
---@field shape integer[]
---@field positive_px integer
---@field least? number of the positive values
---@field most? number

local FORMAT = { name = "thermolua inspection", version = 3 }

local inspection = { FORMAT = FORMAT }

---"3 indications found"
---@param record tl.Inspection
---@return string
function inspection.finding(record)
  local found = record.review and "after review" or "found"
  if #record.defects > 0 then
    return text.counted(#record.defects, "indication") .. " " .. found
  end
  return (record.info.inconclusive and "Inconclusive: nothing " or "No indication ") .. found
end

---The verdict and its reasons, for a terminal.
---@param record tl.Inspection
---@return string? lines nil without criteria
function inspection.verdict_text(record)
  local lines = { record.verdict and "verdict: " .. record.verdict }
  for _, reason in ipairs(record.reasons or {}) do
    lines[#lines + 1] = text.wrap(text.line(reason), 94, "    ")
  end
  return lines[1] and table.concat(lines, "\n  ")
end

---What a review starts from.
---@class tl.Automatic
---@field defects tl.JudgedDefect[]
---@field verdict? tl.Verdict
---@field reasons? string[]

---What is known of an inspection before the work.
---@class tl.Stated
---@field criteria? tl.Criteria
---@field identity? tl.Identity
---@field metadata? table<string, any>
---@field recording string its fingerprint
---@field checksums? table<string, string> of the input files, by path, if they were taken already

---@class tl.Fingerprints
---@field recording string of its frames
---@field indications string of their label image

local Inspection = topic.class {
  name = "tl.Inspection",
  variable = "inspection",
  label = "an inspection",
  summary = "What tl.inspect found, and how. It holds only what result.json does.",
  fields = {
    { "verdict", "tl.Verdict?", '"accept", "reject" or "inconclusive"; nil without criteria' },
    { "reasons", "string[]?", "why the part is not accepted" },
    { "criteria", "tl.Criteria?", "as given" },
    { "identity", "tl.Identity?", "as given" },
    {
      "defects",
      "tl.JudgedDefect[]",
      "as from tl.detect, with lists in place of tensors and with verdicts; after a review, those "
        .. "that stand",
    },
    { "review", "tl.Review?", "the decisions that tl.review applied" },
    { "automatic", "tl.Automatic?", "the defects and the verdict before that review" },
    { "pixel_mm", "number?", "the side of a pixel" },
    { "fingerprints", "tl.Fingerprints?", "by which a review is known to be of this inspection" },
    { "zones", "tl.Zone[]?", "as from tl.detect; version 1 of the format has none" },
    { "features", "tl.Feature[]?", "likewise" },
    { "excitation", "tl.Excitation?", "the heating, unless the frames were taken as they are" },
    { "threshold", "number", "the score that the false-alarm rate demands" },
    { "info", "table<string, any>", "the detection's own figures and notes" },
    { "score", "table?", "as from tl.metrics.score, if labels were given" },
    { "input", "tl.InspectedInput", "its name, and its files with their checksums" },
    { "window", "table?", "as in the sequence: which part of the camera's frame it is" },
    { "health", "table", "as from seq:check" },
    { "preparation", "tl.Preparation?", "as in the prepared sequence" },
    { "options", "table<string, any>", "of preparation and detection, as used" },
    { "metadata", "table<string, any>?", "as given" },
    { "version", "string", "of thermolua" },
    { "created", "string", "the time in UTC, as in ISO 8601" },
  },
  tostring = function(record)
    local finding = inspection.finding(record):lower()
    local lines = { text.line(("inspection of %s: %s"):format(record.input.name, finding)) }
    lines[2] = inspection.verdict_text(record)
    return table.concat(lines, "\n")
  end,
}

---@param paths string[]
---@return string
local function name_of(paths)
  local name = paths[1] and paths[1]:match "([^/]+)/*$" or "Unnamed recording"
  return #paths > 1 and ("%s and %d more files"):format(name, #paths - 1) or name
end

---@param source? { paths: string[], format: string }
---@param known table<string, string> the checksums that were taken already, by path
---@return tl.InspectedInput
local function describe_input(source, known)
  local paths, list, sums = source and source.paths or {}, {}, {}
  for index, path in ipairs(paths) do
    list[index] = { path = path }
    local attributes = lfs.attributes(path)
    if attributes and attributes.mode == "file" then
      list[index].bytes, list[index].sha256 =
        attributes.size, known[path] or core.file_checksum(path)
      sums[#sums + 1] = list[index].sha256
    end
  end
  local whole = #sums > 1 and core.text_checksum(table.concat(sums, "\n") .. "\n") or sums[1]
  return {
    name = name_of(paths),
    format = source and source.format,
    files = list,
    sha256 = #sums == #paths and whole or nil,
  }
end

---@param image tl.Tensor
---@return tl.InspectedImage
local function describe_image(image)
  local marked = image:gt(0)
  local values = marked:any() and image:select(marked) or nil
  return {
    shape = image:shape(),
    positive_px = values and #values or 0,
    least = values and values:min(),
    most = values and values:max(),
  }
end

---"an image of 160 x 120 pixels, of which 19200 are positive, from 1.8 to 11.2"
---@param image tl.InspectedImage
---@return string
function inspection.image_text(image)
  local range = image.least ~= image.most
    and image.most
    and (", from %s to %s"):format(
      text.number("%.3g", image.least),
      text.number("%.3g", image.most)
    )
  local words = "an image of %d x %d pixels, of which %d are positive%s"
  return words:format(image.shape[2], image.shape[1], image.positive_px, range or "")
end

---@param used table<string, any>
---@param checksums table<string, string>
---@return table<string, any> options in which images and the reference are described
local function describe_options(used, checksums)
  local described = json.outline(used)
  for name, value in pairs(used) do
    if types.image.accept(value) then
      described[name] = describe_image(value)
    end
  end
  described.reference = used.reference and describe_input(used.reference.source, checksums)
  return described
end

---@param source string
---@param name string
---@return tl.Inspection
local function parse(source, name)
  local fields, problem = json.parse(source, FORMAT, name)
  if not fields then
    error(problem, 0)
  end
  for _, key in ipairs { "defects", "info", "input", "options", "health" } do
    types.check(types.table, fields[key], ("%s: its field '%s'"):format(name, key))
  end
  for _, key in ipairs(fields.format_version > 1 and { "zones", "features" } or {}) do
    types.check(types.table, fields[key], ("%s: its field '%s'"):format(name, key))
  end
  local lists = { fields, fields.defects, types.table.accept(fields.zones) or {} }
  lists[4] = types.table.accept(fields.features)
  for _, tables in ipairs(lists) do
    for _, value in pairs(tables) do
      if type(value) == "table" then
        printable(value)
      end
    end
  end
  return Inspection.new(fields)
end

---@param defects table[]
---@return table[] copies to which fields can be added
function inspection.copies(defects)
  local copies = {}
  for index, defect in ipairs(defects) do
    copies[index] = {}
    for name, value in pairs(defect) do
      copies[index][name] = value
    end
  end
  return copies
end

---Judges the fields, and gives them as they are stored.
---@param fields table<string, any> those of a tl.Inspection
---@param labels tl.Tensor of its defects
---@return tl.Inspection record
---@return string json
function inspection.conclude(fields, labels)
  judge(fields --[[@as tl.Inspection]], labels)
  local document = json.document(FORMAT, fields)
  return parse(document, "result.json"), document
end

---The checksums of some recordings' files. Another thread takes them, in the time that the work of
---this one leaves a core idle.
---@param recordings tl.Sequence[]
---@param meanwhile function
---@return table<string, string> checksums by path
function inspection.checksums(recordings, meanwhile)
  local paths, checksums = {}, {}
  for _, seq in ipairs(recordings) do
    for _, path in ipairs(seq.source and seq.source.paths or {}) do
      paths[#paths + 1] = lfs.attributes(path, "mode") == "file" and path or nil
    end
  end
  for index, checksum in ipairs(core.checksums_beside(paths, meanwhile)) do
    checksums[paths[index]] = checksum
  end
  return checksums
end

---@param work tl.InspectionWork
---@param stated tl.Stated
---@return tl.Inspection record
---@return string json
function inspection.record(work, stated)
  local metadata, labels, checksums = stated.metadata, work.found.labels, stated.checksums or {}
  return inspection.conclude({
    criteria = stated.criteria,
    identity = stated.identity,
    fingerprints = { recording = stated.recording, indications = core.image_checksum(labels) },
    pixel_mm = work.found.pixel_mm,
    defects = inspection.copies(work.found.defects),
    zones = work.found.zones,
    features = work.found.features,
    excitation = work.seq.excitation,
    threshold = work.found.threshold,
    info = work.found.info,
    score = work.score,
    input = describe_input(work.seq.source, checksums),
    window = work.seq.window,
    health = work.health,
    preparation = work.seq.prepared,
    options = describe_options(work.options, checksums),
    metadata = metadata and next(metadata) and json.outline(metadata) or nil,
    version = version,
    created = os.date "!%Y-%m-%dT%H:%M:%SZ",
  }, labels)
end

topic.define {
  name = "tl.read_inspection",
  summary = "Reads back what tl.inspect wrote. A newer version of the format is refused.",
  arguments = { { "path", types.path, "a result.json, or the folder that holds it" } },
  returns = { { "tl.Inspection", "the same as tl.inspect returned" } },
  example = 'tl.inspect(seq, { out = "results" })\nprint(#tl.read_inspection("results").defects)',
  run = function(path)
    path = lfs.attributes(path, "mode") == "directory" and path .. "/result.json" or path
    return parse(files.read_text(path), path)
  end,
}

return inspection
