-- Kernel principal component thermography, the base method of the GKPCT paper.
local core = require "thermolua.core"
local kernel_pca = require "thermolua.numerics.kernel_pca"
local methods = require "thermolua.methods"
local normalized = require "thermolua.methods.normalized"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local types = require "thermolua.api.types"

local SETTINGS = {
  keep_model = false,
  -- The default tau over the median squared distance. docs/validation.md has the evidence.
  tau_factor = 32,
  -- Normalised frames that differ by less than this differ only by float32's rounding.
  resolution = 1e-6,
}

methods.define {
  name = "kpct",
  summary = "Kernel principal component thermography.",
  details = "Each frame is scaled to 0..1 and each pixel loses its mean over time. The images are "
    .. "the leading components of the pixels under a Gaussian kernel. `info` has the "
    .. "`eigenvalues`, the `solver`, and its `landmarks` and `residual`.",
  options = options.join({ normalized.option "minmax" }, kernel_pca.OPTIONS, {
    {
      "tau",
      types.positive,
      "the kernel is exp(-squared distance / tau); "
        .. ("by default %d times the median squared distance"):format(SETTINGS.tau_factor),
    },
    options.bundle(
      "paper",
      "as in the GKPCT paper",
      { normalize = "minmax", tau = 1.4, center = false }
    ),
  }),
  takes_generated = true,
  example = "print(tl.kpct(seq, { components = 3 }))",
  check = function(seq, given)
    local pixels = seq.frames[1]:count()
    samples.limit("components", given.components, pixels, pixels .. " pixels")
    kernel_pca.check_tau(normalized.frames(seq, given.normalize), given, SETTINGS)
  end,
  run = function(seq, given, extras)
    local _, rows, cols = table.unpack(seq.frames:shape())
    local pixels = normalized.frames(seq, given.normalize, extras.generated)
    local fit, info = kernel_pca.solve(pixels, given, SETTINGS)
    info.eigenvalues = fit.eigenvalues:totable()
    local images = fit.scores:to "float32"
    local squares = (images ^ 2):to("float64"):sum(2):reshape { #images, 1 }
    return {
      images = images:reshape { given.components, rows, cols },
      -- A kernel has no loadings. These fit the frames best, and are PCT's if the kernel is linear.
      curves = core.project_rows(images, pixels) / core.where(squares:gt(0), squares, 1),
      times = normalized.times(seq, extras),
      names = methods.numbered("KPC", given.components),
      info = info,
    }
  end,
}
