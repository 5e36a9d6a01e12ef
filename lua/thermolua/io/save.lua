-- tl.save and seq:save: tensors and sequences to files, in the format that the name ends in.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local metadata = require "thermolua.io.metadata"
local text = require "thermolua.util.text"
local topic = require("thermolua.api").topic "arrays"
local types = require "thermolua.api.types"

---@alias tl.Writers table<string, fun(draft: string, value: any)>

---@type tl.Writers
local TENSOR_WRITERS = {
  npy = core.write_npy,
  tif = function(draft, t)
    core.write_tiff(draft, t, json.encode { shape = t:shape() })
  end,
  mat = function(draft, t)
    core.write_mat(draft, "data", t)
  end,
  csv = function(draft, t)
    local shape = t:shape()
    if #shape > 2 then
      errors.raise("CSV holds a matrix, got the shape %s; use .npy or .tif", errors.shape(shape))
    end
    core.write_csv(draft, #shape == 1 and t:reshape { shape[1], 1 } or t)
  end,
}

---@type tl.Writers
local SEQUENCE_WRITERS = {
  npy = function(draft, seq)
    core.write_npy(draft, seq.frames)
  end,
  tif = function(draft, seq)
    core.write_tiff(draft, seq.frames, metadata.encode(seq))
  end,
  -- We read back only the metadata. The other variables repeat it for people in MATLAB.
  mat = function(draft, seq)
    local variables = { "frames", seq.frames, "thermolua", metadata.encode(seq) }
    local function add(name, value)
      if value then
        table.move({ name, value }, 1, 2, #variables + 1, variables)
      end
    end
    add("times", seq.times)
    add("unit", seq.unit and text.valid(seq.unit))
    add("pixel_mm", seq.pixel_mm and core.from_table({ seq.pixel_mm }, "float64"))
    core.write_mat(draft, table.unpack(variables))
  end,
}

---@param writers tl.Writers
---@param endings string for the message
---@param path string
---@param value any
local function save(writers, endings, path, value)
  local extension = files.extension(path)
  local write = writers[extension == "tiff" and "tif" or extension]
  if not write then
    errors.raise("%s: expected a name that ends in %s", path, endings)
  end
  files.write_whole(path, function(draft)
    write(draft, value)
  end)
end

topic.define {
  name = "tl.save",
  summary = "Writes a tensor as .npy, .tif, .csv or .mat, with every digit.",
  details = "In a MAT file the variable is `data`, and a stack is rows x cols x frames.",
  arguments = {
    { "path", types.path, "its ending picks the format" },
    { "t", types.tensor, "for CSV, a vector or a matrix" },
  },
  example = 'tl.save("first.npy", seq.frames[1])',
  run = function(path, t)
    save(TENSOR_WRITERS, ".npy, .tif, .csv or .mat", path, t)
  end,
}

local methods = {}

methods.save = {
  summary = "Writes the recording as .tif, .mat or .npy.",
  details = "TIFF and MAT keep the times, lamp, unit, pixel size, saturation level, packing error, "
    .. "notes and what prepare did. NPY has room for the frames only.",
  arguments = { { "path", types.path, "its ending picks the format" } },
  example = 'seq:save "copy.tif"',
  run = function(seq, path)
    save(SEQUENCE_WRITERS, ".tif, .mat or .npy", path, seq)
  end,
}

return methods
