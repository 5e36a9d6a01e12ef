-- The images that stay the same through a simulated recording: heating, gain and offset.
local core = require "thermolua.core"
local draws = require "thermolua.simulate.draws"

local surface = {}

---Squared distances from the lamp along one axis, in units of the plate's extent.
---@param count integer
---@param lamp number from 0 to 1
---@return tl.Tensor
local function squared_distances(count, lamp)
  local distances = core.zeros({ count }, "float64")
  for index = 1, count do
    distances[index] = ((index - 0.5) / count - lamp) ^ 2
  end
  return distances
end

---A lamp's Gaussian spot, with a mean of 1. Its logarithm has the deviation `uneven_heating`.
---@param design table
---@return tl.Tensor
function surface.heating(design)
  local uniform = draws.uniform(design.seed, "lamp")
  local lamp = design.lamp or { x = uniform(0.2, 0.8), y = uniform(0.2, 0.8) }
  local squares = squared_distances(design.cols, lamp.x)
    + squared_distances(design.rows, lamp.y):reshape { design.rows, 1 }
  local spread = squares:std() + 1e-9 -- a plate of a few pixels may have none
  local spot = ((squares:min() - squares) * (design.uneven_heating / spread)):exp()
  return spot / spot:mean()
end

---The binomial filter [1, 2, 1] along an axis, scaled to keep the variance of white noise.
---@param noise tl.Tensor
---@param axis integer
---@return tl.Tensor shorter by 2
local function smoothed(noise, axis)
  local count = noise:shape()[axis]
  local sides = noise:slice(axis, 1, count - 2) + noise:slice(axis, 3, count)
  return (sides + 2 * noise:slice(axis, 2, count - 1)) / math.sqrt(6)
end

---Emissivity that varies with a grain of about two pixels.
---@param design table
---@return tl.Tensor
function surface.gain(design)
  local noise = draws.normal(design.seed, "texture", { design.rows + 2, design.cols + 2 })
  return (smoothed(smoothed(noise, 1), 2) * design.texture):exp()
end

---The reading before the flash: the room, and a fixed error of each pixel and of each column.
---@param design table
---@return tl.Tensor
function surface.offset(design)
  local noise = draws.normal(design.seed, "fixed_pattern", { design.rows + 1, design.cols })
  local pixels, columns = noise:slice(1, 2, design.rows + 1), noise[1]
  return design.ambient_c + design.fixed_pattern_k * pixels + design.stripes_k * columns
end

return surface
