-- A recording: frames, and what is known of their times, unit and scale.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local reels = require "thermolua.sequence.reel"
local text = require "thermolua.util.text"
local timing = require "thermolua.sequence.timing"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "recordings"
local types = require "thermolua.api.types"
local wording = require "thermolua.sequence.wording"

---Where a sequence's pixels lie in the recording that it was cropped or binned from.
---@class tl.Window
---@field x integer the column there of its first pixel
---@field y integer the row
---@field bin integer how many pixels there make the side of one
---@field rows? integer the size of that recording, if known
---@field cols? integer

local FIELDS = {
  { "frames", "tl.Tensor", "[frames, rows, cols], float32" },
  { "times", "tl.Tensor?", "seconds, one for each frame; since the heating began, once prepared" },
  {
    "lamp",
    "tl.Tensor?",
    "the lamp's signal in any unit, one value for each frame, if it was recorded",
  },
  { "unit", "string?", 'of the values, such as "C", "K" or "counts"' },
  { "pixel_mm", "number?", "the side of a pixel on the part" },
  { "saturation", "number?", "the value at which the camera clips, if the file says" },
  {
    "packing_error",
    "number?",
    "the most that lossy packing changed a value as it was read, in their unit; nil if nothing",
  },
  { "source", "{ paths: string[], format: string }?", "the files that it was read from" },
  { "notes", "string[]", "what the reader found worth telling" },
  { "window", "tl.Window?", "where it lies in the full frame, after a crop or binning" },
  {
    "measured",
    "tl.Tensor?",
    "[rows, cols]: 0 where prepare only filled values in, else 1; nil if all is 1",
  },
  { "excitation", "tl.Excitation?", "the heating, which prepare finds; nil before it" },
  { "prepared", "tl.Preparation?", "what prepare did; nil before it" },
  { "generated", "integer?", "how many of the last frames tl.augment added; nil in a recording" },
}

