-- One recording, explained as far as it can be without knowing the part's structure: the heating,
-- the surface, reflections and the plate's own cooling are taken out, and what is left is each
-- pixel's contrast to a half-space. Maps, depths and detection all start from here.
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local edges = require "thermolua.model.edges"
local imprint = require "thermolua.model.imprint"
local layers = require "thermolua.model.layers"
local margins = require "thermolua.model.margins"
local noise = require "thermolua.image.noise"
local pixels = require "thermolua.image.pixels"
local plate = require "thermolua.model.plate"
local reflection = require "thermolua.model.reflection"
local rises = require "thermolua.model.rises"
local spreading = require "thermolua.model.spreading"
local surface = require "thermolua.model.surface"
local tl = require("thermolua.api").public
local units = require "thermolua.model.units"
local walls = require "thermolua.model.walls"

local shots = {}

shots.REASONS = {
  no_heating = "The recording has no flash or other heating from which to count time.",
  no_time_base = "The recording has no time base; give fps.",
  few_frames = ("There are fewer than %d frames after the heating began."):format(
    rises.LEAST_FRAMES
  ),
  no_cooling = "The sound material does not cool as a heated plate does.",
}

---@class tl.Shot
---@field curves tl.Cooling
---@field timing tl.Timing
---@field baseline number what the frames would read without the heating
---@field surface tl.Surface
---@field spreading tl.Spreading
---@field reflection? tl.Reflection
---@field part tl.Tensor the mask of what can be inspected
---@field sure tl.Tensor the mask of where marks leave little doubt
---@field sigmas tl.Tensor [spans], how far heat has spread sideways, in pixels
---@field contrast tl.Tensor [spans, rows, cols], the logarithm of the rise over a half-space's
---@field noise tl.PixelNoise of the contrast
---@field doubt tl.Tensor of the contrast's shape: how far the model may be off, as a deviation
---@field fit tl.PlateFit of the most ordinary pixels
---@field ordinary tl.Tensor their mask
---@field table tl.WallTable
---@field wall tl.Tensor how far away each pixel's first reflector seems, in root seconds
---@field wall_error tl.Tensor relative

