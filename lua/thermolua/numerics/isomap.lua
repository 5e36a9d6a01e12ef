-- ISOMAP: coordinates that keep the distances along a graph of nearest neighbours.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local series = require "thermolua.sequence.series"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local isomap = {}

---@type tl.Parameter
isomap.NEIGHBORS = { "neighbors", types.integer(1), "of each sample in the graph", default = 5 }

---@param given { neighbors: integer, components: integer }
---@param count integer
---@param noun string what one sample is
function isomap.check_counts(given, count, noun)
  local reason = series.counted(count, noun)
  samples.limit("neighbors", given.neighbors, count - 1, reason)
  samples.limit("components", given.components, count - 1, reason)
end

---@param pieces integer
---@return string[]
function isomap.notes(pieces)
  local note =
    "the graph of neighbours fell into %d pieces, which were joined at their closest pairs"
  return { pieces > 1 and note:format(pieces) or nil }
end

local Isomap = topic.class {
  name = "tl.Isomap",
  variable = "isomap",
  label = "an ISOMAP embedding",
  summary = "Coordinates whose distances match those along a graph of neighbours.",
  fields = {
    { "embedding", "tl.Tensor", "[samples, components]" },
    { "eigenvalues", "tl.Tensor", "each column's sum of squares" },
    { "pieces", "integer", "into how many the graph fell, before they were joined" },
  },
  tostring = function(map)
    local shape, values = errors.shape(map.embedding:shape()), samples.leading(map.eigenvalues)
    local head = ("ISOMAP: embedding %s; eigenvalues %s"):format(shape, values)
    return table.concat({ head, table.unpack(isomap.notes(map.pieces)) }, "\n  note: ")
  end,
}

topic.define {
  name = "tl.isomap",
  summary = "ISOMAP: unrolls samples that lie on a curved surface.",
  arguments = { samples.X },
  options = {
    isomap.NEIGHBORS,
    { "components", types.integer(1), "the dimensions of the embedding", default = 2 },
    options.progress,
  },
  returns = { { "tl.Isomap", "the embedding" } },
  example = "print(tl.isomap(tl.randn { 50, 3 }, { neighbors = 8 }))",
  run = function(X, given)
    isomap.check_counts(given, samples.check(X), "sample")
    local embedding, eigenvalues, pieces =
      core.isomap(X, given.neighbors, given.components, given.progress)
    return Isomap.new { embedding = embedding, eigenvalues = eigenvalues, pieces = pieces }
  end,
}

return isomap
