-- Partial least squares regression.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local Plsr = topic.class {
  name = "tl.Plsr",
  variable = "plsr",
  label = "a PLS regression",
  summary = "A linear model: Y = (X - x_mean) coefficients + y_mean.",
  fields = {
    { "coefficients", "tl.Tensor", "[features, targets]" },
    { "x_mean", "tl.Tensor", "[features]" },
    { "y_mean", "tl.Tensor", "[targets]" },
    { "components", "integer", "the latent ones used: fewer than asked if the fit was complete" },
  },
  tostring = function(plsr)
    local shape = errors.shape(plsr.coefficients:shape())
    return ("PLSR: coefficients %s; latent components: %d"):format(shape, plsr.components)
  end,
}

topic.define {
  name = "tl.plsr",
  summary = "Partial least squares regression (PLS2), with X and Y centred and not scaled.",
  arguments = {
    samples.X,
    { "Y", types.either(types.matrix, types.vector), "[samples, targets]; a vector is one target" },
  },
  options = {
    { "components", types.integer(1), "the latent ones; by default 2, if X has room for 2" },
    options.progress,
  },
  returns = { { "tl.Plsr", "the model" } },
  example = [[
local X = tl.randn { 30, 5 }
print(tl.plsr(X, X:matmul(tl.tensor { 1, 0, 2, 0, 0 }), { components = 4 }).coefficients)]],
  run = function(X, Y, given)
    local wanted = samples.components(X, given.components)
    Y = #Y:shape() == 1 and Y:reshape { #Y, 1 } or Y
    local mean = core.column_means { values = X }
    local dual, used = core.plsr(X, mean, Y, wanted, given.progress)
    local rows = core.combine_rows(dual, { values = X, col_offset = mean }, "float64")
    return Plsr.new {
      coefficients = rows:transpose(),
      x_mean = mean,
      y_mean = core.column_means { values = Y },
      components = used,
    }
  end,
}

Plsr.define {
  name = "predict",
  summary = "The targets that the model gives for some samples.",
  arguments = { samples.X },
  returns = { { "tl.Tensor", "[samples, targets]" } },
  example = "local X = tl.randn { 30, 5 }\nprint(tl.plsr(X, X:sum(2)):predict(X:slice(1, 1, 3)))",
  run = function(plsr, X)
    local coefficients = types.check(types.matrix, plsr.coefficients, "plsr.coefficients")
    return samples.project(X, plsr.x_mean, coefficients:transpose()) + plsr.y_mean
  end,
}
