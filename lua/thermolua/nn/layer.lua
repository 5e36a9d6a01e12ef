-- What all layers share. A kind of layer is one function, its `pass`: it takes the layer and a
-- float64 input, and gives the output and a function that takes the gradient back through.
local errors = require "thermolua.api.errors"
local topic = require("thermolua.api").topic "networks"
local types = require "thermolua.api.types"

---From the gradient by the output to those by the input, the weight and the bias.
---@alias tl.Pullback fun(gradient: tl.Tensor): tl.Tensor, tl.Tensor?, tl.Tensor?

---@class tl.Layer
---@field pass fun(layer: tl.Layer, x: tl.Tensor): tl.Tensor, tl.Pullback
---@field latest? { pullback: tl.Pullback, shape: integer[], dtype: string }
---@field [string] any a kind's own settings

---@class tl.NetworkParameter
---@field name string "weight"; inside a sequence of layers, "2.weight"
---@field value tl.Tensor
---@field gradient tl.Tensor

---@param self tl.Layer
---@return string
local function summary(self)
  local lines = { self.description }
  for index, inner in ipairs(self.layers) do
    lines[index + 1] = ("  %d %s"):format(index, (summary(inner):gsub("\n", "\n  ")))
  end
  return table.concat(lines, "\n")
end

local Layer = topic.class {
  name = "tl.Layer",
  variable = "layer",
  label = "a layer",
  summary = "A layer of a neural network, or a sequence of them. It computes in float64.",
  fields = {
    { "description", "string", "its kind and sizes" },
    { "weight", "tl.Tensor", "of a layer that has one, laid out as in PyTorch" },
    { "bias", "tl.Tensor", "likewise" },
    { "weight_gradient", "tl.Tensor", "summed over the backward passes since it was cleared" },
    { "bias_gradient", "tl.Tensor", "likewise" },
    { "layers", "tl.Layer[]", "those in a sequence" },
    { "training", "boolean", "true at first; batch norm and spectral norm heed it" },
  },
  tostring = summary,
}

local layer = { Layer = Layer }

---@param fields table description, pass, and any weight, bias, layers and settings
---@return tl.Layer
function layer.new(fields)
  fields.training, fields.layers = true, fields.layers or {}
  if fields.weight then
    fields.weight_gradient = fields.weight:clone():assign(0)
    fields.bias_gradient = fields.bias:clone():assign(0)
  end
  return Layer.new(fields)
end

---Runs a layer's pass. The function that comes back adds to the layer's gradients.
---@param self tl.Layer
---@param x tl.Tensor
---@return tl.Tensor, tl.Pullback
function layer.run(self, x)
  local y, pullback = self.pass(self, x)
  return y,
    function(d_y)
      local d_x, d_weight, d_bias = pullback(d_y)
      if d_weight then
        self.weight_gradient:assign(self.weight_gradient + d_weight)
        self.bias_gradient:assign(self.bias_gradient + d_bias)
      end
      return d_x
    end
end

Layer.define {
  name = "forward",
  summary = "The output for a batch, whose first axis counts the samples.",
  arguments = { { "x", types.tensor, "[batch, features], or [batch, channels, rows, cols]" } },
  returns = { { "tl.Tensor", "of the input's type" } },
  example = "print(tl.nn.linear(3, 2):forward(tl.randn { 4, 3 }))",
  run = function(self, x)
    local y, pullback = layer.run(self, x:to "float64")
    self.latest = { pullback = pullback, shape = y:shape(), dtype = x:dtype() }
    return y:to(x:dtype())
  end,
}

Layer.define {
  name = "backward",
  summary = "Takes a gradient back through the latest forward pass, adding to the layer's own.",
  arguments = { { "gradient", types.tensor, "of the loss by the output" } },
  returns = { { "tl.Tensor", "the gradient by the input" } },
  example = [[
local layer = tl.nn.linear(3, 2)
local y = layer:forward(tl.randn { 4, 3 })
print(layer:backward(2 * y), layer.weight_gradient)]],
  run = function(self, gradient)
    local latest = self.latest
    if not latest then
      return errors.raise "there is no forward pass to go back through"
    end
    local expected, found = errors.shape(latest.shape), errors.shape(gradient:shape())
    if expected ~= found then
      errors.raise("the gradient must have the output's shape %s, got %s", expected, found)
    end
    return latest.pullback(gradient:to "float64"):to(latest.dtype)
  end,
}

---Visits a layer and all those within it, each once.
---@param self tl.Layer
---@param visit fun(layer: tl.Layer, prefix: string)
local function walk(self, visit)
  local seen = {}
  local function descend(current, prefix)
    if not seen[current] then
      seen[current] = true
      visit(current, prefix)
      for index, inner in ipairs(current.layers) do
        descend(inner, prefix .. index .. ".")
      end
    end
  end
  descend(self, "")
end

---@param self tl.Layer
---@return tl.NetworkParameter[]
local function parameters(self)
  local list = {}
  walk(self, function(current, prefix)
    for _, role in ipairs(current.weight and { "weight", "bias" } or {}) do
      local gradient = current[role .. "_gradient"]
      list[#list + 1] = { name = prefix .. role, value = current[role], gradient = gradient }
    end
  end)
  return list
end

Layer.define {
  name = "parameters",
  summary = "The trained tensors themselves, in order, each with its name and gradient.",
  returns = { { "{ name: string, value: tl.Tensor, gradient: tl.Tensor }[]", "a new list" } },
  example = "print(tl.nn.linear(3, 2):parameters()[1].value)",
  run = parameters,
}

Layer.define {
  name = "clear_gradients",
  summary = "Sets the gradients to zero. An optimizer's step does this too.",
  example = "tl.nn.linear(3, 2):clear_gradients()",
  run = function(self)
    for _, parameter in ipairs(parameters(self)) do
      parameter.gradient:assign(0)
    end
  end,
}

Layer.define {
  name = "set_training",
  summary = "Switches between training, and evaluation with the running statistics.",
  arguments = { { "training", types.boolean, "false for evaluation" } },
  returns = { { "tl.Layer", "the layer itself" } },
  example = "print(tl.nn.batch_norm(3):set_training(false):forward(tl.randn { 1, 3 }))",
  run = function(self, training)
    walk(self, function(current)
      current.training = training
    end)
    return self
  end,
}

return layer
