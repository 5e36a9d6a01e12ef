-- The sound part as a shot of a sound twin shows it. The twin has lamps and a surface of its own,
-- which its own model takes off, and it never lay at quite the same place.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local crowding = require "thermolua.detect.crowding"
local excitation = require "thermolua.model.excitation"
local images = require "thermolua.image.stacks"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local registration = require "thermolua.image.registration"
local shots = require "thermolua.model.shot"
local structure = require "thermolua.detect.structure"
local tl = require("thermolua.api").public

local reference = {}

-- Once they are aligned, the two parts' edges differ by this deviation: no two are made alike.
local ALIGNMENT_PX = 0.6
-- Their heating and their length must agree to this share.
local ALIKE = 0.1

---@param shot tl.Shot
---@param twin tl.Sequence
local function check_alike(shot, twin)
  local own, other = shot.curves.excitation, twin.excitation or { kind = "flash" }
  local differs = own.kind ~= other.kind
  for _, field in ipairs { "duration_s", "hz" } do
    differs = differs
      or math.abs((own[field] or 0) - (other[field] or 0)) > ALIKE * (own[field] or 0)
  end
  if differs then
    local cause = "the reference was heated by %s, and the part by %s"
    errors.raise(cause, excitation.describe(other), excitation.describe(own))
  end
  images.check_overlay(shot.part, twin.frames, "the part, like the reference,")
end

---The twin's spans at the times of the shot's, by interpolation in the logarithm of time.
---@param own tl.Timing
---@param other tl.Timing
---@return tl.Tensor [own spans, other spans]
local function retiming(own, other)
  local weights, times, place = tl.zeros { #own.times, #other.times }, other.times:log(), 1
  for span, time in ipairs(own.times:log()) do
    while place + 1 < #times and times[place + 1] < time do
      place = place + 1
    end
    local later = math.max((time - times[place]) / (times[place + 1] - times[place]), 0)
    weights[span][place], weights[span][place + 1] = 1 - later, later
  end
  return weights
end

---What two shots of one design have in common: the structure, and marks such as fasteners.
---@param shot tl.Shot
---@param contrast tl.Tensor at the part's times
---@return tl.Tensor all
---@return tl.Tensor long the same without what is compact in the structure, which may be damage
local function landmarks(shot, contrast)
  local seen = shot.surface
  local marks = core.dilate(seen.marks:maximum(seen.unheated), 1) * (seen.first / seen.trend - 1)
  local late = contrast:take(1, { #contrast - 2, #contrast })
  marks = images.stacked(marks)
  return tl.concat { late, marks }, tl.concat { (structure.leveller(shot.part)(late)), marks }
end

---Compact things may be all the structure there is, or damage that pulls the twin astray. So it is
---aligned with them and without, and the better match counts, however much damage it leaves.
---@param shot tl.Shot
---@param other tl.Shot
---@param contrast tl.Tensor the other's, at the part's times
---@return fun(stack: tl.Tensor): tl.Tensor move
local function align(shot, other, contrast)
  local own, others = { landmarks(shot, shot.contrast) }, { landmarks(other, contrast) }
  local best, least
  for kind = 1, #own do
    local move = registration.align(own[kind], others[kind], shot.part)
    local apart = (own[1] - move(others[1])):abs():minimum(margins.FINE)
    local cost = apart:select(shot.part * apart:isfinite():min(1)):mean()
    if not (least and least <= cost) then
      best, least = move, cost
    end
  end
  return best
end

---@param shot tl.Shot its part loses what the twin does not show
---@param twin tl.Sequence prepared
---@param given table
---@return tl.SoundPart
function reference.sound_part(shot, twin, given)
  check_alike(shot, twin)
  local other, reason = shots.explain(twin, given)
  if not other then
    errors.raise("the reference cannot be used. %s", reason)
  end
  ---@cast other -nil
  local own_times, other_times = shot.curves.times, other.curves.times
  if other.curves.timed ~= shot.curves.timed then
    errors.raise "the part and the reference must both have a time base, or neither; give fps"
  elseif other_times[#other_times] < (1 - ALIKE) * own_times[#own_times] then
    errors.raise "the reference is shorter than the recording; cut that to the same length"
  end
  local weights, count = retiming(shot.timing, other.timing), #shot.contrast
  local contrast = core.bridge_holes(pixels.mix(weights, other.contrast), other.part)
  local moved = align(shot, other, contrast)(
    tl.concat { contrast, pixels.mix(weights, other.doubt), tl.stack { other.wall, other.part } }
  )
  local part = shot.part * moved[2 * count + 2]:gt(0.5)
  if part:sum() < shot.part:sum() / 2 then
    errors.raise "the reference shows less than half of the part"
  end
  shots.leave_out(shot, 1 - part)
  moved = core.where(part, moved, 0)
  contrast = moved:slice(1, 1, count)
  local doubt = shot.doubt ^ 2
    + moved:slice(1, count + 1, 2 * count) ^ 2
    + (ALIGNMENT_PX * pixels.slope(pixels.blur(contrast, 2, part))) ^ 2
  doubt = doubt:sqrt()

  local difference = shot.contrast - contrast
  local different = part
    * (difference:abs() - margins.CLEAR * (doubt + margins.LEAST_CONTRAST)):max(1):gt(0)
  local clear = shots.clear_of(shot, part, different)
  local sound = { contrast = contrast, doubt = doubt, candidates = clear }
  sound.crowded = crowding.shows(other, other.sure)
  sound.wall = core.where(part, moved[2 * count + 1], shot.wall)
  if clear:any() then
    sound.base = contrast
    sound.contrast = contrast + structure.even(core.bridge_holes(difference, clear), part)
  end
  return sound
end

return reference
