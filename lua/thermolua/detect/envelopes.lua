-- The whole extent of each clear damage. An impact is a stack of delaminations that widen with
-- depth, so no one time shows it: each layer is outlined in the spans where it is clear.
--
-- Sideways flow blurs an edge as a Gaussian does. The contrast then falls by 0.8 of itself over one
-- deviation of that blur exactly at the true edge, by less inside and by more outside. That test
-- holds for any height, so a faint layer is outlined as truly as the bright one above it.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local surface = require "thermolua.model.surface"
local tl = require("thermolua.api").public

local envelopes = {}

local EDGE_FALL = math.sqrt(2 / math.pi)

-- The blur is this share of how far heat has spread where the contrast has drained by the end,
-- since that heat had no time to travel, and the second share where it has lasted.
local DRAINED_BLUR, LASTING_BLUR = 0.44, 0.7

-- Each span is first smoothed by this share of how far heat has spread.
local SMOOTHING = 0.35

-- A deep layer's rim is lost in the halo of the layer above, unless this share of the blur's
-- variance is first undone. That also widens a single layer, by less than the distance.
local SHARPENING, RIM_PX = 0.35, 3

---One span's contrast, and the heights that it is held against.
---@class tl.SpanPicture
---@field contrast tl.Tensor as a share of the sound rise
---@field clear tl.Tensor the height of which half is clear of noise and doubt
---@field floor tl.Tensor the least height inside an envelope: likely real, and not beyond an edge

---What the spans have shown so far of the warm damage, or of the cool.
---@class tl.Tracing
---@field sign 1|-1
---@field plain tl.Tensor the mask of what was inside, in the pictures as they are
---@field sharp tl.Tensor likewise in the sharpened ones
---@field first tl.Tensor the mask of each damage when it first showed
---@field tops tl.Tensor the mask of the places that make an envelope count
---@field shown tl.Tensor the mask of where something nearby has been well clear
---@field highest tl.Tensor each pixel's greatest contrast

---@param shot tl.Shot
---@param found tl.Evidence
---@param sigmas tl.Tensor [spans after the first], how far their heat has spread
---@return fun(span: integer, sharpening: number): tl.SpanPicture
local function pictures_of(shot, found, sigmas)
  local part, smooth_px = shot.part, margins.SMOOTH_PX
  local sizes = pixels.blur(found.residual, 2 * smooth_px, part):abs()
  local lasting = sizes[#sizes] / (sizes:max(1) + 1e-9)
  local squared_shares = (DRAINED_BLUR + (LASTING_BLUR - DRAINED_BLUR) * lasting) ^ 2
  return function(span, sharpening)
    local sigma_px = sigmas[span]
    local extra_px = SMOOTHING * (1 - sharpening) * sigma_px
    local added = extra_px ^ 2 + smooth_px ^ 2
    local undone = sharpening * ((DRAINED_BLUR * sigma_px) ^ 2 + added)
    local both = tl.stack { found.residual[span]:exp() - 1, found.noise[span] }
    both = pixels.blur(both, extra_px, part)
    if undone > 0 then -- A short step of diffusion, taken backward several times over.
      both = both + 2 * (both - pixels.blur(both, math.sqrt(undone / 2), part))
    end
    local blur_px = (squared_shares * sigma_px ^ 2 + (added - undone)):sqrt()
    local _, noise = pixels.spread(both[2], found.sound)
    local variance = (noise / shot.noise.precision) ^ 2 + margins.LEAST_NOISE ^ 2
    local doubt = found.doubt[span] ^ 2
    local likely = margins.CLEAR * (variance + doubt * margins.ROUGH ^ 2):sqrt()
    return {
      contrast = both[1],
      clear = 2 * margins.CLEAR * (variance + doubt):sqrt(),
      floor = likely:maximum(pixels.slope(both[1]) * blur_px / EDGE_FALL),
    }
  end
end

---@param traced tl.Tracing
---@param picture tl.SpanPicture
---@param sharpened fun(): tl.SpanPicture
---@param near_px number
---@param part tl.Tensor
local function trace(traced, picture, sharpened, near_px, part)
  local contrast, clear = traced.sign * picture.contrast, picture.clear
  -- A contrast that has begun to fade has spread too far to tell of an edge.
  local growing = part * contrast:gt(traced.highest)
  local inside = growing * contrast:gt(picture.floor)
  if not inside:any() then
    return
  end
  -- Between two halos the contrast is level too, but it is lower than round about.
  local around = (1 - margins.FINE) * pixels.blur(contrast, near_px, part)
  traced.tops = traced.tops:maximum(inside * contrast:gt(around:maximum(clear)))
  if traced.shown:any() then
    local sharp = sharpened()
    traced.sharp = traced.sharp:maximum(growing * (traced.sign * sharp.contrast):gt(sharp.floor))
  end
  -- When a defect first shows, its edge is at half its height whatever the blur. So a rate of
  -- spreading that was guessed too high cannot make it too small.
  local peak = core.dilate(contrast, near_px)
  local shown = peak:gt(clear)
  traced.first = traced.first:maximum(part * shown * (1 - traced.shown) * contrast:gt(peak / 2))
  traced.plain, traced.shown = traced.plain:maximum(inside), traced.shown:maximum(shown)
  traced.highest = traced.highest:maximum(contrast)
end

---@param mask tl.Tensor
---@return tl.Tensor mask without specks and threads
local function opened(mask)
  return core.dilate(core.erode(mask, 1.5), 1.5)
end

---@param traced tl.Tracing
---@param free tl.Tensor the mask of where it may lie
---@return tl.Tensor mask
local function whole_of(traced, free)
  local plain = traced.plain:maximum(traced.first) * free
  local sharp = opened(plain:maximum(traced.sharp * free))
  local deeper = sharp * (1 - core.dilate(traced.first, RIM_PX))
  local whole = opened(plain):maximum(sharp * core.dilate(deeper, RIM_PX))
  return core.fill_holes(core.flood(whole, traced.tops, true)) * free
end

---@param shot tl.Shot
---@param found tl.Evidence
---@return tl.Tensor labels a number for each envelope, and 0 elsewhere
function envelopes.find(shot, found)
  -- Under a lamp, the heat that makes a contrast is older than most, and younger than the first.
  local ages = (shot.timing.mean_ages ^ 2 * shot.timing.times) ^ (1 / 3)
  local sigmas = surface.sigmas(shot.surface, shot.spreading, ages:slice(1, 2, #ages))
  local picture_of, none, tracings = pictures_of(shot, found, sigmas), 0 * shot.part, {}
  for side, sign in ipairs { 1, -1 } do
    tracings[side] = { sign = sign }
    for _, field in ipairs { "plain", "sharp", "first", "tops", "shown", "highest" } do
      tracings[side][field] = none
    end
  end
  for span, sigma_px in ipairs(sigmas) do
    local picture = picture_of(span, 0)
    local function sharpened()
      return picture_of(span, SHARPENING)
    end
    for _, traced in ipairs(tracings) do
      trace(traced, picture, sharpened, sigma_px + 3 * margins.SMOOTH_PX, shot.part)
    end
  end
  local labels, count = none, 0
  for _, traced in ipairs(tracings) do
    local whole = whole_of(traced, shot.part * labels:eq(0))
    local own, own_count = core.components(whole, true)
    labels, count = labels + whole * (own + count), count + own_count
  end
  return labels
end

return envelopes
