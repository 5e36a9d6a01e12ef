-- The layers that have no weights of their own: activations, reshaping, and sequences.
local core = require "thermolua.core"
local layer = require "thermolua.nn.layer"
local topic = require("thermolua.api").topic "networks"
local types = require "thermolua.api.types"

local RETURNS = { { "tl.Layer", "the layer" } }

---@param description string
---@param apply fun(x: tl.Tensor, slope?: number): tl.Tensor, tl.Tensor values and derivatives
---@param slope? number
---@return tl.Layer
local function activation(description, apply, slope)
  return layer.new {
    description = description,
    pass = function(_, x)
      local y, derivative = apply(x, slope)
      return y, function(d_y)
        return d_y * derivative
      end
    end,
  }
end

topic.define {
  name = "tl.nn.relu",
  summary = "max(x, 0).",
  returns = RETURNS,
  example = "print(tl.nn.relu():forward(tl.tensor { -1, 2 }))",
  run = function()
    return activation("relu", core.leaky_relu, 0)
  end,
}

topic.define {
  name = "tl.nn.leaky_relu",
  summary = "x where it is positive, and slope times x elsewhere.",
  arguments = { { "slope", types.number(0, 1), "below zero", default = 0.2 } },
  returns = RETURNS,
  example = "print(tl.nn.leaky_relu(0.1):forward(tl.tensor { -1, 2 }))",
  run = function(slope)
    return activation("leaky_relu " .. slope, core.leaky_relu, slope)
  end,
}

topic.define {
  name = "tl.nn.tanh",
  summary = "The hyperbolic tangent.",
  returns = RETURNS,
  example = "print(tl.nn.tanh():forward(tl.tensor { -1, 2 }))",
  run = function()
    return activation("tanh", core.tanh)
  end,
}

topic.define {
  name = "tl.nn.reshape",
  summary = "Gives each sample another shape, as between dense layers and convolutions.",
  arguments = { { "shape", types.list(types.integer(1)), "of one sample" } },
  returns = RETURNS,
  example = "print(tl.nn.reshape({ 1, 2, 3 }):forward(tl.randn { 4, 6 }):shape()[4])",
  run = function(shape)
    return layer.new {
      description = "reshape to " .. table.concat(shape, " x "),
      pass = function(_, x)
        return x:reshape { #x, table.unpack(shape) },
          function(d_y)
            return d_y:reshape(x:shape())
          end
      end,
    }
  end,
}

---@param self tl.Layer
---@param x tl.Tensor
---@return tl.Tensor, tl.Pullback
local function in_sequence(self, x)
  local pullbacks = {}
  for index, inner in ipairs(self.layers) do
    x, pullbacks[index] = layer.run(inner, x)
  end
  return x,
    function(gradient)
      for index = #pullbacks, 1, -1 do
        gradient = pullbacks[index](gradient)
      end
      return gradient
    end
end

topic.define {
  name = "tl.nn.sequential",
  summary = "Layers one after another, as one layer.",
  arguments = { { "layers", types.list(layer.Layer.type), "from input to output" } },
  returns = RETURNS,
  example = "print(tl.nn.sequential { tl.nn.linear(3, 8), tl.nn.relu(), tl.nn.linear(8, 1) })",
  run = function(layers)
    return layer.new { description = "sequential", pass = in_sequence, layers = layers }
  end,
}
