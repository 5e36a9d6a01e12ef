-- Pulsed phase thermography (Maldague and Marinetti, 1996). Only the lowest few frequencies are
-- of use, so the transform is one matrix product, which serves uneven times too.
local Result = require "thermolua.methods.result"
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local excitation = require "thermolua.model.excitation"
local methods = require "thermolua.methods"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "methods"
local types = require "thermolua.api.types"

local DEFAULT_HARMONICS = 6
-- Dividing by a weaker part of the lamp's spectrum would magnify the noise over ten times.
local LEAST_LAMP_GAIN = 0.1

local Ppt = topic.class {
  name = "tl.Ppt",
  variable = "ppt",
  label = "a PPT result",
  summary = "Its `images` are the phases, followed by the amplitudes.",
  parent = Result,
  fields = {
    { "frequencies", "tl.Tensor", "hertz; without a time base, cycles for each frame" },
    {
      "phase",
      "tl.Tensor",
      "[frequencies, rows, cols], in radians; after a flash, at the first frame",
    },
    { "amplitude", "tl.Tensor", "[frequencies, rows, cols], in the recording's unit" },
  },
}

---Each frame's share of the recording: the time halfway to its neighbours.
---@param times tl.Tensor
---@return tl.Tensor
local function shares(times)
  local spans = core.zeros({ #times }, "float64")
  for frame = 1, #times do
    local before, after = math.max(frame - 1, 1), math.min(frame + 1, #times)
    spans[frame] = (times[after] - times[before]) / (after - before)
  end
  return spans / spans:sum()
end

---The Fourier transform of a pulse's power, relative to its energy. A flash's is 1, and a step has
---only the part that comes from the lamp's lag.
---@param curves tl.Cooling
---@param frequency number
---@return number gain
---@return number phase
local function lamp_spectrum(curves, frequency)
  local heating, omega = cooling.course(curves), 2 * math.pi * frequency
  local half_turn, lag = omega * (heating.duration_s or 0) / 2, omega * (heating.lag_s or 0)
  local gain = half_turn > 0 and math.sin(half_turn) / half_turn or 1
  return gain / math.sqrt(1 + lag ^ 2), -half_turn - math.atan(lag)
end

---One frequency's weights on the frames. A step's rate of rise is the response to a flash, so that
---is what is transformed, as the differences between frames. The lamp's spectrum is divided out.
---@param curves tl.Cooling
---@param frequency number
---@return tl.Tensor real
---@return tl.Tensor imaginary
local function fourier_weights(curves, frequency)
  local times, count = curves.times, #curves.times
  local gain, phase = lamp_spectrum(curves, frequency)
  if curves.excitation.kind ~= "step" then
    local origin = curves.excitation.kind == "flash" and times[1] or 0
    local angles, weights =
      -2 * math.pi * frequency * (times - origin) - phase, shares(times) / gain
    return weights * angles:cos(), weights * angles:sin()
  end
  local middles = (times + tl.concat { core.zeros({ 1 }, "float64"), times:slice(1, 1, count - 1) })
    / 2
  local angles = -2 * math.pi * frequency * middles - phase
  local function on_frames(on_differences)
    local later = tl.concat { on_differences:slice(1, 2, count), core.zeros({ 1 }, "float64") }
    return (on_differences - later) / gain
  end
  return on_frames(angles:cos()), on_frames(angles:sin())
end

---@param curves tl.Cooling
---@param frequencies number[]
---@return tl.Tensor [2 frequencies, frames]: the real parts and then the imaginary
local function fourier_rows(curves, frequencies)
  local rows = core.zeros({ 2 * #frequencies, #curves.times }, "float32")
  for index, frequency in ipairs(frequencies) do
    rows[index], rows[#frequencies + index] = fourier_weights(curves, frequency)
  end
  return rows
end

---@param curves tl.Cooling
---@param given table
---@return number[]
local function chosen_frequencies(curves, given)
  local times, count = curves.times, #curves.times
  local rate = (count - 1) / (times[count] - times[1])
  if given.frequencies then
    if given.harmonics then
      errors.raise "give harmonics or frequencies, not both"
    elseif not curves.timed then
      errors.raise "frequencies in hertz need a time base; give fps, or ask for harmonics"
    end
    local below_nyquist = types.list(types.number(0, rate / 2 * (1 + 1e-12)))
    return types.check(below_nyquist, given.frequencies, "frequencies")
  end
  local frequencies, harmonics = {}, given.harmonics or math.min(DEFAULT_HARMONICS, count // 2)
  for harmonic = 1, types.check(types.integer(1, count // 2), harmonics, "harmonics") do
    frequencies[harmonic] = harmonic * rate / count
  end
  return frequencies
end

---Harmonics that the heating hardly holds are left out, and such a frequency is refused.
---@param curves tl.Cooling
---@param frequencies number[]
---@param given table
---@return number[]
local function carried(curves, frequencies, given)
  local kept, weak = {}, nil
  for _, frequency in ipairs(frequencies) do
    if math.abs((lamp_spectrum(curves, frequency))) >= LEAST_LAMP_GAIN then
      kept[#kept + 1] = frequency
    else
      local problem = "%s holds next to nothing at %s Hz"
      weak = problem:format(excitation.describe(curves.excitation), text.number("%.3g", frequency))
      table.insert(curves.notes, weak .. ", which was left out")
    end
  end
  if weak and (given.frequencies or #kept == 0) then
    errors.raise("%s; take a lower frequency, or record for longer", weak)
  end
  given.harmonics = not given.frequencies and #frequencies or nil
  return kept
end

methods.define {
  name = "ppt",
  summary = "Pulsed phase thermography: the phase and amplitude of each pixel's Fourier transform.",
  details = "For a flash and even times this is the discrete Fourier transform over the number of "
    .. "frames. A pulse's or a step's own spectrum is divided out.",
  class = Ppt,
  options = {
    { "harmonics", types.integer(1), "how many multiples of 1 / duration; by default 6" },
    { "frequencies", types.list(types.positive), "in hertz, in place of the harmonics" },
  },
  example = "print(tl.ppt(seq, { harmonics = 2 }).frequencies)",
  run = function(seq, given, extras)
    cooling.refuse_periodic(seq, "PPT", "the warming would leak into the wave's phase")
    local curves = cooling.rises(seq, 2, extras.expendable)
    local frequencies, names = carried(curves, chosen_frequencies(curves, given), given), {}
    local count, frames, rows, cols = #frequencies, table.unpack(curves.frames:shape())
    local pixels = core.require_finite(curves.frames, "the frames"):reshape { frames, rows * cols }
    local spectrum = fourier_rows(curves, frequencies):matmul(pixels)
    local images =
      core.to_phase_and_amplitude(spectrum:reshape { 2 * count, rows, cols }, given.progress)
    for index, frequency in ipairs(frequencies) do
      local at = text.number("%.3g", frequency) .. (curves.timed and " Hz" or "/frame")
      names[index], names[count + index] = "phase " .. at, "amplitude " .. at
    end
    return {
      images = images,
      names = names,
      frequencies = core.from_table(frequencies, "float64"),
      phase = images:slice(1, 1, count),
      amplitude = images:slice(1, count + 1, 2 * count),
      info = { notes = curves.notes },
    }
  end,
}