---Divides the rises by what the surface predicts, and takes off any reflection.
---@param risen tl.Rises
---@return tl.Shot shot as far as its doubt
---@return tl.Tensor ratios
local function divide_by_surface(risen)
  local seen, timing, images, part = risen.surface, risen.timing, risen.images, risen.surface.part
  local flow, predicted = spreading.fit_edges(seen, images, timing, risen.texture)
  local sigmas = surface.sigmas(seen, flow, timing.times):maximum(0.1)
  local ratios = core.where(part, images / predicted, 1)
  local near_marks, near_edges = surface.doubts(seen, sigmas, ratios[#ratios])
  local variance = near_marks * near_marks + near_edges * near_edges + risen.glare ^ 2
  local sure = pixels.or_else(part * near_marks[#images]:lt(margins.LEAST_CONTRAST), part)

  -- What is left of glare changes the first spans as a reflection does, and would be taken for one.
  local usable = core.erode(sure, 3 * margins.SMOOTH_PX)
  local mirrored = risen.glare == 0 and reflection.find(ratios, usable, timing, seen.first) or nil
  if mirrored then
    seen.first = seen.first * (1 - mirrored.share)
    local doubt
    ratios = core.where(part, images / surface.predict(seen, timing, flow), 1)
    ratios, doubt = reflection.remove(ratios, mirrored, usable)
    variance = variance + (doubt / pixels.each(core.frame_spreads(ratios, part))) ^ 2
  end
  -- A lamp's first image takes so long that shallow defects are in it, and those are no texture.
  if risen.curves.excitation.kind == "flash" then
    ratios = imprint.remove(ratios, seen, sure)
  end
  return {
    curves = risen.curves,
    timing = timing,
    baseline = risen.baseline,
    surface = seen,
    spreading = flow,
    reflection = mirrored,
    part = part,
    sure = sure,
    sigmas = sigmas,
    doubt = variance:sqrt(),
  },
    ratios
end

---Noise evens out the rounding of values if it is at least half a step, and so does a span in which
---the part cools through several steps. What is left stays in the picture as contour lines, which
---no smoothing takes out.
---@param step number of the values, as a share of the first span's rise
---@param noise_in_frame number likewise, the rounding included
---@param levels tl.Tensor [spans], their typical rises
---@return tl.Tensor [spans], deviations as shares of those
local function lasting_rounding(step, noise_in_frame, levels)
  local variance = math.max(noise_in_frame ^ 2 - step ^ 2 / 12, 0)
  local lasting = step / math.sqrt(12) * math.exp(-2 * math.pi ^ 2 * variance / step ^ 2)
  local swept = levels:diff():abs()
  swept = tl.concat { swept, swept:slice(1, #swept, #swept) }
  return lasting / (math.pi * swept / step):maximum(1) / levels
end

---The pixels that lie furthest from any change, and of those the ones of the commonest state.
---@param last tl.Tensor the logarithm of the last span
---@param mask tl.Tensor where to look
---@param sigma_px number
---@return tl.Tensor ordinary their mask
---@return number unevenness how much the last span varies round them, beyond its noise
local function find_ordinary(last, mask, sigma_px)
  local smooth = pixels.blur(last, 2 * margins.SMOOTH_PX + sigma_px / 4, mask)
  local slope = pixels.blur(pixels.slope(smooth), sigma_px, mask)
  local calm = pixels.lowest(slope, mask, 1 / 4)
  local ordinary = pixels.lowest((smooth - pixels.spread(smooth, calm)):abs(), calm, 1 / 2)
  local _, scatter = pixels.spread(last - smooth, mask)
  return ordinary, math.max(2 * sigma_px * pixels.spread(slope, ordinary) - scatter, 0)
end

---Fits the plate to the ordinary pixels, and reads every pixel against it.
---@param shot tl.Shot gains the fields from its contrast on, but for noise and doubt
---@param ratios tl.Tensor smoothed, and typically 1
---@param levels tl.Tensor [spans], what they were divided by for that
---@param priors tl.PlatePriors
---@param sound tl.Tensor the mask of what may be sound
---@return boolean fits whether the curve is at all like a plate's
local function read_walls(shot, ratios, levels, priors, sound)
  local timing, last = shot.timing, #ratios
  local how = { baseline = false, lossy = edges.level_domes(ratios, shot.sure, shot.sigmas) }
  shot.ordinary, how.unevenness = find_ordinary(ratios[last]:log(), sound, shot.sigmas[last])
  local fit = plate.fit(timing, core.sound_curve(ratios, 1 - shot.ordinary) * levels, priors, how)
  if not (fit and fit.misfit < margins.ROUGH / 2) then
    return false
  end
  local deep = layers.curves(timing, { plate.half_space(timing, fit.plate) })[1] * fit.distortion
  shot.contrast = (ratios * pixels.each(levels * deep[1] / deep)):log()
  shot.fit, shot.table = fit, walls.tabulate(timing, fit.plate)
  -- The loss of heat is known only so well, and it lowers the late rise as a thicker wall would.
  local drift = fit.errors.loss * (math.pi * timing.mean_ages):sqrt()
  local errors = (shot.noise.deviations ^ 2 + drift ^ 2):sqrt()
  shot.wall, shot.wall_error = walls.read(shot.table, shot.contrast, errors)
  return shot.contrast:isfinite():all() and shot.wall_error:isfinite():all()
end

---@param seq tl.Sequence
---@param given table the options diffusivity, material and coating_mm, where they are given
---@param mask? tl.Tensor of the part; by default, whatever was heated
---@param sound? tl.Tensor the mask of what is known to be sound
---@return tl.Shot? shot
---@return string? reason why the recording cannot be explained
function shots.explain(seq, given, mask, sound)
  if seq.excitation and seq.excitation.kind == "none" then
    return nil, shots.REASONS.no_heating
  end
  local curves = cooling.of(seq, 1)
  if not curves.timed and curves.excitation.kind ~= "flash" then
    return nil, shots.REASONS.no_time_base
  elseif #curves.frames < rises.LEAST_FRAMES then
    return nil, shots.REASONS.few_frames
  end
  local risen = rises.of(seq, curves, given, mask)
  if not risen then
    return nil, shots.REASONS.no_cooling
  end
  local shot, ratios = divide_by_surface(risen)
  local part, smooth_px = shot.part, margins.SMOOTH_PX
  local levels = core.frame_spreads(risen.images, part):maximum(1e-6)
  levels = levels / levels[1]
  local brightness = pixels.blur(shot.surface.first, smooth_px)
  ratios, shot.noise =
    noise.measure(ratios / pixels.each(levels), part, brightness, margins.LEAST_NOISE)
  -- Lossy packing rounds each value's difference from its neighbours to twice its greatest error.
  local quantum = seq.prepared and seq.prepared.quantum or 0
  local step = math.max(quantum, 2 * (seq.packing_error or 0)) / risen.unit
  if step > 0 then
    local frames = shot.timing.ends[2] - shot.timing.ends[1]
    local in_frame = shot.noise.deviations[2] * levels[2] * math.sqrt(frames / 2)
    local rounding = pixels.each(lasting_rounding(step, in_frame, levels)) / brightness
    shot.doubt = (shot.doubt ^ 2 + rounding ^ 2):sqrt()
  end
  shot.noise.deviations = shot.noise.deviations / (2 * math.sqrt(math.pi) * smooth_px)
  ratios = core.where(part, pixels.blur(ratios, smooth_px, part), 1):clamp(1e-2, 1e2)

  sound = pixels.or_else(shot.sure * (sound or 1), shot.sure)
  if not read_walls(shot, ratios, levels, units.plate_priors(given, curves.timed), sound) then
    return nil, shots.REASONS.no_cooling
  end
  return shot
end

---The doubt that something's heat, or its want of heat, brings to its surroundings. That is not
---outlined as damage, though a defect at its foot that shows earlier or more strongly still is.
---@param shot tl.Shot
---@param residual tl.Tensor [spans, rows, cols]
---@param inside tl.Tensor its mask
---@return tl.Tensor doubt of the residual's shape
function shots.halo(shot, residual, inside)
  local halo = residual:abs() * inside
  for span = 1, #halo do
    local sigma_px = shot.sigmas[span] + margins.SMOOTH_PX
    halo[span] = pixels.blur(halo[span], sigma_px, shot.surface.body)
  end
  return halo * (margins.ROUGH * (1 - inside))
end

---Takes some pixels out of what is inspected, unless nothing would be left.
---@param shot tl.Shot
---@param mask tl.Tensor
function shots.leave_out(shot, mask)
  shot.part = pixels.or_else(shot.part * (1 - mask), shot.part)
  shot.sure = pixels.or_else(shot.sure * shot.part, shot.part)
end

---What is left of a mask when some damage and its halo are taken out. Failing that, what is left
---with the halo; and that may be nothing.
---@param shot tl.Shot
---@param mask tl.Tensor
---@param damage tl.Tensor
---@return tl.Tensor
function shots.clear_of(shot, mask, damage)
  local halo = core.dilate(damage, shot.sigmas[#shot.sigmas] + 2 * margins.SMOOTH_PX)
  return pixels.or_else(mask * (1 - halo), mask * (1 - damage))
end

return shots
