-- The flag --load, which runs a user's file so that the methods that it defines get their flags.
-- It must therefore act before the grammar is made.
local flags = require "thermolua.command.flags"
local methods = require "thermolua.methods.builtin"
local options = require "thermolua.api.options"
local recording = require "thermolua.command.recording"
local types = require "thermolua.api.types"

local loading = {}

---@type tl.Parameter
loading.OPTION = { "load", types.path, "a Lua file that calls tl.define_method; it may come again" }

---One flag would set both such an option and a method's of the same name.
local TAKEN = options.join(recording.FLAGS[2], recording.PREPARING[2], recording.LABELLING[2])
local OWN = "colormap format help labels load out overwrite plot recording save_gan threads"
for name in OWN:gmatch "%S+" do
  TAKEN[#TAKEN + 1] = { name, types.string, "" }
end

local function check_flags()
  for _, name in ipairs(methods.names) do
    local method = methods.by_name[name]
    for _, option in ipairs(method.own and method.options or {}) do
      if next(options.pick(TAKEN, { [option[1]] = true })) then
        local problem = "the command has its own %s; give the option of %s another name"
        flags.refuse(problem, flags.spelling(option[1]), name)
      end
    end
  end
end

---Runs the files that the words name.
---@param words string[]
---@return string[] others the words without those flags
function loading.run(words)
  local others, index = {}, 1
  while words[index] do
    local path = words[index]:match "^%-%-load=(.*)"
    if words[index] == "--load" and words[index + 1] then
      path, index = words[index + 1], index + 1
    end
    if path then
      path = flags.checking(types.check, types.path, path, "--load")
      local chunk, problem = loadfile(path, "t")
      if not chunk then
        error(problem, 0)
      end
      chunk()
    else
      others[#others + 1] = words[index]
    end
    index = index + 1
  end
  check_flags()
  return others
end

return loading
