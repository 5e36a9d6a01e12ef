-- What the subcommands that take a recording share: its argument, its flags, and reading it.
local catalog = require "thermolua.api.catalog"
local options = require "thermolua.api.options"
local tl = require "thermolua"
local types = require "thermolua.api.types"

local recording = {}

---@type tl.CommandArgument
recording.ARGUMENT =
  { "recording", types.path, "a file, a folder of frames, or a file for each frame", many = true }

---@type tl.Parameter
recording.LABELS = { "labels", types.path, "an image of the known defects: 0 sound, k defect k" }

---For a subcommand's `passes`.
recording.FLAGS = { "Reading", catalog.options "tl.read" }

---@param given table<string, any>
---@return tl.Sequence
function recording.read(given)
  local paths = given.recording
  return tl.read(#paths == 1 and paths[1] or paths, options.pick(recording.FLAGS[2], given))
end

return recording
