-- What our TIFF and MAT files keep of a sequence besides its frames (see docs/formats.md).
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local excitation = require "thermolua.model.excitation"
local json = require "thermolua.util.json"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

local metadata = {}

local FORMAT = { name = "thermolua sequence", version = 3 }

local WINDOW = options.record {
  { "x", types.integer(1), "the first column", required = true },
  { "y", types.integer(1), "the first row", required = true },
  { "bin", types.integer(1), "the side of a block", required = true },
  { "rows", types.integer(1), "of the full frame" },
  { "cols", types.integer(1), "of the full frame" },
}

---@type tl.Parameter[]
local FIELDS = {
  { "times", types.list(types.number()), "seconds" },
  { "lamp", types.list(types.number()), "the lamp's signal" },
  { "unit", types.string, "of the values" },
  { "pixel_mm", types.positive, "the side of a pixel" },
  { "saturation", types.number(), "in the unit of the values" },
  { "packing_error", types.positive, "the most that lossy packing changed a value" },
  { "window", WINDOW, "where it lies in the full frame" },
  { "measured", types.list(types.integer(0)), "runs of measured and other pixels, by turns" },
  { "prepared", types.table, "what prepare did" },
  { "notes", types.list(types.string), "such as that it is simulated" },
}

---@param mask tl.Tensor
---@return integer[] lengths of its runs of 1 and of 0 by turns, row after row
local function runs_of(mask)
  local runs = { 0 }
  for _, row in ipairs(mask:gt(0):totable()) do
    for _, value in ipairs(row) do
      runs[#runs + 1] = value ~= #runs % 2 and 0 or nil
      runs[#runs] = runs[#runs] + 1
    end
  end
  return runs
end

---@param file tl.SourceFile
---@return tl.Tensor? measured [rows, cols] of the whole file
function metadata.measured(file)
  if not file.measured then
    return nil
  end
  local pixels, done = file.rows * file.cols, 0
  local mask = core.zeros({ pixels }, "float32")
  for index, length in ipairs(file.measured) do
    if length > pixels - done then
      done = -1
      break
    elseif length > 0 then
      mask:slice(1, done + 1, done + length):assign(index % 2)
    end
    done = done + length
  end
  if done ~= pixels then
    errors.raise("%s: the metadata's measured pixels do not fit the frames", file.path)
  end
  return mask:reshape { file.rows, file.cols }
end

---@param seq tl.Sequence
---@return string json
function metadata.encode(seq)
  local fields = options.pick(FIELDS, seq)
  fields.times = seq.times and seq.times:totable()
  fields.lamp = seq.lamp and seq.lamp:totable()
  fields.measured = seq.measured and runs_of(seq.measured)
  fields.notes = #seq.notes > 0 and seq.notes or nil
  fields = options.resolve(FIELDS, fields)
  fields.shape = seq.frames:shape()
  return json.document(FORMAT, fields)
end

---Adds to a file's description what its metadata says, if that is ours.
---@param file tl.SourceFile
function metadata.apply(file)
  if not (file.metadata and file.metadata:find(FORMAT.name, 1, true)) then
    return
  end
  local document, problem = json.parse(file.metadata, FORMAT, file.path)
  if not document then
    error(problem, 0)
  end
  local record = options.record(FIELDS)
  local stored = types.check(record, options.pick(FIELDS, document), file.path .. ": the metadata")
  local notes = stored.notes or {}
  notes[#notes + 1] = file.notes
  -- A TIFF's pages may have been counted only as far as needed. Any other mismatch means that
  -- another program has edited the file.
  local count = stored.times and #stored.times or stored.lamp and #stored.lamp or file.frames
  if count < file.frames or (count > file.frames and file.format ~= "TIFF") then
    stored.times, stored.lamp, stored.prepared = nil, nil, nil
    notes[#notes + 1] = "the stored times do not fit the frames, and were left out"
  end
  local done = stored.prepared
  if done then -- Version 1 knew only flashes.
    local heating = done.excitation
      or { kind = done.flash and "flash" or "none", start_s = done.flash_s }
    done.excitation = types.check(excitation.TYPE, heating, file.path .. ": the stored excitation")
  end
  for name, value in pairs(stored) do
    file[name] = value
  end
  file.assumed_axes = nil
  file.notes = table.concat(notes, "\n")
end

return metadata
