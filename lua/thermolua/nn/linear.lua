-- The layers that are linear in their input: dense, convolution and transposed convolution.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local gradients = require "thermolua.nn.gradients"
local layer = require "thermolua.nn.layer"
local options = require "thermolua.api.options"
local random = require "thermolua.tensor.random"
local spectral = require "thermolua.nn.spectral"
local topic = require("thermolua.api").topic "networks"
local types = require "thermolua.api.types"

local SIZE = types.integer(1)
local BIAS = { "bias", types.boolean, "whether it has one", default = true }

---The settings of all three kinds.
local SETTINGS = {
  { "inputs", SIZE, "features or channels", required = true },
  { "outputs", SIZE, "features or channels", required = true },
  BIAS,
  { "spectral_norm", types.boolean, "see nn/spectral.lua", default = false },
}

local OPTIONS = {
  BIAS,
  { "weight_std", types.number(0), "of the normal starting weights; by default 1 / sqrt(fan-in)" },
  random.SEED,
  layer.DTYPE,
}

---The inputs that each output is summed from.
---@param settings table
---@return number
local function fan_in(settings)
  return settings.inputs * (settings.kernel or 1) ^ 2
end

---@param settings table
---@return table<string, integer[]> parameters
---@return table<string, integer[]> buffers
local function shapes(settings)
  local inputs, outputs, k = settings.inputs, settings.outputs, settings.kernel
  local weight = settings.transposed and { inputs, outputs, k, k } or { outputs, inputs, k, k }
  return { weight = weight, bias = settings.bias and { outputs } or nil },
    settings.spectral_norm and { u = { outputs }, v = { inputs * (k or 1) * (k or 1) } } or {}
end

---@param settings table
---@return string
local function describe(settings)
  local k = settings.kernel
  return ("%s%s %d -> %d%s"):format(
    settings.spectral_norm and "spectral_norm of " or "",
    settings.transposed and "conv_transpose2d" or k and "conv2d" or "linear",
    settings.inputs,
    settings.outputs,
    k and (", kernel %d, stride %d, padding %d"):format(k, settings.stride, settings.padding) or ""
  )
end

---By default the weights are normal with a variance of 1 / fan-in (LeCun et al., 1998). The shape
---goes into the seed, so that other layers and tl.randn draw other numbers.
---@param kind tl.LayerKind
---@param inputs integer
---@param outputs integer
---@param given table
---@return tl.Layer
local function new(kind, inputs, outputs, given)
  given.inputs, given.outputs, given.spectral_norm = inputs, outputs, false
  local self = layer.zeroed(kind, given)
  if given.weight_std ~= 0 then
    local seed, shape = random.seed_or_next(given.seed), self.weight:shape()
    for _, extent in ipairs(shape) do
      seed = seed * 1000003 + extent
    end
    local divisor = given.weight_std and 1 / given.weight_std or math.sqrt(fan_in(given))
    self.weight:assign(core.randn(shape, "float64", seed) / divisor)
  end
  return self
end

