-- tl.augment: the sequence that a generative method analyses.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local fidelity = require "thermolua.gan.fidelity"
local options = require "thermolua.api.options"
local own_source = require "thermolua.gan.own_source"
local record = require "thermolua.util.record"
local recording = require "thermolua.sequence.recording"
local sequence = require "thermolua.sequence"
local sources = require "thermolua.gan.sources"
local topic = require("thermolua.api").topic "generation"
local types = require "thermolua.api.types"

---@class tl.Augmentation
---@field gan? tl.Sngan
---@field weight? number
---@field nearness? number
---@field spread? number
---@field converged? boolean nil without a generator

---@class tl.AddedFrames
---@field frames? tl.Tensor as they are analysed; nil if none were asked for
---@field real_gram? tl.Tensor of the real frames, standardised
---@field found tl.Augmentation
---@field notes string[]

local augment = {}

-- Standardised frames whose variance over time is below this differ only by float32's rounding.
local ROUNDING = 1e-12

---@type tl.Parameter[]
augment.OPTIONS = options.join(sources.OPTIONS, {
  {
    "weight",
    types.number(1e-3, 1e9),
    "multiplies each generated frame's difference from their mean frame; by default so that they "
      .. "vary as much as the real ones",
  },
  {
    "noise",
    types.number(0, 100),
    "added to each generated frame, as a multiple of its difference from the real one at its place "
      .. "in time",
    default = 0,
  },
})

---@param frames tl.Tensor dense and float32; changed in place
local function standardise(frames)
  core.apply_scaling(core.normalize(frames, "frame"))
end

---Adds white noise to each frame, `strength` times its difference from the real frame at its place.
---@param frames tl.Tensor
---@param real tl.Tensor
---@param strength number
---@param seed integer
local function add_noise(frames, real, strength, seed)
  local noise = core.randn(frames:shape(), "float32", ~seed) -- not the numbers of tl.randn's seed
  for index, frame in ipairs(frames) do
    local place = math.floor(sources.position(#real, #frames, index) + 0.5)
    local difference = frame - sources.standardised_frame(real, place)
    frames[index] = frame + noise[index] * (strength * difference:std())
  end
  standardise(frames)
end

---Generated frames lack the camera's noise, so they vary less than the real ones, whose noise
---would then fill the leading components. This weight makes up for that: it is near 1 on a clean
---recording, and grows with the noise.
---@param generated tl.Tensor standardised
---@param real_gram tl.Tensor
---@return number
local function even_weight(generated, real_gram)
  local ours = generated:var(1):mean()
  local theirs = 1 - real_gram:mean() / generated[1]:count() -- what their mean frame leaves of 1
  return math.min(ours, theirs) > ROUNDING and math.sqrt(theirs / ours) or 1
end

---Multiplies each frame's difference from the mean frame, and standardises it again.
---@param frames tl.Tensor
---@param weight number
local function weigh(frames, weight)
  local scaled = { values = frames:reshape { #frames, frames[1]:count() } }
  scaled.col_offset = core.column_means(scaled) * (1 - 1 / weight)
  core.apply_scaling(scaled)
  standardise(frames)
end

---@param frames tl.Tensor as the source gave them
local function refuse_constant(frames)
  local flat = frames:reshape { #frames, frames[1]:count() }
  if (flat:max(2) - flat:min(2)):min() == 0 then
    errors.raise "a generated frame is constant; a generator needs more steps or another seed"
  end
end

---Raises for whatever can be known to fail before a generator is trained.
---@param seq tl.Sequence taken as it is
---@param given table<string, any> resolved options
function augment.check(seq, given)
  local count, rows, cols = table.unpack(seq.frames:shape())
  if count < 2 then
    errors.raise "the recording must have at least 2 frames, got 1"
  end
  core.normalize(seq.frames, "frame")
  if given.generated > 0 then
    -- The generated frames in float32, and two copies of the float64 Gram matrix.
    core.require_memory(
      4.0 * given.generated * rows * cols + 16 * (1.0 * count + given.generated) ^ 2
    )
    if given.gan and own_source.needs_generator(given.augment) then
      sources.check_model(seq.frames, given)
    end
  end
end

---The frames to add. They have no physical unit or level, so they are standardised.
---@param seq tl.Sequence taken as it is
---@param given table<string, any> resolved options; what is derived is written into them
---@return tl.AddedFrames
function augment.generate(seq, given)
  augment.check(seq, given)
  if given.generated == 0 then
    return { found = {}, notes = {} }
  end
  local frames, gan = sources.frames(seq, given)
  collectgarbage() -- so that what follows takes the room of the source's work, and none besides
  refuse_constant(frames)
  standardise(frames)
  local figures, gram = fidelity.measure(seq.frames, frames, given.progress)
  local real_gram = gram:slice(1, 1, #seq):slice(2, 1, #seq)
  local found = { gan = gan, nearness = figures.nearness, spread = figures.spread }
  local note = "%d generated frames follow the %d real ones (%s); they are not measurements."
  local notes = { note:format(given.generated, #seq, figures) }
  if gan then
    notes[2] = fidelity.complaint(figures, gan, even_weight(frames, real_gram))
    found.converged = not notes[2]
    given.noise = gan.recipe == "timed" and given.noise or 0 -- others have no place in time
  end
  if given.noise > 0 then
    add_noise(frames, seq.frames, given.noise, given.seed)
  end
  given.weight = given.weight or even_weight(frames, real_gram)
  found.weight = given.weight
  weigh(frames, given.weight)
  return { frames = frames, real_gram = real_gram, found = found, notes = notes }
end

---One sequence of the real frames, standardised to match, and then the added ones.
---@param seq tl.Sequence
---@param added tl.AddedFrames
---@return tl.Sequence
function augment.joined(seq, added)
  local _, rows, cols = table.unpack(seq.frames:shape())
  local frames = core.scaled_copy(core.normalize(seq.frames, "frame", added.frames))
  local notes = table.move(seq.notes, 1, #seq.notes, 1, {})
  local changes = {
    frames = frames:reshape { #frames, rows, cols },
    generated = #frames - #seq,
    notes = table.move(added.notes, 1, #added.notes, #notes + 1, notes),
  }
  changes.times, changes.lamp, changes.unit, changes.saturation = false, false, false, false
  changes.packing_error = false
  return sequence.derive(seq, changes)
end

topic.define {
  name = "tl.augment",
  summary = "The sequence that a generative method analyses: the real frames, then generated ones.",
  details = "Every frame is standardised, and there are no times. tl.pct, tl.kpct and tl.mlt of it "
    .. "are GPCT, GKPCT and GMLT. Methods that need measurements refuse it.",
  arguments = { recording.SEQUENCE },
  options = options.join(augment.OPTIONS, {
    options.bundle(
      "paper",
      'as in the GKPCT paper, or with recipe = "gmlt" as in the other',
      { recipe = "gkpct", weight = 1 }
    ),
    recording.PREPARE,
    options.progress,
  }),
  returns = {
    { "tl.Sequence", "its field `generated` counts the added frames" },
    { "table<string, any>", "the `gan`, the `weight`, `nearness`, `spread` and `converged`" },
  },
  example = "print(tl.augment(seq, { generated = 20, steps = 20 }))",
  run = function(seq, given)
    recording.require_measured(seq)
    seq = recording.prepared(seq, given)
    local added = augment.generate(seq, given)
    return augment.joined(seq, added), record(added.found)
  end,
}

return augment
