-- The images that the review page shows, in sets through which an inspector steps.
local core = require "thermolua.core"
local digest = require "thermolua.report.digest"
local errors = require "thermolua.api.errors"
local methods = require "thermolua.methods.builtin"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local wording = require "thermolua.sequence.wording"

---@class tl.View
---@field name string
---@field caption string
---@field unit string
---@field colormap string
---@field images tl.Tensor [images, rows, cols]
---@field names string[]
---@field range? number[] of the colours; by default each image has its own
---@field times? number[] of the recording's images; without a time base, their frames

local views = {}

local TSR_IMAGES = 10

---@param means tl.Digest
---@return tl.View
function views.recording(means)
  local seq, ends, names, times = means.seq, means.ends, {}, {}
  for span, last in ipairs(ends) do
    local first, frames = (ends[span - 1] or 0) + 1, digest.span_name(ends, span)
    times[span] = seq.times and seq.times[span] or (first + last) / 2
    names[span] = seq.times and ("%s s, %s"):format(text.number("%.3g", times[span]), frames)
      or frames
  end
  local rises = seq.prepared ~= nil and seq.prepared.cold_frames > 0
  return {
    name = "Recording",
    caption = rises and "The rise above the cold frames." or "The frames that were searched.",
    unit = seq.unit and wording.unit(seq.unit) or "",
    colormap = "inferno",
    images = seq.frames,
    names = names,
    times = times,
  }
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

---Its images are evenly spread over the logarithm of time.
---@param tsr tl.Tsr
---@param order integer
---@param means tl.Digest that it was made of
---@return tl.View
local function derivative_view(tsr, order, means)
  local images, names, times, frame = {}, {}, tsr.times, 0
  for step = 1, math.min(TSR_IMAGES, #times) do
    local time = times[1] * (times[#times] / times[1]) ^ (step / (TSR_IMAGES + 0.5))
    frame = math.max(math.floor(times:le(time):sum()), frame + 1)
    if frame <= #times then
      images[step], names[step] = tsr:derivative(order, frame), tsr.names[frame]
    end
  end
  return {
    name = order == 1 and "TSR 1st" or "TSR 2nd",
    caption = ("The %s derivative of ln(rise) by ln(t)."):format(
      order == 1 and "first" or "second"
    ),
    unit = "",
    colormap = "grey",
    images = tl.stack(images),
    names = digest.renamed(means, names),
  }
end

---@param work tl.InspectionWork
---@return tl.View?
local function phase_view(work)
  local seq = work.seq
  local is_periodic = seq.excitation ~= nil and seq.excitation.kind == "periodic"
  local result = attempt(is_periodic and "lockin" or "ppt", is_periodic and seq or work.digest.seq)
  return result
    and {
      name = "Phase",
      caption = is_periodic and "The lock-in phase lag." or "The pulsed phase (PPT).",
      unit = "rad",
      colormap = "grey",
      images = is_periodic and result.images:slice(1, 2, 2) or result.phase,
      names = is_periodic and { result.names[2] } or digest.renamed(work.digest, result.names),
    }
end

---@param means tl.Digest
---@return tl.View?
local function components_view(means)
  local result = attempt("pct", means.seq)
  return result
    and {
      name = "PCT",
      caption = ("Principal components%s."):format(means.note and ", " .. means.note or ""),
      unit = "",
      colormap = "grey",
      images = result.images,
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
      images = tl.stack { found.thickness_map, found.depth_map },
      names = { "thickness", "depth" },
      range = { 0, 1.1 * values.high },
    }
end

---Every view but the recording.
---@param work tl.InspectionWork
---@return tl.View[]
function views.derived(work)
  local found, tsr, list = work.found, attempt("tsr", work.digest.seq), {}
  if tsr then
    list = { derivative_view(tsr, 1, work.digest), derivative_view(tsr, 2, work.digest) }
  end
  list[#list + 1] = phase_view(work)
  list[#list + 1] = components_view(work.digest)
  list[#list + 1] = thickness_view(found)
  list[#list + 1] = {
    name = "Map",
    caption = ("The distance from the sound part. The threshold is %s."):format(
      text.number("%.1f", found.threshold)
    ),
    unit = "noise units",
    colormap = "viridis",
    images = tl.stack { core.where(found.labels:lt(0), 0 / 0, found.map) },
    names = { "map" },
    range = { 0, 3 * found.threshold },
  }
  return list
end

return views