---x: [batch, inputs] -> [batch, outputs]
---@type tl.LayerPass
local function dense(self, x, space)
  local weight, through_weight = spectral.weight(self, space)
  local y = space:take({ #x, self.settings.outputs }, self.dtype)
  core.dense_forward(x, weight, self.bias, y)
  return y,
    function(d_y, wanted)
      local d_x = wanted.input and wanted.space:take_like(x) or nil
      local d_bias = wanted.parameters and gradients.of(self, "bias") or nil
      local function backward(d_weight)
        core.dense_backward(x, weight, d_y, d_x, d_weight, d_bias)
      end
      if wanted.parameters and weight == self.weight and gradients.keep_factors(self, x, d_y) then
        backward()
      else
        through_weight(wanted, backward)
      end
      return d_x
    end
end

local DENSE = layer.kind {
  name = "linear",
  settings = SETTINGS,
  shapes = shapes,
  describe = describe,
  pass = dense,
}

topic.define {
  name = "tl.nn.linear",
  summary = "A dense layer, from [batch, inputs] to [batch, outputs].",
  arguments = { { "inputs", SIZE, "features in" }, { "outputs", SIZE, "features out" } },
  options = OPTIONS,
  returns = { { "tl.Layer", "its weight is [outputs, inputs]" } },
  example = "print(tl.nn.linear(3, 2))",
  run = function(inputs, outputs, given)
    return new(DENSE, inputs, outputs, given)
  end,
}

---@param settings table
---@param side integer
---@return integer
local function output_side(settings, side)
  local kernel, stride, padding = settings.kernel, settings.stride, settings.padding
  if settings.transposed then
    return (side - 1) * stride - 2 * padding + kernel + settings.output_padding
  end
  return (side + 2 * padding - kernel) // stride + 1
end

---@param self tl.Layer
---@param shape integer[]
---@return integer[]
local function output_shape(self, shape)
  local inputs = self.settings.inputs
  if #shape ~= 4 or shape[2] ~= inputs then
    local text = "the input must have the shape [batch, %d, rows, cols], got %s"
    errors.raise(text, inputs, errors.shape(shape))
  end
  local rows, cols = output_side(self.settings, shape[3]), output_side(self.settings, shape[4])
  if rows < 1 or cols < 1 then
    errors.raise("the input %s is too small for %s", errors.shape(shape), self.description)
  end
  return { shape[1], self.settings.outputs, rows, cols }
end

---x: [batch, inputs, rows, cols] -> [batch, outputs, other rows, other cols]
---@type tl.LayerPass
local function convolve(self, x, space, fusion)
  local y = space:take(output_shape(self, core.shape(x)), self.dtype)
  local weight, through_weight = spectral.weight(self, space)
  local slope, norms = fusion.slope, fusion.before.norms
  core.convolution_forward(self.settings, x, weight, self.bias, y, slope, norms, fusion.after.sums)
  return y,
    function(d_y, wanted)
      local d_x = wanted.input and wanted.space:take_like(x) or nil
      local d_bias = wanted.parameters and gradients.of(self, "bias") or nil
      through_weight(wanted, function(d_weight)
        -- stylua: ignore
        core.convolution_backward(self.settings, d_y, weight, x, d_x, d_weight, d_bias,
          norms, fusion.before.sums, fusion.after.norms, y, slope)
      end)
      return d_x
    end
end

local CHANNELS = { { "inputs", SIZE, "channels in" }, { "outputs", SIZE, "channels out" } }
local GEOMETRY = {
  { "kernel", types.integer(1, 256), "the side of the kernel", default = 3 },
  { "stride", types.integer(1, 256), "pixels between its positions", default = 1 },
  { "padding", types.integer(0, 256), "zeros round the image, as in PyTorch", default = 0 },
}
local OUTPUT_PADDING =
  { "output_padding", types.integer(0, 255), "further rows and columns of output", default = 0 }

local CONVOLUTION = layer.kind {
  name = "convolution",
  settings = options.join(SETTINGS, GEOMETRY, {
    OUTPUT_PADDING,
    { "transposed", types.boolean, "whether it runs from coarse to fine", default = false },
  }),
  shapes = shapes,
  describe = describe,
  pass = convolve,
}

topic.define {
  name = "tl.nn.conv2d",
  summary = "A convolution of [batch, channels, rows, cols].",
  arguments = CHANNELS,
  options = options.join(GEOMETRY, OPTIONS),
  returns = { { "tl.Layer", "its weight is [outputs, inputs, kernel, kernel]" } },
  example = 'print(tl.nn.conv2d(1, 4, { stride = 2, padding = 1, dtype = "float32" }))',
  run = function(inputs, outputs, given)
    given.transposed, given.output_padding = false, 0
    return new(CONVOLUTION, inputs, outputs, given)
  end,
}

topic.define {
  name = "tl.nn.conv_transpose2d",
  summary = "A transposed convolution of [batch, channels, rows, cols].",
  arguments = CHANNELS,
  options = options.join(GEOMETRY, { OUTPUT_PADDING }, OPTIONS),
  returns = { { "tl.Layer", "its weight is [inputs, outputs, kernel, kernel]" } },
  example = "print(tl.nn.conv_transpose2d(4, 1, { stride = 2, padding = 1, output_padding = 1 }))",
  run = function(inputs, outputs, given)
    types.check(types.integer(0, given.stride - 1), given.output_padding, "output_padding")
    given.transposed = true
    return new(CONVOLUTION, inputs, outputs, given)
  end,
}
