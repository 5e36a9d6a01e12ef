local depth = require "thermolua.model.depth"
local layers = require "thermolua.model.layers"
local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local support = require "spec.support"
local tl = require "thermolua"

describe("the core of a defect", function()
  local timing, curves = recordings.timing()
  local x, y, ones = recordings.grid(32, 32)
  local distance, SOUND = ((x - 16) ^ 2 + (y - 16) ^ 2):sqrt(), { wall = 6 }

  local function gap(at, resistance)
    local buried = layers.with(SOUND, { depth = at, resistance = resistance or 1 })
    return pixels.each(layers.ratios(timing, { buried }, SOUND)[1]:log())
  end

  -- `case` may have noise, doubt, the mask of dark marks, and the outline's radius.
  local function read(contrast, case)
    contrast = contrast * ones
    local shot = {
      timing = timing,
      curves = curves,
      spreading = { rate = 0.1 },
      fit = { plate = SOUND },
      contrast = contrast,
      noise = { deviations = 0 * timing.times + (case.noise or 0), precision = ones },
      surface = { bright = 0 * ones, marks = case.marks or 0 * ones },
    }
    local backdrop =
      { contrast = 0 * contrast, doubt = 0 * contrast + (case.doubt or 0), wall = 6 * ones }
    return depth.reflectors(shot, backdrop, distance:lt(case.radius or 14))[1]
  end

  it(
    "is where the contrast shows early, not where it is highest, and not where noise is",
    function()
      local found = read(tl.where(distance:lt(4), gap(0.4, 0.5), gap(1.6, 50)), {})
      support.assert_close(0.4, found.plate.depth, 0.02)
      local noise = 0.02 * tl.randn({ #timing.times, 32, 32 }):to "float32"
      found = read(gap(2, 50) * distance:lt(3) + noise, { noise = 0.02 })
      assert.equal("resolved", found.verdict)
      support.assert_close(2, found.plate.depth, 0.1)
    end
  )

  it("is not misled by the noise of the first image, which all later spans share", function()
    local noise = 0.01 * timing.earliness * timing.earliness:lt(1) -- as it is measured under a lamp
    local shared = 0.004 * pixels.each(timing.earliness:lt(1))
    support.assert_close(2, read(gap(2, 0.5) + shared, { noise = noise }).plate.depth, 0.05)
  end)

  it("keeps away from a dark mark", function()
    local found =
      read(tl.where((x - 16):abs():le(2), gap(0.3), gap(1)), { marks = (x - 16):abs():le(1) })
    support.assert_close(1, found.plate.depth, 0.02)
  end)

  it(
    "is the clearer of the noise the larger it is, but never of a doubt or the model's own error",
    function()
      local faint = gap(1, 0.1) -- of about 2%
      assert.equal("too_weak", read(faint, { noise = 0.008, radius = 3 }).verdict)
      assert.not_equal("too_weak", read(faint, { noise = 0.008 }).verdict)
      assert.equal("too_weak", read(faint, { doubt = 0.008 }).verdict)
      assert.equal("too_weak", read(faint / 20, {}).verdict)
    end
  )
end)
