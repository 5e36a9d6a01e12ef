-- Principal component analysis.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local Pca = topic.class {
  name = "tl.Pca",
  variable = "pca",
  label = "a PCA",
  summary = "The directions in which some samples vary most.",
  fields = {
    { "scores", "tl.Tensor", "[samples, components]" },
    { "components", "tl.Tensor", "[components, features], unit rows" },
    { "eigenvalues", "tl.Tensor", "the variance of each column of scores, dividing by n" },
    { "explained_variance", "tl.Tensor", "the same dividing by n - 1, as in scikit-learn" },
    { "explained", "tl.Tensor", "each component's share of the total variance" },
    { "mean", "tl.Tensor", "[features]" },
  },
  tostring = function(pca)
    local shape = errors.shape(pca.scores:shape())
    return ("PCA: scores %s; shares of variance %s"):format(shape, samples.leading(pca.explained))
  end,
}

topic.define {
  name = "tl.pca",
  summary = "Principal component analysis.",
  details = "`eigenvalues` divide by n, as t:std() does. scikit-learn's `explained_variance_`, "
    .. "which divides by n - 1, is `explained_variance`, and its ratio is `explained`.",
  arguments = { samples.X },
  options = {
    { "components", types.integer(1), "how many to keep; by default 2, if X has room for 2" },
    options.progress,
  },
  returns = { { "tl.Pca", "the scores and the components" } },
  example = "print(tl.pca(tl.randn { 50, 4 }, { components = 3 }))",
  run = function(X, given)
    local wanted = samples.components(X, given.components)
    local mean = core.column_means { values = X }
    local scores, components, variances, total = core.pca(X, mean, wanted, given.progress)
    samples.rank(variances, wanted)
    return Pca.new {
      scores = scores,
      components = components,
      eigenvalues = variances,
      explained_variance = variances * (#X / (#X - 1)),
      explained = variances / total,
      mean = mean,
    }
  end,
}

Pca.define {
  name = "transform",
  summary = "The scores of other samples.",
  arguments = { samples.X },
  returns = { { "tl.Tensor", "[samples, components]" } },
  example = "print(tl.pca(tl.randn { 50, 4 }):transform(tl.zeros { 1, 4 }))",
  run = function(pca, X)
    return samples.project(X, pca.mean, types.check(types.matrix, pca.components, "pca.components"))
  end,
}
