-- How deep defects lie. docs/detection.md gives the method.
local calibration = require "thermolua.model.calibration"
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local layers = require "thermolua.model.layers"
local margins = require "thermolua.model.margins"
local materials = require "thermolua.model.materials"
local options = require "thermolua.api.options"
local pixels = require "thermolua.image.pixels"
local recording = require "thermolua.sequence.recording"
local reels = require "thermolua.sequence.reel"
local reflector = require "thermolua.model.reflector"
local scores = require "thermolua.metrics.scores"
local shots = require "thermolua.model.shot"
local spans = require "thermolua.model.spans"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"
local units = require "thermolua.model.units"

local depth = {}

local REASONS = {
  no_ring = "There is no sound material round it to compare with.",
  too_weak = "Its contrast is too weak against the noise.",
  too_shallow = "It is too shallow for the frame rate: its contrast is there in the first frames.",
  misfit = "Its cooling does not follow that of a buried layer.",
  vague = "Its contrast fits depths that differ by more than a quarter.",
}

---@type tl.Parameter[]
depth.OPTIONS = options.join(units.OPTIONS, {
  { "thickness_mm", units.MEASURE, "of the plate; gives the diffusivity if the back wall shows" },
  recording.PREPARE,
})

---Mean values in each frame after the flash, as vectors.
---@class tl.DepthCurve
---@field times? tl.Tensor seconds; nil without a time base
---@field defect tl.Tensor over the defect's core
---@field surroundings tl.Tensor over a sound ring round it
---@field model? tl.Tensor what the fit gives for the core, where the depth is resolved

local Depth = topic.class {
  name = "tl.Depth",
  variable = "depth",
  label = "a depth",
  summary = "One defect's depth, or why it is not resolved.",
  fields = {
    { "depth_mm", "number?", "from the outer surface to the top of the defect" },
    { "depth_error_mm", "number?", "one standard deviation; a given diffusivity counts as exact" },
    { "diffusivity", "number?", "mm²/s, as used" },
    { "resistance_mm", "number?", "the thickness of sound material that resists heat as much" },
    { "resistance", "number?", "m²K/W, if a material is given" },
    { "reason", "string?", "a sentence, in place of all the above" },
    { "curve", "tl.DepthCurve?", "nil if no sound material is near" },
  },
  tostring = function(found)
    return found.reason and "depth not resolved. " .. found.reason
      or ("%.3f ± %.3f mm deep"):format(found.depth_mm, found.depth_error_mm)
  end,
}

local LISTED = {
  __tostring = function(depths)
    local lines = {}
    for index, label in ipairs(scores.labels(depths)) do
      lines[index] = ("defect %d: %s"):format(label, depths[label])
    end
    return #lines > 0 and table.concat(lines, "\n") or "no defects"
  end,
}

---The sound part as it would be under the defects.
---@class tl.Backdrop
---@field contrast tl.Tensor [spans, rows, cols]
---@field doubt tl.Tensor its standard deviations
---@field wall tl.Tensor

