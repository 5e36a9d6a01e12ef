-- Each frame against what a sound plate would show: measured (thermal contrast) or predicted from
-- an early frame (differential absolute contrast; Pilla and others, 2002).
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local half_space = require "thermolua.model.half_space"
local methods = require "thermolua.methods"
local types = require "thermolua.api.types"

local LEAST_REFERENCE_RISE = 0.1

---A contrast is (frame - level x pattern) x frame gain x pixel gain. What is left out is 1.
---@class tl.SoundModel
---@field levels tl.Tensor [frames]
---@field frame_gains? tl.Tensor [frames]
---@field pattern? tl.Tensor [pixels]
---@field pixel_gains? tl.Tensor [pixels]

---@param image tl.Tensor
---@return tl.Tensor copy [pixels], float64
local function flattened(image)
  return core.copy(image, "float64"):reshape { image:count() }
end

---The images take the place of the frames, unless those are the caller's.
---@param seq tl.Sequence
---@param extras tl.Extras
---@param curves tl.Cooling
---@param model tl.SoundModel
---@param listener tl.Reporter
---@return table
local function contrast_with(seq, extras, curves, model, listener)
  local frames = curves.frames
  local in_place = extras.expendable or not core.share_storage(frames, seq.frames)
  local images = core.to_contrast(
    in_place and frames or core.copy(frames, "float32"),
    model.levels,
    model.frame_gains or core.zeros({ #frames }, "float64") + 1,
    model.pattern or core.zeros({ frames[1]:count() }, "float64") + 1,
    model.pixel_gains or core.zeros({ frames[1]:count() }, "float64") + 1,
    listener
  )
  return {
    images = core.require_finite(images, "the contrast"),
    names = cooling.frame_names(curves),
    info = { notes = curves.notes },
  }
end

---DAC multiplies its reference frame up to the later rises, and that frame's noise with it. A lamp
---that comes on gradually leaves the first frames nearly cold, so those will not do.
---@param sound tl.Tensor a half-space's rise
---@return integer frame
local function first_warm_frame(sound)
  local frame, warm = 1, LEAST_REFERENCE_RISE * sound:max()
  while sound[frame] < warm do
    frame = frame + 1
  end
  return frame
end

methods.define {
  name = "dac",
  summary = "Differential absolute contrast: each frame less an early one, cooled as a half-space.",
  details = "It needs no sound area, and removes uneven heating until the back wall shows.",
  options = {
    {
      "reference",
      types.integer(1),
      "a frame in which no defect shows yet; by default the first with a tenth of the highest rise",
    },
  },
  example = "print(tl.dac(seq))",
  full_length = true,
  run = function(seq, given, extras)
    local curves = cooling.rises(seq, 2, extras.expendable)
    local sound = half_space.rise(cooling.course(curves), curves.times)
    given.reference = given.reference or first_warm_frame(sound)
    local reference = types.check(types.integer(1, #curves.frames), given.reference, "reference")
    local early = core.require_finite(curves.frames, "the frames")[reference]
    local model = { levels = sound / sound[reference], pattern = flattened(early) }
    return contrast_with(seq, extras, curves, model, given.progress)
  end,
}

---@param sound tl.Tensor
---@param frame integer
---@return number
local function divisor(sound, frame)
  if sound[frame] <= 0 then
    local problem = "this contrast divides by the sound area's rise, which is %g in frame %d"
    errors.raise(problem .. '; use kind = "absolute"', sound[frame], frame)
  end
  return sound[frame]
end

---Each takes the sound area's curve and the first frame's pixels.
---@type table<string, fun(sound: tl.Tensor, first: tl.Tensor): tl.SoundModel>
local KINDS = {
  absolute = function(sound)
    return { levels = sound }
  end,
  relative = function(sound)
    local gains = sound:clone()
    for frame = 1, #sound do
      gains[frame] = 1 / divisor(sound, frame)
    end
    return { levels = sound, frame_gains = gains }
  end,
  normalised = function(sound, first)
    local gains = core.where(first:le(0), 0, 1 / first)
    return { levels = sound / divisor(sound, 1), pattern = first, pixel_gains = gains }
  end,
}

methods.define {
  name = "contrast",
  summary = "Thermal contrast: each frame against the sound area's value in that frame.",
  details = "With T a pixel's rise and S the sound area's, absolute is T - S, relative is "
    .. "T / S - 1, and normalised is T / T(1) - S / S(1), or 0 where T(1) is not positive.",
  options = {
    {
      "kind",
      types.choice("absolute", "relative", "normalised"),
      "of contrast",
      default = "absolute",
    },
    { "labels", types.image, "S is the mean where these are 0; without them, the frame's median" },
  },
  example = 'print(tl.contrast(seq, { kind = "normalised", labels = labels }))',
  full_length = true,
  run = function(seq, given, extras)
    local curves = cooling.rises(seq, 2, extras.expendable)
    local sound = core.sound_curve(curves.frames, given.labels and seq:align(given.labels))
    local model = KINDS[given.kind](sound, flattened(curves.frames[1]))
    local result = contrast_with(seq, extras, curves, model, given.progress)
    result.info.sound = sound
    return result
  end,
}
