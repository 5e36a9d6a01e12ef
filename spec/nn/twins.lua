-- Runs seeded random networks in float32 and in float64, and raises where the two differ.
local tl = require "thermolua"

local nn, random = tl.nn, math.random

local function assert_near(plain, fast, what, scale)
  local apart = (plain - fast):abs():max() / math.max(plain:abs():max(), scale or 0.1)
  assert(apart < 1e-4, ("%s differs by %g"):format(what, apart))
end

-- The convolutions' scratch is the one tensor in the registry. No pass may rely on what it holds.
local function spoil_scratch()
  local spoiled = 0
  for key, value in pairs(debug.getregistry()) do
    if type(key) == "userdata" and getmetatable(value) == getmetatable(tl.ones { 1 }) then
      value:assign(0 / 0)
      spoiled = spoiled + 1
    end
  end
  return spoiled
end

local function compare(plain, shape, once)
  for _, parameter in ipairs(plain:parameters()) do
    parameter.value:assign(parameter.value + tl.randn(parameter.value:shape()) / 8)
  end
  local fast = plain:clone { dtype = "float32" }
  plain = fast:clone { dtype = "float64" }
  local name = ("%s on %s: "):format(plain, table.concat(shape, " x "))
  local x = tl.randn(shape, { dtype = "float32" }):to "float64"
  local y = plain:forward(x)
  spoil_scratch()
  assert_near(y, fast:forward(x), name .. "the output")
  local d_y = tl.randn(y:shape())
  local passes = once and { {} } or { {}, { input = false }, { parameters = false } }
  for _, wanted in ipairs(passes) do
    spoil_scratch()
    local d_x, fast_d_x = plain:backward(d_y, wanted), fast:backward(d_y, wanted)
    assert_near(d_x or y, fast_d_x or y, name .. "the gradient by the input")
  end
  -- Where the terms of a gradient cancel, its error is still that of a sum of so many.
  local sum_size = math.sqrt(y:count())
  local twins = fast:parameters()
  for index, parameter in ipairs(plain:parameters()) do
    assert_near(parameter.gradient, twins[index].gradient, name .. parameter.name, sum_size)
  end
end

local function pick(...)
  return (select(random(select("#", ...)), ...))
end

-- Sides on either side of each vector's width, and channels that leave part of a tile.
local function random_convolution()
  local inputs, outputs, stride = pick(1, 2, 5), pick(1, 3, 6, 13), pick(1, 1, 2, 2, 3)
  local given = { kernel = random(5), stride = stride, padding = pick(0, 1, 2, 6) }
  local transposed, least = random(2) == 1, given.kernel
  given.bias = random(3) > 1
  if transposed then
    given.output_padding, least = random(stride) - 1, 2 * given.padding + 1
  end
  local layer = (transposed and nn.conv_transpose2d or nn.conv2d)(inputs, outputs, given)
  local layers = pick({}, { nn.batch_norm(inputs) }, { nn.batch_norm(inputs), nn.leaky_relu() })
  layers[#layers + 1] = random(4) == 1 and nn.spectral_norm(layer) or layer
  layers[#layers + 1] = pick(nil, nn.relu(), nn.tanh())
  -- Before a batch norm, a bias has a gradient of zero, of which float32 gives only its rounding.
  layers[#layers + 1] = not given.bias and #layers < 3 and nn.batch_norm(outputs) or nil
  local shape =
    { random(3), inputs, least + random(2, 4), least + pick(0, 3, 9, 16, 28, 29, 33, 59) }
  compare(nn.sequential(layers):set_training(random(4) > 1), shape)
end

-- The special algorithms take 3 x 3 kernels with a padding of 1, from 16 coarse columns on. The
-- sides leave every part of a tile, and part of a vector.
local function random_3_by_3(fine, coarse, stride)
  local given = { stride = stride, padding = 1, bias = random(2) == 1 }
  local rows, cols = random(7), pick(15, 16, 17, 18, 23, 34)
  local inputs, outputs, make = coarse, fine, nn.conv_transpose2d
  if random(2) == 1 then
    given.output_padding = random(stride) - 1
  else
    inputs, outputs, make = fine, coarse, nn.conv2d
    rows, cols = stride * rows - random(0, stride - 1), stride * cols - random(0, stride - 1)
  end
  local layers = pick({}, { nn.batch_norm(inputs), nn.leaky_relu() })
  layers[#layers + 1] = make(inputs, outputs, given)
  layers[#layers + 1] = pick(nil, given.bias and nn.leaky_relu() or nn.batch_norm(outputs))
  compare(nn.sequential(layers), { random(2), inputs, rows, cols })
end

local function random_dense()
  local inputs, outputs = pick(3, 16, 21, 100), pick(1, 7, 16, 200)
  local layer = nn.linear(inputs, outputs)
  layer = random(2) == 1 and nn.spectral_norm(layer):set_training(random(3) > 1) or layer
  compare(layer, { pick(1, 5, 16, 17), inputs })
end

return function()
  math.randomseed(1)
  tl.threads(2)
  for _ = 1, 60 do
    random_convolution()
  end
  for _ = 1, 20 do
    random_dense()
  end
  for _ = 1, 24 do
    random_3_by_3(pick(16, 16, 32, 48), pick(16, 16, 32, 48), 2) -- by minimal filtering
    random_3_by_3(1, pick(1, 2, 5), random(2)) -- unfolded or folded
  end
  compare(nn.sequential { nn.batch_norm(3), nn.leaky_relu() }, { 3, 3, 2100 })
  compare(nn.sequential { nn.batch_norm(70), nn.tanh() }, { 9, 70 })
  -- Images of several bands, and more bands than the weight's gradient has partial sums.
  local halving = { stride = 2, padding = 1, bias = false }
  compare(
    nn.sequential { nn.conv2d(2, 3, halving), nn.batch_norm(3), nn.conv2d(3, 30) },
    { 2, 2, 25, 1500 },
    true
  )
  compare(nn.conv_transpose2d(3, 2, { stride = 2 }), { 2, 3, 37, 750 }, true)
  compare(nn.conv2d(16, 16, halving), { 1, 16, 45, 410 }, true)
  compare(nn.conv_transpose2d(16, 16, halving), { 1, 16, 23, 205 }, true)
  compare(nn.conv2d(16, 16, halving), { 1, 16, 1, 7000 }, true) -- more than the usual scratch
  compare(nn.conv2d(1, 2, halving), { 2, 1, 21, 1701 }, true)
  for stride = 1, 2 do -- one channel at both ends, in bands of several lots of patches
    local given = { stride = stride, padding = 1, bias = false }
    local down, up = nn.conv2d(1, 3, given), nn.conv_transpose2d(3, 1, given)
    compare(nn.sequential { down, nn.batch_norm(3), nn.leaky_relu(), up }, { 2, 1, 75, 229 })
  end
  compare(nn.conv2d(1, 2, { padding = 2 }), { 70, 1, 3, 3 }, true)
  assert(spoil_scratch() == 1, "the scratch was not found")
end
