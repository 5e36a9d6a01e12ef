-- Why an empty list would be no all-clear, and what to change.
local calibration = require "thermolua.model.calibration"
local errors = require "thermolua.api.errors"
local margins = require "thermolua.model.margins"
local nominal = require "thermolua.detect.nominal"
local pixels = require "thermolua.image.pixels"
local reels = require "thermolua.sequence.reel"
local text = require "thermolua.util.text"
local units = require "thermolua.model.units"
local walls = require "thermolua.model.walls"
local zones = require "thermolua.detect.zones"

local doubts = {}

-- A zone has something behind it if it ends this share cooler than a plate would.
local DRAINS = 0.2
-- A part whose back wall does not show, and whose thickness is not given, is taken to have this.
local LEAST_THICKNESS_MM = 2
-- An all-clear covers at least this share of what was heated and not masked.
local LEAST_SHARE = 0.5

-- In frames of noise alone, distant ones differ by less than this many times as much as neighbours.
local LEAST_CHANGE = 1.2

---@param frames tl.Frames
---@return boolean
local function ever_changes(frames)
  local first = frames[1]
  for batch in reels.batches(frames) do
    if batch:max(1):ne(first):any() or batch:min(1):ne(first):any() then
      return true
    end
  end
  return false
end

---Whether the frames differ by no more than noise. Raises if they do not differ at all.
---@param frames tl.Frames
---@return boolean
function doubts.is_still(frames)
  local function change(first, second)
    local difference = (frames[first] - frames[second]):to "float64"
    return (difference:select(difference:isfinite()) ^ 2):mean()
  end
  local count = #frames
  if count == 1 or not ever_changes(frames) then
    errors.raise "expected frames in which the part warms or cools, but no pixel ever changes"
  end
  local widest = math.max(change(1, count), change(1, count // 2), change(count // 3 + 1, count))
  return widest <= LEAST_CHANGE ^ 2 * change(count - 1, count)
end

---Without the model nothing says how deep the images see, nor which state is the sound one.
---@param frames? tl.Frames nil where a method's images were searched
---@param reason? string why the model was not used
---@return string
function doubts.without_model(frames, reason)
  if not frames then
    return "a method's images do not tell which state is the sound one, nor how deep they see; "
      .. "give the recording"
  elseif doubts.is_still(frames) then
    return "nothing warms or cools beyond the noise in these frames, so no defect could show; "
      .. "check that they follow the heating"
  end
  return "the search could not use the physics of the part, so it cannot tell damage from "
    .. "structure, nor say how deep it saw. "
    .. reason
end

---What detection made of a shot.
---@class tl.Survey
---@field scale? tl.Scale
---@field reach number in root seconds
---@field deepest number the wall of the part's thick places, whether it shows or not
---@field walls number[] each zone's
---@field zone_labels tl.Tensor
---@field sound tl.Tensor the mask of what is inspected and not damage
---@field drain tl.Tensor
---@field crowded boolean whether small flaws seem to lie all over it
---@field inspected_share number

---@param shot tl.Shot
---@return string?
local function misfit(shot)
  local cause = "the part's cooling is %.0f%% from that of any opaque plate; check the heating, "
    .. "coat a translucent part, and record temperatures or linear counts"
  return shot.fit.misfit > margins.FINE and cause:format(100 * shot.fit.misfit) or nil
end

---@param shot tl.Shot
---@return string?
local function too_slow(shot)
  local cause =
    "the back wall shows in the first frames, so a defect looks like a mark; record faster"
  return calibration.is_too_slow(shot) and cause or nil
end

---@param survey tl.Survey
---@return string?
local function crowded(_, survey)
  local cause = "the part is uneven all over in the way of porosity or many small delaminations, "
    .. "which are too close together to be outlined; look at an early frame, or give a reference"
  return survey.crowded and cause or nil
end

---@param shot tl.Shot
---@param survey tl.Survey
---@return string?
local function too_noisy(shot, survey)
  local cause = "noise or rounding hides the deeper part of what the heat has reached; heat more "
    .. "strongly, or export the values more finely"
  local deepest = math.min(survey.deepest, walls.reach(shot.table, walls.CONTRAST))
  return survey.reach < (1 - margins.FINE) * deepest and cause or nil
end

---@param shot tl.Shot
---@param survey tl.Survey
---@param given table
---@return string?
local function too_short(shot, survey, given)
  local sees_wall = zones.shows(survey.walls[#survey.walls], survey.reach)
  local nominal_mm = given.thickness_mm and nominal.thickest_mm(given.thickness_mm)
  if not survey.scale then
    local usual = units.from_mm(units.usual_scale(), LEAST_THICKNESS_MM)
    local is_short = nominal_mm or not shot.curves.timed or survey.reach < usual
    local cause = "the back wall does not show, and nothing says how deep the shot reached; "
      .. (shot.curves.timed and "record for longer, or give the diffusivity" or "give fps")
    return not sees_wall and is_short and cause or nil
  end
  local wanted =
    units.from_mm(survey.scale, nominal_mm or not sees_wall and LEAST_THICKNESS_MM or 0)
  if wanted <= survey.reach then
    return nil
  end
  local seconds = shot.curves.times:max() * (wanted / survey.reach) ^ 2 * (1 + margins.FINE) ^ 2
  return ("the shot reached only %s mm%s; record for %d s or more"):format(
    text.number("%.1f", units.to_mm(survey.scale, survey.reach)),
    nominal_mm and (" of the nominal %s mm"):format(text.number("%.3g", nominal_mm))
      or ", and the back wall does not show",
    math.ceil(math.min(seconds, 1e15))
  )
end

---A nominal thickness settles this only together with a diffusivity that does not rest on the same
---wall, and not for a reflector so weak that the wall behind it still shows where it should.
---@param shot tl.Shot
---@param survey tl.Survey
---@param given table
---@return string?
local function draining_zone(shot, survey, given)
  if given.reference then
    return nil
  end
  local is_held = given.thickness_mm and survey.scale and units.stated_diffusivity(given)
  local cause = "zone %d has more material behind its first reflector, which may be a bond line, a "
    .. "core or a delamination all over; give "
    .. (is_held and "a reference" or "thickness_mm with the diffusivity, or a reference")
  for id in ipairs(survey.walls) do
    local zone = survey.zone_labels:eq(id) * survey.sound
    local is_ordinary = (zone * shot.ordinary):sum() > shot.ordinary:sum() / 2
    local drains = not is_held and pixels.spread(survey.drain, zone) > DRAINS
    if drains or (is_ordinary and shot.fit.layered) then
      return cause:format(id)
    end
  end
end

---@param survey tl.Survey
---@return string?
local function too_little(_, survey)
  local cause = "only %.0f%% of the part could be inspected; mend the recording, or give a mask"
  return survey.inspected_share < LEAST_SHARE and cause:format(100 * survey.inspected_share) or nil
end

---@param shot tl.Shot
---@param survey tl.Survey
---@param given table
---@return string[]
function doubts.of_shot(shot, survey, given)
  ---@type (fun(shot: tl.Shot, survey: tl.Survey, given: table): string?)[]
  local checks = { misfit, too_slow, crowded, too_noisy, too_short, draining_zone, too_little }
  local found = {}
  for _, doubt in ipairs(checks) do
    found[#found + 1] = doubt(shot, survey, given)
  end
  return found
end

---@param seq tl.Sequence
---@return string?
function doubts.of_preparation(seq)
  for _, step in ipairs(seq.prepared and seq.prepared.shutter_steps or {}) do
    if not step.height then
      return "the camera's shutter closed too soon after the heating for its step to be taken off; "
        .. "turn its automatic correction off, and record again"
    end
  end
end

return doubts
