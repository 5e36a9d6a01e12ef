-- What the subcommands compare and sweep share.
local catalog = require "thermolua.api.catalog"
local comparison = require "thermolua.experiment.comparison"
local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local inputs = require "thermolua.experiment.inputs"
local lfs = require "lfs"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"
local results = require "thermolua.util.results"
local staging = require "thermolua.util.staging"
local tables = require "thermolua.util.table"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local comparing = {}

---@type tl.Parameter[]
comparing.OPTIONS = {
  { "labels", types.path, recording.LABELS[3], required = true },
  { "out", types.path, "a .csv, .md, .json, .html or .tex file, or a folder for the first three" },
  { "format", tables.FORMAT, "of standard output", default = "txt" },
  recording.GENERATOR,
}

---@param name "compare"|"sweep"
---@return { [1]: string, [2]: tl.Parameter[] }[]
function comparing.passes(name)
  return {
    { "Methods and scoring", inputs.with_paths(catalog.options("tl." .. name)) },
    recording.PREPARING,
    recording.FLAGS,
    recording.LABELLING,
    recording.WRITING,
  }
end

---Where the table goes: to the file that --out names, or as a set into the folder that it names.
---@param name string
---@param given table<string, any>
---@return string[] paths of the table
---@return string[] typed the files that the user named, with the plot
---@return tl.ResultSet? set without its recording, which is still to be read
local function targets(name, given)
  local out = given.out
  if not out then
    return {}, { given.plot }
  elseif files.extension(out) ~= "" and lfs.attributes(out, "mode") ~= "directory" then
    flags.checking(tables.format_of, out)
    return { out }, { out, given.plot }
  end
  local names, paths = { name .. ".csv", name .. ".md", name .. ".json" }, {}
  for index, file in ipairs(names) do
    paths[index] = files.join(out, file)
  end
  local set = { folder = out, names = names, format = tables.JSON, recordings = {} }
  set.typed, set.overwrite = { given.plot }, given.overwrite
  return paths, set.typed, set
end

---The table as it is asked for. Only as plain text does it come with the notes; beside any other
---format they go to standard error.
---@param data tl.Comparison
---@param notes string[] those of the reader and about the reference
---@param shown integer how many of them the plain text has among its own
---@param format string
local function print_table(data, notes, shown, format)
  local is_plain = format == "txt"
  console.write(is_plain and tostring(data) .. "\n" or data:format(format))
  notes = table.move(notes, is_plain and shown + 1 or 1, #notes, 1, {})
  console.notes(notes, data.settings.preparation, not is_plain)
end

---Checks everything, then runs, prints and saves.
---@param name "compare"|"sweep"
---@param given table<string, any>
function comparing.run(name, given)
  local declared = catalog.options("tl." .. name)
  local chosen, paths, typed, set =
    flags.pick(inputs.with_paths(declared), given), targets(name, given)
  local input_paths = inputs.take_paths(chosen)
  chosen.gan = recording.generator(given)
  flags.checking(comparison.plan, options.resolve(declared, chosen), name == "sweep")
  -- Prepare here only if flags ask for it. Otherwise each method prepares the recording itself,
  -- which lets a sweep vary the option `prepare`.
  local seq, fingerprint
  if next(flags.pick(recording.PREPARING[2], given)) then
    seq, fingerprint = recording.prepared(given)
  else
    seq, fingerprint = recording.read(given)
  end
  local labels = recording.labels(given, seq)
  recording.add_inputs(input_paths, seq, given, chosen)
  for _, path in ipairs(typed) do
    files.check_writable(path)
  end
  if set then
    set.recordings[1] = fingerprint
    results.check(set)
  end

  local data = tl[name](seq, labels, chosen)
  print_table(data, inputs.notes(seq, chosen), #seq.notes, given.format)
  local function save(draft_of)
    for _, path in ipairs(paths) do
      data:save(draft_of(path))
    end
    if given.plot then
      data:plot():save(draft_of(given.plot))
    end
  end
  if set then
    console.moved(results.write(set, save), given.format ~= "txt")
  elseif typed[1] then
    staging.write(typed, save)
  end
end

return comparing
