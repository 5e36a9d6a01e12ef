-- Whether time runs along the axis of an array that custom has it on. An array does not say, and
-- frames cut across another axis show defects that are not there. So the values are asked, and if
-- they speak for another axis, so is the user.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"

local axes = {}

local MOST_SAMPLES, FEWEST_SAMPLES = 32, 8 -- along each axis
local CAMERA_SIDE = 64 -- two axes as long as this are a picture, beside one that is too short
local CLEAR_TEXTURE, CLEAR_SWING, OVERWHELMING_SWING = 1.5, 1.25, 8 -- times that of both other axes
local OUTLYING_SHARE = 0.005 -- of the values at either end, such as dead pixels and counters
local GRADUAL_SHARE, BENT_SHARE = 0.1, 0.02 -- of a curve's range

---@param count integer
---@param length integer
---@return integer[] places so many along an axis of that length, evenly spread
local function spread(count, length)
  local places = {}
  for index = 1, count do
    places[index] = 1 + (index - 1) * (length - 1) // (count - 1)
  end
  return places
end

---@param frames tl.Frames
---@param count integer
---@return tl.Tensor? sample [count, count, count]; nil if nothing in it is finite
local function sample_of(frames, count)
  local sample = frames
  for axis, length in ipairs(frames:shape()) do
    sample = sample:take(axis, spread(count, length))
  end
  sample = sample:to "float64"
  local finite = sample:isfinite()
  if not finite:any() then
    return nil
  end
  local values = sample:select(finite)
  return core
    .where(finite, sample, values:median())
    :clamp(values:quantile(OUTLYING_SHARE), values:quantile(1 - OUTLYING_SHARE))
end

---The pattern of the surface and of the sensor is in every frame, and is streaks in any other cut.
---Differences along both axes of a cut take out streaks, and leave the pattern.
---@param sample tl.Tensor
---@return number[] textures of the cuts across each axis
local function textures_of(sample)
  local textures = {}
  for axis = 1, 3 do
    textures[axis] = sample:diff(axis % 3 + 1):diff((axis + 1) % 3 + 1):abs():mean()
  end
  return textures
end

---@param values number[] for each of three axes
---@param ratio number
---@return integer? axis whose value is so many times both others
local function leader(values, ratio)
  for axis = 1, 3 do
    if values[axis] > ratio * math.max(values[axis % 3 + 1], values[(axis + 1) % 3 + 1]) then
      return axis
    end
  end
end

---A part warms and cools gradually, whereas its edges in the picture are a step up and one down.
---@param curve tl.Tensor the means along an axis
---@return number swing its range; 0 if that is all in such steps
local function gradual_swing(curve)
  local steps, range = curve:diff(1), curve:max() - curve:min()
  local beside_edges = steps:abs():sum() - math.max(steps:max(), 0) + math.min(steps:min(), 0)
  return beside_edges > GRADUAL_SHARE * range and range or 0
end

---Uneven light makes a slope across the picture, and no heating is straight.
---@param curve tl.Tensor
---@param length integer of its axis
---@return boolean
local function is_straight(curve, length)
  local along = (core.from_table(spread(#curve, length), "float64") - 1) / (length - 1)
  local chord = curve[1] + (curve[#curve] - curve[1]) * along
  return (curve - chord):abs():max() <= BENT_SHARE * (curve:max() - curve:min())
end

---@param frames tl.Frames
---@return integer? axis of these frames along which time seems to run; nil if nothing shows it
local function axis_of_time(frames)
  local count = math.min(MOST_SAMPLES, table.unpack(frames:shape()))
  local sample = count >= FEWEST_SAMPLES and sample_of(frames, count)
  if not sample then
    return nil
  end
  local textures, curves, swings = textures_of(sample), {}, {}
  local noise = math.max(table.unpack(textures))
  for axis = 1, 3 do
    curves[axis] = sample:transpose(1, axis):mean(3):mean(2)
    swings[axis] = math.max(gradual_swing(curves[axis]), noise)
  end
  -- Texture is the better witness, but a simulation without noise has it anywhere.
  local swinging = leader(swings, OVERWHELMING_SWING)
  local textured = not swinging and leader(textures, CLEAR_TEXTURE)
  swinging = swinging or leader(swings, CLEAR_SWING)
  local bent = swinging and not is_straight(curves[swinging], frames:shape()[swinging])
  return textured or bent and swinging or nil
end

---@param file tl.SourceFile
---@return integer? axis of the rows or columns, if they are too few to make a picture
local function axis_too_short(file)
  if file.frames >= CAMERA_SIDE and math.max(file.rows, file.cols) >= CAMERA_SIDE then
    return file.rows < FEWEST_SAMPLES and 2 or file.cols < FEWEST_SAMPLES and 3 or nil
  end
end

---Raises if the frames of an array seem to have been cut across the wrong axis.
---@param frames tl.Frames as they were read
---@param file tl.SourceFile
function axes.check(frames, file)
  local assumed = file.assumed_axes
  local axis = assumed and (axis_too_short(file) or axis_of_time(frames))
  if assumed and axis and axis ~= 1 then
    local lengths = { file.frames, file.rows, file.cols }
    local cause = "%s: time seems to run along axis %d of the array, and not along axis %d; give "
      .. "frame_axis = %d for %d frames, or frame_axis = %d for %d"
    local likely, usual = assumed[axis], assumed[1]
    errors.raise(cause, file.path, likely, usual, likely, lengths[axis], usual, file.frames)
  end
end

return axes
