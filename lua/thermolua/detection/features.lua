-- The few images that stand for a recording, or for a method's result, in detection.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local images = require "thermolua.images"
local tl = require("thermolua.api").public

---@class tl.Features
---@field images tl.Tensor
---@field covariates integer so many of the first images show only the surface
---@field part tl.Tensor 1 where a pixel is inspected, and 0 elsewhere
---@field noisiness tl.Tensor the noise round each pixel over the typical noise; at least 1
---@field timed boolean the images run from early to late

local features = {}

local SPANS, SPAN_GROWTH = 6, 2.5
local MOST_IMAGES = 32

-- Heat that the surface took up unevenly spreads sideways, so the pattern that it leaves in later
-- frames is the first one, blurred. A weighted sum of these blurs matches any that occurs.
local SURFACE_BLURS_PX = { 6, 3, 1.5 }

---Means over spans of frames that lengthen as cooling slows down.
---@param frames tl.Tensor
---@return tl.Tensor
local function span_means(frames)
  local count, rows, cols = table.unpack(frames:shape())
  local spans, last = math.min(SPANS, count), 0
  local means = core.zeros({ spans, rows, cols }, "float32")
  for span = 1, spans do
    local first = last + 1
    last = math.max(first, math.floor(count * (span / spans) ^ SPAN_GROWTH + 0.5))
    means[span] = frames:slice(1, first, last):mean(1)
  end
  return means
end

---@param stack tl.Tensor
---@param mask? tl.Tensor
---@return tl.Tensor
local function mask_or_all(stack, mask)
  if mask then
    images.check_overlay(mask, stack, "mask")
    return mask:gt(0)
  end
  return core.zeros(stack[1]:shape(), "float32") + 1
end

---@param stack tl.Tensor
---@param mask tl.Tensor
---@param timed boolean
---@return tl.Features
local function cleaned(stack, mask, timed)
  local clean, part, noisiness = core.clean_features(stack, mask)
  if part:max() == 0 then
    errors.raise "no pixel is left to inspect: each is outside the mask, or holds NaN or infinity"
  end
  return { images = clean, covariates = 0, part = part, noisiness = noisiness, timed = timed }
end

---Just after a flash no defect shows yet, so the first image is a picture of heating and texture.
---@param found tl.Features
local function add_covariates(found)
  local surface, parts = found.images:slice(1, 1, 1), {}
  for index, sigma_px in ipairs(SURFACE_BLURS_PX) do
    parts[index] = core.smooth(surface, sigma_px, found.part) * found.part
  end
  parts[#parts + 1] = found.images
  found.images, found.covariates = tl.concat(parts), #parts
end

---@param frames tl.Tensor
---@param after_flash boolean whether the frames begin just after a flash
---@param mask? tl.Tensor
---@return tl.Features
function features.of_frames(frames, after_flash, mask)
  local means = span_means(frames)
  local part, cooling = mask_or_all(frames, mask), after_flash and #means > 2
  if cooling and not mask then
    part = core.keep_heated(means[1] - means[#means], part)
  end
  local found = cleaned(means, part, true)
  if cooling then
    add_covariates(found)
  end
  return found
end

---@param stack tl.Tensor
---@param mask? tl.Tensor
---@return tl.Features
function features.of_images(stack, mask)
  if #stack > MOST_IMAGES then
    return features.of_frames(stack, false, mask)
  end
  return cleaned(stack, mask_or_all(stack, mask), false)
end

return features
