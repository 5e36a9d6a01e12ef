local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local core = require "thermolua.core"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local json = require "thermolua.util.json"
local recording = require "thermolua.command.recording"
local results = require "thermolua.util.results"
local survey = require "thermolua.changes.survey"
local tl = require "thermolua"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

local FORMAT = { name = "thermolua changes", version = 1 }
local COMPARING = catalog.options "tl.changes"

---@param given table<string, any>
local function run(given)
  local changes = tl.changes(given.before, given.after, flags.pick(COMPARING, given))
  local fields = {
    changes = { table.unpack(changes) },
    notes = changes.notes,
    alignment = changes.alignment,
    tolerance_mm = changes.tolerance_mm,
    version = version,
  }
  for _, side in ipairs { "before", "after" } do
    local path = survey.record_path(given[side])
    fields[side] = { path = path, sha256 = core.file_checksum(path) }
  end
  files.protect(given, { fields.before.path, fields.after.path })
  local set = {
    folder = given.out,
    names = { "changes.png", "changes.csv", "changes.json" },
    format = FORMAT,
    recordings = { core.text_checksum(fields.before.sha256 .. fields.after.sha256) },
    overwrite = given.overwrite,
  }
  results.check(set)
  local picture = files.join(given.out, "changes.png")
  local earlier = results.write(set, function(draft_of)
    changes:plot():save(draft_of(picture))
    changes:table():save(draft_of(files.join(given.out, "changes.csv")))
    json.write(draft_of(files.join(given.out, "changes.json")), FORMAT, fields)
  end)
  console.say(changes)
  console.wrote(picture .. ", and beside it changes.csv and changes.json", earlier)
end

---@type tl.Command
return {
  summary = "List what is new, grown, the same or gone between two inspections of a part.",
  details = "Growth is no failure: the exit status is 0 either way.",
  example = "thermolua changes 2025/ 2026/ --out results/",
  arguments = {
    { "before", types.path, "the earlier inspection's folder, or its result.json" },
    { "after", types.path, "the later one's" },
  },
  options = { { "out", types.path, "the folder to write into", default = "results" } },
  passes = { { "Comparing", COMPARING }, recording.WRITING },
  run = run,
}
