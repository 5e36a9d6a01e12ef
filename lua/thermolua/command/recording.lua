-- What the subcommands that take a recording share: its argument, its flags, and reading it.
local catalog = require "thermolua.api.catalog"
local files = require "thermolua.files"
local flags = require "thermolua.command.flags"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local recording = {}

---@type tl.CommandArgument
recording.ARGUMENT =
  { "recording", types.path, "a file, a folder of frames, or a file for each frame", many = true }

---@type tl.Parameter
recording.LABELS = { "labels", types.path, "an image of the known defects: 0 sound, k defect k" }

recording.TARGET = flags.path_ending("tif", "tiff", "npy", "mat")

---For a subcommand's `passes`.
recording.FLAGS = { "Reading", catalog.options "tl.read" }
recording.PREPARING = { "Preparing", catalog.options "seq:prepare" }

---@param given table<string, any>
---@return tl.Sequence
function recording.read(given)
  local paths = given.recording
  return tl.read(#paths == 1 and paths[1] or paths, flags.pick(recording.FLAGS[2], given))
end

---The recording, prepared as the flags say unless `prepare` is false.
---@param given table<string, any>
---@return tl.Sequence
function recording.prepared(given)
  local preparing = flags.pick(recording.PREPARING[2], given)
  local name = next(preparing)
  if given.prepare == false and name then
    flags.refuse("%s has no effect without preparing", flags.spelling(name))
  end
  local seq = recording.read(given)
  return given.prepare == false and seq or seq:prepare(preparing)
end

---The labels, cropped as the recording was; nothing if none were named.
---@param given table<string, any>
---@param seq tl.Sequence
---@return tl.Tensor?
function recording.labels(given, seq)
  files.protect(given, { given.labels })
  return given.labels and seq:align(tl.read_labels(given.labels))
end

return recording
