-- t-SNE: a map on which samples keep their neighbours.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local Tsne = topic.class {
  name = "tl.Tsne",
  variable = "tsne",
  label = "a t-SNE map",
  summary = "A map on which samples keep their neighbours. Its long distances mean little.",
  fields = {
    { "embedding", "tl.Tensor", "[samples, components]" },
    { "perplexity", "number", "as used" },
    { "divergence", "number", "Kullback-Leibler's, which the map minimises" },
  },
  tostring = function(map)
    local text = "t-SNE: embedding %s; perplexity %.4g, divergence %.4g"
    return text:format(errors.shape(map.embedding:shape()), map.perplexity, map.divergence)
  end,
}

topic.define {
  name = "tl.tsne",
  summary = "Exact t-SNE. Time and memory grow with the square of the number of samples.",
  arguments = { samples.X },
  options = {
    { "components", types.integer(1, 3), "the dimensions of the map", default = 2 },
    {
      "perplexity",
      types.number(1),
      "about how many neighbours count; by default a third of the other samples, at most 30",
    },
    { "iterations", types.integer(1), "the steps of gradient descent", default = 1000 },
    options.seed,
    options.progress,
  },
  returns = { { "tl.Tsne", "the map" } },
  example = [[
local count, rows, cols = table.unpack(seq.frames:shape())
print(tl.tsne(seq.frames:reshape { count, rows * cols }))]],
  run = function(X, given)
    local count = samples.check(X)
    given.perplexity = given.perplexity or math.max(1, math.min(30, (count - 1) / 3))
    samples.limit("perplexity", given.perplexity, count - 1, count .. " samples")
    local embedding, divergence = core.tsne(X, given, given.seed, given.progress)
    return Tsne.new {
      embedding = embedding,
      perplexity = given.perplexity,
      divergence = divergence,
    }
  end,
}
