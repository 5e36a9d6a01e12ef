-- What the surface does to a recording. Before any defect shows, the first image is a picture of
-- the lamps and of the surface's texture and marks. Where the part absorbed more, that heat then
-- spreads sideways; where it only emits more, the pattern stays. Both are predicted here.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local surface = {}

-- Of the typical rise. Lamps and a curved part are uneven by less; foil and the room by more.
local LEAST_RISE = 0.15
-- The lens mixes this much of the part's rim with what lies beside it.
local MIXED_PX = 2

local TREND = { degree = 5, stripes = false }

-- In a corner of the frame the guesses about two edges err together, and no sound area lies beyond
-- to hold the background. The doubt there is this many times as great.
local CORNER_DOUBT = 3

---@class tl.Surface
---@field first tl.Tensor the first image, a rise
---@field part tl.Tensor the mask of what can be inspected
---@field body tl.Tensor the mask of where heat can flow
---@field sure tl.Tensor the mask of where the first image tells the heat
---@field trend tl.Tensor the lamps' smooth pattern
---@field marks tl.Tensor the mask of what departs from that far more than the texture does
---@field bright tl.Tensor the mask of the marks that are warmer than the trend
---@field unheated tl.Tensor the mask of spots in the part that show next to no heat

---How the first image's pattern goes on.
---@class tl.Spreading
---@field rate number the diffusivity in the plane, in square pixels per second
---@field lasting number the share of the pattern's detail that does not spread
---@field closed boolean whether the part ends with the frame

---@param rise tl.Tensor
---@param known tl.Tensor the mask of the pixels that were measured
---@return tl.Tensor mask
function surface.heated(rise, known)
  local typical = 0
  for _ = 1, 8 do -- the mean of what is heated, found by leaving out the rest in turn
    local warm = known * rise:gt(typical / 2)
    typical = (rise * warm):sum() / math.max(warm:sum(), 1)
  end
  return pixels.blur(rise:gt(LEAST_RISE * typical), 1, known):gt(0.5) -- a dead line is no hole
end

---@param first tl.Tensor finite
---@param known tl.Tensor the mask of the pixels that were measured
---@param mask? tl.Tensor the user's, of the part
---@return tl.Surface? nil if no pixel is left
function surface.of(first, known, mask)
  local heated = surface.heated(first, known)
  local seen = heated:maximum(1 - known)
  local part = (mask and mask * seen or core.erode(seen, MIXED_PX)) * known * first:gt(0)
  if not part:any() then
    return nil
  end
  local level = core.where(part, first, 1):log():reshape { 1, table.unpack(first:shape()) }
  local weights, detail, texture = part, level, 0
  for _ = 1, 4 do -- Cauchy's weights, squared, let go of the marks
    detail = core.remove_surface(level, weights, TREND)
    texture =
      math.max(select(2, pixels.spread(detail[1], part)), margins.LEAST_CONTRAST / margins.CLEAR)
    local outlying = 1 + (detail[1] / (margins.CLEAR / 2 * texture)) ^ 2
    weights = part / (outlying * outlying)
  end
  local extremes = level[1]:select(part)
  local trend = (level - detail)[1]:clamp(extremes:min(), extremes:max()):exp()
  detail = pixels.blur(detail[1], margins.SMOOTH_PX / 2, part)
  local bright = part * detail:gt(margins.CLEAR * texture)
  local body = core.fill_holes(seen)
  local unheated = body * (1 - seen)
  -- The outermost pixels of the body are mixed with the room, and so say nothing of their heat.
  local sure = core.erode(body, MIXED_PX) * known
  local beside = core.fill_missing(core.where(pixels.or_else(sure * part, part), detail, 0 / 0))
  return {
    -- Every span is divided by it, so it stays positive even under foil.
    first = core.where(sure, first, trend * beside:exp()):maximum(trend * LEAST_RISE ^ 2),
    part = part,
    body = body,
    sure = sure,
    trend = trend,
    marks = bright + part * detail:lt(-margins.CLEAR * texture),
    bright = bright,
    unheated = unheated * (mask or 1),
  }
end