---Each defect's contrast in its core, and what that says of the layer beneath.
---@param shot tl.Shot
---@param backdrop tl.Backdrop
---@param labels tl.Tensor
---@return table<integer, tl.Reflector> reflectors by label
---@return tl.Tensor strength how early and strongly each pixel shows, which picks the cores
function depth.reflectors(shot, backdrop, labels)
  local count, seen = #shot.contrast, shot.surface
  -- All spans were divided by the first, whose noise thus stays in each and shows in the second.
  local deviations, precision = shot.noise.deviations:clone(), shot.noise.precision
  deviations[1] = deviations[2]
  local strength, measured = 0 * precision, {}
  for span, deviation in ipairs(deviations:maximum(deviations[2])) do
    local residual = shot.contrast[span] - backdrop.contrast[span]
    local clear = (residual:abs() - margins.CLEAR * deviation / precision):maximum(0)
    strength = strength + clear / shot.timing.times[span]
    measured[span], measured[count + span] = residual, backdrop.doubt[span]
  end
  table.move({ backdrop.wall, precision, seen.bright }, 1, 3, 2 * count + 1, measured)
  local stack = reels.of_images(measured)
  local reflectors = {}
  -- A core keeps off dark marks, such as the head of a fastener in a delamination, if it can.
  local regions = core.defect_curves(stack, labels, strength)
  local dark = seen.marks - seen.bright
  local unmarked = labels * (1 - dark)
  local apart = dark:any() and core.defect_curves(stack, unmarked, strength) or {}
  for _, region in ipairs(table.move(apart, 1, #apart, #regions + 1, regions)) do
    local means = region.core
    local samples = math.max(1, region.core_px / (4 * math.pi * margins.SMOOTH_PX ^ 2))
    local variance = (deviations / means[2 * count + 2]) ^ 2 / samples + margins.LEAST_NOISE ^ 2
    reflectors[region.label] = reflector.fit(shot, {
      contrast = means:slice(1, 1, count),
      noise = (variance + means:slice(1, count + 1, 2 * count) ^ 2):sqrt(),
      radius_px = region.radius,
      wall = means[2 * count + 1],
      bright = means[2 * count + 3] > 1 / 2,
    })
  end
  return reflectors, strength
end

---@param found tl.Reflector
---@param scale tl.Scale
---@param material? string|table
---@return table fields of a tl.Depth
local function in_millimetres(found, scale, material)
  local plate, diffusivity = assert(found.plate), scale.diffusivity.value
  local resistance_mm = plate.resistance * math.sqrt(diffusivity)
  local conductivity = material and diffusivity * materials.properties(material).heat_capacity
  return {
    depth_mm = units.to_mm(scale, plate.depth),
    depth_error_mm = units.error_mm(scale, plate.depth, found.error),
    diffusivity = diffusivity,
    resistance_mm = resistance_mm,
    resistance = conductivity and 1e-3 * resistance_mm / conductivity,
  }
end

---Gives each resolved depth's curve its model: the ring's rise times the fitted contrast.
---@param shot tl.Shot
---@param reflectors table<integer, tl.Reflector>
---@param depths table<integer, tl.Depth>
local function add_models(shot, reflectors, depths)
  local each_frame
  for label, found in pairs(depths) do
    local curve, plate = found.curve, found.depth_mm and reflectors[label].plate
    if curve and plate then
      each_frame = each_frame or spans.timing(shot.curves, tl.arange(#curve.defect):totable())
      local both = layers.curves(each_frame, { plate, layers.with(plate, { resistance = 0 }) })
      local model = (curve.surroundings - shot.baseline) * both[1] / both[2]
      curve.model = shot.baseline
        + model * (model * (curve.defect - shot.baseline)):sum() / (model ^ 2):sum()
    end
  end
end

---What a recording says of some defects, or why it says nothing.
---@class tl.DepthEvidence
---@field shot? tl.Shot
---@field reflectors? table<integer, tl.Reflector>
---@field strength? tl.Tensor
---@field scale? tl.Scale
---@field reason? string why one of them is absent

---@param curves tl.Cooling
---@param labels tl.Tensor
---@param evidence tl.DepthEvidence
---@param material? string|table
---@return table<integer, tl.Depth>
function depth.list(curves, labels, evidence, material)
  local depths = {}
  for _, region in ipairs(core.defect_curves(curves.frames, labels, evidence.strength)) do
    local found = evidence.scale and evidence.reflectors and evidence.reflectors[region.label]
    local fields = found
        and found.verdict == "resolved"
        and in_millimetres(found, evidence.scale, material)
      or { reason = found and REASONS[found.verdict] or evidence.reason }
    fields.curve = region.ring
      and {
        times = curves.timed and curves.times or nil,
        defect = region.core,
        surroundings = region.ring,
      }
    depths[region.label] = Depth.new(fields)
  end
  if evidence.reflectors then
    add_models(evidence.shot, evidence.reflectors, depths)
  end
  return setmetatable(depths, LISTED)
end

---@param seq tl.Sequence
---@param labels tl.Tensor
---@param given table
---@return tl.DepthEvidence
local function weigh_labelled(seq, labels, given)
  local sound = labels:eq(0):to "float32"
  if not sound:any() then
    return { reason = REASONS.no_ring }
  end
  local shot, reason = shots.explain(seq, given, labels:ge(0):to "float32", sound)
  if not shot then
    return { reason = reason }
  end
  sound = pixels.or_else(sound * shot.part, shot.part)
  local clear = pixels.or_else(shots.clear_of(shot, sound, labels:gt(0)), sound)
  local count = #shot.contrast
  local filled, doubt =
    core.bridge_holes(tl.concat { tl.stack { shot.wall }, shot.contrast }, clear)
  local backdrop = {
    wall = filled[1],
    contrast = filled:slice(1, 2, count + 1),
    doubt = shot.doubt:maximum(doubt:slice(1, 2, count + 1) / 2),
  }
  local evidence = { shot = shot }
  evidence.scale, evidence.reason = calibration.scale(shot, given)
  evidence.reflectors, evidence.strength = depth.reflectors(shot, backdrop, labels)
  return evidence
end

depth.find = topic.define {
  name = "tl.depth",
  summary = "Each labelled defect's depth and its uncertainty, or why it is not resolved.",
  details = "It fits a buried layer to the contrast between the defect's core and the sound part "
    .. "round it, under any heating, so the outlines need not be exact.",
  arguments = {
    recording.SEQUENCE,
    { "labels", types.image, "0 sound, k defect k, negative ignored" },
  },
  options = depth.OPTIONS,
  returns = { { "table<integer, tl.Depth>", "[k] for defect k" } },
  example = "print(tl.depth(seq, labels, { diffusivity = 0.5 }))",
  run = function(seq, labels, given)
    seq = recording.prepared(seq, given)
    labels = seq:align(labels)
    return depth.list(
      cooling.of(seq, 1),
      labels,
      weigh_labelled(seq, labels, given),
      given.material
    )
  end,
}

return depth
