-- tl.read: a recording from a file, a folder or a list of files.
local axes = require "thermolua.io.axes"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local folder = require "thermolua.io.folder"
local io_options = require "thermolua.io.options"
local joints = require "thermolua.io.joints"
local losses = require "thermolua.io.losses"
local metadata = require "thermolua.io.metadata"
local names = require "thermolua.io.names"
local options = require "thermolua.api.options"
local progress = require "thermolua.api.progress"
local record = require "thermolua.util.record"
local rectangle = require "thermolua.util.rectangle"
local sequence = require "thermolua.sequence"
local source = require "thermolua.io.source"
local stream = require "thermolua.io.stream"
local text = require "thermolua.util.text"
local times = require "thermolua.io.times"
local topic = require("thermolua.api").topic "recordings"
local types = require "thermolua.api.types"

---@param file tl.SourceFile
---@param given table<string, any>
local function check_is_recording(file, given)
  local long_axes = 0
  for axis = 1, #file.shape - 2 do
    long_axes = long_axes + (file.shape[axis] > 1 and 1 or 0)
  end
  if long_axes > 1 then
    local cause = "expected [frames, rows, cols], got %s; tl.load reads any array"
    errors.raise("%s: " .. cause, file.path, errors.shape(file.shape))
  end
  io_options.check_heeded(file, given)
end

---Each note once, with the first file that has it if there are several files.
---@param described tl.SourceFile[]
---@param notes string[]
local function gather_notes(described, notes)
  local seen, stacks = {}, 0
  for _, file in ipairs(described) do
    stacks = stacks + (file.frames > 1 and 1 or 0)
    for note in (file.notes or ""):gmatch "[^\n]+" do
      local prefix = #described > 1 and names.base(file.path) .. ": " or ""
      notes[#notes + 1], seen[note] = not seen[note] and prefix .. note or nil, true
    end
  end
  if stacks > 0 and #described > 1 then
    notes[#notes + 1] = ("%d files were joined end to end, as one recording"):format(#described)
  end
  for index, note in ipairs(notes) do
    notes[index] = text.line(note)
  end
end

---The unit and the saturation level, which a scale or an offset changes.
---@param file tl.SourceFile
---@param given table<string, any>
---@return string?, number?
local function unit_and_saturation(file, given)
  local scale, offset = given.scale or 1, given.offset or 0
  local unit = scale == 1 and offset == 0 and file.unit and text.line(file.unit) or nil
  local saturation = scale > 0 and file.saturation and file.saturation * scale + offset
  return given.unit or unit, saturation and core.from_table({ saturation }, "float32")[1] or nil
end

---@param described tl.SourceFile[] with their shares
---@param step integer
---@return tl.Tensor? lamp nil unless every frame that is read has a value
local function lamp_of(described, step)
  local values = {}
  for _, file in ipairs(described) do
    for taken = 0, (file.count or 0) - 1 do
      if not (file.lamp and file.lamp[file.first + taken * step]) then
        return nil
      end
      values[#values + 1] = file.lamp[file.first + taken * step]
    end
  end
  return core.from_table(values, "float64")
end

---@param described tl.SourceFile[]
---@param crop? tl.Rectangle
---@return tl.Tensor? measured what every file has measured
local function measured_in(described, crop)
  local measured
  for _, file in ipairs(described) do
    local own = metadata.measured(file)
    measured = own and measured and own * measured or own or measured
  end
  return measured and crop and rectangle.view(measured, crop):clone() or measured
end

---@param named string|string[]
---@param given table<string, any>
---@param may_stream? boolean
---@return tl.Sequence
local function read(named, given, may_stream)
  if given.fps and given.times then
    errors.raise "give fps or times, not both"
  end
  local settings, notes = io_options.for_core(given), {}
  local paths = folder.paths(named, settings, notes)
  local described, count = source.describe(paths, settings, notes)
  local model, range = described[1], given.frames or {}
  check_is_recording(model, given)
  local first, last = range[1] or 1, range[2] or count
  if math.max(first, last) > count then
    errors.raise("frames asks for frame %d, and there are %d", math.max(first, last), count)
  end
  local parts = source.share_out(described, first, last, given.step)
  local window = source.window(model, given.crop, given.step)
  local frames, stamps, lost ---@type tl.Frames, tl.Tensor, tl.ReadLosses
  local taken = (last - first) // given.step + 1
  if may_stream and stream.is_needed(taken, window) then
    frames, stamps, lost =
      stream.open({ files = parts, settings = settings, window = window }, taken)
  else
    frames, stamps, lost = core.read_files(parts, settings, window, "float32", given.progress)
  end
  losses.check_rounding(frames, lost, model.path)
  axes.check(frames, model)
  if given.pattern ~= "*" then
    joints.check(frames, parts)
  end
  local unit, saturation = unit_and_saturation(model, given)
  local seq = sequence.of(frames, {
    times = times.of_frames(described, stamps, given, notes),
    lamp = given.lamp or lamp_of(described, given.step),
    unit = unit,
    pixel_mm = given.pixel_mm or model.pixel_mm,
  })
  local packing_error = losses.packing_error(parts, lost, given.scale or 1, unit, notes)
  gather_notes(described, notes)
  local origin = { paths = paths, format = model.format }
  files.protect(origin, paths)
  files.protect(frames, paths)
  local prepared = #described == 1 and model.prepared or nil
  return sequence.derive(seq, {
    source = origin,
    notes = notes,
    saturation = saturation,
    packing_error = packing_error,
    window = given.crop
        and sequence.window_within(model.window, model.rows, model.cols, window.x, window.y, 1)
      or model.window,
    measured = measured_in(described, given.crop),
    excitation = prepared and record(prepared.excitation),
    prepared = prepared and record(prepared),
  })
end

topic.define {
  name = "tl.read",
  summary = "A recording from a file, a folder of frames or a list of files.",
  details = "Reads TIFF, text, MATLAB, HDF5, NPY, NPZ, grey PNG, raw binary, FLIR's SEQ, CSQ, "
    .. "JPEG, FPF and SFMOV, PTW, InfraTec IRB, Telops HCC and EchoTherm RAW, which it tells apart "
    .. "by their content. fps, times, unit and pixel_mm take the place of the file's own. Only the "
    .. "frames and the rectangle asked for are held in memory. Whatever is left out or doubtful is "
    .. "in seq.notes.",
  arguments = {
    { "path", types.either(types.path, types.list(types.path)), "a file, a folder or files" },
  },
  options = io_options.read,
  returns = { { "tl.Sequence", "the recording, as float32" } },
  example = 'print(tl.read("plate.tif", { frames = { 1, 20 }, crop = { x = 5, width = 40 } }))',
  run = read,
}

local reading = {}

---As tl.read, but the frames are a reel if they are too large to hold beside an inspection.
---@param path string|string[]
---@param given table<string, any> the options of tl.read
---@return tl.Sequence
function reading.open(path, given)
  return read(path, options.resolve(io_options.read, given), true)
end

---Does some work on such a recording. Its passes report their progress, by default in a bar.
---@param path string|string[]
---@param given table<string, any> the options of tl.read
---@param work fun(seq: tl.Sequence): ...
---@return any ... what that returns
function reading.streamed(path, given, work)
  local erase_bar
  given = options.resolve(io_options.read, given)
  if given.progress == nil then
    given.progress, erase_bar = progress.bar()
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      if erase_bar then
        erase_bar()
      end
      collectgarbage() -- A reel's open files look small to Lua, but may fill a disk.
    end,
  })
  return work(read(path, given, true))
end

return reading
