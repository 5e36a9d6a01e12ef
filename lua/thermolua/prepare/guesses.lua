-- For each kind of heating, where its fit starts and how far it may go. Times are the curve's.
local landmarks = require "thermolua.prepare.landmarks"
local mean_curve = require "thermolua.prepare.mean_curve"
local series = require "thermolua.sequence.series"

---@alias tl.Guesser fun(curve: tl.MeanCurve, rise: tl.Rise, known: tl.Excitation): tl.Guess[]

---Each gives its guesses, the simplest first. `known` holds the numbers that are not to be fitted.
---@class tl.Guessers
---@field [tl.HeatingKind] tl.Guesser
local guesses = {}

local LONGEST_DELAY = 20 -- intervals from a start that is not recorded to the first frame
local SETTLED_PERIODS = 8 -- after so many, the warming up is no more than a drift
local WARMING_PERIODS = 4 -- up to so many, a thick part shows how long ago it began

---@param curve tl.MeanCurve
---@param skipped? fun(point: integer): boolean
---@return integer[]
local function fitted_points(curve, skipped)
  return series.where(#curve.times, function(point)
    return not curve.clipped[point] and not (skipped and skipped(point))
  end)
end

---The peak is left out with the rise, as it may hold the lamp's glare.
function guesses.flash(curve, rise)
  local times, interval = curve.times, mean_curve.interval_at(curve, rise.peak)
  local latest = times[rise.peak] - interval / 50
  local earliest = times[rise.cold] or times[1] - LONGEST_DELAY * interval
  local glares = rise.cold > 0 and #times - rise.peak > 3
  return {
    {
      heating = { kind = "flash", start_s = math.max(earliest, latest - interval / 2) },
      bounds = { start_s = { earliest, latest } },
      points = fitted_points(curve, function(point)
        return point > rise.cold and point < rise.peak or glares and point == rise.peak
      end),
      edges = { rise.cold },
    },
  }
end

---A lamp that comes on just after the last cold point.
---@param curve tl.MeanCurve
---@param rise tl.Rise
---@param kind tl.HeatingKind
---@return tl.Guess
local function lamp_guess(curve, rise, kind)
  local times, interval = curve.times, mean_curve.interval_at(curve, rise.cold)
  local start = times[rise.cold] or -interval
  local rise_time = times[rise.peak] - start
  return {
    heating = { kind = kind, start_s = start + interval / 10, lag_s = interval / 2 },
    bounds = {
      start_s = { -LONGEST_DELAY * interval, times[rise.peak] },
      lag_s = { 0, rise_time / 2 },
    },
    points = fitted_points(curve),
    edges = { rise.cold },
  }
end

function guesses.step(curve, rise)
  return { lamp_guess(curve, rise, "step") }
end

