-- Steadies a camera that vibrates or drifts. csrc/prepare/motion.c measures each frame's shift.
local core = require "thermolua.core"
local path = require "thermolua.prepare.path"
local reels = require "thermolua.sequence.reel"
local series = require "thermolua.sequence.series"

local motion = {}

local CERTAIN = 5 -- deviations from 0 that chance does not reach
local EVEN_PROBES, MOST_AVERAGED = 6, 8
local FADED_PX = 0.2 -- an error above this means that the texture has faded
local NEGLIGIBLE_PX = 0.02
local RESAMPLING = { interpolation = "cubic", border = "nearest" }
local CARRIED_OUT = 0.25 -- of a pixel: a shift by less leaves the pixels at the rim measured

---@class tl.Shift
---@field frame integer
---@field x number
---@field y number
---@field x_variance number
---@field y_variance number

---@param changes number[] of each frame from the one before
---@return integer? frame whose change stands out most
local function sharpest_change(changes)
  local knock, sharpest = nil, 1
  for frame = 3, #changes - 1 do
    local ratio = changes[frame] / math.max(changes[frame - 1], changes[frame + 1])
    if ratio > sharpest then
      knock, sharpest = frame, ratio
    end
  end
  return knock
end

---A few runs of frames show whether the camera moves. Single ones near the reference, where the
---texture is strongest, show a vibration; longer ones further on a drift; and those on both sides
---of the most sudden change a knock.
---@param changes number[] of each frame from the one before
---@param reference integer
---@return table<integer, integer> lasts the last frame of each run, by its first
local function probes_of(changes, reference)
  local count, lasts, distance = #changes, {}, 1
  while reference + distance <= count do
    local first = reference + distance
    lasts[first] = math.min(first + math.min(distance // 3, MOST_AVERAGED - 1), count)
    distance = distance + math.min(distance // 2 + 1, count // EVEN_PROBES + 1)
  end
  local knock = sharpest_change(changes)
  for _, frame in ipairs(knock and { knock - 1, knock, knock + 1 } or {}) do
    lasts[frame] = frame ~= reference and frame or nil
  end
  return lasts
end

---Where the texture has faded, an error comes from what lies under it and is the same in many
---frames. Its variance is raised so that these do not add up to a certainty.
---@param variance number
---@return number
local function lasting(variance)
  return variance * (1 + variance / FADED_PX ^ 2)
end

---@param frames tl.Frames
---@param reference integer
---@param lasts table<integer, integer> the last frame of each run, by its first
---@param measured tl.Tensor
---@return tl.Shift[] in the order of the frames
local function measure(frames, reference, lasts, measured)
  local shifts, picture = {}, frames[reference]
  for _, way in ipairs { { reference - 1, 1, -1 }, { reference, #frames, 1 } } do
    local firsts = {}
    for frame = way[1], way[2], way[3] do
      firsts[#firsts + 1] = lasts[frame] and frame
    end
    local found = #firsts > 0
      and core.measure_motion(frames, picture, firsts, series.pick(lasts, firsts), measured)
    for index, row in ipairs(found and found:totable() or {}) do
      shifts[#shifts + 1] = {
        frame = firsts[index],
        x = row[1],
        y = row[2],
        x_variance = lasting(row[3]),
        y_variance = lasting(row[4]),
      }
    end
  end
  table.sort(shifts, function(a, b)
    return a.frame < b.frame
  end)
  return shifts
end

---Whether the probes show a steady drift, or scatter by more than their errors. They are not held
---against 0, because the reference's own noise shifts them all alike.
---@param probes tl.Shift[]
---@return boolean
local function has_moved(probes)
  local drift, distances = 0, {}
  for _, axis in ipairs { "x", "y" } do
    local line = path.line(
      series.column(probes, "frame"),
      series.column(probes, axis),
      series.column(probes, axis .. "_variance"),
      0
    )
    for index, probe in ipairs(probes) do
      distances[index] = (distances[index] or 0)
        + (probe[axis] - line.centre) ^ 2 / probe[axis .. "_variance"]
    end
    drift = drift + line.certainty
  end
  local scatter = 0
  for _, distance in ipairs(distances) do -- Chance gives each 2, and one alone must prove nothing.
    scatter = scatter + math.min(math.max(distance - 2, 0), 0.6 * CERTAIN ^ 2)
  end
  return math.max(drift, scatter) > CERTAIN ^ 2
end

---@param shifts tl.Shift[] of all frames
---@param axis "x"|"y"
---@return number[] path from where the first frame lies
local function path_along(shifts, axis)
  return path.likeliest(series.column(shifts, axis), series.column(shifts, axis .. "_variance"))
end

---@class tl.Motion
---@field x number[] each frame's shift to the right, in pixels
---@field y number[] and down
---@field largest number

---@param frames tl.Frames with any fixed pattern subtracted
---@param reference integer the frame that the others are held to
---@param changes number[] of each frame from the one before
---@param measured tl.Tensor
---@return tl.Motion? motion nil if the camera is still
function motion.find(frames, reference, changes, measured)
  if not has_moved(measure(frames, reference, probes_of(changes, reference), measured)) then
    return nil
  end
  local shifts = measure(frames, reference, series.where(#frames, tonumber), measured)
  local found = { x = path_along(shifts, "x"), y = path_along(shifts, "y"), largest = 0 }
  for frame = 1, #frames do
    found.largest = math.max(found.largest, math.sqrt(found.x[frame] ^ 2 + found.y[frame] ^ 2))
  end
  return found.largest > NEGLIGIBLE_PX and found or nil
end

---@param frames tl.Frames
---@param found tl.Motion
---@return tl.Reel frames each shifted back
function motion.undone(frames, found)
  return reels.changed(frames, function(batch, places)
    for index, frame in ipairs(places) do
      batch[index] = core.shift_image(batch[index], -found.x[frame], -found.y[frame], RESAMPLING)
    end
  end)
end

---The pixels that stayed on measured ones through all of the motion.
---@param measured tl.Tensor
---@param found tl.Motion
---@return tl.Tensor
function motion.still_measured(measured, found)
  for axis, shifts in ipairs { found.x, found.y } do
    local lowest, highest = series.extremes(shifts)
    local before = measured
    for shift = math.floor(lowest + CARRIED_OUT), math.ceil(highest - CARRIED_OUT) do
      local x, y = axis == 1 and -shift or 0, axis == 2 and -shift or 0
      measured = measured
        * core.shift_image(before, x, y, { interpolation = "linear", border = "nan" }):gt(0)
    end
  end
  return measured
end

return motion
