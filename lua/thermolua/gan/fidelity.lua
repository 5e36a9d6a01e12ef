-- How like the real frames the generated ones are. csrc/gan/fidelity.h defines both figures.
local core = require "thermolua.core"
local counted = require("thermolua.util.text").counted
local recording = require "thermolua.sequence.recording"
local topic = require("thermolua.api").topic "generation"
local types = require "thermolua.api.types"

-- The bounds of a generator that has converged.
local MOST_NEARNESS, LEAST_SPREAD = 1, 0.5

local Fidelity = topic.class {
  name = "tl.Fidelity",
  variable = "fidelity",
  label = "a fidelity",
  summary = "Two figures on standardised frames. Each is nil if the real frames do not differ.",
  fields = {
    { "nearness", "number?", "from a generated frame to the nearest real one; lower is better" },
    { "spread", "number?", "along the real frames' leading axes; 1 is right, and 0 is collapse" },
  },
  tostring = function(figures)
    if not (figures.nearness and figures.spread) then
      return "no nearness or spread, since the real frames hardly differ"
    end
    return ("nearness %.2f, spread %.2f"):format(figures.nearness, figures.spread)
  end,
}

local fidelity = {}

---@param real tl.Tensor
---@param generated tl.Tensor
---@param progress? tl.Reporter
---@return tl.Fidelity
---@return tl.Tensor gram of all the frames, standardised, with the real ones first
function fidelity.measure(real, generated, progress)
  local gram = core.gram(core.normalize(real, "frame", generated), progress)
  local nearness, spread = core.fidelity(gram, #real)
  local finite = types.number().accept
  return Fidelity.new { nearness = finite(nearness), spread = finite(spread) }, gram
end

---@param figures tl.Fidelity
---@return boolean
function fidelity.is_near(figures)
  return (figures.nearness or 0) <= MOST_NEARNESS
end

---Says so if a generator's frames are too unlike the real ones for its training to have converged.
---The timed recipe is meant to leave out the noise, so its spread is judged with that made up for.
---@param figures tl.Fidelity
---@param gan tl.Sngan
---@param even_weight number makes its frames vary as much as the real ones
---@return string?
function fidelity.complaint(figures, gan, even_weight)
  local spread = figures.spread and figures.spread * (gan.recipe == "timed" and even_weight or 1)
  local fault
  if not fidelity.is_near(figures) then
    fault = "its frames lie farther from the real ones than those do from one another"
  elseif spread and spread < LEAST_SPREAD then
    fault = "its frames hold less than half of the change in the real ones"
  end
  local text = "the generator has not converged in %s: %s. The images may show its artefacts; "
    .. "try more steps, another seed, or smaller frames by seq:bin"
  return fault and text:format(counted(gan.steps, "step"), fault)
end

topic.define {
  name = "tl.sngan.fidelity",
  summary = "The nearness and spread of generated frames.",
  arguments = {
    recording.SEQUENCE,
    { "generated", types.stack, "frames of the recording's size" },
  },
  options = { recording.PREPARE },
  returns = { { "tl.Fidelity", "the two figures" } },
  example = [[
local gan = tl.sngan.new({ rows = 48, cols = 64 }):train(seq, { steps = 20 })
print(tl.sngan.fidelity(seq, gan:generate(20)))]],
  run = function(seq, generated, given)
    return (fidelity.measure(recording.prepared(seq, given).frames, generated))
  end,
}

return fidelity
