-- A sequence as the methods that rest on heat conduction need it: the frames after the heating
-- began, their times since then, and what had to be assumed. Preparation settles that moment.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local excitation = require "thermolua.model.excitation"
local half_space = require "thermolua.model.half_space"
local sequence = require "thermolua.sequence"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public

---@class tl.Cooling
---@field frames tl.Tensor
---@field times tl.Tensor positive and rising; frame numbers where there is no time base
---@field timed boolean whether they are seconds
---@field excitation tl.Excitation a flash, unless preparation found other heating
---@field baseline_known boolean whether the temperature before the heating has been subtracted
---@field notes string[] on what was assumed

local cooling = {}

---@param seq tl.Sequence
---@return boolean whether preparation has found a heating in it
local function is_heated(seq)
  return seq.excitation ~= nil and seq.excitation.kind ~= "none"
end

---Keeps only the frames that follow a moment.
---@param curves tl.Cooling
---@param moment number
---@param least_frames integer
---@param event string what happens at that moment, for the message
---@return integer left_out
function cooling.keep_after(curves, moment, least_frames, event)
  local count, kept = #curves.times, math.floor(curves.times:gt(moment):sum())
  if kept < least_frames then
    errors.raise("expected at least %d frames after %s, got %d", least_frames, event, kept)
  end
  curves.frames = curves.frames:slice(1, count - kept + 1, count)
  curves.times = curves.times:slice(1, count - kept + 1, count)
  return count - kept
end

---@param seq tl.Sequence
---@param least_frames integer
---@return tl.Cooling
function cooling.of(seq, least_frames)
  local checked = sequence.of(seq.frames, { times = seq.times })
  local heated = is_heated(seq)
  local curves = {
    frames = checked.frames,
    times = checked.times or tl.arange(#checked.frames),
    timed = seq.times ~= nil,
    excitation = heated and seq.excitation or { kind = "flash" },
    baseline_known = seq.prepared ~= nil and seq.prepared.cold_frames > 0,
    notes = {},
  }
  if not curves.timed then
    curves.notes[1] = "there is no time base, so time is counted in frames; give fps for seconds"
  elseif not heated and #curves.times > 1 and curves.times[1] == 0 then
    curves.times = curves.times + curves.times[2]
    curves.notes[1] = "the flash is taken to be one frame interval before the first frame"
  end
  local event = curves.excitation.kind == "flash" and "the flash" or "the heating began"
  local cold = cooling.keep_after(curves, 0, least_frames, event)
  if cold > 0 then
    table.insert(curves.notes, ("%d frames up to time 0 were left out"):format(cold))
  end
  return curves
end

---Without a time base, preparation tells only the kind of heating.
---@param curves tl.Cooling
---@return boolean
local function is_course_known(curves)
  return curves.timed or curves.excitation.kind == "flash" or curves.excitation.kind == "step"
end

---The heating, for a method that has to follow its course in time.
---@param curves tl.Cooling
---@return tl.Excitation
function cooling.course(curves)
  if not is_course_known(curves) then
    errors.raise("following %s needs a time base; give fps", excitation.describe(curves.excitation))
  end
  return curves.excitation
end

---As cooling.of, for a method that needs rises. Where preparation found a heating but no cold
---frames, one starting temperature is fitted and subtracted, so the unit's zero does not matter.
---@param seq tl.Sequence
---@param least_frames integer
---@param expendable? boolean the sequence's frames may be overwritten, which saves a copy
---@return tl.Cooling
function cooling.rises(seq, least_frames, expendable)
  local curves = cooling.of(seq, least_frames)
  if curves.baseline_known then
    return curves
  end
  local frames = core.require_finite(curves.frames, "the frames")
  local start = is_heated(seq)
    and is_course_known(curves)
    and half_space.starting_temperature(
      half_space.rise(curves.excitation, curves.times),
      core.sound_curve(frames, core.zeros(frames[1]:shape(), "float32"))
    )
  local outcome = "the values are taken as they are"
  if start then
    local rises = expendable and frames or frames:clone()
    rises = rises:reshape { #frames, frames[1]:count() }
    core.apply_scaling { values = rises, row_offset = core.zeros({ #frames }, "float64") + start }
    curves.frames = rises:reshape(frames:shape())
    outcome = ("a starting temperature of %s was fitted"):format(text.number("%.6g", start))
  end
  table.insert(curves.notes, "no cold frames were subtracted, so " .. outcome)
  return curves
end

---Raises if the heating is periodic, which only the lock-in method can follow.
---@param seq tl.Sequence
---@param method string
---@param reason string why it cannot
function cooling.refuse_periodic(seq, method, reason)
  if seq.excitation and seq.excitation.kind == "periodic" then
    local heating = excitation.describe(seq.excitation)
    errors.raise("%s does not apply to %s, since %s; use lockin", method, heating, reason)
  end
end

---"0.033 s", "0.067 s", ... or "frame 1", "frame 2", ...
---@param curves tl.Cooling
---@return string[]
function cooling.frame_names(curves)
  local names = {}
  for frame, time in ipairs(curves.times:totable()) do
    names[frame] = curves.timed and text.number("%.4g", time) .. " s" or ("frame %d"):format(time)
  end
  return names
end

return cooling
