-- Weighs a residual at one scale: against its own covariance over the sound area, and against the
-- model's doubt. The result is in standard deviations.
local core = require "thermolua.core"
local pixels = require "thermolua.image.pixels"
local threshold = require "thermolua.detect.threshold"
local tl = require("thermolua.api").public

local weighing = {}

-- A background that follows the structure takes in the grain of some images and not of others, so
-- what they share no longer cancels. Each is granted this share of its variance again, as its own.
local FOLLOWED = 0.5

---@class tl.Weighed
---@field sigma_px number
---@field covariance tl.Tensor of the noise, where the precision is 1
---@field samples number how many independent ones it rests on
---@field filters tl.Tensor [channels, images], each with a noise of 1
---@field deviations tl.Tensor [channels, rows, cols], of the filtered images
---@field channels? tl.Tensor the filtered images over those
---@field map tl.Tensor their greatest size, or with no templates their length
---@field threshold number

---@param trial tl.Trial
---@param sigma_px number
---@return fun(stack: tl.Tensor): tl.Tensor smooth to that scale
---@return tl.Tensor precision which falls at an edge, where fewer pixels are averaged
function weighing.smoother(trial, sigma_px)
  local further, part = math.sqrt(sigma_px ^ 2 - trial.smooth_px ^ 2), trial.part
  local weights = part * trial.precision * trial.precision
  local beyond = pixels.beyond_frame(part, tl.tensor { sigma_px })[1]
  local function smooth(stack)
    return pixels.blur(stack, further, weights)
  end
  return smooth, (pixels.blur(weights, sigma_px) * (1 - beyond)):sqrt() * part + 1e-6
end

---@param samples tl.Tensor [images, pixels]
---@return tl.Tensor [images, images], about 0
function weighing.covariance(samples)
  local products = samples:matmul(samples:transpose(1, 2)):to "float64"
  return (products + products:transpose(1, 2)) / (2 * samples:shape()[2]) -- BLAS rounds unevenly
end

---@param covariance tl.Tensor
---@param least_noise number
---@param templates? tl.Tensor
---@return tl.Tensor filters that whiten, or that best match each template under this noise
function weighing.filters(covariance, least_noise, templates)
  local least = least_noise ^ 2 + 1e-7 * covariance:max() -- float32 rounds the products
  local variances, axes = tl.linalg.eigh(covariance)
  local whitening = (axes / (variances:maximum(0) + least):sqrt()):transpose(1, 2)
  if not templates then
    return whitening
  end
  local white = templates:matmul(whitening:transpose(1, 2))
  local lengths = (white * white):sum(2):sqrt():maximum(1e-30)
  return (white / lengths:reshape { #white, 1 }):matmul(whitening)
end

---How much larger noise must count for having a heavier tail than the normal's; at least 1.
---@param trial tl.Trial
---@param channels tl.Tensor [channels, pixels], of the sound area
---@return number factor of the variance
local function tail_of(trial, channels)
  local squares = trial.templates and channels * channels or (channels * channels):sum(1)
  return math.max(1, threshold.tail_excess(squares, trial.templates and 1 or #channels))
end

---@param trial tl.Trial
---@param found tl.Evidence with the finer scales, if there are any
---@param calm tl.Tensor the mask of where to measure the noise
---@param sigma_px number
---@return tl.Weighed weighed but for its threshold
function weighing.at_scale(trial, found, calm, sigma_px)
  local smooth, precision = weighing.smoother(trial, sigma_px)
  local residual = smooth(found.residual)
  local noise = found.noise == found.residual and residual or smooth(found.noise)
  noise = noise:select(calm) * precision:select(calm)
  local covariance, finest = weighing.covariance(noise), found.scales[1]
  local samples = noise:shape()[2] / (2 * math.pi * sigma_px ^ 2)
  if finest then
    -- White noise falls with the scale, and stands in for the samples that are lacking.
    local white, lacking = finest.covariance * (finest.sigma_px / sigma_px) ^ 2, 2 * #noise
    covariance = (samples * covariance + lacking * white) / (samples + lacking)
    samples = samples + lacking
  end
  local apart = trial.refit and 1 or 1 + FOLLOWED * tl.eye(#covariance)
  local filters = weighing.filters(covariance * apart, trial.least_noise, trial.templates)
  local variances = tail_of(trial, filters:to("float32"):matmul(noise)) / (precision * precision)
  -- The filters and the stripes were fitted to the sound area, and so took in some of its noise. A
  -- pixel that has been left out of it would else seem to stand out further than it did before.
  local stripes = trial.refit and 2 * math.sqrt(math.pi) * sigma_px / math.sqrt(trial.part:sum())
    or 0
  local taken = math.min(stripes + #noise / samples, 1 / 2)
  local left_out = 1 - pixels.blur(found.trust, sigma_px, trial.part)
  variances = variances * (1 + (1 / (1 - taken) ^ 2 - 1) * left_out)
  local deviations, channels, map = core.score_residual {
    residual = residual,
    doubt = smooth(found.doubt),
    filters = filters,
    variances = variances,
    part = trial.part,
    are_rivals = trial.templates ~= nil,
  }
  return {
    sigma_px = sigma_px,
    covariance = covariance,
    samples = samples,
    filters = filters,
    deviations = deviations,
    channels = channels,
    map = map,
    threshold = math.huge,
  }
end

return weighing
