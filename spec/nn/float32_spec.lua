-- The float32 kernels against their plain float64 twins, on every instruction set.
local support = require "spec.support"
local tl = require "thermolua"

local nn = tl.nn

describe("a float32 network", function()
  for _, set in ipairs(support.instruction_sets()) do
    it("agrees with its float64 twin, on " .. set, function()
      local script = 'require "spec.nn.twins"() print(tl.simd())'
      local run = support.run_lua(script, "THERMOLUA_SIMD=" .. set)
      assert.same({ "", set .. "\n" }, { run.stderr, run.stdout })
    end)
  end

  local function deep_network()
    tl.seed(1)
    return nn.sequential({
      nn.conv2d(3, 24, { padding = 1 }),
      nn.batch_norm(24),
      nn.relu(),
      nn.conv2d(24, 2, { stride = 2 }),
      nn.tanh(),
      nn.reshape { 2 * 39 * 49 },
      nn.linear(2 * 39 * 49, 20),
    }, { dtype = "float32" })
  end

  -- Its convolutions are unfolded, by minimal filtering in both directions, and folded.
  local function hourglass()
    tl.seed(1)
    local resampling = { stride = 2, padding = 1, bias = false }
    return nn.sequential({
      nn.conv2d(1, 16, { padding = 1 }),
      nn.spectral_norm(nn.conv2d(16, 32, resampling)),
      nn.batch_norm(32),
      nn.relu(),
      nn.conv_transpose2d(32, 16, resampling),
      nn.batch_norm(16),
      nn.conv_transpose2d(16, 1, { padding = 1 }),
    }, { dtype = "float32" })
  end

  for name, case in pairs {
    ["a deep network"] = { deep_network, { 7, 3, 80, 100 } },
    ["an hourglass"] = { hourglass, { 3, 1, 61, 70 } },
  } do
    it(("trains %s to the same bits on any number of threads"):format(name), function()
      local threads, results = tl.threads(), {}
      for index, count in ipairs { 1, 5 } do
        tl.threads(count)
        local net = case[1]()
        local x, adam = tl.randn(case[2]), nn.adam(net)
        for _ = 1, 2 do
          net:backward(select(2, nn.mse_loss(net:forward(x), 1)))
          adam:step()
        end
        results[index] = net:forward(x):totable()
      end
      tl.threads(threads)
      assert.same(results[1], results[2])
    end)
  end

  it("keeps 3 MB of scratch for each thread that there is now", function()
    local threads, net, kilobytes = tl.threads(), hourglass(), {}
    for index, count in ipairs { 4, 1 } do
      tl.threads(count)
      net:forward(tl.ones { 1, 1, 8, 40 })
      collectgarbage()
      collectgarbage()
      kilobytes[index] = collectgarbage "count"
    end
    tl.threads(threads)
    assert.near(3 * 3072, kilobytes[1] - kilobytes[2], 500)
  end)

  it("normalises the spectrum of a weight that is huge, or was zero before", function()
    local x, outputs = tl.randn({ 2, 20 }, { seed = 1 }), {}
    for index, factor in ipairs { 1, 1e25 } do
      local dense = nn.linear(20, 3, { dtype = "float32", seed = 1 })
      local layer, weight = nn.spectral_norm(dense, { seed = 1 }), dense.weight:clone()
      layer.weight:assign(0)
      assert.equal(0, layer:forward(x):abs():max())
      layer.weight:assign(weight * factor)
      outputs[index] = layer:forward(x)
    end
    assert.is_true(outputs[1]:abs():max() > 0.1 and outputs[1]:abs():max() < 10)
    support.assert_close(outputs[1], outputs[2], 1e-5)
  end)

  it("allocates nothing large after its first pass, if told not to copy", function()
    local net, x = deep_network(), tl.randn({ 7, 3, 80, 100 }, { dtype = "float32" })
    local adam = nn.adam(net)
    local function step()
      net:backward(net:forward(x, { copy = false }), { copy = false })
      net:backward(net:forward(x, { copy = false }), { parameters = false, copy = false })
      adam:step()
    end
    step()
    collectgarbage "stop"
    local before = collectgarbage "count"
    step()
    local kilobytes = collectgarbage "count" - before
    collectgarbage "restart"
    assert.is_true(kilobytes < 200, kilobytes)
    collectgarbage()
    before = collectgarbage "count"
    net:release()
    collectgarbage()
    assert.is_true(before - collectgarbage "count" > 10000)
  end)

  it("does not keep the memory of every shape that it has seen", function()
    local net = nn.relu()
    collectgarbage()
    local before = collectgarbage "count"
    for extra = 1, 30 do
      net:forward(tl.zeros { 125000 + extra }) -- a megabyte, for the input and for the output
    end
    collectgarbage()
    assert.is_true(collectgarbage "count" - before < 8000)
  end)

  it("normalises a channel whose mean is far from zero", function()
    local x = (300 + tl.randn({ 4, 1, 50 }, { seed = 1 }) / 10):to "float32"
    local y = nn.batch_norm(1, { dtype = "float32" }):forward(x)
    support.assert_close(nn.batch_norm(1):forward(x), y, 1e-3)
  end)

  it("has a tanh that is exact near zero, and activations that keep NaN", function()
    local x = tl.tensor({ 1e-9, -1e-4, 0.19, 0.21, 3, -90, 1 / 0 }, "float32")
    support.assert_close(tl.ones { 7 }, nn.tanh():forward(x) / x:tanh(), 2e-6)
    for _, layer in ipairs { nn.tanh(), nn.relu() } do
      assert.equal(1, layer:forward(tl.tensor({ 0 / 0 }, "float32")):isnan()[1])
    end
  end)

  it("updates a dense layer alike whether or not its gradient is looked at", function()
    local results = {}
    for index, passes in ipairs { { 1, false }, { 1, true }, { 2, false }, { 2, true } } do
      local net = nn.linear(37, 50, { dtype = "float32", seed = 1 })
      local adam = nn.adam(net, { rate = 0.1 })
      for step = 1, 3 do
        for pass = 1, passes[1] do
          net:backward(net:forward(tl.randn({ 3, 37 }, { seed = 10 * step + pass })))
        end
        assert.equal(passes[2], passes[2] and net.weight_gradient:abs():max() > 0)
        adam:step()
      end
      assert.equal(index == 1, rawget(net, "weight_gradient") == nil)
      results[index] = net.weight
    end
    support.assert_close(results[2], results[1], 1e-6)
    support.assert_close(results[4], results[3], 1e-6)
  end)
end)
