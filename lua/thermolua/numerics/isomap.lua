-- ISOMAP: coordinates that keep the distances along a graph of nearest neighbours.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local isomap = {}

isomap.USUAL_NEIGHBORS = 5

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
    { "neighbors", types.integer(1), "of each sample", default = isomap.USUAL_NEIGHBORS },
    { "components", types.integer(1), "the dimensions of the embedding", default = 2 },
    options.progress,
  },
  returns = { { "tl.Isomap", "the embedding" } },
  example = "print(tl.isomap(tl.randn { 50, 3 }, { neighbors = 8 }))",
  run = function(X, given)
    local count = samples.check(X)
    samples.limit("neighbors", given.neighbors, count - 1, count .. " samples")
    samples.limit("components", given.components, count - 1, count .. " samples")
    local embedding, eigenvalues, pieces =
      core.isomap(X, given.neighbors, given.components, given.progress)
    samples.rank(eigenvalues, given.components)
    return Isomap.new { embedding = embedding, eigenvalues = eigenvalues, pieces = pieces }
  end,
}

return isomap
