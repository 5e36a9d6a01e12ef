-- Batch normalisation (Ioffe and Szegedy, 2015), with PyTorch's running statistics.
local core = require "thermolua.core"
local gradients = require "thermolua.nn.gradients"
local layer = require "thermolua.nn.layer"
local topic = require("thermolua.api").topic "networks"
local types = require "thermolua.api.types"

local STATE_ROWS = 6 -- as in csrc/bind/nn/batch_norm.c

---x: [batch, channels, ...] -> the same shape
---@type tl.LayerPass
local function batch_norm(self, x, space, fusion)
  local training, slope, norms = self.training, fusion.slope, fusion.after.norms
  local state = space:take({ STATE_ROWS, self.settings.channels }, "float64")
  local y = norms and x or space:take_like(x)
  -- stylua: ignore
  core.batch_norm_forward(x, state, training, slope, fusion.before.sums,
    self.weight, self.bias, self.running_mean, self.running_variance, y, norms)
  return y,
    function(gradient, wanted)
      local d_weight = wanted.parameters and gradients.of(self, "weight") or nil
      local d_bias = wanted.parameters and gradients.of(self, "bias") or nil
      -- stylua: ignore
      core.batch_norm_backward(x, state, training, slope, fusion.after.sums,
        gradient, d_weight, d_bias, fusion.before.norms)
      return gradient
    end
end

local CHANNELS = { "channels", types.integer(1), "the extent of the second axis", required = true }

local KIND = layer.kind {
  name = "batch_norm",
  settings = { CHANNELS },
  shapes = function(settings)
    local shape = { settings.channels }
    return { weight = shape, bias = shape }, { running_mean = shape, running_variance = shape }
  end,
  describe = function(settings)
    return "batch_norm " .. settings.channels
  end,
  pass = batch_norm,
}

topic.define {
  name = "tl.nn.batch_norm",
  summary = "Batch normalisation of each channel of [batch, channels, ...], as in PyTorch.",
  arguments = { CHANNELS },
  options = { layer.DTYPE },
  returns = { { "tl.Layer", "it has the fields running_mean and running_variance too" } },
  example = "print(tl.nn.batch_norm(3):forward(tl.randn { 8, 3 }):std(1))",
  run = function(channels, given)
    local self = layer.zeroed(KIND, { channels = channels, dtype = given.dtype })
    self.weight:assign(1)
    self.running_variance:assign(1)
    return self
  end,
}
