local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local kernel_pca = require "thermolua.learn.kernel_pca"
local methods = require "thermolua.methods"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

methods.define {
  name = "kpct",
  summary = "Kernel principal component thermography.",
  details = "Each frame is scaled to 0..1 and each pixel loses its mean over time. The images are "
    .. "the leading components of the pixels under a Gaussian kernel. `info` has the "
    .. "`eigenvalues`, the `solver`, and its `landmarks` and `residual`.",
  options = options.join({
    {
      "normalize",
      types.choice("percentile", "minmax"),
      "scale each frame by its 0.1 and 99.9 percentiles, or by its extremes as the paper does",
      default = "percentile",
    },
  }, kernel_pca.OPTIONS),
  example = "print(tl.kpct(seq, { components = 3 }))",
  run = function(seq, given)
    local frames, rows, cols = table.unpack(seq.frames:shape())
    if frames < 2 then
      errors.raise "the recording must have at least 2 frames, got 1"
    end
    local fit = core.kpct(seq.frames, given, given.progress)
    local info = kernel_pca.info(fit, given)
    given.tau, info.eigenvalues = fit.tau, fit.eigenvalues
    return {
      images = fit.scores:reshape({ given.components, rows, cols }):to "float32",
      names = methods.numbered("KPC", given.components),
      info = info,
    }
  end,
}