---@param seq tl.Sequence
---@return string
local function summary(seq)
  local count, rows, cols = table.unpack(seq.frames:shape())
  local parts = { ("%s of %d x %d pixels"):format(text.counted(count, "frame"), cols, rows) }
  local rate = seq.times and timing.rate(seq.times:totable())
  parts[#parts + 1] = rate and text.number("%.4g", rate) .. " Hz"
    or not seq.times and "no times"
    or nil
  parts[#parts + 1] = seq.unit and "in " .. wording.unit(seq.unit)
  parts[#parts + 1] = seq.pixel_mm and text.number("%.4g", seq.pixel_mm) .. " mm a pixel"
  parts[#parts + 1] = seq.prepared and "prepared"
  local lines = { "sequence: " .. table.concat(parts, ", ") }
  for _, note in ipairs(seq.notes) do
    lines[#lines + 1] = "  note: " .. text.line(note)
  end
  for _, step in ipairs(seq.prepared and seq.prepared.steps or {}) do
    lines[#lines + 1] = "  " .. text.line(step)
  end
  return table.concat(lines, "\n")
end

---Raises unless the frames, the times and the lamp's signal go together.
---@param frames any
---@param times any
---@param lamp any
local function check_parts(frames, times, lamp)
  types.check(reels.TYPE, frames, "frames")
  if times ~= nil and #types.check(types.vector, times, "times") ~= #frames then
    errors.raise("expected a time for each of the %d frames, got %d", #frames, #times)
  end
  if
    lamp ~= nil
    and (#types.check(types.vector, lamp, "lamp") ~= #frames or lamp:isfinite():min() < 1)
  then
    errors.raise("lamp must hold a finite value for each of the %d frames", #frames)
  end
  timing.check(times and times:totable() or {})
end

local Sequence = topic.class {
  name = "tl.Sequence",
  variable = "seq",
  label = "a sequence",
  summary = "A recording. What the file and the caller do not give is nil, and never invented.",
  fields = FIELDS,
  delegates = {
    ["thermolua.sequence.parts"] = { "crop", "range", "bin", "align" },
    ["thermolua.sequence.probes"] = { "curve", "profile" },
    ["thermolua.prepare"] = { "prepare" },
    ["thermolua.prepare.check"] = { "check" },
    ["thermolua.io.save"] = { "save" },
    ["thermolua.plot.sequences"] = { "plot", "show" },
  },
  validate = function(seq)
    check_parts(seq.frames, seq.times, seq.lamp)
    local shape = seq.measured ~= nil and types.check(types.image, seq.measured, "measured"):shape()
    local _, rows, cols = table.unpack(seq.frames:shape())
    if shape and (shape[1] ~= rows or shape[2] ~= cols) then
      errors.raise("measured must have the shape of a frame, got %s", errors.shape(shape))
    end
  end,
  tostring = summary,
  advice = function(value)
    if core.is_tensor(value) then
      return "wrap it: tl.sequence(tensor, { fps = ... })"
    end
    return type(value) == "string" and "read it first: tl.read(path)" or nil
  end,
}

local sequence = { Sequence = Sequence }

---@param seq tl.Sequence
---@return integer
function Sequence.metatable.__len(seq)
  return #seq.frames
end

---A new sequence that is like `seq` but for the changes. A change to false removes the field.
---@param seq tl.Sequence
---@param changes table<string, any>
---@return tl.Sequence
function sequence.derive(seq, changes)
  local fields = {}
  for _, field in ipairs(FIELDS) do
    local change = changes[field[1]]
    fields[field[1]] = change == nil and seq[field[1]] or change or nil
  end
  return Sequence.new(fields)
end

---The window of the part of some frames that starts at x, y and is then binned.
---@param outer? tl.Window that of the frames, unless they are full ones
---@param rows integer of the frames
---@param cols integer
---@param x integer
---@param y integer
---@param bin integer
---@return tl.Window
function sequence.window_within(outer, rows, cols, x, y, bin)
  outer = outer or { x = 1, y = 1, bin = 1, rows = rows, cols = cols }
  return {
    x = outer.x + (x - 1) * outer.bin,
    y = outer.y + (y - 1) * outer.bin,
    bin = outer.bin * bin,
    rows = outer.rows,
    cols = outer.cols,
  }
end

---@type tl.Parameter[]
sequence.OPTIONS = {
  { "fps", types.positive, "frames per second" },
  { "times", types.vector, "seconds, one for each frame" },
  { "unit", types.string, "of the values" },
  { "pixel_mm", types.positive, "the side of a pixel on the part" },
  { "lamp", types.vector, "the lamp's signal, one value for each frame" },
}

---@param frames tl.Frames
---@param given table<string, any> sequence.OPTIONS, resolved
---@return tl.Sequence
function sequence.of(frames, given)
  local times = given.times and given.times:to "float64"
  if given.fps and times then
    errors.raise "give fps or times, not both"
  elseif given.fps then
    times = (tl.arange(#frames) - 1) / given.fps
  end
  check_parts(frames, times, given.lamp)
  local is_wide = not reels.is_reel(frames) and frames:dtype() ~= "float32"
  return Sequence.new {
    frames = is_wide and frames:to "float32" or frames,
    times = times,
    lamp = given.lamp and given.lamp:to "float64",
    unit = given.unit,
    pixel_mm = given.pixel_mm,
    notes = {},
  }
end

sequence.new = topic.define {
  name = "tl.sequence",
  summary = "A sequence from a tensor of frames.",
  arguments = { { "frames", types.stack, "shared if float32, and otherwise converted" } },
  options = sequence.OPTIONS,
  returns = { { "tl.Sequence", "the sequence" } },
  example = "print(tl.sequence(tl.randn { 10, 4, 6 }, { fps = 30 }))",
  run = sequence.of,
}

return sequence
