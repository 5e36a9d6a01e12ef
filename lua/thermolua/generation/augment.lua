-- The frames that a generative method appends to a recording: the SNGAN's, or those of one of the
-- two controls, which show what can be had without a network.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local sngan = require "thermolua.generation.sngan"
local types = require "thermolua.api.types"

local augment = {}

local CONTROL_SIGMA_PX = 1.5

---The options that decide a trained model.
---@type tl.Parameter[]
augment.TRAINING_OPTIONS = options.join(sngan.OPTIONS, { sngan.STEPS })

---@type tl.Parameter[]
augment.OPTIONS = options.join({
  { "generated", types.integer(0), "frames to append", default = 80 },
  {
    "augment",
    types.choice("gan", "interpolated", "smoothed"),
    "their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px",
    default = "gan",
  },
  { "gan", sngan.Sngan.type, "a model trained on this recording, to use in place of a new one" },
}, augment.TRAINING_OPTIONS)

---@param seq tl.Sequence taken as it is
---@param given table<string, any> resolved options
---@return tl.Sngan
function augment.train(seq, given)
  local settings = options.pick(sngan.OPTIONS, given)
  settings.rows, settings.cols = table.unpack(seq.frames:shape(), 2)
  return sngan
    .new(settings)
    :train(seq, { steps = given.steps, prepare = false, progress = given.progress })
end

---Each frame with mean 0 and deviation 1.
---@param frames tl.Tensor
---@return tl.Tensor
function augment.standardized(frames)
  return core.scaled_copy(core.normalize(frames, "frame")):reshape(frames:shape())
end

---Frames at even steps from the first to the last, each from its two neighbours.
---@param real tl.Tensor
---@param count integer
---@param blend fun(before: tl.Tensor, after: tl.Tensor, share: number): tl.Tensor
---@return tl.Tensor
local function resample(real, count, blend)
  local frames = core.zeros({ count, table.unpack(real:shape(), 2) }, "float32")
  for index = 1, count do
    local position = 1 + (#real - 1) * (index - 0.5) / count
    local before = math.floor(position)
    frames[index] = blend(real[before], real[math.min(before + 1, #real)], position - before)
  end
  return frames
end

---@param seq tl.Sequence
---@param given table<string, any>
---@return tl.Sngan
local function model_for(seq, given)
  local gan = given.gan or augment.train(seq, given)
  local _, rows, cols = table.unpack(seq.frames:shape())
  if gan.rows ~= rows or gan.cols ~= cols then
    local text = "gan must be for frames of %d rows and %d columns, got %d and %d"
    errors.raise(text, rows, cols, gan.rows, gan.cols)
  elseif gan.steps == 0 then
    errors.raise "gan is untrained; call gan:train(seq) first"
  end
  given.recipe, given.width, given.steps = gan.recipe, gan.width, gan.steps
  return gan
end

---The frames to append, and the model that made them, if one did.
---@param seq tl.Sequence
---@param real tl.Tensor its frames, standardised
---@param given table<string, any> resolved options; a given model's own are written into them
---@return tl.Tensor frames
---@return tl.Sngan? gan
function augment.frames(seq, real, given)
  if given.augment == "interpolated" then
    return resample(real, given.generated, function(before, after, share)
      return before * (1 - share) + after * share
    end)
  elseif given.augment == "smoothed" then
    local nearest = resample(real, given.generated, function(before, after, share)
      return share < 0.5 and before or after
    end)
    return core.smooth(nearest, CONTROL_SIGMA_PX)
  end
  local gan = model_for(seq, given)
  return gan:generate(given.generated, { seed = given.seed, progress = given.progress }), gan
end

return augment
