-- tl.augment: the sequence that a generative method analyses.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local fidelity = require "thermolua.gan.fidelity"
local options = require "thermolua.api.options"
local record = require "thermolua.util.record"
local recording = require "thermolua.sequence.recording"
local sequence = require "thermolua.sequence"
local sources = require "thermolua.gan.sources"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "generation"
local types = require "thermolua.api.types"

---@class tl.Augmentation
---@field gan? tl.Sngan
---@field weight? number
---@field nearness? number
---@field spread? number
---@field converged? boolean nil without a generator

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

---@param frames tl.Tensor
---@return tl.Tensor
local function standardised(frames)
  return core.scaled_copy(core.normalize(frames, "frame")):reshape(frames:shape())
end

---Each frame plus white noise, `strength` times its difference from the real frame at its place.
---@param frames tl.Tensor
---@param real tl.Tensor
---@param strength number
---@param seed integer
---@return tl.Tensor
local function with_noise(frames, real, strength, seed)
  local noise = core.randn(frames:shape(), "float32", ~seed) -- not the numbers of tl.randn's seed
  return sources.along(real, #frames, function(position, index)
    local difference = frames[index] - real[math.floor(position + 0.5)]
    return frames[index] + noise[index] * (strength * difference:std())
  end)
end

---Generated frames lack the camera's noise, so they vary less than the real ones, whose noise
---would then fill the leading components. This weight makes up for that: it is near 1 on a clean
---recording, and grows with the noise.
---@param generated tl.Tensor standardised
---@param real tl.Tensor standardised
---@return number
local function even_weight(generated, real)
  local ours, theirs = generated:var(1):mean(), real:var(1):mean()
  return math.min(ours, theirs) > ROUNDING and math.sqrt(theirs / ours) or 1
end

---@param made tl.Tensor as the source gave them
---@return tl.Tensor
local function standardised_additions(made)
  local flat = made:reshape { #made, made[1]:count() }
  if (flat:max(2) - flat:min(2)):min() == 0 then
    errors.raise "a generated frame is constant; a generator needs more steps or another seed"
  end
  return standardised(made)
end

---@param frames tl.Tensor the generated ones, standardised
---@param real tl.Tensor standardised
---@param given table<string, any>
---@return tl.Tensor frames as they are analysed
local function finished(frames, real, given)
  if given.noise > 0 then
    frames = standardised(with_noise(frames, real, given.noise, given.seed))
  end
  given.weight = given.weight or even_weight(frames, real)
  return standardised(frames * given.weight - frames:mean(1) * (given.weight - 1))
end

---Its notes end with what there is to say about the generated frames.
---@param seq tl.Sequence taken as it is
---@param given table<string, any> resolved options; what is derived is written into them
---@return tl.Sequence augmented
---@return tl.Augmentation
function augment.append(seq, given)
  if #seq < 2 then
    errors.raise "the recording must have at least 2 frames, got 1"
  end
  -- Generated frames have no physical unit or level, so the real ones are standardised to match.
  local real, found = standardised(seq.frames), {}
  local frames = real
  local notes = table.move(seq.notes, 1, #seq.notes, 1, {})
  if given.generated > 0 then
    local made, gan = sources.frames(seq, real, given)
    made = standardised_additions(made)
    local figures = fidelity.measure(tl.concat { real, made }, #seq)
    if gan and gan.recipe ~= "timed" then
      given.noise = 0 -- these frames have no place in time
    end
    frames = tl.concat { real, finished(made, real, given) }
    found =
      { gan = gan, weight = given.weight, nearness = figures.nearness, spread = figures.spread }
    local note = "%d generated frames follow the %d real ones (%s); they are not measurements."
    notes[#notes + 1] = note:format(given.generated, #seq, figures)
    if gan then
      local complaint = fidelity.complaint(figures, gan, even_weight(made, real))
      found.converged, notes[#notes + 1] = not complaint, complaint
    end
  end
  local changes = { frames = frames, generated = given.generated, notes = notes }
  changes.times, changes.lamp, changes.unit, changes.saturation = false, false, false, false
  changes.packing_error = false
  return sequence.derive(seq, changes), found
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
    local augmented, found = augment.append(recording.prepared(seq, given), given)
    return augmented, record(found)
  end,
}

return augment
