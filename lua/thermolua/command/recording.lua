-- What the subcommands that take a recording share: its argument, its flags, and reading it.
local catalog = require "thermolua.api.catalog"
local files = require "thermolua.util.files"
local flags = require "thermolua.command.flags"
local inputs = require "thermolua.experiment.inputs"
local options = require "thermolua.api.options"
local results = require "thermolua.util.results"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local recording = {}

---@type tl.CommandArgument
recording.ARGUMENT =
  { "recording", types.path, "a file, a folder of frames, or a file for each frame", many = true }

---@type tl.Parameter
recording.LABELS = { "labels", types.path, "an image of the known defects: 0 sound, k defect k" }

---@type tl.Parameter
recording.GENERATOR = { "gan", types.path, "a saved generator, to use in place of training" }

recording.TARGET = flags.path_ending("tif", "tiff", "npy", "mat")

---For a subcommand's `passes`.
recording.FLAGS = { "Reading", catalog.options "tl.read" }
recording.PREPARING = { "Preparing", catalog.options "seq:prepare" }
recording.LABELLING = { "Labels", { inputs.INVERT_LABELS } }
recording.WRITING = { "Writing", { results.OVERWRITE } }

---The recording's path, or its list of them. From now on, no output may replace a file that an
---option names.
---@param given table<string, any>
---@return string|string[]
function recording.path(given)
  local paths = {}
  for _, name in ipairs { "labels", "gan", table.unpack(options.names(inputs.OPTIONS)) } do
    paths[#paths + 1] = types.path.accept(given[name])
  end
  files.protect(given, paths)
  return #given.recording == 1 and given.recording[1] or given.recording
end

---@param given table<string, any>
---@return tl.Sequence
---@return string fingerprint
function recording.read(given)
  local seq = tl.read(recording.path(given), flags.pick(recording.FLAGS[2], given))
  return seq, results.fingerprint(seq.frames)
end

---The options of seq:prepare among the flags.
---@param given table<string, any>
---@return table<string, any>
function recording.preparing(given)
  local preparing = flags.pick(recording.PREPARING[2], given)
  local name = next(preparing)
  if given.prepare == false and name then
    flags.refuse("%s has no effect without preparing", flags.spelling(name))
  end
  return preparing
end

---The recording, prepared as the flags say unless `prepare` is false.
---@param given table<string, any>
---@return tl.Sequence
---@return string fingerprint of the recording as it was read
function recording.prepared(given)
  local preparing, seq, fingerprint = recording.preparing(given), recording.read(given)
  return given.prepare == false and seq or seq:prepare(preparing), fingerprint
end

---The labels that the flag names, cropped as the recording was.
---@param given table<string, any>
---@param seq tl.Sequence
---@return tl.Tensor?
function recording.labels(given, seq)
  return given.labels and inputs.labels(given.labels, seq, given.invert_labels)
end

---Reads the images and the reference that flags name. The reference is read and prepared by the
---same flags as the recording.
---@param paths table<string, string> from inputs.take_paths
---@param seq tl.Sequence
---@param given table<string, any>
---@param chosen table<string, any> options, which gain the files' contents
function recording.add_inputs(paths, seq, given, chosen)
  local how = {
    reading = flags.pick(recording.FLAGS[2], given),
    preparing = given.prepare ~= false and recording.preparing(given) or nil,
  }
  for name, value in pairs(inputs.read(paths, seq, how)) do
    chosen[name] = value
  end
end

---@param given table<string, any>
---@return any gan nil if none was named
function recording.generator(given)
  return given.gan and tl.sngan.load(given.gan)
end

return recording
