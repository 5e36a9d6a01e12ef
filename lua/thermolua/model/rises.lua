-- A recording as a few images of how far the part has risen above its starting temperature, of
-- which the first is fit to serve as the picture of its surface.
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local plate = require "thermolua.model.plate"
local spans = require "thermolua.model.spans"
local spreading = require "thermolua.model.spreading"
local surface = require "thermolua.model.surface"
local units = require "thermolua.model.units"

local rises = { LEAST_FRAMES = 8 }

-- An image has glare if this share of it is a pattern that is gone later.
local GLARE = 0.003

---@class tl.Rises
---@field curves tl.Cooling the frames that are used
---@field timing tl.Timing
---@field baseline number what the frames would read without the heating
---@field unit number the typical rise of the first span, in the frames' unit
---@field images tl.Tensor [spans, rows, cols], over that
---@field surface tl.Surface
---@field texture tl.Texture
---@field glare number the share of the first image that may still be glare

---The temperature before the heating, which is fitted if it has not been subtracted.
---@param curves tl.Cooling
---@param timing tl.Timing
---@param means tl.Tensor
---@param known tl.Tensor
---@param given table
---@return number?
local function baseline_of(curves, timing, means, known, given)
  if curves.baseline_known then
    return 0
  end
  local swing = means:max(1) - means:min(1)
  local curve = core.frame_spreads(means, surface.heated(swing, known) * known)
  local priors = units.plate_priors(given, curves.timed)
  local fit = plate.fit(timing, curve, priors, { baseline = true, unevenness = 0 })
  return fit and fit.plate.baseline
end

---@param seq tl.Sequence
---@param curves tl.Cooling
---@param given table
---@param mask? tl.Tensor
---@return tl.Rises?
local function from_frames(seq, curves, given, mask)
  local timing = spans.timing(curves, spans.choose(curves))
  local means = core.span_means(curves.frames, timing.ends)
  local known = means:abs():lt(1e30):min(1) * (seq.measured or 1)
  means = core.where(known, means, 0)
  local baseline = baseline_of(curves, timing, means, known, given)
  local images = (means - (baseline or 0)) * known
  local levels = core.frame_spreads(images, surface.heated(images[1], known) * known * (mask or 1))
  local is_risen = baseline and levels:min() > 1e-6 * levels:max()
  local seen = is_risen and surface.of(images[1] / levels[1], known, mask)
  if not seen then
    return nil
  end
  images = images / levels[1]
  local expected = units.expected_spreading(given, curves.timed, seq.pixel_mm)
  return {
    curves = curves,
    timing = timing,
    baseline = baseline,
    unit = levels[1],
    images = images,
    surface = seen,
    texture = spreading.fit_texture(seen, images, timing, expected),
    glare = 0,
  }
end

---The first frames after a flash may show the lamp's glare, and are then left out.
---@param seq tl.Sequence
---@param curves tl.Cooling of at least LEAST_FRAMES; it loses those frames
---@param given table
---@param mask? tl.Tensor of the part
---@return tl.Rises? rises nil if the frames are no rise above a starting temperature
function rises.of(seq, curves, given, mask)
  local heating, times = curves.excitation, curves.times
  local latest = math.min(spans.FIRST_SHARE * times[#times], times[#times - rises.LEAST_FRAMES + 1])
  local lit = heating.kind == "flash" and 0 or heating.kind == "pulse" and heating.duration_s
  local is_flash = lit and 4 * lit < latest -- A pulse so brief is a long flash.
  if is_flash then
    cooling.keep_after(curves, 2 * lit, 1, "the flash")
  end
  local found, waited = from_frames(seq, curves, given, mask), false
  local function has_glare()
    return found and is_flash and found.texture.passing > GLARE
  end
  while found and has_glare() and found.timing.times[2] < latest do
    -- Each try begins a span later, and before the latest frame, so that this one is kept.
    local start = math.min(spans.GROWTH * found.timing.times[1], latest / 1.001)
    cooling.keep_after(curves, start, 1, "the glare")
    found, waited = from_frames(seq, curves, given, mask), true
  end
  if found and (waited or has_glare()) then
    found.glare = math.max(found.texture.passing, GLARE / 3) -- Some is left where none shows.
  end
  return found
end

return rises
