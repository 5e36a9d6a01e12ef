-- A source of extra frames that a user wrote, which stands where the SNGAN or a control would.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

---@class tl.OwnSource
---@field label string
---@field run fun(real: tl.Tensor, count: integer, given: table): tl.Tensor
---@field gan boolean

local own_source = {}

local RECORD = options.record {
  { "label", types.string, "in the name of a table's row", default = "own frames" },
  { "run", types.callback, "takes the real frames, a count and { seed, gan }", required = true },
  { "gan", types.boolean, "whether it needs the trained generator", default = false },
}

---One of the named sources, a tl.OwnSource, or only its function.
---@param named tl.Type a choice
---@return tl.Type
function own_source.or_one_of(named)
  local kind = types.either(named, {
    label = "a function, or " .. RECORD.label,
    annotation = "function|" .. RECORD.annotation,
    accept = function(value)
      return RECORD.accept(type(value) == "function" and { run = value } or value)
    end,
  })
  kind.choices = named.choices
  return kind
end

---Whether the option `augment` calls for a trained generator.
---@param source? string|tl.OwnSource
---@return boolean
function own_source.needs_generator(source)
  return source == "gan" or type(source) == "table" and source.gan
end

---@param source tl.OwnSource
---@param real tl.Tensor standardised; a copy, which the function may change
---@param given { generated: integer, seed: integer }
---@param gan? tl.Sngan
---@return tl.Tensor frames a copy, since they will be changed
function own_source.frames(source, real, given, gan)
  local made = source.run(real, given.generated, { seed = given.seed, gan = gan })
  local frames = types.check(types.stack, made, "what augment gives"):to "float32"
  local wanted = errors.shape { given.generated, table.unpack(real:shape(), 2) }
  if errors.shape(frames:shape()) ~= wanted then
    errors.raise(
      "augment must give frames of shape %s, got %s",
      wanted,
      errors.shape(frames:shape())
    )
  elseif frames:isfinite():min() < 1 then
    errors.raise "augment gave frames with NaN or infinite values"
  end
  return core.copy(frames, "float32")
end

return own_source
