local layers = require "thermolua.model.layers"
local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local reflector = require "thermolua.model.reflector"
local support = require "spec.support"
local tl = require "thermolua"
local walls = require "thermolua.model.walls"

local assert_close, assert_within = support.assert_close, recordings.assert_within

local timing, curves = recordings.timing()
local SOUND = { wall = 6 }

local function shot_of(sound)
  return {
    timing = timing,
    curves = curves,
    spreading = { rate = 2 },
    fit = { plate = sound },
    table = walls.tabulate(timing, sound),
    noise = { deviations = 0 * timing.times + 0.002 },
  }
end
local SHOT = shot_of(SOUND)

local function contrast_of(layer, sound)
  sound = sound or SOUND
  local both = layers.curves(timing, { layers.with(sound, layer), sound })
  return (both[1] / both[2]):log()
end

describe("the layer under a defect", function()
  local GAP = { depth = 1, resistance = 1 }
  local function fit(contrast, changes, shot)
    local measured = { contrast = contrast, noise = 0 * contrast + 0.001, radius_px = 30, wall = 6 }
    return reflector.fit(shot or SHOT, layers.with(measured, changes or {}))
  end

  it("is found as a gap, an insert or a conductor, with an error that is never nothing", function()
    for _, case in ipairs {
      { GAP, 0.025 },
      { { depth = 0.6, resistance = 2, effusivity = 0.65 }, 0.025 },
      { { depth = 1, resistance = 1, effusivity = 2 }, 0.05 },
    } do
      local layer, least_error = table.unpack(case)
      local found = fit(contrast_of(layer))
      assert.same({ "resolved", layer.effusivity == 2 }, { found.verdict, found.conducting })
      assert_close(layer.depth, found.plate.depth, 0.02)
      assert.near(layer.effusivity or 0, found.plate.effusivity, 0.3)
      assert_within(least_error, found.error, 1.5 * least_error)
    end
  end)

  it(
    "is taken for a gap where an insert fits little better, with an error that covers both",
    function()
      local contrast = contrast_of { depth = 1, resistance = 1.2, effusivity = 0.77 } -- PTFE
      assert_close(1, fit(contrast, { noise = 0 * contrast + 0.003 }).plate.depth, 0.02)
      local found = fit(contrast, { noise = 0 * contrast + 0.008 })
      assert.equal(0, found.plate.effusivity)
      assert_within(0.6, (found.plate.depth - 1) / (found.error * found.plate.depth), 1.6)
    end
  )

  it("allows for heat that flows round a small defect", function()
    local found = fit(contrast_of(layers.with(GAP, { escape = 1.5 })), { radius_px = 3 })
    assert_close({ 1, 1 }, { found.plate.depth, found.plate.resistance }, 0.05)
    found = fit(contrast_of(layers.with(GAP, { escape = 4 })), { radius_px = 3 }) -- a poor outline
    assert_close({ 1, 1 }, { found.plate.depth, found.plate.resistance }, 0.05)
  end)

  it("goes by the onset, when the late contrast is off", function()
    local found = fit(contrast_of(GAP) * (1 - 0.3 * (timing.times / 6) ^ 2))
    assert_close(1, found.plate.depth, 0.01)
  end)

  it(
    "does not trust the tail of a contrast for having faded, nor a peak that is only noise",
    function()
      local contrast, late = contrast_of { depth = 0.4, resistance = 0.2 }, timing.times:gt(3)
      assert_close(0.4, fit(contrast * timing.times:lt(1.5)).plate.depth, 0.01)
      local noisy = fit(contrast + 2 * late, { noise = 0.001 + 4 * late })
      assert_close(fit(contrast).error, noisy.error, 0.05)
    end
  )

  it("finds conductors from water to metal", function()
    for _, effusivity in ipairs { 1.6, 25 } do
      local found = fit(contrast_of { depth = 1, resistance = 3, effusivity = effusivity }).plate
      assert_close({ 1, 1 }, { found.depth, found.effusivity / effusivity }, 0.25)
    end
  end)

  it("allows for a core that is a little brighter throughout, and for its own back wall", function()
    assert_close(1, fit(contrast_of(GAP) + 0.01).plate.depth, 0.02)
    local fitted = shot_of { wall = 6, gain = 30, skew = 0.1, baseline = 5 }
    local found = fit(contrast_of(GAP, { wall = 1.6 }), { wall = 1.6 }, fitted)
    assert_close({ 1, 1 }, { found.plate.depth, found.plate.resistance }, 0.05)
  end)

  it("has a wider error the worse it fits, and then none", function()
    local ripple = (2.5 * tl.arange(#timing.times)):sin()
    local found = fit(contrast_of(GAP) + 0.01 * ripple)
    assert.equal("resolved", found.verdict)
    assert.is_true(found.error > 1.4 * fit(contrast_of(GAP)).error)
    local water, noise =
      contrast_of { depth = 1.6, resistance = 1, effusivity = 2 }, 0 * ripple + 0.003
    assert.is_true(
      fit(water + 0.01 * ripple, { noise = noise }).error
        > 1.15 * fit(water, { noise = noise }).error
    )
    assert.equal("misfit", fit(contrast_of(GAP) + 0.05 * ripple).verdict)
  end)

  it("is not given if it is weak, vague, or shows in the first frames", function()
    local noise = 0 * timing.times + 0.04
    assert.equal("too_weak", fit(contrast_of(GAP), { noise = 1.5 * noise }).verdict)
    assert.equal("resolved", fit(contrast_of(GAP), { noise = noise / 2 }).verdict)
    local late = tl.where(timing.times:gt(4), noise / 4, 10 * noise)
    assert.equal("vague", fit(contrast_of(GAP), { noise = late }).verdict)
    assert.equal("too_shallow", fit(contrast_of(GAP), { bright = true }).verdict)
    local shallow = { depth = 0.25, resistance = 1 }
    assert.equal("too_shallow", fit(contrast_of(shallow)).verdict)
    local painted = { wall = 6, coating = 0.25, coating_effusivity = 0.65 }
    assert.equal("resolved", fit(contrast_of(shallow, painted), {}, shot_of(painted)).verdict)
  end)
end)

describe("the map of depths", function()
  local function depth_of(contrast, mask)
    local shot = layers.with(SHOT, { contrast = pixels.each(contrast - contrast[1]) })
    return reflector.map(shot, 0 * shot.contrast, pixels.constant(shot.contrast, mask or 1))[1][1]
  end

  it("reads weak and strong gaps and conductors at any depth", function()
    for _, depth in ipairs { 0.5, 0.9, 2 } do
      for _, share in ipairs { 0.15, 0.3, 0.6, 1.5, 5, 100 } do
        assert_close(
          depth,
          depth_of(contrast_of { depth = depth, resistance = share * depth }),
          0.045
        )
      end
      assert_close(
        depth,
        depth_of(contrast_of { depth = depth, resistance = depth, effusivity = 2 }),
        0.03
      )
    end
  end)

  it("reads holes without a bias", function()
    local sum = 0
    for depth = 0.6, 1.55, 0.1 do
      sum = sum + depth_of(contrast_of { depth = depth, resistance = 1e3 }) / depth
    end
    assert.near(1, sum / 10, 0.01)
  end)

  it("is NaN off the mask, and where the contrast is too weak or too early", function()
    for _, depth in ipairs {
      depth_of(contrast_of { depth = 1, resistance = 1 }, 0),
      depth_of(contrast_of { depth = 1, resistance = 0.015 }),
      depth_of(contrast_of { depth = 0.27, resistance = 1.3 }),
      depth_of(contrast_of { depth = 0.18, resistance = 0.3 }),
    } do
      assert.is_true(depth ~= depth)
    end
  end)
end)
