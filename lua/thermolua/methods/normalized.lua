-- What the methods that work on normalised frames share.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local types = require "thermolua.api.types"

local normalized = {}

---@type tl.Parameter
normalized.COMPONENTS = { "components", types.integer(1), "how many images", default = 6 }

---The option `normalize`.
---@param default string
---@return tl.Parameter
function normalized.option(default)
  return {
    "normalize",
    types.choice("frame", "pixel", "minmax", "percentile"),
    "standardise each frame, or each pixel; or scale each frame by its extremes, or by its 0.1 "
      .. "and 99.9 percentiles, and subtract each pixel's mean",
    default = default,
  }
end

---Frames that differ only in level and gain leave nothing but rounding, which is no image.
---@param frames tl.Scaled
---@param eigenvalue number the largest sum of squares that a method found in them
---@param rounding number the mean square that its rounding may reach
function normalized.require_variation(frames, eigenvalue, rounding)
  local count, pixels = table.unpack(frames.values:shape())
  if eigenvalue <= rounding * count * pixels then
    errors.raise "once normalised, the frames have no variance beyond rounding"
  end
end

---Weighted sums of the frames, each turned to have positive skewness.
---@param seq tl.Sequence
---@param weights tl.Tensor [images, frames]
---@param frames tl.Scaled
---@return tl.Tensor images [images, rows, cols]
---@return tl.Tensor signs the factor that each was turned by
function normalized.images(seq, weights, frames)
  local _, rows, cols = table.unpack(seq.frames:shape())
  return core.orient(core.combine_rows(weights, frames, "float32"):reshape { #weights, rows, cols })
end

return normalized
