-- GPCT, GKPCT and GMLT: each appends generated frames to the recording, then runs its base method.
local augment = require "thermolua.gan.augment"
local methods = require "thermolua.methods"
local mlt = require "thermolua.methods.mlt"
local options = require "thermolua.api.options"
require "thermolua.methods.kpct"
require "thermolua.methods.pct"

local generative = { OPTIONS = augment.OPTIONS }

---The built-in methods read the generated frames where they lie. A user's gets one sequence.
---@param base tl.Method
---@param seq tl.Sequence
---@param given table<string, any>
---@return table
function generative.run(base, seq, given)
  if given.generated == 0 then
    return base.run(seq, given, {})
  end
  local added = augment.generate(seq, given)
  local result = base.own and base.run(augment.joined(seq, added), given, {})
    or base.run(seq, given, { generated = added.frames, real_gram = added.real_gram })
  local info, notes, found = result.info, result.info.notes or {}, added.found
  result.gan, info.nearness, info.spread = found.gan, found.nearness, found.spread
  info.converged = found.converged
  info.notes = table.move(added.notes, 1, #added.notes, #notes + 1, notes)
  return result
end

---`paper` has the settings of the paper that `source` names.
---@type { base: string, title: string, source: string, paper: table }[]
local VARIANTS = {
  {
    base = "pct",
    title = "Generative PCT",
    source = "GKPCT",
    paper = { recipe = "gkpct", weight = 1 },
  },
  {
    base = "kpct",
    title = "Generative kernel principal component thermography",
    source = "GKPCT",
    paper = { recipe = "gkpct", weight = 1, normalize = "minmax", tau = 5.6, center = false },
  },
  {
    base = "mlt",
    title = "Generative manifold learning thermography",
    source = "GMLT",
    paper = { recipe = "gmlt", weight = 1, neighbors = mlt.PAPER.neighbors },
  },
}

for _, variant in ipairs(VARIANTS) do
  local base = methods.by_name[variant.base]
  local paper =
    options.bundle("paper", ("as in the %s paper"):format(variant.source), variant.paper)
  methods.define {
    name = "g" .. base.name,
    summary = ("%s: %s of the real frames and generated ones."):format(
      variant.title,
      base.name:upper()
    ),
    details = "tl.augment gives those frames. `info` has the generated ones' `nearness` and "
      .. "`spread`, and whether the training `converged`. The result's field `gan` is the model, "
      .. "which can be saved or passed to another call on the same recording.",
    options = options.join(base.options, augment.OPTIONS, { paper }),
    example = ("print(tl.g%s(seq, { generated = 20, steps = 20 }))"):format(base.name),
    check = base.check,
    run = function(seq, given)
      base.check(seq, given, given.generated)
      return generative.run(base, seq, given)
    end,
  }
end

return generative
