-- seq:prepare: from what the camera gave to what the methods need. See docs/preparation.md.
local core = require "thermolua.core"
local correct = require "thermolua.prepare.correct"
local errors = require "thermolua.api.errors"
local excitation = require "thermolua.model.excitation"
local plan = require "thermolua.prepare.plan"
local record = require "thermolua.util.record"
local reels = require "thermolua.sequence.reel"
local sequence = require "thermolua.sequence"
local series = require "thermolua.sequence.series"
local text = require "thermolua.util.text"
local wording = require "thermolua.sequence.wording"

---What seq:prepare did. Frames and pixels go by their numbers in its input.
---@class tl.Preparation
---@field excitation tl.Excitation the heating
---@field flash? integer the first frame that the flash warmed; nil if there is no flash
---@field flash_s? number its moment on the input's clock
---@field flash_timing? tl.FlashTiming how that is known
---@field cold_frames integer how many were averaged and subtracted; with 0, values are not rises
---@field dropped_frames integer[] besides the cold ones: blank, torn, frozen, saturated or lit
---@field repaired_pixels integer
---@field quantum? number the values' rounding step, or 0; 0.1.0 stored none of these three
---@field motion_px? number the largest shift of the camera that was undone, or 0
---@field shutter_steps? tl.ShutterStep[]
---@field steps string[] sentences for people

---@param p tl.Plan
---@param done tl.Corrected
---@return string[]
local function steps_of(p, done)
  local steps = {}
  local function add(needed, format, ...)
    steps[#steps + 1] = needed and format:format(...) or nil
  end
  local is_flash = p.excitation.kind == "flash"
  add(not p.onset, "Found no heating, so nothing is subtracted.")
  add(is_flash, "The flash is at frame %s.", p.onset)
  add(
    p.onset and not is_flash,
    "The heating is %s, from frame %s.",
    excitation.describe(plan.excitation(p)),
    p.onset
  )
  add(p.onset and #p.cold == 0, "No frame comes before it, so nothing is subtracted.")
  add(
    #p.cold > 0,
    "Subtracted the mean of %s, and dropped them.",
    text.counted(#p.cold, "cold frame")
  )
  add(
    #p.blank > 0,
    "Dropped %s: no picture (NaN, constant, or before the heating).",
    series.frames_text(p.blank)
  )
  add(#p.saturated > 0, "Dropped %s: saturated.", series.frames_text(p.saturated))
  add(#p.lit > 0, "Dropped %s: the lamp was still on.", series.frames_text(p.lit))
  add(#p.torn > 0, "Dropped %s: torn.", series.frames_text(p.torn))
  add(#p.repeats > 0, "Dropped %s: frozen or repeated.", series.frames_text(p.repeats))
  add(
    #p.outdated > 0,
    "Dropped %s: cold, but before the shutter closed.",
    series.frames_text(p.outdated)
  )
  add(
    #done.shutter_steps > 0,
    "Corrected for the shutter's steps: %s.",
    wording.shutter(done.shutter_steps)
  )
  add(done.motion_px > 0, "Steadied the camera, which moved by %s.", wording.motion(done.motion_px))
  add(
    done.measured,
    "Not measured, and only filled in: %s.",
    text.counted(done.unmeasured, "pixel")
  )
  add(p.screening.faulty_count > 0, "Repaired %s.", wording.faults(p.screening.faults))
  add(p.screening.left_alone > 0, "%s.", wording.left_alone(p.screening.left_alone))
  local origin = is_flash and "the flash" or "its start"
  add(p.timed and p.timing, "Times count from %s (%s).", origin, wording.TIMINGS[p.timing])
  return steps
end

---@param p tl.Plan
---@param done tl.Corrected
---@return tl.Preparation
local function preparation_of(p, done)
  local dropped = {}
  for _, frames in ipairs { p.blank, p.saturated, p.lit, p.torn, p.repeats, p.outdated } do
    table.move(frames, 1, #frames, #dropped + 1, dropped)
  end
  table.sort(dropped)
  local is_flash = p.excitation.kind == "flash"
  return {
    excitation = record(plan.excitation(p)),
    flash = is_flash and p.onset or nil,
    flash_s = is_flash and p.timed and p.excitation.start_s or nil,
    flash_timing = is_flash and p.timed and p.timing or nil,
    cold_frames = #p.cold,
    dropped_frames = dropped,
    repaired_pixels = p.screening.faulty_count,
    quantum = p.screening.quantum,
    motion_px = done.motion_px,
    shutter_steps = done.shutter_steps,
    steps = steps_of(p, done),
  }
end

---@param p tl.Plan
---@return tl.Tensor
local function times_of(p)
  -- With no heating, a clock that merely starts at the first frame starts at the first one kept.
  local times, origin = {}, p.excitation.start_s or p.clock[1] == 0 and p.clock[p.kept[1]] or 0
  for index, frame in ipairs(p.kept) do
    times[index] = p.clock[frame] - origin
  end
  return core.from_table(times, "float64")
end

local methods = {}

---Carries out a plan. The prepared frames may be a reel.
---@param seq tl.Sequence
---@param p tl.Plan
---@return tl.Sequence prepared
---@return tl.Corrected done
function methods.follow(seq, p)
  if #p.kept == 0 then
    local counts = { #p.cold, #p.saturated, #p.blank }
    errors.raise(
      "no frame is left: %d cold, %d saturated, %d NaN, beyond 1e30 or constant",
      table.unpack(counts)
    )
  end
  local done = correct(seq, p)
  local prepared = record(preparation_of(p, done))
  local fields = {
    frames = done.frames,
    measured = done.measured,
    times = seq.times and times_of(p),
    saturation = #p.cold == 0 and seq.saturation,
    lamp = seq.lamp and core.from_table(series.pick(seq.lamp:totable(), p.kept), "float64"),
    excitation = prepared.excitation,
    prepared = prepared,
  }
  return sequence.derive(seq, fields), done
end

methods.prepare = {
  summary = "The recording made ready for analysis; its field `prepared` says what that took.",
  details = "It finds the heating, subtracts and drops the cold frames, counts time from its "
    .. "start, drops spoilt frames, repairs faulty pixels, takes off the shutter's steps and "
    .. "steadies the camera. A prepared sequence is returned as it is.",
  options = plan.OPTIONS,
  returns = { { "tl.Sequence", "it shares the frames if none of their values had to change" } },
  example = 'print(table.concat(seq:prepare().prepared.steps, "\\n"))',
  run = function(seq, given)
    if seq.prepared then
      return next(given) and errors.raise "this sequence is prepared already; use the original"
        or seq
    end
    local prepared = methods.follow(seq, plan.make(seq, given))
    prepared.frames = reels.is_reel(seq.frames) and prepared.frames or reels.whole(prepared.frames)
    return prepared
  end,
}

return methods
