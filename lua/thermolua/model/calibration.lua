-- The diffusivity that turns a shot's times into millimetres, from what the user knows and from
-- when the back wall shows.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local recording = require "thermolua.sequence.recording"
local shots = require "thermolua.model.shot"
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"
local units = require "thermolua.model.units"
local walls = require "thermolua.model.walls"

local calibration = {}

-- The model leaves a wall unsure by this share, and one that is less sure than the second is no
-- measure of anything.
local WALL_ERROR, VAGUE_WALL = 0.005, 0.08

-- A wall has shown in the first image unless heat takes this many times its age to cross.
local FIRST_AGES = 5

local REASONS = {
  no_diffusivity = "The diffusivity is not known; give it, a material, or the plate's thickness.",
  no_back_wall = "The back wall does not show within the recording, so the thickness gives no "
    .. "diffusivity; record for longer.",
  early_back_wall = "The back wall shows before the first frames, so the thickness gives no "
    .. "diffusivity; record faster.",
}

---Whether the back wall of the ordinary pixels shows in the first image already.
---@param shot tl.Shot
---@return boolean
function calibration.is_too_slow(shot)
  return shot.fit.plate.wall ^ 2 < FIRST_AGES * shot.timing.mean_ages[1]
end

---Each pixel's wall where it shows, and NaN elsewhere. Next to a step in thickness the reading is
---a blend of both sides, and the error says so.
---@param shot tl.Shot
---@return tl.Tensor wall in root seconds
---@return tl.Tensor error relative
function calibration.measured_walls(shot)
  local noise = shot.wall_error / shot.noise.precision
  local smooth = pixels.blur(shot.wall:log(), 2 * margins.SMOOTH_PX, shot.part)
  local blend = (pixels.slope(smooth) - noise / 4):maximum(0) * shot.sigmas[#shot.sigmas] / 2
  local shows = shot.part
    * smooth:lt(math.log(walls.reach(shot.table, margins.LEAST_CONTRAST)))
    * shot.wall:gt(math.sqrt(FIRST_AGES * shot.timing.mean_ages[1]))
  local error = (noise * noise + blend * blend + WALL_ERROR ^ 2):sqrt()
  return core.where(shows, shot.wall, 0 / 0), error
end

---@param shot tl.Shot
---@param given table
---@return tl.Diffusivity?
---@return string? reason
local function from_back_wall(shot, given)
  local wall, error = shot.fit.plate.wall, shot.fit.errors.wall
  if calibration.is_too_slow(shot) then
    return nil, REASONS.early_back_wall
  elseif wall > walls.reach(shot.table, margins.LEAST_CONTRAST) or error > VAGUE_WALL then
    return nil, REASONS.no_back_wall
  end
  local thickness_mm = given.thickness_mm
  if type(thickness_mm) ~= "number" then
    local drawn = shot.ordinary * thickness_mm:gt(0)
    if not drawn:any() then
      return nil, REASONS.no_diffusivity
    end
    thickness_mm = pixels.spread(thickness_mm, drawn)
  end
  local below_mm = thickness_mm - units.coating_mm(shot.fit.plate, given)
  if below_mm <= 0 then
    errors.raise "thickness_mm must exceed coating_mm, since it counts from the outer surface"
  end
  return { value = (below_mm / wall) ^ 2, error = 2 * (error + WALL_ERROR) }
end

---The plate's own back wall is better evidence than a material's typical value. One that the
---material rules out is not the back wall, but damage.
---@param shot tl.Shot
---@param given table
---@return tl.Scale?
---@return string? reason why there is none
function calibration.scale(shot, given)
  if not shot.curves.timed then
    return nil, shots.REASONS.no_time_base
  end
  local diffusivity, reason = units.stated_diffusivity(given), REASONS.no_diffusivity
  local one_thickness = given.thickness_mm and type(given.thickness_mm) ~= "table"
  if one_thickness and not (diffusivity and diffusivity.error == 0) then
    local measured, why_not = from_back_wall(shot, given)
    local ruled_out = measured
      and diffusivity
      and math.abs(math.log(measured.value / diffusivity.value))
        > math.log(1 + 3 * diffusivity.error)
    diffusivity, reason = not ruled_out and measured or diffusivity, why_not or reason
  end
  if not diffusivity then
    return nil, reason
  end
  return units.scale(diffusivity, shot.fit.plate, given)
end

topic.define {
  name = "tl.diffusivity",
  summary = "The diffusivity of a sound plate of known thickness, from when its back wall shows.",
  details = "The recording must last about 0.25 thickness² / diffusivity, or longer.",
  arguments = { recording.SEQUENCE },
  options = {
    { "thickness_mm", units.MEASURE, "of the plate", required = true },
    units.COATING,
    { "labels", types.image, "only the pixels that are 0 are used; by default all" },
    recording.PREPARE,
  },
  returns = { { "number", "mm²/s" }, { "number", "its standard deviation" } },
  example = [[
local plate = tl.simulate { rows = 24, cols = 32, thickness_mm = 1.5 }
print(tl.diffusivity(plate, { thickness_mm = 1.5 }))]],
  run = function(seq, given)
    seq = recording.prepared(seq, given)
    local sound = given.labels and seq:align(given.labels):eq(0):to "float32"
    if sound and not sound:any() then
      errors.raise "the labels must have a sound area, but no pixel is 0"
    end
    local shot, reason = shots.explain(seq, given, nil, sound)
    local scale
    if shot then
      scale, reason = calibration.scale(shot, given)
    end
    local found = scale and scale.diffusivity or errors.raise("%s", reason)
    ---@cast found -nil
    return found.value, found.value * found.error
  end,
}

return calibration
