-- The two ways from images to defects: by the model of the part, and without it. Both end in the
-- same test and the same outlining. docs/detection.md explains each step.
local calibration = require "thermolua.model.calibration"
local core = require "thermolua.core"
local coverage = require "thermolua.detect.coverage"
local crowding = require "thermolua.detect.crowding"
local delaminated = require "thermolua.detect.delaminated"
local depth = require "thermolua.model.depth"
local doubts = require "thermolua.detect.doubts"
local empirical = require "thermolua.detect.empirical"
local envelopes = require "thermolua.detect.envelopes"
local evidence = require "thermolua.detect.evidence"
local features = require "thermolua.detect.features"
local indications = require "thermolua.detect.indications"
local physical = require "thermolua.detect.physical"
local pixels = require "thermolua.image.pixels"
local reflector = require "thermolua.model.reflector"
local sorting = require "thermolua.detect.sorting"
local thick = require "thermolua.detect.thick"
local tl = require("thermolua.api").public
local units = require "thermolua.model.units"
local zones = require "thermolua.detect.zones"

local search = {}

---The fields of a tl.Detection, of which those that need the model are still empty.
---@param found tl.Evidence
---@param labels tl.Tensor
---@param defects table[]
---@return table
local function detection_of(found, labels, defects)
  local sigmas, inspected = {}, labels:ge(0)
  for index, scale in ipairs(found.scales) do
    sigmas[index] = scale.sigma_px
  end
  for id, defect in ipairs(defects) do
    defect.id, defect.label = id, nil
  end
  return {
    map = found.scales[1].map * inspected,
    labels = labels,
    threshold = found.scales[1].threshold,
    defects = defects,
    zones = {},
    features = {},
    zone_labels = pixels.constant(labels, 0),
    depth_map = pixels.constant(labels, 0 / 0),
    thickness_map = pixels.constant(labels, 0 / 0),
    info = {
      inspected_px = math.floor(inspected:sum()),
      sound_px = math.floor((found.sound * inspected):sum()),
      scales_px = sigmas,
    },
  }
end

---@param stack tl.Tensor
---@param mask tl.Tensor of the part
---@param are_frames boolean
---@param given { false_alarms: number, progress?: function|false }
---@return table detection
function search.without_model(stack, mask, are_frames, given)
  local trial = empirical.trial(stack, mask, are_frames)
  local found = evidence.gather(trial, given.false_alarms, given.progress)
  local outlined = indications.outline(found, trial.part)
  return detection_of(found, outlined.labels, outlined.list)
end

---@param shot tl.Shot
---@param sound tl.SoundPart
---@param given table
---@return tl.Evidence
---@return tl.Indications
---@return tl.Backdrop
local function test(shot, sound, given)
  local trial = physical.trial(shot, sound)
  local found = evidence.gather(trial, given.false_alarms, given.progress)
  local outlined = indications.outline(found, shot.part, envelopes.find(shot, found))
  for _, scale in ipairs(found.scales) do
    scale.channels = nil -- They are large, and serve only the outlines.
  end
  return found,
    outlined,
    {
      contrast = tl.concat { shot.contrast:slice(1, 1, 1), trial.images - found.residual },
      doubt = sound.doubt,
      wall = sound.wall,
    }
end

---@param detection table
---@param shot tl.Shot
---@param found tl.Evidence
---@param backdrop tl.Backdrop
---@param survey tl.Survey with a scale
---@param given table
local function add_millimetres(detection, shot, found, backdrop, survey, given)
  local scale, info = assert(survey.scale), detection.info
  local thickness = units.to_mm(scale, (calibration.measured_walls(shot)))
  local damage = reflector.map(shot, backdrop.contrast, detection.labels:gt(0))
  detection.thickness_map = core.where(detection.labels:ge(0), thickness, 0 / 0)
  detection.depth_map = core.where(survey.sound, thickness, units.to_mm(scale, damage))
  info.diffusivity, info.reach_mm = scale.diffusivity.value, units.to_mm(scale, survey.reach)
  info.detectable = coverage.detectable(shot, found, scale, survey.deepest, survey.reach, given)
end

---@param shot tl.Shot
---@param given table
---@return table detection
---@return table<integer, tl.Depth> depths
---@return string[] doubts why an empty list would be no all-clear
function search.with_model(shot, given)
  local scale, reason = calibration.scale(shot, given)
  local drain = delaminated.drain(shot)
  local pad_ups, holders = thick.find(shot, drain)
  thick.leave_out_holders(shot, holders)
  local sound = physical.sound_part(shot, scale, { drain = drain, pad_ups = pad_ups }, given)
  local found, outlined, backdrop = test(shot, sound, given)
  local reflectors, strength = depth.reflectors(shot, backdrop, outlined.labels)
  local sorted = sorting.sort(shot, outlined, reflectors)
  local reach, thinnest = coverage.reach(shot, found), pixels.quantile(sound.wall, shot.part, 0.1)
  local blind = coverage.blind(shot, found, thinnest, reach, given)
  local unseen = sorted.holders + sorted.fasteners + blind * sorted.labels:eq(0)
  local labels = core.where(unseen, -1, sorted.labels)

  local heated = shot.surface.body * (given.mask or 1)
  local survey = {
    scale = scale,
    drain = drain,
    sound = labels:eq(0),
    crowded = not sound.crowded and crowding.shows(shot, labels:eq(0) * shot.sure),
    reach = reach,
    deepest = pixels.quantile(sound.wall, shot.part, 0.9),
    inspected_share = labels:ge(0):sum() / heated:sum(),
  }
  survey.walls, survey.zone_labels = zones.find(shot, sound.wall, labels, pad_ups, survey.reach)
  local detection = detection_of(found, labels, sorted.defects)
  detection.zones = zones.list(survey)
  detection.zone_labels, detection.info.inspected_share = survey.zone_labels, survey.inspected_share
  detection.features = features.list(shot, holders + sorted.holders, sorted.fasteners)
  if scale then
    add_millimetres(detection, shot, found, backdrop, survey, given)
  end
  local known = {
    shot = shot,
    reflectors = sorted.reflectors,
    strength = strength,
    scale = scale,
    reason = reason,
  }
  local depths = depth.list(shot.curves, labels, known, given.material)
  return detection, depths, doubts.of_shot(shot, survey, given)
end

return search
