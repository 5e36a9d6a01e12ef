local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local json = require "thermolua.util.json"
local read_table = require "thermolua.util.table_file"
local recording = require "thermolua.command.recording"
local results = require "thermolua.util.results"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local FORMAT = { name = "thermolua truth", version = 1 }
local PLATE = catalog.options "tl.simulate"

---A simulation is of no recording, and can be made again, so a later one simply replaces it.
---@param given table<string, any>
---@return tl.ResultSet
---@return string[] paths of the recording, the labels, the thickness and the truth
local function targets(given)
  local set = { folder = given.out, format = FORMAT, recordings = {}, overwrite = given.overwrite }
  set.names = { "plate.tif", "labels.tif", "thickness.tif", "truth.json" }
  if recording.TARGET.accept(given.out) then
    local stem = given.out:match "([^/]*)%.%w+$"
    set.folder, set.typed = files.folder_of(given.out), { given.out }
    set.names = { stem .. "_labels.tif", stem .. "_thickness.tif", stem .. "_truth.json" }
  end
  local paths = { set.typed and given.out }
  for _, name in ipairs(set.names) do
    paths[#paths + 1] = files.join(set.folder, name)
  end
  return set, paths
end

---@type tl.Command
return {
  summary = "Simulate a recording, and write it with its labels and true defects.",
  details = "A folder gets plate.tif, labels.tif and truth.json and thickness.tif. A file's name, "
    .. "such as a.tif, gets a_labels.tif and so on beside it.",
  example = "thermolua simulate --preset stringer --out stringer/",
  arguments = {},
  options = {
    { "out", types.path, "a folder, or the recording's file", required = true },
    {
      "design",
      types.path,
      "a Lua file with a table of tl.simulate's options, `defects` included",
    },
    { "sound", types.boolean, "leave the defects out, for a sound twin", default = false },
  },
  passes = { { "The plate", PLATE }, recording.WRITING },
  run = function(given)
    local plate, set, paths = given.design and read_table(given.design) or {}, targets(given)
    files.protect(plate, { given.design })
    for name, value in pairs(flags.pick(PLATE, given)) do
      plate[name] = value
    end
    if given.sound then
      plate.defects, plate.labels = {}, nil
    end
    results.check(set)
    local seq, truth = tl.simulate(plate)
    local earlier = results.write(set, function(draft_of)
      seq:save(draft_of(paths[1]))
      tl.save(draft_of(paths[2]), truth.labels)
      tl.save(draft_of(paths[3]), truth.thickness_map:to "float32")
      json.write(draft_of(paths[4]), FORMAT, json.outline(truth))
    end)
    console.say(("%s\n%s"):format(seq, truth))
    console.wrote(table.concat(paths, ", "), earlier)
  end,
}
