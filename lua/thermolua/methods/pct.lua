-- Principal component thermography (Rajic, Composite Structures 58, 2002).
local core = require "thermolua.core"
local methods = require "thermolua.methods"
local normalized = require "thermolua.methods.normalized"

-- Below this many multiplications, float64 takes about a millisecond, so nothing is to be saved.
local LEAST_WORK_FOR_FLOAT32 = 1e8

-- float32's rounding of the Gram matrix is at most a thousandth of an eigenvalue that has this
-- share of the trace.
local LEAST_SHARE_FOR_FLOAT32 = 1e-4

---The leading eigenpairs of the Gram matrix, from products in float32 if they are strong enough.
---@param frames tl.Scaled
---@param known? tl.Tensor the products among the first frames
---@param wanted integer
---@param progress tl.Reporter
---@return tl.Tensor values
---@return tl.Tensor axes
---@return number trace
local function principal_axes(frames, known, wanted, progress)
  local count, pixels = normalized.size(frames)
  if not known and count ^ 2 * pixels >= LEAST_WORK_FOR_FLOAT32 then
    local values, axes, trace = core.principal_axes(core.narrow_gram(frames, progress), wanted)
    if values[wanted] >= LEAST_SHARE_FOR_FLOAT32 * trace then
      return values, axes, trace
    end
  end
  return core.principal_axes(core.gram(frames, progress, known), wanted)
end

methods.define {
  name = "pct",
  summary = "Principal component thermography: the leading components, with pixels as samples.",
  details = "`info.eigenvalues` are the images' variances, and `info.explained` their shares. "
    .. "`curves` are the eigenvectors, each with its image's sign.",
  options = { normalized.COMPONENTS, normalized.option "frame" },
  takes_generated = true,
  example = "print(tl.pct(seq, { components = 4 }))",
  check = function(seq, given, generated)
    normalized.wanted(given, #seq + generated, #seq + generated)
  end,
  run = function(seq, given, extras)
    local frames = normalized.frames(seq, given.normalize, extras.generated)
    local count, pixels = normalized.size(frames)
    local wanted = normalized.wanted(given, count, count)
    local known = extras.real_gram
    if given.normalize ~= "frame" then -- which has centred the frames already
      frames.row_mean, known = core.row_means(frames), nil
    end
    local found, axes, total = principal_axes(frames, known, wanted, given.progress)
    normalized.require_variation(frames, found[1], 1e-26)
    local values, note = normalized.keep(given, found)
    axes = axes:slice(1, 1, #values)
    local images, signs = normalized.images(seq, axes, frames)
    return {
      images = images,
      curves = axes * signs:reshape { #values, 1 },
      times = normalized.times(seq, extras),
      names = methods.numbered("PC", given.components),
      info = {
        eigenvalues = (values / pixels):totable(),
        explained = (values / total):totable(),
        notes = { note },
      },
    }
  end,
}
