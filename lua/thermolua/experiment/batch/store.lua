-- A batch's state, which is only the files that its units have written. They are named by a
-- checksum of everything that decides the result, so processes need no locks, and a changed input
-- or option never matches an old result.
local catalog = require "thermolua.api.catalog"
local core = require "thermolua.core"
local entrants = require "thermolua.experiment.comparison.entrants"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local options = require "thermolua.api.options"
local outputs = require "thermolua.experiment.comparison.outputs"
local runner = require "thermolua.experiment.comparison.runner"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"
local version = require "thermolua.version"

---@class tl.UnitState
---@field status "done"|"failed"|"to do"
---@field stem? string its files' path inside the results' folder; absent if an input is unreadable
---@field problem? string
---@field scores? tl.RunScores
---@field options? table<string, any> as the method used them
---@field notes? string[] the method's
---@field recording_notes? string[] the reader's, and the steps of preparation
---@field fingerprint? string of its recording's content
---@field found? integer|"inconclusive" how many defects, if the method is detect
---@field unversioned? boolean whether it must run again although it is done

---Reads the state of one kind of unit, given the checksum of the files that it reads.
---@alias tl.StateReader fun(out: string, unit: any, checksum: string): tl.UnitState

local store = {}

local BUILT_IN = { snr = true, dbs = true, lpsd = true }

---The checksum of a file, or of a folder's visible files in the order of their names.
---@param path string
---@return string|table<string, string>
local function content_checksum(path)
  if lfs.attributes(path, "mode") ~= "directory" then
    return core.file_checksum(path)
  end
  local by_name = {}
  for name in lfs.dir(path) do
    local file = lfs.attributes(path .. "/" .. name)
    if file and file.mode == "file" and not name:find "^%." then
      by_name[name] = file.size == 0 and "" or core.file_checksum(path .. "/" .. name)
    end
  end
  return by_name
end

---@param recording tl.BatchRecording
---@return string checksum of all that its units read
---@return string fingerprint of the recording alone
local function recording_checksum(recording)
  local named, content = {}, content_checksum(recording.path)
  for name, path in pairs(recording.inputs) do
    named[name] = content_checksum(path)
  end
  local checksum = core.text_checksum(json.encode {
    content = content,
    labels = recording.labels and content_checksum(recording.labels),
    invert_labels = recording.invert_labels,
    reading = recording.reading,
    inputs = next(named) and named or nil,
  })
  return checksum, core.text_checksum(json.encode(content))
end

---@param value any
---@return boolean
local function holds_function(value)
  for _, item in pairs(types.table.accept(value) or {}) do
    if holds_function(item) then
      return true
    end
  end
  return type(value) == "function"
end

---Whether a unit runs a user's code that has no version. No checksum can tell whether that code, or
---anything that it reads, has changed, so its stored result is never taken for a new one.
---@param unit tl.MethodUnit
---@return boolean
local function is_unversioned(unit)
  local trial = unit.step.trial
  local entrant = trial.contender.entrant
  return entrant.own and not entrant.version
    or holds_function(json.outline { trial.options, trial.scoring })
end

---The stem of a unit's file names. Defaults are filled in before the checksum is taken, so stating
---one in the job does not change it.
---@param unit tl.MethodUnit
---@param checksum string of its recording
---@return string
local function stem_of(unit, checksum)
  local trial = unit.step.trial
  local entrant = trial.contender.entrant
  local method = entrant.name
  local given = options.resolve(entrants.declared(entrant), runner.options(unit.step))
  given.progress = nil
  if entrant.own or is_unversioned(unit) then -- Functions are told apart by their rows.
    given = { given, trial.setting, entrant.version }
  end
  local scoring = unit.recording.labels and trial.scoring
  local key = core.text_checksum(json.encode { version, checksum, method, given, scoring })
  return ("units/%s-%s"):format(method, key:sub(1, 20))
end

