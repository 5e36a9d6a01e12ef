-- Losses, and the optimizer that follows their gradients.
local Layer = require("thermolua.nn.layer").Layer
local core = require "thermolua.core"
local topic = require("thermolua.api").topic "networks"
local types = require "thermolua.api.types"

for _, loss in ipairs {
  { "mse_loss", "squared_error", "The mean of (x - target)^2." },
  { "bce_loss", "cross_entropy", "The mean cross-entropy of logits x against targets in 0..1." },
  { "hinge_loss", "hinge", "The mean of max(0, 1 - target x), for targets of 1 and -1." },
} do
  local name, kind, summary = table.unpack(loss)
  topic.define {
    name = "tl.nn." .. name,
    summary = summary,
    arguments = {
      { "x", types.tensor, "the network's output" },
      { "target", types.operand, "of the same shape, or one number for all" },
    },
    returns = { { "number", "the loss" }, { "tl.Tensor", "its gradient by x" } },
    example = ("print(tl.nn.%s(tl.tensor { 0.5, -2 }, 1))"):format(name),
    run = function(x, target)
      if type(target) == "number" then
        target = core.zeros(x:shape(), "float64"):assign(target)
      end
      local value, gradient = core.loss(kind, x, target)
      return value, gradient:to(x:dtype())
    end,
  }
end

---@class tl.Adam
---@field moments tl.Tensor[][] for each parameter, the running mean and square of its gradient

local Adam = topic.class {
  name = "tl.Adam",
  variable = "adam",
  label = "an optimizer",
  summary = "The state of Adam for one network.",
  fields = {
    { "network", "tl.Layer", "what it trains" },
    { "rate", "number", "may be changed between steps" },
    { "beta1", "number", "as given" },
    { "beta2", "number", "as given" },
    { "steps", "integer", "taken so far" },
  },
  tostring = function(adam)
    return ("Adam: rate %g, %d steps"):format(adam.rate, adam.steps)
  end,
}

local DECAY = types.number(0, 0.999999)

topic.define {
  name = "tl.nn.adam",
  summary = "The Adam optimizer.",
  arguments = { { "network", Layer.type, "the layer, or sequence of layers, to train" } },
  options = {
    { "rate", types.positive, "the learning rate", default = 0.001 },
    { "beta1", DECAY, "the decay of the gradient's mean", default = 0.9 },
    { "beta2", DECAY, "the decay of its square", default = 0.999 },
  },
  returns = { { "tl.Adam", "the optimizer" } },
  example = "print(tl.nn.adam(tl.nn.linear(3, 1), { rate = 0.01 }))",
  run = function(network, given)
    given.network, given.steps, given.moments = network, 0, {}
    return Adam.new(given)
  end,
}

---Every update is worked out before any is made, so that an error leaves the network as it was.
---@param adam tl.Adam
local function step(adam)
  local parameters, values, moments = adam.network:parameters(), {}, {}
  for index, parameter in ipairs(parameters) do
    local zeros = core.zeros(parameter.value:shape(), "float64")
    local mean, square = table.unpack(adam.moments[index] or { zeros, zeros })
    values[index], mean, square =
      core.adam_update(adam, parameter.gradient, parameter.value, mean, square)
    moments[index] = { mean, square }
  end
  for index, parameter in ipairs(parameters) do
    parameter.value:assign(values[index])
    parameter.gradient:assign(0)
  end
  adam.moments, adam.steps = moments, adam.steps + 1
end

Adam.define {
  name = "step",
  summary = "Updates the network's parameters from their gradients, and clears those.",
  example = [[
local net, x = tl.nn.linear(3, 1), tl.randn { 20, 3 }
local adam = tl.nn.adam(net, { rate = 0.1 })
for _ = 1, 50 do
  local _, gradient = tl.nn.mse_loss(net:forward(x), x:slice(2, 1, 1))
  net:backward(gradient)
  adam:step()
end
print(net.weight)]],
  run = step,
}
