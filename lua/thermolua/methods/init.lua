-- What the methods share: each takes (seq, options), prepares the sequence, and gives a result.
-- A method that is declared here is known to tl.compare, tl.sweep, batches and the command.
local Result = require "thermolua.methods.result"
local Sequence = require("thermolua.sequence").Sequence
local api = require "thermolua.api"
local core = require "thermolua.core"
local options = require "thermolua.api.options"
local record = require "thermolua.util.record"
local recording = require "thermolua.sequence.recording"

---What a method is told besides its options, so that it need not copy the recording.
---@class tl.Extras
---@field generated? tl.Tensor frames to be taken as following the sequence's own
---@field real_gram? tl.Tensor with those, the Gram matrix of the sequence's standardised frames
---@field expendable? boolean the frames were prepared for this call alone, and may be overwritten

---@class tl.MethodDeclaration
---@field name string "pct"
---@field summary string
---@field details? string
---@field options tl.Parameter[] its own; `prepare` and `progress` are added
---@field class? tl.Class a descendant of Result, where the result has methods of its own
---@field input? tl.Parameter if it takes a result as well as a sequence
---@field topic? string if it is listed apart from the other methods
---@field preparation? fun(options: table): table what its options tell seq:prepare
---@field takes_generated? boolean it may be given a sequence from tl.augment, as a user's may
---@field full_length? boolean it gives an image for each frame
---@field example string
---Raises, quickly, what `run` would for these options and so many generated frames.
---@field check? fun(seq: tl.Sequence, options: table<string, any>, generated: integer)
---Gives the result's `images`, `names` and `info`. Where it derives an option's value from the
---data, it writes that into the options.
---@field run fun(input: any, options: table<string, any>, extras: tl.Extras): table

---@class tl.Method: tl.MethodDeclaration
---@field all_options tl.Parameter[]
---@field call fun(seq: tl.Sequence, options?: table): tl.Result
---@field own? boolean a user wrote it
---@field version? string of a user's method

local methods = {
  ---@type table<string, tl.Method>
  by_name = {},
  ---@type string[] in alphabetical order
  names = {},
}

---"PC1", "PC2", ...
---@param prefix string
---@param count integer
---@return string[]
function methods.numbered(prefix, count)
  local names = {}
  for index = 1, count do
    names[index] = prefix .. index
  end
  return names
end

---@type function[]
local watchers = {}

---Calls the function now, and again whenever a method has been defined.
---@param update function
function methods.watch(update)
  watchers[#watchers + 1] = update
  update()
end

---@param method tl.Method
---@param input any
---@param given table<string, any> resolved
---@return tl.Result
local function run(method, input, given)
  local is_sequence = Sequence.type.accept(input) ~= nil
  if is_sequence and not (method.takes_generated or method.own) then
    recording.require_measured(input)
  end
  local how = method.preparation and method.preparation(given)
  local original = input
  input = is_sequence and recording.prepared(input, given, how) or input
  local expendable = input ~= original and not core.share_storage(input.frames, original.frames)
  local result = method.run(input, given, { expendable = expendable })
  given.progress = nil
  result.method, result.options, result.info = method.name, record(given), record(result.info)
  result.source, result.pixel_mm = input.source, input.pixel_mm
  result.info.notes = result.info.notes or {}
  result.info.prepared = (is_sequence and input or input.info).prepared
  return (method.class or Result).new(result)
end

---A method that is known only to whoever holds it, such as one row of a comparison.
---@param declaration tl.MethodDeclaration
---@return tl.Method
function methods.unlisted(declaration)
  local method = declaration --[[@as tl.Method]]
  method.all_options = options.join(method.options, { recording.PREPARE, options.progress })
  function method.call(seq, given)
    return run(method, seq, options.resolve(method.all_options, given))
  end
  return method
end

---Declares `tl.<name>`, in place of any method of that name.
---@param declaration tl.MethodDeclaration
---@return tl.Method
function methods.define(declaration)
  local method = methods.unlisted(declaration)
  local class = method.class or Result
  api.forget("tl." .. method.name)
  method.call = api.topic(method.topic or "methods").define {
    name = "tl." .. method.name,
    summary = method.summary,
    details = method.details,
    arguments = { method.input or recording.SEQUENCE },
    options = method.all_options,
    returns = { { class.name, "the images, the options as used, and the method's figures" } },
    example = method.example,
    run = function(input, given)
      return run(method, input, given)
    end,
  }
  methods.names[#methods.names + 1] = not methods.by_name[method.name] and method.name or nil
  methods.by_name[method.name] = method
  table.sort(methods.names)
  for _, update in ipairs(watchers) do
    update()
  end
  return method
end

return methods