---Restores scores from JSON, which made strings of their integer keys, and null of what is not
---finite: of a built-in metric, the infinite score of an image without noise.
---@param stored table
---@return tl.RunScores
local function restored_scores(stored)
  local scores = {}
  for metric, cells in pairs(stored) do
    scores[metric] = {}
    for defect, cell in pairs(cells) do
      local value = (cell.value or (BUILT_IN[metric] and math.huge or 0 / 0)) + 0.0
      scores[metric][math.tointeger(tonumber(defect)) or "all"] =
        { value = value, name = cell.name }
    end
  end
  return scores
end

-- Every PNG file ends with this empty chunk.
local PNG_END = "\0\0\0\0IEND\xAE\x42\x60\x82"

---Whether a unit's figure and numbers are there to their ends. We never leave less, but a copy
---that was broken off, or a file server that went down, does.
---@param path string without its ending
---@param names any of the images, as its record gives them
---@return boolean
local function has_whole_images(path, names)
  local figure <close> = io.open(path .. ".png", "rb")
  if not (figure and figure:seek("end", -#PNG_END) and figure:read(#PNG_END) == PNG_END) then
    return false
  end
  local images = store.attempt(tl.load, path .. ".tif", { progress = false })
  return images ~= nil and type(names) == "table" and (images:shape()[3] and #images or 1) == #names
end

---@param info table<string, any> of a record
---@return string[]
local function recording_notes(info)
  local lines = types.list(types.string)
  local notes = lines.accept(info.recording_notes) or {}
  local steps = lines.accept(type(info.prepared) == "table" and info.prepared.steps) or {}
  return table.move(steps, 1, #steps, #notes + 1, notes)
end

---Reads a unit's state. If any of its files is missing, damaged or cut off, it is still to do.
---@param out string
---@param stem string
---@return tl.UnitState
function store.read(out, stem)
  local path = out .. "/" .. stem
  local record = lfs.attributes(path .. ".json", "mode") == "file"
    and json.parse(files.read_text(path .. ".json"), outputs.FORMAT, path .. ".json")
  if record and record.problem then
    return { status = "failed", stem = stem, problem = tostring(record.problem) }
  end
  local whole, scores = pcall(restored_scores, record and record.scores or {})
  if not (record and whole and has_whole_images(path, record.images)) then
    return { status = "to do", stem = stem }
  end
  local found = type(record.defects) == "table" and #record.defects or nil ---@type any
  found = type(record.info) == "table" and record.info.inconclusive and "inconclusive" or found
  local info = types.table.accept(record.info) or {}
  return {
    status = "done",
    stem = stem,
    scores = record.scores and scores,
    found = found,
    options = types.table.accept(record.options) or {},
    notes = types.list(types.string).accept(info.notes),
    recording_notes = recording_notes(info),
  }
end

---@param out string
---@param unit tl.MethodUnit
---@param checksum string
---@return tl.UnitState
function store.method_state(out, unit, checksum)
  local state = store.read(out, stem_of(unit, checksum))
  state.unversioned = is_unversioned(unit)
  return state
end

---Stores why a unit failed, for store.read to find.
---@param out string
---@param stem string
---@param problem string
function store.write_problem(out, stem, problem)
  json.write(out .. "/" .. stem .. ".json", outputs.FORMAT, { problem = problem })
end

---Calls a function whose failure concerns one unit and not the batch.
---@param call function
---@param ... any
---@return any outcome nil on failure
---@return any problem on failure; otherwise the second outcome
function store.attempt(call, ...)
  local ok, outcome, second = pcall(call, ...)
  if ok then
    return outcome, second
  elseif type(outcome) ~= "string" or errors.is_interrupt(outcome) then
    error(outcome, 0)
  end
  return nil, catalog.cause(outcome)
end

---Gives the function that finds a unit's state. It reads each recording only once.
---@param out string
---@param read tl.StateReader
---@return fun(unit: tl.Unit): tl.UnitState
function store.open(out, read)
  local known = {}
  return function(unit)
    local recording = unit.recording
    known[recording] = known[recording] or { store.attempt(recording_checksum, recording) }
    local checksum = known[recording][1]
    if not checksum then
      return { status = "failed", problem = known[recording][2] }
    end
    local state = read(out, unit, checksum)
    state.fingerprint = known[recording][2]
    return state
  end
end

return store
