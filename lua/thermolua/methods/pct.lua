-- Principal component thermography (Rajic, Composite Structures 58, 2002).
local core = require "thermolua.core"
local methods = require "thermolua.methods"
local normalized = require "thermolua.methods.normalized"
local samples = require "thermolua.numerics.samples"
local series = require "thermolua.sequence.series"

methods.define {
  name = "pct",
  summary = "Principal component thermography: the leading components, with pixels as samples.",
  details = "`info.eigenvalues` are the images' variances, and `info.explained` their shares.",
  options = { normalized.COMPONENTS, normalized.option "frame" },
  example = "print(tl.pct(seq, { components = 4 }))",
  run = function(seq, given)
    local frames = core.normalize(seq.frames, given.normalize)
    local count, pixels = table.unpack(frames.values:shape())
    samples.limit("components", given.components, count, series.counted(count, "frame"))
    if given.normalize ~= "frame" then -- which has centred the frames already
      frames.row_mean = core.row_means(frames)
    end
    local gram = core.gram(frames, given.progress)
    local values, axes, total = core.principal_axes(gram, given.components)
    normalized.require_variation(frames, values[1], 1e-26)
    return {
      images = normalized.images(seq, axes, frames),
      names = methods.numbered("PC", given.components),
      info = { eigenvalues = (values / pixels):totable(), explained = (values / total):totable() },
    }
  end,
}
