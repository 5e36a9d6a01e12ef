-- The random numbers of a simulated plate. Each purpose has its own, so that switching one
-- nuisance off leaves the others as they were.
local core = require "thermolua.core"

local draws = {}

local STREAMS = { layout = 1, lamp = 2, texture = 3, fixed_pattern = 4 }
local UNIFORM_BATCH = 64

---@param seed integer
---@param purpose string
---@param batch integer
---@return integer
local function stream_seed(seed, purpose, batch)
  return seed * 0x9e3779b97f4a7c15 + (batch << 8 | STREAMS[purpose])
end

---@param seed integer
---@param purpose "texture"|"fixed_pattern"
---@param shape integer[]
---@return tl.Tensor
function draws.normal(seed, purpose, shape)
  return core.randn(shape, "float64", stream_seed(seed, purpose, 0))
end

---A source of numbers spread evenly between two bounds: the direction of a normal pair is so.
---@param seed integer
---@param purpose "layout"|"lamp"
---@return fun(least: number, most: number): number
function draws.uniform(seed, purpose)
  local drawn = 0
  local normals ---@type tl.Tensor
  return function(least, most)
    local batch, place = drawn // UNIFORM_BATCH, drawn % UNIFORM_BATCH + 1
    if place == 1 then
      normals = core.randn({ UNIFORM_BATCH, 2 }, "float64", stream_seed(seed, purpose, batch))
    end
    drawn = drawn + 1
    local turn = math.atan(normals[place][1], normals[place][2]) / (2 * math.pi)
    return least + (most - least) * (turn % 1)
  end
end

return draws
