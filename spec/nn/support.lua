-- Small models and data, and the SNGAN assembled from tl.nn's plain float64 layers.
local common = require "spec.support"
local tl = require "thermolua"

local nn, support = tl.nn, {}

local RECIPES = {
  gmlt = { rate = 0.002, slope = 0.2, norm = true },
  gkpct = { rate = 0.0002, slope = 0, norm = true },
  timed = { rate = 0.001, slope = 0.2, hinge = true },
}

function support.small_plate()
  local design = { preset = "specimen2", rows = 30, cols = 36, pixel_mm = 3, frames = 24 }
  design.noise_k = 0.005
  return tl.simulate(design):prepare()
end

function support.small_model(recipe, seed)
  return tl.sngan.new { rows = 30, cols = 36, width = 2, recipe = recipe, seed = seed }
end

function support.bytes_of(gan)
  local path = common.folder() .. "/model.gan"
  gan:save(path)
  return common.read(path), path
end

function support.count(shape)
  local count = 1
  for _, extent in ipairs(shape) do
    count = count * extent
  end
  return count
end

function support.flat(t)
  return t:reshape { support.count(t:shape()) }
end

-- As `wave` in spec/reference/sngan.py.
function support.wave(name, shape)
  local frequency, values = 0, {}
  for _, byte in ipairs { name:byte(1, -1) } do
    frequency = frequency + byte
  end
  for i = 1, support.count(shape) do
    values[i] = math.sin(i * i * 0.37 + i * frequency)
  end
  return (name:find "gain$" and 1 or 0)
    + tl.tensor(values, "float32"):to("float64"):reshape(shape) / 4
end

local function plain_generator(gan, parts, named)
  local dense = parts["generator.1.weight"]
  local channels, _, cells = table.unpack(dense:shape())
  local first = nn.linear(100, channels * cells)
  dense = dense:transpose(2, 3):reshape { channels * cells, 101 }
  first.weight:assign(dense:slice(2, 1, 100))
  first.bias:assign(dense:transpose()[101])
  local layers = { first, nn.reshape { channels, (gan.rows + 7) // 8, (gan.cols + 7) // 8 } }
  for i = 1, 4 do
    local inputs, outputs = table.unpack(parts[("generator.%d.weight"):format(i + 1)]:shape())
    local norm, stride = nn.batch_norm(inputs), i < 4 and 2 or 1
    local conv = nn.conv_transpose2d(
      inputs,
      outputs,
      { stride = stride, padding = 1, output_padding = stride - 1 }
    )
    named[("generator.%d.gain"):format(i)] = norm.weight
    named[("generator.%d.bias"):format(i)] = norm.bias
    named[("generator.%d.weight"):format(i + 1)] = conv.weight
    named["generator.5.bias"] = conv.bias
    table.move({ norm, nn.relu(), conv }, 1, 3, #layers + 1, layers)
  end
  layers[#layers + 1] = nn.tanh()
  return nn.sequential(layers)
end

local function plain_discriminator(recipe, parts, named)
  local layers = {}
  for i = 1, 4 do
    local name = "discriminator." .. i
    local outputs, inputs = table.unpack(parts[name .. ".weight"]:shape())
    local layer = nn.spectral_norm(
      i < 4 and nn.conv2d(inputs, outputs, { stride = 2, padding = 1 }) or nn.linear(inputs, 1)
    )
    layer.u:assign(parts[name .. ".u"])
    named[name .. ".weight"], named[name .. ".bias"] = layer.weight, layer.bias
    layers[#layers + 1] = i == 4 and nn.reshape { inputs } or nil
    layers[#layers + 1] = layer
    if i < 4 and recipe.norm then
      layers[#layers + 1] = nn.batch_norm(outputs)
      named[name .. ".gain"], named[name .. ".bias"] = layers[#layers].weight, layers[#layers].bias
    end
    layers[#layers + 1] = i < 4 and nn.leaky_relu(recipe.slope) or nil
  end
  return nn.sequential(layers)
end

-- A plain twin of an untrained model: its step function, and its parameters by the model's names.
function support.plain_twin(gan)
  local recipe, parts, named = RECIPES[gan.recipe], gan:parameters(), {}
  local generator = plain_generator(gan, parts, named)
  local discriminator = plain_discriminator(recipe, parts, named)
  for name, value in pairs(named) do
    value:assign(parts[name])
  end
  local settings = { rate = recipe.rate, beta1 = 0.5 }
  local generator_adam, discriminator_adam =
    nn.adam(generator, settings), nn.adam(discriminator, settings)

  local function judge(frames, loss, target)
    local value, gradient = loss(discriminator:forward(frames), target)
    return value, discriminator:backward(gradient)
  end

  local function linear_loss(x)
    return -x:mean(), x * 0 - 1 / #x
  end

  local function cropped(t)
    return t:slice(3, 1, gan.rows):slice(4, 1, gan.cols)
  end

  local function step(real, codes)
    real = real:to("float64"):reshape { 5, 1, gan.rows, gan.cols }
    local whole, loss = generator:forward(codes), recipe.hinge and nn.hinge_loss or nn.bce_loss
    local fake, losses = cropped(whole), {}
    losses.discriminator = judge(real, loss, 1) + judge(fake, loss, recipe.hinge and -1 or 0)
    discriminator_adam:step()
    local d_fake, d_pixel
    losses.generator, d_fake = judge(fake, recipe.hinge and linear_loss or loss, 1)
    losses.pixel, d_pixel = nn.mse_loss(fake, real)
    discriminator:clear_gradients()
    cropped(whole:assign(0)):assign(d_fake + gan.pixel_weight * d_pixel)
    generator:backward(whole)
    generator_adam:step()
    return losses
  end

  return step, named
end

return support
