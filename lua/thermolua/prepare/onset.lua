-- Settles the heating of a recording, and its first warmed frame, from what the user gives, the
-- lamp's signal and the mean curve, in that order.
local errors = require "thermolua.api.errors"
local heating = require "thermolua.prepare.heating"
local mean_curve = require "thermolua.prepare.mean_curve"
local read_lamp = require "thermolua.prepare.lamp"
local series = require "thermolua.sequence.series"
local shutter = require "thermolua.prepare.shutter"
local types = require "thermolua.api.types"

---@class tl.Onset
---@field excitation tl.Excitation a flash that is found is not yet dated
---@field frame? integer the first that the heating warmed
---@field peak? integer the first frame after a flash's end
---@field timing? tl.FlashTiming how the start is known, if it is
---@field curve? tl.MeanCurve
---@field heat? number[] the fitted rise at its points

local onset = {}

local AGREEMENT = 0.25 -- intervals; a clock that passes 0 so near the start counts from it
local WAVE_AGREEMENT = 0.05 -- periods; a lamp's lag passes for a start that is so much later
local BARELY_WARM = 0.1 -- of the next frame's rise

---The options flash and flash_s are short for an excitation.
---@param seq tl.Sequence
---@param given table<string, any>
---@return tl.Excitation?
local function given_heating(seq, given)
  if given.flash_s and given.flash ~= nil then
    errors.raise "give flash or flash_s, not both"
  elseif given.excitation and (given.flash_s or given.flash ~= nil) then
    errors.raise("give excitation or %s, not both", given.flash_s and "flash_s" or "flash")
  elseif given.flash ~= nil then
    return { kind = given.flash and "flash" or "none" }
  end
  local known = given.flash_s and { kind = "flash", start_s = given.flash_s } or given.excitation
  local name = given.flash_s and "flash_s" or "start_s"
  if known and not seq.times and (known.start_s or known.duration_s or known.lag_s or known.hz) then
    errors.raise("%s needs times: give fps", given.flash_s and name or "an excitation in seconds")
  elseif known and known.start_s and known.start_s >= seq.times[#seq] then
    errors.raise("%s must come before the last frame, at %s s", name, seq.times[#seq])
  end
  return known
end

---@param p tl.Plan
---@param time number
---@return integer frame the first one after it
local function frame_after(p, time)
  return series.where(#p.clock, function(frame)
    return p.clock[frame] > time
  end)[1] or #p.clock
end

---Frames that were each scaled to their own range say nothing of the heating.
---@param levels tl.Level[]
---@return boolean
local function is_rescaled(levels)
  local lowest, highest_low = series.extremes(series.column(levels, "low"))
  local lowest_high, highest = series.extremes(series.column(levels, "high"))
  return lowest == highest_low and lowest_high == highest
end

---@param p tl.Plan
---@param flat_start integer how many of the first frames to take although they are constant
---@return tl.MeanCurve?
local function curve_of(p, flat_start)
  local found = p.screening
  local repeats = series.set(found.repeated, found.frozen)
  local frames = series.where(#p.clock, function(frame)
    local is_picture = frame <= flat_start or not found.blank[frame]
    return found.saturated[frame] or is_picture and not found.torn[frame] and not repeats[frame]
  end)
  if #frames < 2 or is_rescaled(series.pick(found.levels, frames)) then
    return nil
  end
  local spikes =
    series.set(series.pick(frames, mean_curve.spikes(series.pick(p.means, frames), found.quantum)))
  frames = series.pick(
    frames,
    series.where(#frames, function(place)
      return not spikes[frames[place]]
    end)
  )
  local curve = mean_curve.new(frames, p.clock, p.means)
  if curve then
    for point, frame in ipairs(frames) do
      curve.clipped[point] = found.saturated[frame]
    end
    curve.spikes, curve.jumps = spikes, shutter.suspects(curve, found.quantum)
  end
  return curve
end

---A heating must swing by more than one pixel's noise. A curve that is too short to show its own
---scatter must swing by far more than what its pixels change apart from their mean.
---@param p tl.Plan
---@param curve tl.MeanCurve
---@return number
local function least_swing(p, curve)
  local least, apart = math.huge, 0
  for _, frame in ipairs(curve.frames) do
    local change = p.screening.levels[frame].change
    local common = p.means[frame] - (p.means[frame - 1] or p.means[frame])
    least = change > 0 and math.min(least, change) or least
    apart = math.max(apart, change ^ 2 - common ^ 2)
  end
  local is_short = #curve.frames < mean_curve.FEWEST_FOR_SCATTER
  return is_short and math.max(least, mean_curve.FAR * math.sqrt(apart)) or least
end

---@param p tl.Plan
---@param curve tl.MeanCurve
---@param found tl.FoundHeating
---@param clues tl.HeatingClues
---@return tl.Onset
local function lamp_onset(p, curve, found, clues)
  local timing = clues.given and clues.known.start_s and "given"
    or found.settled and "assumed"
    or "fitted"
  local near = AGREEMENT * curve.interval * mean_curve.interval_at(curve, found.rise.cold)
  local hz = found.excitation.hz
  local near_zero = math.max(near, hz and WAVE_AGREEMENT / hz or 0)
  -- A clock that merely starts at the first frame says nothing of the lamp.
  local is_triggered = p.timed and p.clock[1] ~= 0
  if timing == "fitted" and is_triggered and math.abs(found.excitation.start_s) < near_zero then
    local known = { kind = found.excitation.kind, start_s = 0, square = found.excitation.square }
    for name, value in pairs(clues.known or {}) do
      known[name] = value
    end
    local from_zero = heating.find(curve, { known = known, given = true })
    found, timing = from_zero or found, from_zero and "kept" or timing
  end
  local frame = frame_after(p, found.excitation.start_s)
  -- A start that is fitted a little early must not cost the last cold frame.
  local point = #series.where(#curve.frames, function(index)
    return curve.frames[index] <= frame
  end)
  local barely = found.heat[point + 1]
    and (found.heat[point] or 0) < BARELY_WARM * found.heat[point + 1]
  if barely and p.clock[frame] - found.excitation.start_s < near then
    frame = frame + 1
  end
  return {
    excitation = found.excitation,
    frame = frame,
    timing = timing,
    curve = curve,
    heat = found.heat,
  }
end

---@param p tl.Plan
---@param clues tl.HeatingClues
---@param flat_start integer
---@return tl.Onset?
local function search(p, clues, flat_start)
  local curve = curve_of(p, flat_start)
  clues.timed, clues.least_swing = p.timed, curve and least_swing(p, curve)
  local found = curve and heating.find(curve, clues)
  if not (curve and found) then
    return nil
  elseif found.excitation.kind ~= "flash" then
    return lamp_onset(p, curve, found, clues)
  end
  local frame, peak = curve.frames[found.rise.cold + 1], curve.frames[found.rise.peak]
  return {
    excitation = { kind = "flash" },
    frame = frame,
    peak = peak,
    curve = curve,
    heat = found.heat,
  }
end

---Constant frames at the start are cold ones without noise if the heating ends them.
---@param p tl.Plan
---@param clues tl.HeatingClues
---@return tl.Onset?
local function find(p, clues)
  local flat_start = p.screening.flat_start
  local found = search(p, clues, flat_start)
  if flat_start == 0 or found and found.frame > 1 and found.frame <= flat_start + 1 then
    return found
  end
  return search(p, clues, 0)
end

---@param p tl.Plan
---@param known tl.Excitation
---@param frame? integer the first after a flash, if that was given
---@return tl.Onset
local function complete(p, known, frame)
  local found = find(p, { known = known, given = true })
  frame = frame and types.check(types.integer(1, #p.clock), frame, "flash")
    or known.start_s and frame_after(p, known.start_s)
  if found and (known.kind ~= "flash" or not frame) then
    return found
  end
  local lacking = not frame and "start_s"
    or known.kind == "pulse" and not known.duration_s and "duration_s"
    or known.kind == "periodic" and not known.hz and "hz"
  if lacking then
    local needed = known.kind == "periodic" and not known.hz and "hz" or lacking
    errors.raise("the frames' means do not show the heating's %s; give it in excitation", needed)
  end
  found = found or {}
  found.excitation, found.frame, found.peak = known, frame, frame
  found.timing = known.start_s and "given"
  return found
end

---@param p tl.Plan
---@param seq tl.Sequence
---@param given table<string, any> the options of seq:prepare
---@return tl.Onset
function onset.settle(p, seq, given)
  local known = given_heating(seq, given)
  if known then
    return known.kind == "none" and { excitation = known } or complete(p, known, given.flash)
  end
  local signalled, starts
  if seq.lamp then
    signalled, starts = read_lamp(seq.lamp:totable(), p.clock, p.timed)
  end
  return signalled and find(p, { known = signalled, starts = starts })
    or find(p, {})
    or { excitation = { kind = "none" } }
end

return onset
