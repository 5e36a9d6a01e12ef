-- Manifold learning thermography: ISOMAP of the frames, regressed on the pixels.
local core = require "thermolua.core"
local isomap = require "thermolua.numerics.isomap"
local methods = require "thermolua.methods"
local normalized = require "thermolua.methods.normalized"
local samples = require "thermolua.numerics.samples"
local types = require "thermolua.api.types"

methods.define {
  name = "mlt",
  summary = "Manifold learning thermography: the pixels' weights in an ISOMAP of the frames.",
  details = "`info` has the frames' `embedding`, its `eigenvalues`, and the `pieces` of the graph.",
  options = {
    normalized.COMPONENTS,
    isomap.NEIGHBORS,
    {
      "regression",
      types.choice("pls", "ols"),
      "partial least squares, or ordinary ones as in the earlier MLT",
      default = "pls",
    },
    { "latent", types.integer(1), "the latent components of PLS; by default as many as images" },
  },
  example = "print(tl.mlt(seq, { components = 4 }))",
  run = function(seq, given)
    local frames = core.normalize(seq.frames, "frame")
    local count = #frames.values
    isomap.check_counts(given, count, "frame")
    if given.latent then
      samples.limit("latent", given.latent, count - 1, count .. " frames")
    end
    local gram = core.gram(frames, given.progress)
    local embedding, eigenvalues, pieces =
      core.isomap_of_gram(gram, given.neighbors, given.components, given.progress)
    normalized.require_variation(frames, eigenvalues[1], 1e-13)
    local targets = embedding / embedding:std(1)
    local weights
    if given.regression == "pls" then
      weights, given.latent = core.plsr_of_gram(gram, targets, given.latent or given.components)
    else
      weights, given.latent = core.ols_of_gram(gram, targets), nil
    end
    local images, signs = normalized.images(seq, weights, frames)
    return {
      images = images,
      names = methods.numbered("IV", given.components),
      info = {
        embedding = (embedding * signs):totable(),
        eigenvalues = eigenvalues:totable(),
        pieces = pieces,
        notes = isomap.notes(pieces),
      },
    }
  end,
}
