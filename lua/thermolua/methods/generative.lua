-- GPCT, GKPCT and GMLT: each appends generated frames to the recording, then runs its base method.
local augment = require "thermolua.generation.augment"
local errors = require "thermolua.api.errors"
local fidelity = require "thermolua.generation.fidelity"
local methods = require "thermolua.methods"
local options = require "thermolua.api.options"
local sequence = require "thermolua.sequence"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"

local NOISY_HELP = "give each added frame the noise of the real one at its place in time"

---@param base tl.Method
---@param seq tl.Sequence
---@param given table<string, any>
---@return table
local function run(base, seq, given)
  if given.generated == 0 then
    return base.run(seq, given)
  elseif #seq.frames < 2 then
    errors.raise "the recording must have at least 2 frames, got 1"
  end
  -- Generated frames have no unit or level, so the real ones give up theirs.
  local real = augment.standardized(seq.frames)
  local generated, gan = augment.frames(seq, real, given)
  local figures = fidelity(tl.concat { real, generated }, #real)
  generated = given.noisy and augment.with_noise(generated, real, given.seed) or generated
  local result = base.run(sequence.new(tl.concat { real, augment.standardized(generated) }), given)
  result.gan, result.info.nearness, result.info.spread = gan, figures.nearness, figures.spread
  result.info.notes = result.info.notes or {}
  local note = "%d generated frames follow the %d real ones (%s); they are not measurements."
  table.insert(result.info.notes, note:format(given.generated, #real, figures))
  return result
end

for _, variant in ipairs {
  { "pct", "Generative PCT" },
  { "kpct", "Generative kernel principal component thermography" },
  { "mlt", "Generative manifold learning thermography" },
} do
  local base, title = methods.by_name[variant[1]], variant[2]
  methods.define {
    name = "g" .. base.name,
    summary = ("%s: %s of the real frames and generated ones."):format(title, base.name:upper()),
    details = "`info` has the generated frames' `nearness` and `spread`, and the result's field "
      .. "`gan` is the model, which can be saved or passed to another call.",
    options = options.join(base.options, augment.OPTIONS, {
      -- A frame without noise is nearer to the real frames than they are to each other, and so
      -- would take over ISOMAP's graph.
      { "noisy", types.boolean, NOISY_HELP, default = base.name == "mlt" },
    }),
    example = ("print(tl.g%s(seq, { generated = 20, steps = 20 }))"):format(base.name),
    run = function(seq, given)
      return run(base, seq, given)
    end,
  }
end
