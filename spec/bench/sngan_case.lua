-- The SNGAN's cases, by width. Both sides start from the same weights, and their answer is the
-- losses of two steps on the same batches; what is timed is the training that follows. Adam's first
-- steps move each weight by the sign of its gradient, so rounding grows about tenfold a step.
local bench = require "spec.bench.support"
local tl = require "thermolua"

local STEPS, CHECKED_STEPS = 25, 2

local function new_model(frames, width)
  local _, rows, cols = table.unpack(frames:shape())
  return tl.sngan.new { rows = rows, cols = cols, width = width, recipe = "gmlt" }
end

-- A layer's pass costs 2 FLOPs for each weight at each pixel of its coarse side. The generator has
-- 3 passes (its dense layer 2); the discriminator 3 on each batch and 2 for the generator's update,
-- less the gradient by the frames when it is updated itself. These are the direct sums' FLOPs, of
-- which minimal filtering spares some.
local function flops_per_step(gan)
  local function pixels(halvings)
    return math.ceil(gan.rows / 2 ^ halvings) * math.ceil(gan.cols / 2 ^ halvings)
  end
  local w, cells = gan.width, pixels(3)
  local generator = 2 * 100 * 4 * w * cells
    + 3 * 9 * cells * ((16 + 4 * 8 + 16 * 2) * w * w + 64 * w)
  local discriminator = 6 * 9 * w * pixels(1)
    + 8 * (9 * w * w * (2 * pixels(2) + 8 * cells) + 4 * w * cells)
  return 2 * 5 * (generator + discriminator)
end

return function(width)
  return {
    title = ("%d training steps of the recipe gmlt at width %d"):format(STEPS, width),
    peer = "PyTorch in float32 with channels_last and fused Adam",
    make = function(folder)
      local frames = bench.save_plate(folder, 90, 212, 308).frames
      for name, part in pairs(new_model(frames, width):parameters()) do
        tl.save(("%s/%s.npy"):format(folder, name), part)
      end
      local _, rows, cols = table.unpack(frames:shape())
      tl.save(folder .. "/real.npy", tl.randn { CHECKED_STEPS, 5, rows, cols } / 3)
      tl.save(folder .. "/codes.npy", tl.randn({ CHECKED_STEPS, 5, 100 }, { seed = 2 }))
    end,
    start = function(folder)
      local seq, codes = bench.load_plate(folder), tl.load(folder .. "/codes.npy")
      local gan, answer = new_model(seq.frames, width), {}
      for step, real in ipairs(tl.load(folder .. "/real.npy")) do
        local losses = gan:step(real, codes[step])
        answer[step] = { losses.discriminator, losses.generator }
      end
      return function()
        gan:train(seq, { steps = STEPS, prepare = false, progress = false })
        return tl.tensor(answer), STEPS * flops_per_step(gan)
      end
    end,
    judge = function(ours, theirs)
      local apart = ((ours - theirs) / theirs):abs():max()
      return apart < 0.01, ("the losses of %d steps differ by %.1e"):format(CHECKED_STEPS, apart)
    end,
  }
end