---How a span's rise is made up of patterns that have spread for different times.
---@param timing tl.Timing
---@param delays tl.Tensor [patterns], rising from 0: how much older than the first image's heat
---@return tl.Tensor [spans, patterns], each row summing to 1
function surface.mixture(timing, delays)
  local shares, place = tl.zeros { #timing.ages, #delays }, 1
  local times = delays:totable()
  for index, age in ipairs(timing.ages) do
    local delay = math.max(age - timing.mean_ages[1], 0)
    while place + 1 < #times and times[place + 1] < delay do
      place = place + 1
    end
    local later = math.min((delay - times[place]) / (times[place + 1] - times[place]), 1)
    shares[index][place], shares[index][place + 1] = 1 - later, later
  end
  local mixture = timing.weights:matmul(shares) / timing.half_space:reshape { #timing.ends, 1 }
  mixture[1] = 0
  mixture[1][1] = 1
  return mixture
end

---How far heat spreads in some times, in pixels. Beyond a share of the frame it is all one.
---@param seen tl.Surface
---@param spreading tl.Spreading
---@param times tl.Tensor
---@return tl.Tensor
function surface.sigmas(seen, spreading, times)
  local widest = math.min(math.max(table.unpack(seen.part:shape())) / 3, 300)
  return (2 * spreading.rate * times):sqrt():minimum(widest)
end

---What each span would show of a plate that is the same everywhere below its surface.
---@param seen tl.Surface
---@param timing tl.Timing
---@param spreading tl.Spreading
---@return tl.Tensor [spans, rows, cols], positive
function surface.predict(seen, timing, spreading)
  -- A mark need not be like the texture. It is taken to spread, and its doubt allows for the rest.
  local lasting = spreading.lasting * (1 - core.dilate(seen.marks:maximum(seen.unheated), MIXED_PX))
  local emitted = ((seen.first / seen.trend):log() * lasting):exp()
  local delays = timing.times - timing.times[1]
  local sigmas = surface.sigmas(seen, spreading, delays)
  local trend = not spreading.closed and seen.trend or nil
  local patterns = core.spread_heat(seen.first / emitted, sigmas, seen.body, trend)
  return emitted * pixels.mix(surface.mixture(timing, delays), patterns)
end

---How far that prediction may be off, as a share of the rise.
---@param seen tl.Surface
---@param sigmas tl.Tensor [spans], how far heat has spread, in pixels
---@param last tl.Tensor the last span over its prediction
---@return tl.Tensor near_marks [spans, rows, cols], standard deviations
---@return tl.Tensor near_edges the same, where heat comes from what is not seen or piles up
function surface.doubts(seen, sigmas, last)
  local detail = seen.first / seen.trend - 1
  local marked = core.dilate(seen.marks:maximum(seen.unheated), 1)
  local everywhere = pixels.constant(detail, 1)
  local function spread_out(image, spreads)
    return core.spread_heat(image, spreads, everywhere)
  end
  -- A mark may absorb less, emit less or be another material, and the first image cannot say which.
  local moved = spread_out(marked * detail, sigmas) - marked * detail
  local near_marks = pixels.blur(moved:abs(), 2 * margins.SMOOTH_PX) * margins.ROUGH

  -- Beyond an edge lie a texture like the one within, and a slope that is only guessed.
  local _, texture = core.frame_spreads(spread_out((1 - marked) * detail, sigmas), seen.part)
  local slope = pixels.slope(seen.trend) / seen.trend
  slope = pixels.blur(slope, sigmas[#sigmas], seen.part):maximum((pixels.spread(slope, seen.part)))
  local narrow = sigmas / math.sqrt(2) -- a variance goes with the square of the Gaussian
  local within = spread_out(seen.sure, narrow) * (1 - pixels.beyond_frame(detail, narrow))

  -- An edge may also lose heat, and is then cooler than what lies further in.
  local widest = sigmas[#sigmas]
  local outer = pixels.lowest(within[#sigmas], seen.part, 0.1)
  local fall = 1 - pixels.blur(last, widest / 4, seen.part) / pixels.blur(last, widest, seen.part)
  local lost = math.max(pixels.quantile(fall, outer, 0.5), 0) / widest
  local guessed = pixels.each(sigmas)
    * (margins.ROUGH / 2 * slope):maximum(2 * margins.ROUGH * lost)
  local variance = (pixels.each(texture) ^ 2 + guessed * guessed) * (1 - within):maximum(0)
  local _, diagonal = pixels.beyond_frame(detail, sigmas)
  return near_marks, (variance * (1 + (CORNER_DOUBT ^ 2 - 1) * 4 * diagonal)):sqrt()
end

return surface
