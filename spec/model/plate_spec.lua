local layers = require "thermolua.model.layers"
local plate = require "thermolua.model.plate"
local recordings = require "spec.model.recordings"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_within = support.assert_close, recordings.assert_within

describe("the fit of the sound plate", function()
  local timing = recordings.timing()
  local last = #timing.ends
  local function curve_of(fields)
    return layers.curves(timing, { layers.with({ wall = 2, loss = 0.008 }, fields) })[1]
  end
  local function fit(curve, known, how)
    known = layers.with({ loss = 0.008 }, known or {})
    return plate.fit(timing, curve, known, layers.with({ unevenness = 0 }, how or {}))
  end
  local PAINTED = { coating = 0.35, coating_effusivity = 0.65 }

  it("finds a bare wall, thin or thick, and its gain", function()
    for _, wall in ipairs { 0.45, 2, 4 } do
      local found = fit(7 * curve_of { wall = wall })
      assert_close({ 1, 1 }, { found.plate.wall / wall, found.plate.gain / 7 }, 0.01)
      assert.same(
        { 0, 0, 0, false },
        { found.plate.coating, found.plate.resistance, found.misfit, found.layered }
      )
    end
    assert_within(0.001, fit(curve_of {}).errors.wall, 0.01)
    assert.is_true(fit(curve_of { wall = 50 }).errors.wall > 0.1)
  end)

  it(
    "puts the wall of a foil before the first frame, where it is known to be no measure",
    function()
      assert.is_true(fit(curve_of { wall = 0.02 }).plate.wall < 0.1)
    end
  )

  it("takes for a half-space a plate whose wall adds nothing", function()
    local deep = plate.half_space(timing, { wall = 1, depth = 0.5, resistance = 1 })
    assert_close(timing.half_space, layers.curves(timing, { deep })[1], 1e-5)
  end)

  it("finds the temperature before the heating, in any unit", function()
    for _, baseline in ipairs { -40, 8000 } do
      local found = fit(baseline + 5 * curve_of {}, {}, { baseline = true })
      assert.near(baseline, found.plate.baseline, 0.02)
    end
  end)

  it("refuses a curve that does not begin as a half-space's", function()
    assert.is_nil(fit(-curve_of {}))
    assert.is_nil(fit(curve_of {} / 0))
    assert.is_nil(fit(timing.times, {}, { baseline = true }))
  end)

  it(
    "bears with the lamp's own course in the first spans, and puts it into the distortion",
    function()
      for _, power in ipairs { 1, 4 } do
        local distortion = 1 + 0.06 * timing.earliness ^ power
        local found = fit(curve_of {} * distortion)
        assert_close(2, found.plate.wall, 0.005)
        assert.same({ 0, 0 }, { found.plate.coating, found.plate.resistance })
        assert_close(distortion, found.distortion, 0.01)
      end
    end
  )

  it(
    "trusts the late spans less where the pixels differ, and says how far a curve is off",
    function()
      local bent = curve_of {} * (1 - 0.3 * (timing.times / 6) ^ 3)
      local even, uneven = fit(bent), fit(bent, {}, { unevenness = 0.3 })
      assert_within(0.01, even.misfit, 0.1)
      assert.near(0, uneven.misfit, 1e-3)
      assert_close(2, uneven.plate.wall, 0.05)
      assert.is_true(math.abs(even.distortion[last] - 1) > 0.02)
      assert.near(1, uneven.distortion[last], 1e-3)
    end
  )

  it("allows a coupon more loss than still air takes", function()
    local curve = curve_of { wall = 3.5, loss = 0.05 }
    local found = fit(curve, {}, { lossy = true })
    assert_close({ 1, 1 }, { found.plate.wall / 3.5, found.plate.loss / 0.05 }, 0.02)
    assert.is_true(fit(curve).plate.loss < 0.045)
  end)

  it("finds paint, and keeps paint that it is told of though that hardly shows", function()
    local found = fit(curve_of(PAINTED))
    assert_close(
      { 0.35, 0.65, 2 },
      { found.plate.coating, found.plate.coating_effusivity, found.plate.wall },
      0.02
    )
    local thin = curve_of(layers.with(PAINTED, { coating = 0.05 }))
    assert.equal(0, fit(thin).plate.coating)
    found = fit(thin, { coating = 0.05 })
    assert_close(
      { 1, 1 },
      { found.plate.coating / 0.05, found.plate.coating_effusivity / 0.65 },
      0.03
    )
    found = fit(
      curve_of { coating = 0.05, coating_effusivity = 0.065 },
      { coating = 0.05, effusivity = 10 }
    )
    assert_close(0.065, found.plate.coating_effusivity, 0.03)
  end)

  it("takes no coating that barely helps, nor one that is like the plate", function()
    assert.equal(0, fit(curve_of(layers.with(PAINTED, { coating = 0.13 }))).plate.coating)
    local rough = curve_of(layers.with(PAINTED, { coating = 0.13 }))
      * (1 + 0.009 * (2.5 * tl.arange(last)):sin())
    assert.same({ 0, 0 }, { fit(rough).plate.coating, fit(rough).plate.resistance })
    assert.equal(0, fit(curve_of { coating = 0.5, coating_effusivity = 1.2 }).plate.coating)
    assert_close(
      1.5,
      fit(curve_of { coating = 0.5, coating_effusivity = 1.5 }).plate.coating_effusivity,
      0.02
    )
  end)

  it("holds paint that it is told of near to what it was told", function()
    local found = fit(curve_of { coating = 0.1, coating_effusivity = 0.4 }, { coating = 0.1 }).plate
    assert_within(0.1, found.coating, 0.11)
    assert_within(0.55, found.coating_effusivity, 0.65)
  end)

  it("takes for paint what a shallow reflector would explain as well", function()
    local found = fit(curve_of { coating = 0.35, coating_effusivity = 0.75 })
    assert.same({ 0, false }, { found.plate.resistance, found.layered })
  end)

  it("calls no part layered for a coating that is nearly like the plate", function()
    for _, effusivity in ipairs { 0.75, 0.85, 1.15, 1.22 } do
      assert.is_false(fit(curve_of { coating = 0.5, coating_effusivity = effusivity }).layered)
    end
  end)

  it("does not excuse a reflector by a coating that conducts and fits worse", function()
    for _, resistance in ipairs { 0.2, 0.25, 0.3 } do
      assert.is_true(fit(curve_of { depth = 1, resistance = resistance }).layered)
    end
  end)

  it("takes paint more readily than any other layer", function()
    local thin = { wall = 0.6, coating = 0.15, coating_effusivity = 0.65 }
    assert_close(0.6, fit(curve_of(thin)).plate.wall, 0.03)
  end)

  it("does not excuse a reflector by a coating that is most of the plate", function()
    assert.is_true(fit(curve_of { depth = 0.4, resistance = 0.15 }).layered)
  end)

  it("finds a thin plate under heavy paint, and a thick one behind a strong reflector", function()
    local heavy = { wall = 0.6, coating = 0.3, coating_effusivity = 0.3 }
    assert_close(0.6, fit(curve_of(heavy)).plate.wall, 0.03)
    assert_close(0.4, fit(curve_of { wall = 5, depth = 0.4, resistance = 5 }).plate.depth, 0.1)
  end)

  it("says how far off a curve is, though nothing is left of its rise at the end", function()
    assert_within(0.1, fit(curve_of {} * timing.times:lt(timing.times[last])).misfit, 1)
  end)

  it("never has a plate gain heat from the air", function()
    assert.equal(0, fit(curve_of { loss = -0.01 }).plate.loss)
  end)

  it("finds a reflector that lies all over the part", function()
    local found = fit(curve_of { wall = 4, depth = 1, resistance = 1 })
    assert.is_true(found.layered)
    assert_close({ 1, 1 }, { found.plate.depth, found.plate.resistance }, 0.03)
    for _, layer in ipairs { { 0.22, 0.5 }, { 0.3, 0.1 }, { 0.3, 10 }, { 2, 10 } } do
      found = fit(curve_of { wall = 3, depth = layer[1], resistance = layer[2] }).plate
      assert_close({ 1, 1 }, { found.depth / layer[1], found.resistance / layer[2] }, 0.02)
    end
  end)

  it("calls no part layered for a faint reflector, or for the glue behind a skin", function()
    local faint = curve_of { wall = 4, depth = 1.2, resistance = 0.13 }
    local found = fit(faint)
    assert.is_true(found.plate.resistance > 0 and not found.layered)
    found = fit(curve_of { wall = 1, depth = 0.75, resistance = 4 })
    assert.is_true(found.plate.resistance > 0 and not found.layered)
    local weak = curve_of { wall = 4, depth = 0.7, resistance = 0.2 }
    assert.is_true(fit(weak).layered)
    assert.is_false(fit(weak, {}, { lossy = true }).layered)
  end)
end)
