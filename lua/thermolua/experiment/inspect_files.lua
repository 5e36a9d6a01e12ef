-- From the names of files to an inspection, with the options that `thermolua inspect` has as flags.
local catalog = require "thermolua.api.catalog"
local inputs = require "thermolua.experiment.inputs"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local reading = require "thermolua.io.read"
local tl = require("thermolua.api").public
require "thermolua.report"

local INSPECT, READING = catalog.options "tl.inspect", catalog.options "tl.read"
local PREPARING = catalog.options "seq:prepare"

---@param path string|string[] the recording
---@param given table<string, any> `invert_labels`, and the options of tl.read and tl.inspect, of
---which `labels` and those of inputs.OPTIONS name files
---@return tl.Inspection
---@return tl.Detection
---@return string? earlier
---@return table<string, any> passed the options of tl.inspect, with the contents of those files
return function(path, given)
  local passed = options.pick(INSPECT, given)
  local paths, how =
    inputs.take_paths(passed), {
      reading = options.pick(READING, given),
      preparing = given.prepare ~= false and options.pick(PREPARING, given) or nil,
      streamed = true,
    }
  local files = { labels = given.labels, invert_labels = given.invert_labels }
  passed.metadata = merged(how.reading, files, paths, given.metadata)
  passed.metadata.progress = nil
  return reading.streamed(path, how.reading, function(seq)
    passed = merged(passed, inputs.read(paths, seq, how))
    passed.labels = given.labels and inputs.labels(given.labels, seq, given.invert_labels)
    local record, found, earlier = tl.inspect(seq, passed)
    return record, found, earlier, passed
  end)
end
