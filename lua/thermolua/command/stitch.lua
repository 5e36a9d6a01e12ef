local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local forms = require "thermolua.command.forms"
local inputs = require "thermolua.experiment.inputs"
local inspection = require "thermolua.report.inspection"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"
local report = require "thermolua.stitch.report"
local stitch = require "thermolua.stitch"
local types = require "thermolua.api.types"

local EACH = {
  { "x_mm", types.list(stitch.PLACE), "each shot's left edge on the part; by default all 0" },
  { "y_mm", types.list(stitch.PLACE), "each one's top edge, counted downward" },
  { "mask", types.list(types.path), "for each, an image that is positive on the part" },
  { "reference", types.list(types.path), "for each, a shot of a sound part" },
}

---@param given table<string, any>
---@param index integer
---@param seen table<integer, tl.StitchedShot> gains what is known of it, once it is read
---@return tl.PlacedShot
local function shot_of(given, index, seen)
  local own = merged(given, { recording = { given.shots[index] } })
  for _, option in ipairs(EACH) do
    own[option[1]] = given[option[1]] and given[option[1]][index]
  end
  return {
    x_mm = own.x_mm or 0,
    y_mm = own.y_mm or 0,
    fetch = function()
      local chosen, seq, fingerprint = {}, recording.prepared(own)
      recording.add_inputs({ mask = own.mask, reference = own.reference }, seq, own, chosen)
      seen[index] = {
        path = given.shots[index],
        fingerprint = fingerprint,
        excitation = seq.excitation,
        notes = inputs.notes(seq, chosen),
        steps = seq.prepared and seq.prepared.steps or {},
      }
      return seq, chosen
    end,
  }
end

---@param given table<string, any>
local function run(given)
  local shots, seen = {}, {}
  for _, option in ipairs(EACH) do
    local values = given[option[1]]
    if values and #values ~= #given.shots then
      flags.refuse(
        "%s needs a value for each of the %d shots, got %d",
        flags.spelling(option[1]),
        #given.shots,
        #values
      )
    end
  end
  for index in ipairs(given.shots) do
    shots[index] = shot_of(given, index, seen)
  end
  for _, paths in ipairs { given.shots, given.mask or {}, given.reference } do
    files.protect(paths, paths)
  end
  local stated = {
    out = given.out,
    overwrite = given.overwrite,
    criteria = forms.criteria(given),
    identity = forms.identity(given),
    metadata = flags.pick(options.join(EACH, recording.FLAGS[2], recording.PREPARING[2]), given),
  }
  report.check(stated)
  local found =
    stitch.run(shots, options.resolve(stitch.OPTIONS, flags.pick(stitch.OPTIONS, given)))
  local record, earlier = report.write(found, seen, stated)
  console.notes(record.health.notes)
  console.say(found)
  if record.verdict then
    console.say(inspection.verdict_text(record))
  end
  console.wrote(
    files.join(given.out, "report.html") .. ", and beside it defects.csv, result.json and the maps",
    earlier
  )
end

---@type tl.Command
return {
  summary = "Find and size the defects in several shots of one part, as one map and one list.",
  details = "Every shot is read and prepared by the same flags, and only one is in "
    .. "memory at a time.",
  example = "thermolua stitch left.tif right.tif --x-mm 0,30 --material cfrp --out results/",
  arguments = { { "shots", types.path, "each a file, or a folder of frames", many = true } },
  options = { { "out", types.path, "the folder to write into", default = "results" } },
  passes = {
    { "For each shot", EACH },
    forms.CRITERIA,
    forms.IDENTITY,
    { "Detection", stitch.OPTIONS },
    recording.PREPARING,
    recording.FLAGS,
    recording.WRITING,
  },
  run = run,
}
