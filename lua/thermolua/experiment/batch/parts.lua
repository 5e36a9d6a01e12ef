-- The units of a job that inspects: their options and their state. Each is a folder that tl.inspect
-- wrote, named by a checksum of all that decides it, inside a folder that is named for its part.
local catalog = require "thermolua.api.catalog"
local core = require "thermolua.core"
local criteria = require "thermolua.report.verdict.criteria"
local files = require "thermolua.util.files"
local form = require "thermolua.report.form"
local identity = require "thermolua.report.identity"
local inputs = require "thermolua.experiment.inputs"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local outputs = require "thermolua.report.outputs"
local store = require "thermolua.experiment.batch.store"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"
local version = require "thermolua.version"
require "thermolua.report"

---What the summary needs of an inspection.
---@class tl.PartState: tl.UnitState
---@field verdict? tl.Verdict
---@field reasons? string[] why it is not accepted, or without criteria why it is no all-clear
---@field reviewer? string

local parts = {}

local FORMS = { criteria = criteria, identity = identity }

-- Even at 4 bytes for a character, such a name fits the 255 bytes that file systems allow.
local LONGEST_NAME = 60

---The options of tl.inspect that a job may give, to all its recordings or to one.
---@type tl.Parameter[]
parts.OPTIONS = options.join(
  { criteria.OPTION, identity.OPTION, catalog.option("tl.inspect", "metadata") },
  catalog.options "seq:prepare"
)
for _, option in ipairs(inputs.with_paths(catalog.options "tl.detect")) do
  parts.OPTIONS[#parts.OPTIONS + 1] = option[1] ~= "progress" and option or nil
end

---Gives the function that settles a recording's options. Its own criteria, identity and metadata
---join the job's, field by field. The forms' files are read now, so that a mistake stops the job
---before any work, and so that a unit's checksum is of the very values by which it is judged.
---@param shared table<string, any> the job's options
---@param locate fun(path: string): string
---@return fun(fields: table<string, any>): table<string, any>
function parts.settler(shared, locate)
  local function values(name, given)
    return form.values(FORMS[name].FIELDS, type(given) == "string" and locate(given) or given)
  end
  local common = {}
  for name in pairs(FORMS) do
    common[name] = values(name, shared[name])
  end
  return function(fields)
    local settled = options.pick(parts.OPTIONS, fields)
    for name, kind in pairs(FORMS) do
      local own = fields[name] ~= shared[name] and values(name, fields[name]) or nil
      settled[name] = kind.resolve((common[name] or own) and merged(common[name], own))
    end
    settled.metadata = fields.metadata and merged(shared.metadata, fields.metadata)
    return settled
  end
end

---A part's folder, which needs no escaping in a link or at a shell.
---@param name string
---@return string
local function folder_of(name)
  local plain = text.valid(name):gsub("[^%w\128-\255-]+", "_")
  return "units/" .. plain:sub(utf8.offset(plain, -LONGEST_NAME) or 1)
end

---Whether a folder has all the files of an inspection, as its manifest says that they were written.
---@param folder string
---@return boolean
local function is_whole(folder)
  local source = store.attempt(files.read_text, folder .. "/.thermolua-result.json")
  local manifest = source and json.decode(source)
  local sums = type(manifest) == "table" and types.table.accept(manifest.files) or {}
  for _, name in ipairs(outputs.NAMES) do
    local sum = sums[name] and store.attempt(core.file_checksum, folder .. "/" .. name)
    if not (sum and sum == sums[name]) then
      return false
    end
  end
  return true
end

---Looks below a folder for a review of this recording that did not end in accepting the part.
---@param out string
---@param folder string inside `out`
---@param sha256? string of the recording
---@return string? folder that holds one; of several, the first by name
local function open_review(out, folder, sha256)
  local path, names = out .. "/" .. folder, {}
  if lfs.attributes(path .. "/review.json") then
    local other = store.attempt(tl.read_inspection, path)
    local accepts = other and other.review and other.verdict == "accept"
    if not (accepts or other and other.input.sha256 ~= sha256) then
      return folder
    end
  end
  for name in lfs.dir(path) do
    local is_folder = lfs.symlinkattributes(path .. "/" .. name, "mode") == "directory"
    names[#names + 1] = is_folder and not name:find "^%." and name or nil
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local found = open_review(out, folder .. "/" .. name, sha256)
    if found then
      return found
    end
  end
end

---@param record tl.Inspection
---@param stem string
---@return tl.PartState
local function finished(record, stem)
  local notes = { table.unpack(record.health.notes or {}) }
  local steps = record.preparation and record.preparation.steps or {}
  return {
    status = "done",
    stem = stem,
    verdict = record.verdict,
    reasons = record.reasons or record.info.doubts,
    reviewer = record.review and record.review.reviewer,
    found = record.info.inconclusive and "inconclusive" or #record.defects,
    recording_notes = table.move(steps, 1, #steps, #notes + 1, notes),
  }
end

---@param out string
---@param unit tl.Unit
---@param checksum string of the files that it reads
---@return tl.PartState
function parts.state(out, unit, checksum)
  local recording = unit.recording
  -- A report shows the name of the recording's file, so that counts too.
  local names = { recording.name, recording.path:match "([^/]*)/*$" }
  local key = core.text_checksum(json.encode { version, checksum, names, recording.inspecting })
  local part = folder_of(recording.name)
  local stem = part .. "/" .. key:sub(1, 20)
  if not is_whole(out .. "/" .. stem) then
    return store.read(out, stem) --[[@as tl.PartState]] -- It has failed, or is still to do.
  end
  local record = tl.read_inspection(out .. "/" .. stem)
  local state = finished(record, stem)
  -- A new inspection starts without the review, and must not overrule what an inspector saw.
  local review = state.verdict == "accept"
    and not record.review
    and open_review(out, part, record.input.sha256)
  if review then
    local reason = "the review in %s has not accepted the part, and this report lacks it"
    state.verdict, state.reasons = "inconclusive", { reason:format(review) }
  end
  return state
end

return parts
