-- A recording: frames, and what is known of their times, unit and scale.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local topic = require("thermolua.api").topic "recordings"
local types = require "thermolua.api.types"

local FIELDS = {
  { "frames", "tl.Tensor", "[frames, rows, cols], float32" },
  { "times", "tl.Tensor?", "seconds, one for each frame; since the flash once that is found" },
  { "unit", "string?", 'of the values, such as "C", "K" or "counts"' },
  { "pixel_mm", "number?", "the side of a pixel on the part" },
  { "saturation", "number?", "the value at which the camera clips, if the file says" },
  { "source", "{ paths: string[], format: string }?", "the files that it was read from" },
  { "notes", "string[]", "what the reader found worth telling" },
  { "prepared", "table?", "what prepare did; nil before it" },
}

local Sequence = topic.class {
  name = "tl.Sequence",
  variable = "seq",
  label = "a sequence",
  summary = "A recording. What the file and the caller do not give is nil, and never invented.",
  fields = FIELDS,
  tostring = function(seq)
    local count, rows, cols = table.unpack(seq.frames:shape())
    return ("sequence: %d frames of %d x %d pixels"):format(count, cols, rows)
  end,
  advice = function(value)
    if core.is_tensor(value) then
      return "wrap it: tl.sequence(tensor, { fps = ... })"
    end
    return type(value) == "string" and "read it first: tl.read(path)" or nil
  end,
}

local sequence = { Sequence = Sequence }

---A new sequence that is like `seq` but for the changes.
---@param seq tl.Sequence
---@param changes table<string, any>
---@return tl.Sequence
function sequence.derive(seq, changes)
  local fields = {}
  for _, field in ipairs(FIELDS) do
    fields[field[1]] = changes[field[1]] or seq[field[1]]
  end
  return Sequence.new(fields)
end

---@type tl.Parameter[]
sequence.OPTIONS = {
  { "fps", types.positive, "frames per second" },
  { "times", types.vector, "seconds, one for each frame" },
  { "unit", types.string, "of the values" },
  { "pixel_mm", types.positive, "the side of a pixel on the part" },
}

sequence.new = topic.define {
  name = "tl.sequence",
  summary = "A sequence from a tensor of frames.",
  arguments = { { "frames", types.stack, "shared if float32, and otherwise converted" } },
  options = sequence.OPTIONS,
  returns = { { "tl.Sequence", "the sequence" } },
  example = "print(tl.sequence(tl.randn { 10, 4, 6 }, { fps = 30 }))",
  run = function(frames, given)
    local times = given.times
    if given.fps and times then
      errors.raise "give fps or times, not both"
    elseif given.fps then
      times = core.zeros({ #frames }, "float64")
      for index = 1, #frames do
        times[index] = (index - 1) / given.fps
      end
    end
    return Sequence.new {
      frames = frames:dtype() == "float32" and frames or frames:to "float32",
      times = times,
      unit = given.unit,
      pixel_mm = given.pixel_mm,
      notes = {},
    }
  end,
}

return sequence
