-- Finds, outlines and sizes defects without labels.
local Detection = require "thermolua.detect.result"
local Result = require "thermolua.methods.result"
local Sequence = require("thermolua.sequence").Sequence
local cooling = require "thermolua.model.cooling"
local depth = require "thermolua.model.depth"
local doubts = require "thermolua.detect.doubts"
local errors = require "thermolua.api.errors"
local evidence = require "thermolua.detect.evidence"
local images = require "thermolua.image.stacks"
local methods = require "thermolua.methods"
local nominal = require "thermolua.detect.nominal"
local options = require "thermolua.api.options"
local pixels = require "thermolua.image.pixels"
local record = require "thermolua.util.record"
local recording = require "thermolua.sequence.recording"
local reels = require "thermolua.sequence.reel"
local search = require "thermolua.detect.search"
local shots = require "thermolua.model.shot"
local types = require "thermolua.api.types"
local units = require "thermolua.model.units"

local LEAST_PIXELS = 64

local NO_RECORDING = "A method's images tell no depth; give the recording."
local NOT_PREPARED = "The frames were taken as they are, without preparation."

---@param stack tl.Tensor
---@param given table its mask becomes one of 1 and 0
---@return tl.Tensor mask
local function checked_mask(stack, given)
  if given.mask then
    images.check_overlay(given.mask, stack, "mask")
    given.mask = given.mask:gt(0):to "float32"
  end
  local mask = given.mask or pixels.constant(stack, 1)
  if not mask:any() then
    errors.raise "no pixel is left to inspect: the mask is positive nowhere"
  elseif mask:sum() < LEAST_PIXELS then
    errors.raise("expected at least %d pixels to inspect, got %d", LEAST_PIXELS, mask:sum())
  end
  return mask
end

---@param seq tl.Sequence
---@param given table
---@return table found
---@return table<integer, tl.Depth> depths
---@return string[] doubts
local function search_recording(seq, given)
  local frames = types.check(reels.TYPE, seq.frames, "the frames")
  local mask = checked_mask(frames, given)
  nominal.check(given, frames)
  given.reference = given.reference and recording.prepared(given.reference, given)
  ---@type tl.Shot?, string?
  local shot, reason = nil, NOT_PREPARED
  if seq.prepared then
    shot, reason = shots.explain(seq, given, given.mask)
  end
  if shot and shot.part:sum() >= LEAST_PIXELS then
    return search.with_model(shot, given)
  elseif given.reference then
    errors.raise("a reference needs a recording that follows the model. %s", reason)
  end
  reason = reason or shots.REASONS.no_cooling
  local doubt = doubts.without_model(frames, reason)
  local found = search.without_model(frames, mask * (seq.measured or 1), true, given)
  local depths = seq.prepared and depth.list(cooling.of(seq, 1), found.labels, { reason = reason })
    or depth.find(seq, found.labels, options.pick(depth.OPTIONS, given))
  return found, depths, { doubt }
end

---@param found table
---@param pixel_mm number
local function add_millimetres(found, pixel_mm)
  for _, list in ipairs { found.defects, found.zones, found.features, found.info.detectable } do
    for _, item in ipairs(list) do
      item.area_mm2 = item.area_px and item.area_px * pixel_mm ^ 2
      for _, name in ipairs { "length", "width", "diameter" } do
        item[name .. "_mm"] = item[name .. "_px"] and item[name .. "_px"] * pixel_mm
      end
    end
  end
end

---@param found table
---@param doubted string[] why the shot is no all-clear
---@param given table
local function add_notes(found, doubted, given)
  local info, area_px, notes = found.info, found.map:count(), { table.unpack(doubted) }
  info.inconclusive, info.doubts, info.notes = #found.defects == 0 and #doubted > 0, doubted, notes
  if #found.zones > 1 and not (given.reference or given.thickness_mm) then
    notes[#notes + 1] = "the zones were taken for the part's structure; hold them against the "
      .. "drawing, or give thickness_mm"
  end
  if info.inspected_px < (given.mask and given.mask:sum() or area_px) then
    local note = "%d of %d pixels were not inspected: hardly heated, never measured, under marks, "
      .. "or not the part"
    notes[#notes + 1] = note:format(area_px - info.inspected_px, area_px)
  end
end

return methods.define {
  name = "detect",
  topic = "detection",
  class = Detection,
  summary = "Finds, outlines and sizes the defects in a recording, without labels.",
  details = "It explains the recording by a model of the sound part, and calls what that cannot "
    .. "explain. The map is how far each pixel is from the model, in units of the noise.",
  input = {
    "seq",
    types.either(Sequence.type, Result.type),
    "the recording, or any method's images of it",
  },
  options = options.join({
    {
      "false_alarms",
      types.number(1e-12, 0.5),
      "the chance that a sound part gets any indication",
      default = evidence.FALSE_ALARMS,
    },
    { "mask", types.image, "positive on the part; by default, whatever was heated" },
    nominal.OPTION,
    { "reference", Sequence.type, "a shot of a sound part of the same design" },
  }, units.OPTIONS),
  example = 'print(tl.detect(seq, { material = "cfrp" }))',
  run = function(input, given)
    local found, depths, notes
    if Sequence.type.accept(input) then
      found, depths, notes = search_recording(input, given)
      notes[#notes + 1] = doubts.of_preparation(input)
    else
      local stack = types.check(types.stack, input.images, "the images")
      found = search.without_model(stack, checked_mask(stack, given), false, given)
      depths, notes = {}, { doubts.without_model() }
    end
    for id, defect in ipairs(found.defects) do
      local own = depths[id] or { reason = NO_RECORDING }
      defect.depth_mm, defect.depth_error_mm = own.depth_mm, own.depth_error_mm
      defect.depth_reason, defect.curve = own.reason, own.curve
    end
    if input.pixel_mm then
      add_millimetres(found, types.check(types.positive, input.pixel_mm, "pixel_mm"))
    end
    add_notes(found, notes, given)
    for _, list in ipairs { found.defects, found.zones, found.features, found.info.detectable } do
      for _, item in ipairs(record(list)) do
        record(item)
      end
    end
    found.images, found.names = images.stacked(found.map), { "map" }
    return found
  end,
}
