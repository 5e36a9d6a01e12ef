-- Measures how heat spreads sideways in a part, from how the texture of its first image fades.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local surface = require "thermolua.model.surface"
local tl = require("thermolua.api").public

local spreading = {}

-- The texture is looked at between these scales, in a window of at most this side.
local FINE_PX, COARSE_PX, WINDOW_PX = 0.7, 3, 128
-- So many of its pixels are worth one independent sample.
local PIXELS_PER_SAMPLE = 100
-- The blurs that stand for all others, and the rates that are tried, go up by these factors.
local BLUR_STEP, BLURS, RATE_STEP = 1.2, 23, 1.1

---What becomes of the first image's texture.
---@class tl.Texture
---@field rate number as in tl.Spreading
---@field lasting number likewise
---@field passing number the share of the first image that is a pattern which is simply gone later

---The square that is centred on the part.
---@param part tl.Tensor
---@return fun(t: tl.Tensor): tl.Tensor
local function window_on(part)
  local bounds = {}
  for axis, length in ipairs(part:shape()) do
    local side = math.min(length, WINDOW_PX)
    local centre = (part:sum(3 - axis) * tl.arange(length)):sum() / part:sum()
    local first = math.max(1, math.min(math.floor(centre - side / 2), length - side + 1))
    bounds[axis] = { first, first + side - 1 }
  end
  return function(t)
    local rank = #t:shape()
    return t:slice(rank - 1, table.unpack(bounds[1])):slice(rank, table.unpack(bounds[2])):clone()
  end
end

---The least squares of measured = a x spread + b x lasting, from sums of products.
---@param sums table<string, number>
---@return number unexplained the share of the measured sum of squares
---@return number lasting b
---@return number real a + b
local function fit_shares(sums)
  local determinant = sums.ss * sums.ll - sums.sl ^ 2
  local a = (sums.ms * sums.ll - sums.ml * sums.sl) / determinant
  local b = (sums.ml * sums.ss - sums.ms * sums.sl) / determinant
  if b < 0 then
    a, b = math.max(sums.ms / sums.ss, 0), 0
  elseif a < 0 then
    a, b = 0, math.max(sums.ml / sums.ll, 0)
  end
  return 1 - (a * sums.ms + b * sums.ml) / sums.mm, math.min(b, 1), a + b
end

---@param seen tl.Surface
---@param rises tl.Tensor [spans, rows, cols]
---@param timing tl.Timing
---@param expected tl.ExpectedSpreading
---@return tl.Texture
function spreading.fit_texture(seen, rises, timing, expected)
  local crop = window_on(seen.part)
  local part, trend = crop(seen.part), crop(seen.trend)
  local blurs = tl.concat { tl.zeros { 1 }, 0.3 * BLUR_STEP ^ tl.arange(BLURS) }
  local function band(stack)
    stack = stack / pixels.each(core.frame_spreads(stack, part):abs() + 1e-30)
    return pixels.blur(stack, FINE_PX, part) - pixels.blur(stack, COARSE_PX, part)
  end
  local count = math.max(2, 2 * #rises // 3) -- the later ones show more of what lies below
  local bank = band(core.spread_heat(crop(seen.first) / trend, blurs, crop(seen.body)))
  local measured = band(crop(rises:slice(1, 2, count)) / trend)
  local _, sizes = core.frame_spreads(measured, part)
  local scales = 1 / (sizes + 1e-6)
  local wild = (measured * pixels.each(scales)):abs():max(1):gt(margins.CLEAR)
  local calm = part * (1 - core.dilate(wild, COARSE_PX))
  bank, measured = bank * calm, measured * calm * pixels.each(scales)
  local own, cross = pixels.products(bank, bank), pixels.products(measured, bank)
  local total, samples = (measured * measured):sum(), calm:sum() / PIXELS_PER_SAMPLE
  scales = scales:reshape { count - 1, 1 }

  local best = { cost = math.huge, rate = expected.rate, lasting = 0, real = 1 }
  local believable = 1
  local steps = math.ceil(2.5 * math.log(expected.factor, RATE_STEP))
  for step = -steps, steps do
    local rate = expected.rate * RATE_STEP ^ step
    local mixed = surface.mixture(timing, blurs ^ 2 / (2 * rate)):slice(1, 2, count) * scales
    local through = mixed:matmul(own)
    local unexplained, lasting, real = fit_shares {
      mm = total,
      ms = (mixed * cross):sum(),
      ml = (scales * cross:slice(2, 1, 1)):sum(),
      ss = (through * mixed):sum(),
      sl = (through:slice(2, 1, 1) * scales):sum(),
      ll = own[1][1] * (scales ^ 2):sum(),
    }
    local cost = samples * math.log(unexplained + 0.01)
      + math.log(rate / expected.rate, expected.factor) ^ 2
    -- Any pattern is soon gone at a high enough rate, so one that is not believable is no excuse.
    believable = rate <= expected.most and real or believable
    if cost < best.cost then
      best = { cost = cost, rate = rate, lasting = lasting, real = believable }
    end
  end
  local _, size = pixels.spread(bank[1], calm)
  return { rate = best.rate, lasting = best.lasting, passing = math.max(1 - best.real, 0) * size }
end

---At an insulated edge heat piles up, and on a panel that goes on beyond the frame it does not.
---@param seen tl.Surface
---@param rises tl.Tensor
---@param timing tl.Timing
---@param texture tl.Texture
---@return tl.Spreading
---@return tl.Tensor predicted as from surface.predict
function spreading.fit_edges(seen, rises, timing, texture)
  local best, prediction, least
  for _, closed in ipairs { false, true } do
    local trial = { rate = texture.rate, lasting = texture.lasting, closed = closed }
    local predicted = surface.predict(seen, timing, trial)
    local slope = pixels.slope(pixels.blur(rises[#rises] / predicted[#rises], 4, seen.part))
    local cost = (slope:sqrt() * seen.part):sum()
    if not best or cost < least then
      best, prediction, least = trial, predicted, cost
    end
  end
  return best, prediction
end

return spreading
