-- Makes the prepared frames from a plan: the cold frames are subtracted, bad pixels filled in, the
-- shutter's steps taken off and the camera steadied, in that order. Each is done to a batch of
-- frames when it is asked for, so there need be no second copy of the recording.
local core = require "thermolua.core"
local motion = require "thermolua.prepare.motion"
local reels = require "thermolua.sequence.reel"
local series = require "thermolua.sequence.series"
local shutter = require "thermolua.prepare.shutter"

---@class tl.Corrected
---@field frames tl.Frames a view if that will do, and otherwise a reel
---@field measured? tl.Tensor nil if every pixel was
---@field unmeasured integer how many were not
---@field shutter_steps tl.ShutterStep[]
---@field motion_px number

local WARM_ENOUGH = 0.3 -- of the highest rise; by then the surface's texture shows

---@param p tl.Plan
---@param frames tl.Frames of the recording
---@return tl.Reel frames those that are kept, less the cold picture and with their holes filled
---@return tl.Tensor wide the mask of the holes that are too wide for that to repair them
local function repair(p, frames)
  local offset, levels = p.screening.bad_pixels, p.screening.levels
  local good = offset:isfinite():sum()
  offset = #p.cold > 0 and offset + core.cold_picture(frames, p.cold) or offset
  -- One frame shows the holes that all have.
  local holed = series.where(#p.kept, function(place)
    return place == 1 or levels[p.kept[place]].readings < good
  end)
  local wide = core.wide_holes(frames, series.pick(p.kept, holed), offset)
  return reels.changed(frames, function(batch)
    core.repair_frames(batch, offset)
  end, p.kept),
    wide
end

---@param p tl.Plan
---@param frames tl.Frames
---@return tl.Reel frames
---@return tl.ShutterStep[]
local function remove_steps(p, frames)
  local is_step, steps = series.set(p.shutter), {}
  local places = series.where(#p.kept, function(place)
    return place > 1 and is_step[p.kept[place]]
  end)
  local heating, times = p.excitation, series.pick(p.clock, p.kept)
  for place, time in ipairs(times) do
    times[place] = time - heating.start_s
  end
  local course = { heating = heating, times = times, heat = series.pick(p.heat, p.kept) }
  local corrected, heights = shutter.remove(frames, course, places)
  for index, place in ipairs(places) do
    steps[index] = { frame = p.kept[place], height = heights[index] }
  end
  return corrected, steps
end

---@param p tl.Plan
---@return integer place among the kept frames of the first that shows the surface well
local function first_picture(p)
  if p.excitation.kind == "flash" or not p.heat then
    return 1
  end
  local heat = series.pick(p.heat, p.kept)
  local _, highest = series.extremes(heat)
  return series.where(#heat, function(place)
    return heat[place] >= WARM_ENOUGH * highest
  end)[1] or 1
end

---@param seq tl.Sequence
---@param p tl.Plan with at least one frame kept
---@return tl.Corrected
return function(seq, p)
  local found, kept = p.screening, p.kept
  ---@type tl.Frames, tl.Tensor
  local frames, measured = seq.frames:slice(1, kept[1], kept[#kept]), found.measured
  local fewest = series.extremes(series.column(series.pick(found.levels, kept), "readings"))
  local is_whole = fewest == measured:count()
  local is_view = is_whole and #frames == #kept and #p.cold == 0 and #p.shutter == 0
  if not is_view then
    local filled_areas
    frames, filled_areas = repair(p, seq.frames)
    measured = measured * (1 - filled_areas)
  end
  measured = seq.measured and measured * seq.measured:gt(0) or measured
  local steps = {}
  if #p.shutter > 0 then
    frames, steps = remove_steps(p, frames)
  end
  local changes = series.column(series.pick(found.levels, kept), "change")
  -- With no heating there is no picture of the surface alone to hold the frames to.
  local moved = p.onset and motion.find(frames, first_picture(p), changes, measured)
  if moved then
    frames = motion.undone(frames, moved)
    measured = motion.still_measured(measured, moved)
  end
  return {
    frames = frames,
    measured = measured:min() == 0 and measured or nil,
    unmeasured = math.floor((1 - measured):sum()),
    shutter_steps = steps,
    motion_px = moved and moved.largest or 0,
  }
end