function guesses.pulse(curve, rise)
  local guess, span = lamp_guess(curve, rise, "pulse"), curve.times[#curve.times]
  local interval = mean_curve.interval_at(curve, rise.cold)
  guess.heating.duration_s =
    math.max(curve.times[rise.last_lit] - guess.heating.start_s, interval / 2)
  guess.bounds.duration_s = { interval / 50, span + LONGEST_DELAY * interval }
  guess.edges[2] = rise.last_lit
  if rise.peak - rise.cold <= 2 then -- so few frames of the rise do not show a lag
    guess.heating.lag_s, guess.bounds.lag_s = 0, nil
  end
  return { guess }
end

---When the power was least, if the part trails it by 45 degrees as a half-space does.
---@param wave tl.Wave
---@return number
local function trough_of(wave)
  return wave.crest - wave.period * 5 / 8
end

---A time, moved by whole periods to lie nearest to another.
---@param time number
---@param period number
---@param target number
---@return number
local function nearest(time, period, target)
  return time + period * (((target - time) / period + 0.5) // 1)
end

---A settled sine looks the same on every part, so the part is taken for a half-space.
---@param curve tl.MeanCurve
---@param sine tl.Excitation
---@return number start near the one that it has
function guesses.settled_start(curve, sine)
  local wave = landmarks.wave(curve, 1 / sine.hz) --[[@as tl.Wave]]
  return nearest(
    trough_of(wave) + wave.period * sine.phase / (2 * math.pi),
    wave.period,
    sine.start_s
  )
end

---A wave that starts at one time, and may have ended before the recording does.
---@param curve tl.MeanCurve
---@param wave tl.Wave
---@param rise tl.Rise
---@param start number
---@return tl.Guess
local function wave_guess(curve, wave, rise, start)
  local guess, period, span =
    lamp_guess(curve, rise, "periodic"), wave.period, curve.times[#curve.times]
  local heating, bounds = guess.heating, guess.bounds
  heating.start_s, bounds.start_s = start, { start - period / 2, start + period / 2 }
  heating.hz, bounds.hz = 1 / period, { 0.7 / period, 1.4 / period }
  bounds.lag_s = { 0, period / 4 }
  local ending = wave.last_peak and curve.times[wave.last_peak] + period / 8
  if ending and ending < span - 1.25 * period and ending > start + period then
    heating.duration_s, bounds.duration_s = ending - start, { period, span - start }
  end
  return guess
end

---A sine from its least power, a square wave from its switching on, and either from any phase.
---A recording with no cold frames is first taken to have begun long after the wave did.
function guesses.periodic(curve, _, known)
  local wave = landmarks.wave(curve, known.hz and 1 / known.hz)
  if not wave then
    return {}
  end
  local period, trough, list = wave.period, trough_of(wave), {}
  local rise = landmarks.rise(curve, wave.first_peak)
  local function add(square, start, phase, periods_back)
    local guess = wave_guess(curve, wave, rise, start)
    local heating, bounds = guess.heating, guess.bounds
    heating.square, heating.phase =
      square or nil, phase or 2 * math.pi * ((start - trough) / period % 1)
    bounds.phase = not phase and { heating.phase - math.pi, heating.phase + math.pi } or nil
    if not (square or known.start_s) then
      heating.lag_s, bounds.lag_s = 0, nil -- It would only pass for a later start.
    end
    guess.variant, guess.settled = not phase, periods_back == SETTLED_PERIODS
    guess.far_back = periods_back > 0 and not guess.settled
    list[#list + 1] = (known.square == nil or known.square == square) and guess or nil
  end
  local lowest, highest = series.extremes(curve.values, 1, math.max(rise.cold, 1))
  local starts_level = rise.cold > 2 and highest - lowest < (curve.values[rise.peak] - lowest) / 10
  local onset, is_late =
    known.start_s or curve.times[math.max(rise.cold, 1)], not (starts_level or known.start_s)
  -- The frames before a start are flat whenever it is, so a fit cannot find its way back over them.
  local latest = is_late and -period / 16 or math.huge
  local function add_in_step(square, periods_back)
    local phase = known.phase or square and math.pi / 2 or 0
    local start = known.start_s or nearest(trough + period * phase / (2 * math.pi), period, onset)
    add(square, math.min(start - periods_back * period, latest), phase, periods_back)
  end
  for _, periods_back in ipairs(is_late and { SETTLED_PERIODS, 0 } or { 0 }) do
    add_in_step(false, periods_back)
    add_in_step(true, periods_back)
  end
  for periods_back = 1, is_late and WARMING_PERIODS or 0 do
    add_in_step(false, periods_back) -- A square wave shows its phase wherever its start is put.
  end
  -- A wave that starts while its power falls makes a small first peak, which is easily passed over.
  local stir = curve.times[landmarks.last_still(curve)]
  local stirs_apart = stir > 0 and not known.start_s and (is_late or stir < onset - period / 8)
  for _, start in
    ipairs(known.phase and {} or { math.min(onset, latest), stirs_apart and stir or nil })
  do
    add(false, start, nil, 0)
    add(true, start, nil, 0)
  end
  return list
end

return guesses
