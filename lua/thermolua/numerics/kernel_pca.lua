-- Kernel PCA, and the options and figures that KPCT shares with it.
local core = require "thermolua.core"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local kernel_pca = {}

---@type tl.Parameter[]
kernel_pca.OPTIONS = {
  {
    "tau",
    types.positive,
    "the kernel is exp(-squared distance / tau); by default twice the median squared distance",
  },
  { "components", types.integer(1, 256), "how many to find", default = 6 },
  { "center", types.boolean, "centre the samples in the kernel's feature space", default = true },
  {
    "solver",
    types.choice("landmarks", "exact"),
    "landmarks approximate the kernel and check the result; exact takes time in samples squared",
    default = "landmarks",
  },
  options.seed,
}

---How a fit was reached, and what its user should know.
---@param fit tl.KernelFit
---@param given table<string, any>
---@return table<string, any>
local function describe(fit, given)
  local info = { solver = "exact", notes = {} }
  if fit.landmarks > 0 then
    info.solver, info.landmarks, info.residual = "landmarks", fit.landmarks, fit.residual
  elseif given.solver ~= "exact" then
    table.insert(info.notes, "solved exactly, since enough landmarks would have cost more")
  end
  if not fit.converged then
    local note = "approximate: at the limit of %d landmarks the residual is still %.3g%%; "
      .. 'raise tau, ask for fewer components, or use solver = "exact"'
    table.insert(info.notes, note:format(fit.landmarks, 100 * fit.residual))
  end
  if fit.rank < given.components then
    local note = "only %d of the %d components exceed rounding; the others are 0"
    table.insert(info.notes, note:format(fit.rank, given.components))
  end
  return info
end

---As in csrc/learn/kpca/kernel_pca.h.
---@alias tl.KernelSettings { keep_model: boolean, tau_factor: number, resolution?: number }

---@param given table<string, any>
---@param more tl.KernelSettings
---@return table<string, any>
local function request(given, more)
  local asked = options.pick(kernel_pca.OPTIONS, given)
  asked.keep_model, asked.tau_factor = more.keep_model, more.tau_factor
  asked.resolution = more.resolution
  return asked
end

---Raises what kernel_pca.solve would for a tau that was given, without solving.
---@param x tl.Scaled [features, samples]
---@param given table<string, any>
---@param more tl.KernelSettings
function kernel_pca.check_tau(x, given, more)
  if given.tau then
    core.check_kernel_width(x, request(given, more))
  end
end

---Solves for the columns of x, and writes the tau that was used into the options.
---@param x tl.Scaled [features, samples]
---@param given table<string, any> OPTIONS and progress
---@param more tl.KernelSettings
---@return tl.KernelFit fit
---@return table<string, any> info
function kernel_pca.solve(x, given, more)
  local fit = core.kernel_pca(x, request(given, more), given.progress)
  given.tau = fit.tau
  return fit, describe(fit, given)
end

---@param scores tl.Tensor [components, samples]
---@param X tl.Tensor
---@return tl.Tensor
local function by_sample(scores, X)
  return core.copy(scores:transpose(1, 2), X:dtype())
end

local KernelPca = topic.class {
  name = "tl.KernelPca",
  variable = "kpca",
  label = "a kernel PCA",
  summary = "The leading components of some samples under a Gaussian kernel.",
  fields = {
    { "scores", "tl.Tensor", "[samples, components]: sqrt(eigenvalue) x the unit eigenvector" },
    { "eigenvalues", "tl.Tensor", "of the kernel matrix, largest first" },
    { "tau", "number", "as used" },
    { "info", "table<string, any>", "`solver`, its `landmarks` and `residual`, and `notes`" },
    { "model", "tl.KernelModel", "what transform needs" },
  },
  tostring = function(kpca)
    local count, components = table.unpack(kpca.scores:shape())
    local solver = kpca.info.landmarks and kpca.info.landmarks .. " landmarks" or "exact"
    local line = "kernel PCA: %d components of %d samples, tau %.4g, %s"
    local heading = line:format(components, count, kpca.tau, solver)
    return table.concat({ heading, table.unpack(kpca.info.notes) }, "\n  note: ")
  end,
}

KernelPca.define {
  name = "transform",
  summary = "The scores of other samples.",
  arguments = { samples.X },
  options = { options.progress },
  returns = { { "tl.Tensor", "[samples, components]" } },
  example = [[
local kpca = tl.kernel_pca(tl.randn { 100, 3 }, { components = 2 })
print(kpca:transform(tl.tensor { { 0, 0, 0 }, { 1, 0, 0 } }))]],
  run = function(kpca, X, given)
    local model = types.check(types.table, kpca.model, "kpca.model")
    local points, origin, gain = model.points, model.origin, model.gain
    local weights, slopes, biases = model.weights, model.slopes, model.biases
    return by_sample(
      core.kernel_transform(X, points, origin, gain, weights, slopes, biases, given.progress),
      X
    )
  end,
}

topic.define {
  name = "tl.kernel_pca",
  summary = "Kernel principal component analysis with a Gaussian kernel.",
  details = "Scores are scikit-learn's with gamma = 1 / tau, each with positive skewness. "
    .. "The kernel matrix is never stored. float32 samples are several times faster than float64.",
  arguments = { { "X", types.matrix, "[samples, features], with at most 100,000 features" } },
  options = options.join(kernel_pca.OPTIONS, { options.progress }),
  returns = { { "tl.KernelPca", "scores, eigenvalues and the means to transform" } },
  example = "print(tl.kernel_pca(tl.randn { 200, 3 }, { tau = 4, components = 2 }).eigenvalues)",
  run = function(X, given)
    samples.check(X)
    local more = { keep_model = true, tau_factor = 2 }
    local fit, info = kernel_pca.solve({ values = X:transpose() }, given, more)
    return KernelPca.new {
      scores = by_sample(fit.scores, X),
      eigenvalues = fit.eigenvalues,
      tau = fit.tau,
      info = info,
      model = fit.model,
    }
  end,
}

return kernel_pca
