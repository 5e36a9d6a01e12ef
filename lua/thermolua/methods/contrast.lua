-- Each frame against what a sound plate would show: measured (thermal contrast) or predicted from
-- an early frame (differential absolute contrast; Pilla and others, 2002).
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local half_space = require "thermolua.model.half_space"
local methods = require "thermolua.methods"
local progress = require "thermolua.api.progress"
local types = require "thermolua.api.types"

local LEAST_REFERENCE_RISE = 0.1

---The images take the place of the frames, unless those are the caller's.
---@param seq tl.Sequence
---@param extras tl.Extras
---@param curves tl.Cooling
---@param listener? function|false
---@param contrast_of fun(image: tl.Tensor, frame: integer): tl.Tensor
---@return table
local function frame_by_frame(seq, extras, curves, listener, contrast_of)
  local in_place = extras.expendable or not core.share_storage(curves.frames, seq.frames)
  local images = in_place and curves.frames or core.zeros(curves.frames:shape(), "float32")
  for frame, image in ipairs(curves.frames) do
    images[frame] = contrast_of(image, frame)
    progress.report(listener, frame, #images, "contrast")
  end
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
    local early = core.require_finite(curves.frames, "the frames")[reference]:clone()
    return frame_by_frame(seq, extras, curves, given.progress, function(image, frame)
      return image - early * (sound[frame] / sound[reference])
    end)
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

---Each makes the function that gives a frame's contrast.
---@type table<string, fun(sound: tl.Tensor, first: tl.Tensor): function>
local KINDS = {
  absolute = function(sound)
    return function(image, frame)
      return image - sound[frame]
    end
  end,
  relative = function(sound)
    return function(image, frame)
      return image / divisor(sound, frame) - 1
    end
  end,
  normalised = function(sound, first)
    local unheated = first:le(0)
    return function(image, frame)
      return core.where(unheated, 0, image / first - sound[frame] / divisor(sound, 1))
    end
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
    local result = frame_by_frame(
      seq,
      extras,
      curves,
      given.progress,
      KINDS[given.kind](sound, curves.frames[1]:clone())
    )
    result.info.sound = sound
    return result
  end,
}
