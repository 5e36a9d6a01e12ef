-- What a row can run, and its options: a method, the raw frames or the detection map.
local literal = require "thermolua.api.literal"
local methods = require "thermolua.methods.builtin"
local options = require "thermolua.api.options"
local recording = require "thermolua.sequence.recording"
local types = require "thermolua.api.types"
require "thermolua.detect"

---@class tl.Entrant
---@field name string
---@field all_options tl.Parameter[]
---@field call fun(seq: tl.Sequence, options?: table): tl.Result
---@field preparation? fun(options: table): table what its options tell seq:prepare
---@field check? fun(seq: tl.Sequence, options: table, generated: integer) as a method's
---@field full_length? boolean it gives an image for each frame
---@field own? boolean a user wrote it
---@field version? string of a user's method
---@field ready? boolean it gives the same images, whatever the recording

local entrants = {}

---@type tl.Parameter
local SMOOTHING =
  { "smooth_px", types.number(0, 1000), "smooth the images by this much before they are scored" }

local RAW = methods.unlisted {
  name = "raw",
  summary = "The frames themselves.",
  example = "",
  options = {},
  run = function(seq)
    return { images = seq.frames, names = methods.numbered("frame ", #seq.frames), info = {} }
  end,
}

---@return string[] names in alphabetical order
function entrants.names()
  local names = { "raw", table.unpack(methods.names) }
  table.sort(names)
  return names
end

---@param name any
---@return tl.Entrant
function entrants.named(name)
  types.check(types.choice(table.unpack(entrants.names())), name, "a method")
  return name == "raw" and RAW or methods.by_name[name] --[[@as tl.Entrant]]
end

---Whether a row makes images as large as the recording, which must then not be copied.
---@param entrant tl.Entrant
---@param given table<string, any>
---@return boolean
function entrants.is_full_length(entrant, given)
  return entrant.full_length or entrant == RAW and given.smooth_px ~= nil
end

---Its function's options, and `smooth_px`.
---@param entrant tl.Entrant
---@return tl.Parameter[]
function entrants.declared(entrant)
  return options.join(entrant.all_options, { SMOOTHING })
end

---@param entrant tl.Entrant
---@param name string
---@return tl.Parameter?
function entrants.option(entrant, name)
  for _, option in ipairs(entrants.declared(entrant)) do
    if option[1] == name then
      return option
    end
  end
end

---@param option tl.Parameter
---@return string
local function help_with_default(option)
  local default = option.default
  return option[3] .. (default ~= nil and ", by default " .. literal.full(default) or "")
end

---One option for all the methods that have one of its name. Each method fills in its own default,
---so the help gives those in words.
---@param name string
---@param names string[] the methods
---@return tl.Parameter
local function merged_option(name, names)
  local kind, kinds, helps, takers = nil, {}, {}, {}
  for _, method in ipairs(names) do
    local option = entrants.option(entrants.named(method), name)
    if option and not kinds[option[2].label] then
      kind, kinds[option[2].label] = kind and types.either(kind, option[2]) or option[2], true
    end
    local help = option and help_with_default(option)
    if help then
      helps[#helps + 1] = not takers[help] and help or nil
      takers[help] = takers[help] or {}
      table.insert(takers[help], method)
    end
  end
  for index, help in ipairs(helps) do
    helps[index] = #takers[help] == #names and help
      or table.concat(takers[help], ", ") .. ": " .. help
  end
  return { name, kind, table.concat(helps, ". ") }
end

---Every option that any of these methods takes, except `progress`.
---@param names string[]
---@return tl.Parameter[]
function entrants.merged_options(names)
  local all, merged = {}, { recording.PREPARE }
  for _, method in ipairs(names) do
    all = options.join(all, entrants.declared(entrants.named(method)))
  end
  for _, name in ipairs(options.names(all)) do
    if name ~= "prepare" and name ~= "progress" then
      merged[#merged + 1] = merged_option(name, names)
    end
  end
  return merged
end

return entrants
