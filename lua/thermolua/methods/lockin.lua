-- Lock-in thermography. The wave and the part's warming are fitted
-- together by least squares, so the times may be uneven and the periods need not be whole. The fit
-- is linear and the same for every pixel, which makes it one matrix product.
local Result = require "thermolua.methods.result"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local excitation = require "thermolua.model.excitation"
local methods = require "thermolua.methods"
local reels = require "thermolua.sequence.reel"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "methods"
local types = require "thermolua.api.types"
local wording = require "thermolua.sequence.wording"

-- The warming is a polynomial in sqrt(t). A thick part gains the first power, a thin one the
-- second, and the third follows the turn from one to the other.
local DRIFT_DEGREE = 3
-- A square wave's odd harmonics are fitted too, since they leak into a fit over uneven times or
-- part of a period.
local HIGHEST_HARMONIC = 19

local Lockin = topic.class {
  name = "tl.Lockin",
  variable = "lockin",
  label = "a lock-in result",
  summary = "Its `images` are the amplitude and then the phase lag.",
  parent = Result,
  fields = {
    { "amplitude", "tl.Tensor", "[rows, cols], in the recording's unit" },
    {
      "phase",
      "tl.Tensor",
      "[rows, cols], in radians behind the lamp's drive; pi / 4 on a thick part",
    },
  },
}

---@param seq tl.Sequence
---@return number hz
local function found_frequency(seq)
  local heating = seq:prepare().excitation --[[@as tl.Excitation]]
  if not heating.hz then
    errors.raise("found %s and no wave; give its frequency as hz", excitation.describe(heating))
  end
  return heating.hz
end

---The wave that the recording is locked to. A frequency that is within half a turn of the prepared
---wave by the middle of the recording stands for that wave, and is put in step with it there. Any
---other has its trough at time 0.
---@param seq tl.Sequence
---@param hz number
---@return tl.Excitation
local function reference_of(seq, hz)
  local known = seq.excitation or {}
  local turns = ((known.hz or math.huge) - hz) * seq.times[#seq.times] / 2
  if math.abs(turns) < 0.5 then
    local phase = (known.phase or 0) + 2 * math.pi * turns
    return {
      kind = "periodic",
      hz = hz,
      phase = phase,
      square = known.square,
      duration_s = known.duration_s,
    }
  end
  return { kind = "periodic", hz = hz, phase = 0 }
end

---The frames that were taken while the lamp was modulated.
---@param seq tl.Sequence
---@param wave tl.Excitation
---@return tl.Tensor frames
---@return tl.Tensor times
local function modulated(seq, wave)
  local times = seq.times --[[@as tl.Tensor]]
  local first = math.floor(times:lt(0):sum()) + 1
  local last = #times - math.floor(times:gt(wave.duration_s or math.huge):sum())
  local periods = last > first and (times[last] - times[first]) * wave.hz or 0
  if periods < 1 then
    errors.raise("expected at least one period of %g Hz after time 0, got %.2g", wave.hz, periods)
  elseif 2 * periods >= last - first then
    local problem = "%g Hz needs more than two frames to a period, got %.3g"
    errors.raise(problem, wave.hz, (last - first) / periods)
  end
  return seq.frames:slice(1, first, last), times:slice(1, first, last)
end

---A harmonic needs over two frames to each of its periods: on the whole, and also in the widest gap
---that the frames leave when all periods of the wave are laid over each other.
---@param times tl.Tensor
---@param hz number
---@return number
local function highest_harmonic(times, hz)
  local turns = (times * hz % 1):sort()
  local widest = math.max(turns:diff():max(), 1 + turns[1] - turns[#turns])
  local usual = hz * (times[#times] - times[1]) / (#times - 1)
  return math.min(math.floor(0.49 / math.max(widest, usual)), HIGHEST_HARMONIC)
end

---@param times tl.Tensor
---@param wave tl.Excitation
---@return tl.Tensor[] terms in phase with the drive, a quarter period behind it, and the rest
local function terms_of(times, wave)
  local angle = 2 * math.pi * wave.hz * times + (wave.phase + math.pi)
  local terms = { angle:cos(), angle:sin() }
  for harmonic = 3, wave.square and highest_harmonic(times, wave.hz) or 1, 2 do
    table.move({ (harmonic * angle):cos(), (harmonic * angle):sin() }, 1, 2, #terms + 1, terms)
  end
  local roots = times:sqrt()
  local position = (roots - roots[1]) / (roots[#roots] - roots[1])
  for power = 0, DRIFT_DEGREE do
    terms[#terms + 1] = position ^ power
  end
  return terms
end

---A cold start leaves a transient that no smooth drift follows, so the frames of the first period
---gain their weight gradually.
---@param times tl.Tensor
---@param wave tl.Excitation
---@return tl.Tensor [2, frames]: what turns a curve into its first two terms' coefficients
local function demodulator(times, wave)
  local weights, terms = (times * wave.hz):minimum(1), tl.stack(terms_of(times, wave))
  local picked = tl.eye(#terms):slice(2, 1, 2)
  local rows, rank = core.least_squares(terms * weights, picked)
  if rank < #terms then
    errors.raise("%d frames cannot tell a wave of %g Hz from a drift", #times, wave.hz)
  end
  return rows:transpose() * weights
end

methods.define {
  name = "lockin",
  summary = "Lock-in thermography: the amplitude and the phase lag of each pixel's thermal wave.",
  details = "The wave is fitted together with the part's warming, so the recording may start cold, "
    .. "end within a period and have uneven times.",
  class = Lockin,
  options = {
    { "hz", types.number(1e-9, 1e9), "the frequency; by default the one that preparation finds" },
  },
  preparation = function(given)
    return { excitation = given.hz and { kind = "periodic", hz = given.hz } }
  end,
  example = [[
local sine = { kind = "periodic", hz = 0.5 }
print(tl.lockin((tl.simulate { rows = 24, cols = 32, excitation = sine })).phase:mean())]],
  run = function(seq, given)
    if not seq.times then
      errors.raise "a frequency needs a time base; give fps"
    end
    given.hz = given.hz or found_frequency(seq)
    local wave = reference_of(seq, given.hz)
    local frames, times = modulated(seq, wave)
    local parts = core.weigh_frames(frames, demodulator(times, wave))
    core.require_finite(reels.is_reel(frames) and parts or frames, "the frames")
    local polar = core.to_phase_and_amplitude(parts, given.progress)
    local images, at = tl.stack { polar[2], polar[1] }, text.number("%.3g", wave.hz) .. " Hz"
    return {
      images = images,
      names = { "amplitude " .. at, "phase lag " .. at },
      units = { seq.unit and wording.unit(seq.unit) or "", "rad" },
      amplitude = images[1],
      phase = images[2],
      info = { periods = (times[#times] - times[1]) * wave.hz },
    }
  end,
}
