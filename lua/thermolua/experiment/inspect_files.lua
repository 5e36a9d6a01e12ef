-- From the names of files to an inspection, with the options that `thermolua inspect` has as flags.
local catalog = require "thermolua.api.catalog"
local inputs = require "thermolua.experiment.inputs"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local tl = require("thermolua.api").public
require "thermolua.io.read"
require "thermolua.report"

local INSPECT, READING = catalog.options "tl.inspect", catalog.options "tl.read"
local PREPARING = catalog.options "seq:prepare"

---@param path string|string[] the recording
---@param given table<string, any> `invert_labels`, and the options of tl.read and tl.inspect, of
---which `labels` and those of inputs.OPTIONS name files
---@return tl.Inspection
---@return tl.Detection
---@return string? earlier
return function(path, given)
  local passed, reading = options.pick(INSPECT, given), options.pick(READING, given)
  local paths, seq = inputs.take_paths(passed), tl.read(path, reading)
  local preparing = given.prepare ~= false and options.pick(PREPARING, given) or nil
  passed = merged(passed, inputs.read(paths, seq, { reading = reading, preparing = preparing }))
  passed.labels = given.labels and inputs.labels(given.labels, seq, given.invert_labels)
  local files = { labels = given.labels, invert_labels = given.invert_labels }
  passed.metadata = merged(reading, files, paths, given.metadata)
  passed.metadata.progress = nil
  return tl.inspect(seq, passed)
end
