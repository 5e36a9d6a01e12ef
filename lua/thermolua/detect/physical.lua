-- The trial for a shot that follows the model: its sound part, and the courses that defects take.
local core = require "thermolua.core"
local delaminated = require "thermolua.detect.delaminated"
local layers = require "thermolua.model.layers"
local margins = require "thermolua.model.margins"
local nominal = require "thermolua.detect.nominal"
local pixels = require "thermolua.image.pixels"
local reference = require "thermolua.detect.reference"
local structure = require "thermolua.detect.structure"
local walls = require "thermolua.model.walls"

local physical = {}

-- The depths that are looked for go up by this factor.
local DEPTH_STEP = 1.5

---@param shot tl.Shot
---@param scale? tl.Scale
---@param signs { drain: tl.Tensor, pad_ups: tl.Tensor }
---@param given table
---@return tl.SoundPart
function physical.sound_part(shot, scale, signs, given)
  if given.reference then
    return reference.sound_part(shot, given.reference, given)
  end
  local damaged = delaminated.find(shot, signs.drain)
  if not (scale and given.thickness_mm) then
    return structure.find(shot, damaged, signs.pad_ups)
  end
  local disagreeing, wall = nominal.compare(shot, scale, given.thickness_mm)
  local agreeing = shot.sure * (1 - damaged:maximum(disagreeing))
  if not core.erode(agreeing, 2 * shot.sigmas[#shot.sigmas]):any() then
    local expected = walls.predict(shot.table, wall, shot.sigmas, shot.part)
    return { contrast = expected, doubt = shot.doubt, candidates = 0 * agreeing, wall = wall }
  end
  local sound = structure.find(shot, damaged:maximum(disagreeing), signs.pad_ups)
  if core.is_tensor(given.thickness_mm) and disagreeing:any() then
    local expected = walls.predict(shot.table, wall, shot.sigmas, shot.part)
    sound.contrast = core.where(disagreeing, expected, sound.contrast)
    sound.wall, sound.base = core.where(disagreeing, wall, sound.wall), nil
  end
  return sound
end

---Gaps from as shallow as the frame rate shows to as deep as the shot reaches, each as resistive
---as the laminate above it and a few times as wide as deep; and walls, whose contrast stays.
---@param shot tl.Shot
---@param wall number
---@return tl.Tensor [templates, spans after the first]
local function templates_for(shot, wall)
  local sound = layers.with(shot.fit.plate, { wall = wall, resistance = 0 })
  local depth = math.min(0.9 * wall, walls.reach(shot.table, 5 * margins.LEAST_CONTRAST))
  local plates = { layers.with(sound, { wall = depth }), layers.with(sound, { wall = depth / 2 }) }
  repeat
    local gap = { depth = depth, resistance = depth, escape = 2 * depth ^ 2 }
    plates[#plates + 1], depth = layers.with(sound, gap), depth / DEPTH_STEP
  until depth ^ 2 < 2 * shot.timing.mean_ages[1] or #plates >= #shot.contrast
  return layers.ratios(shot.timing, plates, sound):slice(2, 2, #shot.contrast) - 1
end

---The first span is 1 everywhere, and is left out.
---@param shot tl.Shot
---@param sound tl.SoundPart
---@return tl.Trial
function physical.trial(shot, sound)
  local part, base = shot.part, sound.base
  local function later(stack)
    return stack:slice(1, 2, #stack)
  end
  local trial = {
    images = later(shot.contrast),
    smooth_px = margins.SMOOTH_PX,
    part = part,
    precision = shot.noise.precision,
    least_noise = margins.LEAST_NOISE,
    background = later(sound.contrast),
    doubt = later(sound.doubt),
    candidates = pixels.or_else(sound.candidates * shot.sure, shot.sure),
    refit = base and { base = base == 0 and 0 or later(base), degree = structure.DEGREE },
    templates = templates_for(shot, pixels.quantile(sound.wall, part, 0.9)),
  }
  if not base then
    -- A background that follows the structure follows some of the noise too. Smoothing it gives
    -- that noise back, and smoothing twice keeps the structure's edges (Tukey's twicing).
    local followed = sound.candidates:any() and trial.background or trial.images
    local once = pixels.blur(followed, margins.GRAIN_PX, part)
    trial.noise = trial.images - once - pixels.blur(followed - once, margins.GRAIN_PX, part)
  end
  return trial
end

return physical
