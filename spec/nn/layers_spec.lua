local networks = require "spec.nn.support"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_raises, nn = support.assert_close, support.assert_raises, tl.nn

-- The gradient of loss() by each item of t, from central differences.
local function differences(t, loss)
  local items, gradient, h = networks.flat(t), t:clone(), 1e-6
  for i = 1, #items do
    local value = items[i]
    items[i] = value + h
    local above = loss()
    items[i] = value - h
    networks.flat(gradient)[i] = (above - loss()) / (2 * h)
    items[i] = value
  end
  return gradient
end

local function assert_gradients(layer, shape)
  local x = tl.randn(shape, { seed = 5 })
  for index, parameter in ipairs(layer:parameters()) do
    parameter.value:assign(tl.randn(parameter.value:shape(), { seed = 10 + index }))
  end
  local weights = tl.randn(layer:forward(x):shape(), { seed = 6 })
  local d_x = layer:backward(weights)
  local function loss()
    return (layer:forward(x) * weights):sum()
  end
  assert_close(differences(x, loss), d_x, 1e-6, "input")
  for _, parameter in ipairs(layer:parameters()) do
    assert_close(differences(parameter.value, loss), parameter.gradient, 1e-6, parameter.name)
  end
end

describe("gradients agree with finite differences", function()
  local shared = nn.linear(3, 3)
  for _, case in ipairs {
    { nn.linear(4, 3), { 5, 4 } },
    { nn.conv2d(2, 3), { 2, 2, 5, 4 } },
    { nn.conv2d(2, 1, { stride = 2, padding = 1 }), { 2, 2, 6, 5 } },
    { nn.conv2d(1, 2, { kernel = 2, stride = 3, padding = 2 }), { 1, 1, 4, 7 } },
    { nn.conv_transpose2d(2, 3, { padding = 1 }), { 2, 2, 3, 4 } },
    { nn.conv_transpose2d(3, 2, { stride = 2, padding = 1, output_padding = 1 }), { 2, 3, 3, 2 } },
    { nn.batch_norm(3), { 4, 3, 2, 2 } },
    { nn.batch_norm(2), { 5, 2 } },
    { nn.batch_norm(4):set_training(false), { 2, 4, 3 } },
    { nn.relu(), { 3, 4 } },
    { nn.leaky_relu(0.1), { 3, 4 } },
    { nn.tanh(), { 3, 4 } },
    -- The power iteration is held still, as the gradient takes it to be.
    { nn.spectral_norm(nn.linear(4, 3)):set_training(false), { 2, 4 } },
    { nn.spectral_norm(nn.conv2d(2, 3)):set_training(false), { 1, 2, 4, 4 } },
    { nn.spectral_norm(nn.conv_transpose2d(2, 3)):set_training(false), { 1, 2, 2, 2 } },
    { nn.sequential { shared, nn.tanh(), shared, nn.reshape { 1, 3 } }, { 2, 3 } },
  } do
    it("for " .. case[1].description, function()
      assert_gradients(table.unpack(case))
    end)
  end

  for name, target in pairs { mse_loss = 0.3, bce_loss = 0.8, hinge_loss = -1 } do
    it("for " .. name, function()
      local x = 2 * tl.randn { 3, 4 }
      local _, gradient = nn[name](x, target)
      local expected = differences(x, function()
        return (nn[name](x, target))
      end)
      assert_close(expected, gradient, 1e-6)
    end)
  end
end)

describe("a layer", function()
  it("convolves as the sum over its taps says", function()
    local conv = nn.conv2d(1, 1, { kernel = 2 })
    conv.weight[1][1], conv.bias[1] = { { 1, 2 }, { 3, 4 } }, 0.5
    local y = conv:forward(tl.tensor({ { { { 1, 0, 2 }, { 0, 1, 0 } } } }, "float32"))
    assert.same({ { { { 5.5, 7.5 } } } }, y:totable())
    assert.equal("float32", y:dtype())
  end)

  it("has a largest singular value of 1 under spectral norm", function()
    local layer = nn.spectral_norm(nn.linear(2, 2))
    layer.weight:assign(tl.tensor { { 0, 4 }, { -2, 0 } })
    local identity, y = tl.tensor { { 1, 0 }, { 0, 1 } }, nil
    for _ = 1, 20 do
      y = layer:forward(identity)
    end
    assert_close({ { 0, -0.5 }, { 1, 0 } }, y, 1e-9)
  end)

  it("has a cross-entropy that does not overflow", function()
    assert.equal(500, (nn.bce_loss(tl.tensor { -1000, 1000 }, 1)))
  end)

  it("learns XOR with Adam", function()
    local x, y =
      tl.tensor { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }, tl.tensor { { 0 }, { 1 }, { 1 }, { 0 } }
    local net = nn.sequential { nn.linear(2, 8), nn.tanh(), nn.linear(8, 1) }
    local adam = nn.adam(net, { rate = 0.05 })
    for _ = 1, 200 do
      net:backward(select(2, nn.bce_loss(net:forward(x), y)))
      adam:step()
    end
    assert.same(y:totable(), net:forward(x):gt(0):totable())
  end)

  it("keeps its weights when a gradient is NaN", function()
    local net = nn.linear(2, 1)
    local before = net.weight:totable()
    net.bias_gradient[1], net.weight_gradient[1] = 0 / 0, 1
    assert_raises(function()
      nn.adam(net):step()
    end, "the gradient must be finite")
    assert.same(before, net.weight:totable())
  end)

  it("names the cause of bad input", function()
    local image, dense = tl.zeros { 1, 2, 2, 2 }, nn.linear(2, 1)
    dense:forward(tl.zeros { 3, 2 })
    -- stylua: ignore
    for text, call in pairs {
      ["shape [3, 2], got [3, 5]"] = function() dense:forward(tl.zeros { 3, 5 }) end,
      ["output's shape [3, 1], got [3]"] = function() dense:backward(tl.zeros { 3 }) end,
      ["[batch, 3, rows, cols], got [1, 2, 2, 2]"] = function() nn.conv2d(3, 1):forward(image) end,
      ["too small for conv2d"] = function() nn.conv2d(2, 1):forward(image) end,
      ["[batch, 3, ...]"] = function() nn.batch_norm(3):forward(image) end,
      ["no forward pass"] = function() nn.relu():backward(image) end,
      ["dense or a convolution, got relu"] = function() nn.spectral_norm(nn.relu()) end,
      ["from 0 to 0, got 1"] = function() nn.conv_transpose2d(1, 1, { output_padding = 1 }) end,
    } do
      assert_raises(call, text)
    end
  end)
end)
