-- What the model and detection do to whole images again and again. Images are float32; a mask is
-- an image of 1 and 0; a stack is [images, rows, cols].
local core = require "thermolua.core"
local images = require "thermolua.image.stacks"
local tl = require("thermolua.api").public

local pixels = {}

---One number for each image of a stack, in a shape that broadcasts against it.
---@param vector tl.Tensor
---@return tl.Tensor [images, 1, 1]
function pixels.each(vector)
  return vector:to("float32"):reshape { #vector, 1, 1 }
end

---@param like tl.Tensor an image or a stack
---@param value number
---@return tl.Tensor image of its rows and columns
function pixels.constant(like, value)
  local shape = like:shape()
  return core.zeros({ shape[#shape - 1], shape[#shape] }, "float32") + value
end

---Weighted sums of a stack's images.
---@param weights tl.Tensor [sums, images]
---@param stack tl.Tensor
---@return tl.Tensor [sums, rows, cols]
function pixels.mix(weights, stack)
  local count, rows, cols = table.unpack(stack:shape())
  local sums = core.matmul(weights:to "float32", stack:reshape { count, rows * cols })
  return sums:reshape { #weights, rows, cols }
end

---The sums over all pixels of the products of each image of one stack with each of another.
---@param first tl.Tensor
---@param second tl.Tensor
---@return tl.Tensor [#first, #second], float64
function pixels.products(first, second)
  local size = first[1]:count()
  local sums =
    core.matmul(first:reshape { #first, size }, second:reshape({ #second, size }):transpose(1, 2))
  return sums:to "float64"
end

---A Gaussian mean of an image or of each of a stack. It is 0 where no weight is in reach.
---@param one_or_many tl.Tensor
---@param sigma_px number
---@param weights? tl.Tensor
---@return tl.Tensor
function pixels.blur(one_or_many, sigma_px, weights)
  return core.smooth(images.stacked(one_or_many), sigma_px, weights):reshape(one_or_many:shape())
end

---The share of a Gaussian about each pixel that falls outside the frame. Its tails are taken to
---within 1% of a half, as by Lin (1989).
---@param like tl.Tensor an image
---@param sigmas tl.Tensor [count], in pixels
---@return tl.Tensor [count, rows, cols]
---@return tl.Tensor diagonal the share of it that is beyond two edges at once
function pixels.beyond_frame(like, sigmas)
  local function inside(length, shape)
    local inward, share = (tl.arange(length) - 0.5):to("float32"):reshape(shape), 1
    for _, distance in ipairs { inward, length - inward } do
      local far = distance / pixels.each(sigmas)
      share = share - (-(0.717 + 0.416 * far) * far):exp() / 2
    end
    return share
  end
  local rows, cols = table.unpack(like:shape())
  local down, across = inside(rows, { 1, rows, 1 }), inside(cols, { 1, 1, cols })
  return 1 - down * across, (1 - down) * (1 - across)
end

---The length of the gradient, per pixel.
---@param one_or_many tl.Tensor
---@return tl.Tensor
function pixels.slope(one_or_many)
  local across, down = core.gradient(images.stacked(one_or_many))
  return (across * across + down * down):sqrt():reshape(one_or_many:shape())
end

---The greatest value less the least within a distance of each pixel.
---@param image tl.Tensor
---@param radius_px number
---@return tl.Tensor
function pixels.range(image, radius_px)
  return core.dilate(image, radius_px) - core.erode(image, radius_px)
end

---@param image tl.Tensor
---@param mask tl.Tensor not empty
---@param share number
---@return number
function pixels.quantile(image, mask, share)
  return image:select(mask):quantile(share)
end

---The mask's pixels that have the lowest values, and any that tie with them.
---@param image tl.Tensor
---@param mask tl.Tensor not empty
---@param share number of the mask
---@return tl.Tensor
function pixels.lowest(image, mask, share)
  return mask * image:le(pixels.quantile(image, mask, share))
end

---An image's median and robust standard deviation within a mask; 0 and 0 if that is empty.
---@param image tl.Tensor
---@param mask tl.Tensor
---@return number, number
function pixels.spread(image, mask)
  local medians, deviations = core.frame_spreads(images.stacked(image), mask)
  return medians[1], deviations[1]
end

---Gives each region another label. Sound pixels stay 0, and those that were not inspected -1.
---@param labels tl.Tensor
---@param new integer[] for each label from 1 to the highest
---@return tl.Tensor
function pixels.relabel(labels, new)
  local lookup = tl.tensor(table.move(new, 1, #new, 3, { -1, 0 })):to "float32"
  return lookup:take(1, (labels + 2):flatten()):reshape(labels:shape())
end

---@param mask tl.Tensor
---@param fallback tl.Tensor
---@return tl.Tensor mask or the fallback, if it marks no pixel
function pixels.or_else(mask, fallback)
  return mask:any() and mask or fallback
end

return pixels
