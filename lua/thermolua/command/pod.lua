local catalog = require "thermolua.api.catalog"
local columns = require "thermolua.pod.columns"
local console = require "thermolua.command.console"
local core = require "thermolua.core"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local json = require "thermolua.util.json"
local recording = require "thermolua.command.recording"
local results = require "thermolua.util.results"
local tl = require "thermolua"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

local FORMAT = { name = "thermolua pod", version = 1 }

local FITTING = {}
for index, name in ipairs { "threshold", "floor", "ceiling", "log" } do
  FITTING[index] = catalog.option("tl.pod", name)
end

---@param given table<string, any>
---@return tl.Pod
---@return string heading of the sizes
local function fit(given)
  if given.hits and (given.signals or given.threshold) then
    flags.refuse "give --hits, or --signals and --threshold, and not both"
  elseif given.signals and not given.threshold then
    flags.refuse "--signals needs --threshold, the signal above which a flaw is called"
  end
  local others = given.threshold and (given.signals or { "signal" }) or { given.hits or "hit" }
  local how = { decimal = given.decimal, outcomes = not given.threshold }
  local rows, heading = columns.read(given.table, { given.sizes, table.unpack(others) }, how)
  local trials, passed = tl.tensor(rows):transpose(), flags.pick(FITTING, given)
  passed.sizes, passed.hits = trials[1], how.outcomes and trials[2] or nil
  passed.signals = given.threshold and trials:slice(1, 2, #trials):transpose()
  return tl.pod(passed), heading
end

---@param given table<string, any>
local function run(given)
  files.protect(given, { given.table })
  local pod, heading = fit(given)
  local set = {
    folder = given.out,
    names = { "pod.png", "pod_curve.csv", "pod.json" },
    format = FORMAT,
    recordings = { core.file_checksum(given.table) },
    overwrite = given.overwrite,
  }
  local fields = { version = version, input = { path = given.table, sha256 = set.recordings[1] } }
  for name, value in pairs(pod) do
    fields[name] = name ~= "curve" and value or nil
  end
  results.check(set)
  local earlier = results.write(set, function(draft_of)
    pod:plot({ x_label = heading }):save(draft_of(files.join(given.out, "pod.png")))
    pod.curve:save(draft_of(files.join(given.out, "pod_curve.csv")))
    json.write(draft_of(files.join(given.out, "pod.json")), FORMAT, fields)
  end)
  console.say(pod)
  local picture = files.join(given.out, "pod.png")
  console.wrote(picture .. ", and beside it pod_curve.csv and pod.json", earlier)
end

---@type tl.Command
return {
  summary = "Fit the probability of detection to a table of flaws, and give a90/95.",
  details = "The table has a row for each flaw, under headings. With --threshold it is fitted as "
    .. "signal against size, and otherwise as hit or miss.",
  example = "thermolua pod trials.csv --sizes diameter --hits found --out results/",
  arguments = { { "table", types.path, "a CSV file, or other text in columns" } },
  options = {
    { "out", types.path, "the folder to write into", default = "results" },
    { "sizes", types.string, "the heading of the flaws' true sizes", default = "size" },
    { "hits", types.string, "the heading of the hits and misses; by default hit" },
    {
      "signals",
      types.list(types.string),
      "that of the signals, or one for each repeat; by default signal",
    },
  },
  passes = {
    { "Fitting", FITTING },
    { "Reading", { catalog.option("tl.read", "decimal") } },
    recording.WRITING,
  },
  run = run,
}
