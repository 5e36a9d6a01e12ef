-- A recording as the means of a few spans of frames. Heat conduction has no scale but the time
-- since the heating, so spans that lengthen in proportion to it lose next to nothing.
local core = require "thermolua.core"
local pixels = require "thermolua.image.pixels"

local spans = {}

-- Each span ends this many times as late as the one before, within these bounds on their number.
spans.GROWTH = 1.4
local LEAST_SPANS, MOST_SPANS = 5, 18

-- The first span is the picture of the surface by which the others are divided. It goes on until
-- its signal is this many times its noise.
local FIRST_SNR = 40

-- At most this share of a recording is spent on getting that picture.
spans.FIRST_SHARE = 0.05

---How the model's response becomes one value for each span.
---@class tl.Timing
---@field ends integer[] each span's last frame
---@field times tl.Tensor [spans], their middles since the heating began
---@field earliness tl.Tensor [spans], the first of those times over each
---@field weights tl.Tensor [spans, ages], as in csrc/model/response.h
---@field ages tl.Tensor
---@field half_space tl.Tensor [spans], the rise of a half-space that loses no heat
---@field mean_ages tl.Tensor [spans], of the heat that makes up that rise

---@param curves tl.Cooling
---@return integer
local function end_of_first(curves)
  local frames, everywhere = curves.frames, pixels.constant(curves.frames, 1)
  local longest = math.floor(spans.FIRST_SHARE * #frames)
  if not curves.baseline_known then
    return 1
  end
  local function finite(image)
    return core.where(image:isfinite(), image, 0)
  end
  local _, step = pixels.spread(finite(frames[#frames] - frames[#frames - 1]), everywhere)
  local signal = 0
  for count = 1, longest - 1 do
    signal = signal + finite(frames[count]):mean()
    if signal >= FIRST_SNR * step * math.sqrt(count / 2) then
      return count
    end
  end
  return longest
end

---@param curves tl.Cooling
---@return integer[] ends each span's last frame
function spans.choose(curves)
  local times = curves.times
  local ends =
    { math.max(end_of_first(curves), math.floor(times:le(times[1] * spans.GROWTH ^ 0.5):sum())) }
  ends[1] = math.min(ends[1], #times // 2)
  local ratio = times[#times] / times[ends[1]]
  local steps = math.max(
    LEAST_SPANS,
    math.min(math.ceil(math.log(ratio, spans.GROWTH)) + 1, MOST_SPANS)
  ) - 1
  for step = 1, steps do
    local last = step < steps and times:le(times[ends[1]] * ratio ^ (step / steps)):sum() or #times
    ends[#ends + 1] = ends[#ends] < #times and math.max(math.floor(last), ends[#ends] + 1) or nil
  end
  return ends
end

---@param curves tl.Cooling
---@param ends integer[]
---@return tl.Timing
function spans.timing(curves, ends)
  local each, middles = curves.times:totable(), {}
  for span, last in ipairs(ends) do
    local before, sum = ends[span - 1] or 0, 0
    for frame = before + 1, last do
      sum = sum + each[frame]
    end
    middles[span] = sum / (last - before)
  end
  local times = core.from_table(middles, "float64")
  local weights, ages =
    core.span_weights(curves.excitation, curves.times, core.from_table(ends, "float64"))
  local half_space = weights:sum(2)
  return {
    ends = ends,
    times = times,
    earliness = times[1] / times,
    weights = weights,
    ages = ages,
    half_space = half_space,
    mean_ages = weights:matmul(ages) / half_space,
  }
end

return spans
