-- The images that the review page shows, in sets through which an inspector steps.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local methods = require "thermolua.methods.builtin"
local spans = require "thermolua.model.spans"
local text = require "thermolua.util.text"
local wording = require "thermolua.sequence.wording"

---@class tl.View
---@field name string
---@field caption string
---@field unit string
---@field colormap string
---@field images tl.Tensor[]
---@field names string[]
---@field range? number[] of the colours; by default each image has its own
---@field times? number[] of the recording's images; without a time base, their frames

local views = {}

-- Frames are averaged over spans until they have this many pixels in all, or are this few.
local MOST_PIXELS, FEWEST_SPANS, MOST_SPANS = 6e6, 48, 300

local TSR_IMAGES, PCT_FRAMES = 10, 128

---Spans lengthen with time as the cooling slows, unless the heating has no beginning to cool from.
---@param seq tl.Sequence
---@return integer[] ends each span's last frame
local function span_ends(seq)
  local frames, rows, cols = table.unpack(seq.frames:shape())
  local count =
    math.min(frames, MOST_SPANS, math.max(FEWEST_SPANS, math.floor(MOST_PIXELS / (rows * cols))))
  local kind, ends = seq.excitation and seq.excitation.kind or "none", {}
  for span = 1, count do
    local share = span / count
    local last = (kind == "none" or kind == "periodic") and frames * share or frames ^ share
    ends[span] = math.max(math.floor(last + 0.5), (ends[span - 1] or 0) + 1)
  end
  return ends
end

---@param stack tl.Tensor
---@param count? integer
---@return tl.Tensor[]
local function images_of(stack, count)
  local list = {}
  for index = 1, count or #stack do
    list[index] = stack[index]
  end
  return list
end

---@param seq tl.Sequence
---@return tl.View view
---@return tl.Tensor stack of its images
function views.recording(seq)
  local ends, names, times = span_ends(seq), {}, {}
  local stack = #ends == #seq.frames and seq.frames or spans.means(seq.frames, ends)
  for span, last in ipairs(ends) do
    local first = (ends[span - 1] or 0) + 1
    local frames = first == last and ("frame %d"):format(last)
      or ("frames %d to %d"):format(first, last)
    times[span] = seq.times and seq.times:slice(1, first, last):mean() or (first + last) / 2
    names[span] = seq.times and ("%s s, %s"):format(text.number("%.3g", times[span]), frames)
      or frames
  end
  local rises = seq.prepared ~= nil and seq.prepared.cold_frames > 0
  return {
    name = "Recording",
    caption = rises and "The rise above the cold frames." or "The frames that were searched.",
    unit = seq.unit and wording.unit(seq.unit) or "",
    colormap = "inferno",
    images = images_of(stack),
    names = names,
    times = times,
  },
    stack
end

---A method that cannot take this recording has no view. The report says why.
---@param name string
---@param seq tl.Sequence
---@return table? result
local function attempt(name, seq)
  local made, result = pcall(methods.by_name[name].call, seq, { prepare = false, progress = false })
  if not made and errors.is_interrupt(result) then
    error(result, 0)
  end
  return made and result or nil
end

---@param tsr tl.Tsr
---@param order integer
---@return tl.View
local function derivative_view(tsr, order)
  local images, names, frame = {}, {}, 0
  for step = 1, math.min(TSR_IMAGES, #tsr.times) do
    frame = math.max(math.floor((#tsr.times) ^ (step / (TSR_IMAGES + 0.5))), frame + 1)
    images[step], names[step] = tsr:derivative(order, frame), tsr.names[frame]
  end
  return {
    name = order == 1 and "TSR 1st" or "TSR 2nd",
    caption = ("The %s derivative of ln(rise) by ln(t)."):format(
      order == 1 and "first" or "second"
    ),
    unit = "",
    colormap = "grey",
    images = images,
    names = names,
  }
end

---@param seq tl.Sequence
---@return tl.View?
local function phase_view(seq)
  local is_periodic = seq.excitation ~= nil and seq.excitation.kind == "periodic"
  local result = attempt(is_periodic and "lockin" or "ppt", seq)
  return result
    and {
      name = "Phase",
      caption = is_periodic and "The lock-in phase lag." or "The pulsed phase (PPT).",
      unit = "rad",
      colormap = "grey",
      images = is_periodic and { result.images[2] } or images_of(result.phase),
      names = is_periodic and { result.names[2] } or result.names,
    }
end

---@param seq tl.Sequence
---@return tl.View?
local function components_view(seq)
  local bin = math.ceil(#seq.frames / PCT_FRAMES)
  local result = attempt("pct", bin > 1 and seq:bin { frames = bin } or seq)
  return result
    and {
      name = "PCT",
      caption = bin > 1 and ("Principal components, of means of %d frames."):format(bin)
        or "Principal components.",
      unit = "",
      colormap = "grey",
      images = images_of(result.images),
      names = result.names,
    }
end

---@param found tl.Detection
---@return tl.View?
local function thickness_view(found)
  local values = core.value_range(found.thickness_map, 0.02)
  return values
    and {
      name = "Thickness",
      caption = "To the back wall or the damage, and the depth of the first reflector.",
      unit = "mm",
      colormap = "viridis",
      images = { found.thickness_map, found.depth_map },
      names = { "thickness", "depth" },
      range = { 0, 1.1 * values.high },
    }
end

---Every view but the recording.
---@param work tl.InspectionWork
---@return tl.View[]
function views.derived(work)
  local found, tsr, list = work.found, attempt("tsr", work.seq), {}
  if tsr then
    list = { derivative_view(tsr, 1), derivative_view(tsr, 2) }
  end
  list[#list + 1] = phase_view(work.seq)
  list[#list + 1] = components_view(work.seq)
  list[#list + 1] = thickness_view(found)
  list[#list + 1] = {
    name = "Map",
    caption = ("The distance from the sound part. The threshold is %s."):format(
      text.number("%.1f", found.threshold)
    ),
    unit = "noise units",
    colormap = "viridis",
    images = { core.where(found.labels:lt(0), 0 / 0, found.map) },
    names = { "map" },
    range = { 0, 3 * found.threshold },
  }
  return list
end

return views
