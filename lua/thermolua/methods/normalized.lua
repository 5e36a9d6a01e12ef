-- What the methods that work on normalised frames share.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local samples = require "thermolua.numerics.samples"
local text = require "thermolua.util.text"
local types = require "thermolua.api.types"

local normalized = {}

local USUAL_COMPONENTS = 6

---@type tl.Parameter
normalized.COMPONENTS = {
  "components",
  types.integer(1),
  ("how many images; by default %d, or as many as the frames hold"):format(USUAL_COMPONENTS),
}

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

---The frames as a matrix [frames, pixels], without a copy.
---@param seq tl.Sequence
---@param how string as the option `normalize`
---@param generated? tl.Tensor frames that follow the sequence's own
---@return tl.Scaled
function normalized.frames(seq, how, generated)
  if #seq.frames < 2 then
    errors.raise "the recording must have at least 2 frames, got 1"
  end
  return core.normalize(seq.frames, how, generated)
end

---The times of a result's curves. Generated frames have none.
---@param seq tl.Sequence
---@param extras tl.Extras
---@return tl.Tensor?
function normalized.times(seq, extras)
  return not extras.generated and seq.times and seq.times:clone() or nil
end

---@param frames tl.Scaled
---@return integer frames
---@return integer pixels
function normalized.size(frames)
  local count, pixels = table.unpack(frames.values:shape())
  return count + (frames.appended and #frames.appended or 0), pixels
end

---How many components to look for.
---@param given { components?: integer }
---@param most integer
---@param frame_count integer which sets that limit
---@return integer
function normalized.wanted(given, most, frame_count)
  samples.limit("components", given.components, most, frame_count .. " frames")
  return given.components or math.min(USUAL_COMPONENTS, most)
end

---Settles `given.components`: by default, those that were found to exceed rounding.
---@param given { components?: integer }
---@param eigenvalues tl.Tensor
---@return tl.Tensor eigenvalues of those components
---@return string? note if the default fell short
function normalized.keep(given, eigenvalues)
  local rank = samples.rank(eigenvalues, given.components)
  local short = not given.components and rank < USUAL_COMPONENTS
  given.components = rank
  return eigenvalues:slice(1, 1, rank),
    short and "the frames hold only " .. text.counted(rank, "component") or nil
end

---Raises if the frames differ only in level and gain, since normalising then leaves nothing but
---rounding error.
---@param frames tl.Scaled
---@param eigenvalue number the largest sum of squares that a method found in them
---@param rounding number the mean square that its rounding may reach
function normalized.require_variation(frames, eigenvalue, rounding)
  local count, pixels = normalized.size(frames)
  if eigenvalue <= rounding * count * pixels then
    errors.raise "once normalised, the frames have no variance beyond rounding"
  end
end

---Weighted sums of the frames, each with the sign that makes its skewness positive.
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
