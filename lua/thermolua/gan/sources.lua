-- Where added frames come from: the SNGAN, a user's function, or one of two controls, which show
-- what can be had without a network.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local fidelity = require "thermolua.gan.fidelity"
local model = require "thermolua.gan.model"
local options = require "thermolua.api.options"
local origin = require "thermolua.gan.origin"
local own_source = require "thermolua.gan.own_source"
local sngan = require "thermolua.gan.sngan"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"

local sources = {}

local CONTROL_SIGMA_PX = 1.5
local FRAMES_TO_JUDGE = 20

---The options that decide a trained model.
---@type tl.Parameter[]
sources.TRAINING_OPTIONS = options.join(sngan.OPTIONS, { sngan.STEPS })

---@type tl.Parameter[]
sources.OPTIONS = options.join({
  { "generated", types.integer(0), "frames to append", default = 80 },
  {
    "augment",
    own_source.or_one_of(types.choice("gan", "interpolated", "smoothed")),
    "their source: the SNGAN, or as a control the real frames, interpolated or smoothed by 1.5 px; "
      .. "in Lua also your own function of (real, count)",
    default = "gan",
  },
  { "gan", sngan.Sngan.type, "a model trained on this recording, to use in place of a new one" },
}, sources.TRAINING_OPTIONS)

---A copy of the frames, each less its mean and over its deviation.
---@param frames tl.Tensor
---@return tl.Tensor
function sources.standardised(frames)
  return core.scaled_copy(core.normalize(frames, "frame")):reshape(frames:shape())
end

---One frame, standardised.
---@param frames tl.Tensor
---@param index integer
---@return tl.Tensor
function sources.standardised_frame(frames, index)
  return sources.standardised(frames:slice(1, index, index))[1]
end

---A generated frame's place among the real ones. The places run evenly from the first to the last.
---@param real_count integer
---@param count integer of the generated frames
---@param index integer
---@return number
function sources.position(real_count, count, index)
  return 1 + (real_count - 1) * (count > 1 and (index - 1) / (count - 1) or 0.5)
end

---@type table<string, fun(real: tl.Tensor, position: number): tl.Tensor>
local CONTROLS = {
  interpolated = function(real, position)
    local share = position % 1
    return sources.standardised_frame(real, math.floor(position)) * (1 - share)
      + sources.standardised_frame(real, math.ceil(position)) * share
  end,
  smoothed = function(real, position)
    return tl.smooth(sources.standardised_frame(real, math.floor(position + 0.5)), CONTROL_SIGMA_PX)
  end,
}

---@param seq tl.Sequence
---@param given table<string, any>
---@return table<string, any> settings of a new model
local function settings_for(seq, given)
  local settings = options.pick(sngan.OPTIONS, given)
  settings.rows, settings.cols = table.unpack(seq.frames:shape(), 2)
  return settings
end

---Raises for settings that make no model.
---@param seq tl.Sequence
---@param given table<string, any>
function sources.check_settings(seq, given)
  model.new(options.resolve(model.SETTINGS, settings_for(seq, given)))
end

---@param seq tl.Sequence taken as it is
---@param given table<string, any>
---@return tl.Sngan
local function train(seq, given)
  local how = { steps = given.steps, prepare = false, progress = given.progress }
  return sngan.new(settings_for(seq, given)):train(seq, how)
end

---A model with no record of its recording was stored by a paper's recipe in version 1, or trained
---by gan:step alone. It can be judged only by its frames.
---@param gan tl.Sngan
---@param real tl.Tensor
---@return boolean
local function fits(gan, real)
  local matches = origin.matches(gan, real)
  if matches ~= nil then
    return matches
  end
  local frames = gan:generate(FRAMES_TO_JUDGE, { progress = false })
  return fidelity.is_near((fidelity.measure(real, frames)))
end

---Raises unless the model that was given can serve for these frames.
---@param real tl.Tensor
---@param given table<string, any>
function sources.check_model(real, given)
  local gan, _, rows, cols = given.gan, table.unpack(real:shape())
  if gan.rows ~= rows or gan.cols ~= cols then
    local text = "gan must be for frames of %d rows and %d columns, got %d and %d"
    errors.raise(text, rows, cols, gan.rows, gan.cols)
  elseif gan.steps == 0 then
    errors.raise "gan is untrained; call gan:train(seq) first"
  elseif given.paper and gan.recipe ~= given.recipe then
    errors.raise('paper = true needs a gan of the recipe "%s", got "%s"', given.recipe, gan.recipe)
  elseif not fits(gan, real) then
    errors.raise(
      "gan does not fit this recording. It has learned another, or this one prepared or cut in "
        .. "another way, and would draw that one's defects; leave gan out to train a new one"
    )
  end
end

---The frames to append, and the model that made them, if one did.
---@param seq tl.Sequence
---@param given table<string, any> resolved options; the model's own are written into them
---@return tl.Tensor frames dense, float32, and the caller's to change
---@return tl.Sngan? gan
function sources.frames(seq, given)
  local source, real, gan = given.augment, seq.frames, nil
  if own_source.needs_generator(source) then
    gan = given.gan or train(seq, given)
    for _, name in ipairs(options.names(sources.TRAINING_OPTIONS)) do
      given[name] = name == "seed" and given.seed or gan[name] -- the seed also draws the codes
    end
  end
  if type(source) == "table" then
    return own_source.frames(source, sources.standardised(real), given, gan), gan
  elseif gan then
    return gan:generate(given.generated, { seed = given.seed, progress = given.progress }), gan
  end
  local frames = core.zeros({ given.generated, table.unpack(real:shape(), 2) }, "float32")
  for index = 1, #frames do
    frames[index] = CONTROLS[source](real, sources.position(#real, #frames, index))
  end
  return frames
end

return sources
