local closed_forms = require "spec.simulate.closed_forms"
local core = require "thermolua.core"
local exact = require "spec.model.exact"
local layers = require "thermolua.model.layers"
local spans = require "thermolua.model.spans"
local support = require "spec.support"
local tl = require "thermolua"

local assert_raises = support.assert_raises
local FLASH = { kind = "flash" }

-- CFRP has 0.5 mm²/s and an effusivity of 990 W s^0.5 / m²K.
local PER_MM, EFFUSIVITY = 1 / math.sqrt(0.5), 0.7 / math.sqrt(0.5e-6)

local function timing_of(excitation, times, ends)
  return spans.timing(
    { excitation = excitation, times = times },
    ends or tl.arange(#times):totable()
  )
end

local function assert_follows(expected, timing, plate, tolerance)
  local found, worst = layers.curves(timing, { plate })[1], 0
  for span, time in ipairs(timing.times) do
    worst = math.max(worst, math.abs(found[span] / expected(time) - 1))
  end
  assert.near(0, worst, tolerance)
end

describe("the response of a layered plate", function()
  local wide = timing_of(FLASH, 0.004 * 2 ^ tl.arange(13))

  it("is 1 / sqrt(pi t) for a half-space, over eight decades of time", function()
    for _, timing in ipairs { wide, timing_of(FLASH, 10 ^ (tl.arange(8) - 4)) } do
      assert_follows(function(time)
        return 1 / math.sqrt(math.pi * time)
      end, timing, { wall = 1e4 }, 1e-3)
    end
  end)

  it("is the sum of a slab's echoes", function()
    assert_follows(function(time)
      return time < 1e-4 and 1 / math.sqrt(math.pi * time) or 20
    end, timing_of(FLASH, tl.tensor { 1e-5, 1e-2, 10 }), { wall = 0.05 }, 1e-3)
    assert_follows(function(time)
      local sum = 1
      for echo = 1, 100 do
        sum = sum + 2 * math.exp(-(echo * 1.3) ^ 2 / time)
      end
      return sum / math.sqrt(math.pi * time)
    end, wide, { wall = 1.3 }, 1e-3)
  end)

  it("follows a buried resistance, another material below, and losses from both faces", function()
    for _, case in ipairs {
      { { resistance = 1e-3 }, { wall = 1e3, depth = PER_MM, resistance = 1e-3 * EFFUSIVITY } },
      { { effusivity = 0.4 }, { wall = 1e3, depth = PER_MM, resistance = 1e3, effusivity = 0.4 } },
      { { effusivity = 3 }, { wall = 1e3, depth = PER_MM, resistance = 1e3, effusivity = 3 } },
      { { effusivity = 2 }, { wall = 1e3, coating = PER_MM, coating_effusivity = 0.5 }, 2 },
      { { loss = 0.03 }, { wall = PER_MM, loss = 0.03 } },
    } do
      case[1].depth_mm = 1
      assert_follows(function(time)
        return (case[3] or 1) * exact.rise(case[1], time) / math.sqrt(math.pi)
      end, wide, case[2], 2e-3)
    end
  end)

  it("gives a thin insert the resistance of its thickness", function()
    local gap = { wall = 5, depth = 1, resistance = 0.5 }
    local curves = layers.curves(wide, { gap, layers.with(gap, { effusivity = 0.01 }) })
    support.assert_close(curves[1], curves[2], 1e-4)
  end)

  it("takes a layer that lies behind the back wall for that wall", function()
    local curves = layers.curves(wide, { { wall = 1 }, { wall = 1, depth = 2, resistance = 1 } })
    support.assert_close(curves[1], curves[2], 1e-6)
  end)

  it("loses a small defect's contrast as the centre of a spreading Gaussian does", function()
    local gap = { wall = 50, depth = 0.3, resistance = 1 }
    local curves = layers.curves(wide, { { wall = 50 }, gap, layers.with(gap, { escape = 2 }) })
    local kept = ((curves[3] - curves[1]) / (curves[2] - curves[1])):slice(1, 4, 13)
    support.assert_close(1 - (-2 / wide.times:slice(1, 4, 13)):exp(), kept, 2e-3)
  end)

  it("follows a slab under steps, pulses and waves", function()
    local frames, tried = tl.tensor { 1, 2, 3, 4, 6, 11, 20, 21, 24, 47, 83, 120 } / 10, 0
    for _, case in ipairs(closed_forms.CASES) do
      local heating = case[2].excitation
      if heating and not case[2].regions then
        local timing =
          timing_of(type(heating) == "string" and { kind = heating } or heating, frames)
        local expected = frames:clone()
        for frame, time in ipairs(frames) do
          expected[frame] = case[3](time) * EFFUSIVITY / 1e3
        end
        local found = layers.curves(timing, { { wall = 3 * PER_MM } })[1]
        support.assert_close(expected, found, 3e-3, case[1])
        tried = tried + 1
      end
    end
    assert.is_true(tried >= 8)
  end)

  it("follows a thin skin's first frame under a step, and a wave after many periods", function()
    local step = timing_of({ kind = "step" }, tl.tensor { 1, 2 })
    assert_follows(function(time) -- a skin warms as one lump, a third of its thickness ahead
      return time / 0.4 + 0.4 / 3
    end, step, { wall = 0.4 }, 2e-3)
    local omega, wall = 2 * math.pi, 0.5
    local wave = timing_of({ kind = "periodic", hz = 1 }, tl.tensor { 0.5, 200, 200.25 })
    local found = layers.curves(wave, { { wall = wall } })[1]
    local swing = closed_forms.slab_response(wall / PER_MM, 0, omega) * (EFFUSIVITY / 1e3)
    assert.near(0.25 / wall + swing.re + swing.im, found[3] - found[2], 0.005)
  end)

  it("dates the heat of a pulse that is brief against the recording", function()
    local pulse = timing_of({ kind = "pulse", duration_s = 0.01 }, tl.arange(40) / 4)
    assert_follows(function(time)
      return 2 * (math.sqrt(time) - math.sqrt(time - 0.01)) / math.sqrt(math.pi)
    end, pulse, { wall = 1e3 }, 0.005)
  end)

  it("keeps its late values right though the first time is absurdly early", function()
    local found = layers.curves(timing_of(FLASH, tl.tensor { 1e-20, 1 }), { { wall = 0.2 } })[1]
    assert.near(5, found[2], 0.005)
  end)

  it("gives a span the mean of its frames", function()
    local times, plate = tl.arange(12) / 4, { wall = 1, loss = 0.01 }
    for _, heating in ipairs { FLASH, { kind = "pulse", duration_s = 1.1 } } do
      local each = layers.curves(timing_of(heating, times), { plate })[1]
      local means = { each[1], each:slice(1, 2, 5):mean(), each:slice(1, 6, 12):mean() }
      local found = layers.curves(timing_of(heating, times, { 1, 5, 12 }), { plate })[1]
      support.assert_close(means, found, 1e-12)
    end
  end)

  it("refuses times, ends and plates that make no sense", function()
    local times = tl.arange(4)
    for _, bad in ipairs { { 0, 1 }, { 1, 1 }, { 1, 0 / 0 }, { 1, 1 / 0 } } do
      assert_raises(function()
        core.span_weights(FLASH, tl.tensor(bad), times)
      end, "positive and rising")
    end
    for _, bad in ipairs { { 0, 4 }, { 2, 2 }, { 1, 5 }, { 1, 0 / 0 }, { 1.2, 1.9 } } do
      assert_raises(function()
        core.span_weights(FLASH, times, tl.tensor(bad))
      end, "the ends must rise")
    end
    assert.has_error(function()
      core.respond(wide.weights:slice(2, 1, 5):clone(), wide.ages, { { wall = 1 } })
    end)
    for _, bad in ipairs { "plates", { 3 }, { { wall = "thick" } } } do
      assert.has_error(function()
        core.respond(wide.weights, wide.ages, bad)
      end)
    end
  end)
end)

describe("the fit of layers", function()
  local timing = timing_of(FLASH, 0.02 * 1.6 ^ tl.arange(12))
  local ANY, FREE = layers.within_factor(1, 1e3), layers.about(0, 1e3)

  local function measured(case, other)
    local curve = timing.times:clone()
    for span, time in ipairs(timing.times) do
      curve[span] = exact.rise(case, time) / (other and exact.rise(other, time) or math.pi ^ 0.5)
    end
    return { curve = curve, errors = 0.001 * curve }
  end
  local slab = measured { depth_mm = 1, loss = 0.02 }

  it("recovers a wall, a loss, a gain, a skew and a baseline from a far start", function()
    local data =
      { curve = 3 * slab.curve * (1 + 0.04 * timing.earliness) + 0.5, errors = slab.errors }
    local priors = { wall = ANY, gain = ANY, loss = FREE, skew = FREE, baseline = FREE }
    local fit = layers.fit(timing, data, { { wall = 2, gain = 1 } }, priors)
    local truth = { wall = PER_MM, loss = 0.02, gain = 3, skew = 0.04, baseline = 0.5 }
    for name, value in pairs(truth) do
      support.assert_close(value, fit.plate[name], 0.03, name)
    end
  end)

  it("recovers a gap from its ratio to the sound plate", function()
    local data = measured({ depth_mm = 0.5, resistance = 5e-4 }, { depth_mm = 100 })
    local start = { wall = 100, depth = 0.4, resistance = 2, gain = 1, relative = true }
    local fit = layers.fit(timing, data, { start }, { depth = ANY, resistance = ANY })
    support.assert_close(0.5 * PER_MM, fit.plate.depth, 0.005)
    support.assert_close(5e-4 * EFFUSIVITY, fit.plate.resistance, 0.01)
    assert.same({ 100, 1 }, { fit.plate.wall, fit.plate.gain })
  end)

  it("weighs a prior against the curve as Bayes does, with that error and cost", function()
    local start = { wall = 1, gain = 1 }
    local curve = layers.curves(timing, { start })[1]
    local data = { curve = curve + 1, errors = 0 * curve + math.sqrt(12) } -- 1 ± 1 in all
    local fit = layers.fit(timing, data, { start }, { baseline = layers.about(3, 1) })
    support.assert_close(
      { 2, 0.5 ^ 0.5, 2 },
      { fit.plate.baseline, fit.errors.baseline, fit.cost },
      1e-3
    )
  end)

  it("keeps within bounds, wherever it starts", function()
    local start = { wall = PER_MM, gain = 1, loss = 0.02 }
    for bound, prior in pairs {
      [1] = layers.within_factor(1, 100, 1),
      [2] = layers.about(1, 100, 2),
    } do
      assert.near(bound, layers.fit(timing, slab, { start }, { wall = prior }).plate.wall, 1e-9)
    end
    local fit = layers.fit(timing, slab, { start }, { loss = layers.about(0, 1, 0.03) })
    assert.equal(0.03, fit.plate.loss)
  end)

  it("ends at the same place from any start, also along a bound", function()
    local priors = { wall = ANY, gain = ANY, loss = layers.about(0, 1, 0.03), baseline = FREE }
    local on_bound = { wall = ANY, gain = ANY, baseline = FREE }
    for _, scale in ipairs { 1, 100 } do
      local data = { curve = slab.curve, errors = scale * slab.errors }
      local least = layers.fit(timing, data, { { wall = PER_MM, gain = 1, loss = 0.03 } }, on_bound)
      for _, wall in ipairs { 0.7, 1, 1.3 } do
        local fit = layers.fit(timing, data, { { wall = wall, gain = 1, loss = 0.1 } }, priors)
        assert.near(least.cost, fit.cost, 0.005)
      end
    end
  end)

  it("takes the best of its starts, and never one that gives no curve", function()
    local good, poor = { wall = PER_MM, loss = 0.02, gain = 1 }, { wall = 9, gain = 1 }
    local none = { wall = 0, gain = 1 }
    for _, starts in ipairs { { good, poor, none }, { none, poor, good } } do
      assert.equal(PER_MM, layers.fit(timing, slab, starts, { gain = ANY }).plate.wall)
    end
    assert.equal(math.huge, layers.fit(timing, slab, { none }, { gain = ANY }).errors.gain)
  end)

  it("refuses more spans or unknowns than it has room for, and rows of another length", function()
    local long, all = timing_of(FLASH, tl.arange(33)), {}
    assert_raises(function()
      layers.fit(long, { curve = long.times, errors = long.times }, { { wall = 1 } }, {})
    end, "at most 32 spans")
    for name in pairs(layers.fit(timing, slab, { { wall = 1 } }, {}).plate) do
      all[name] = FREE
    end
    assert_raises(function()
      layers.fit(timing, slab, { { wall = 1 } }, all)
    end, "at most 8 unknowns")
    assert_raises(function()
      core.fit_layers(timing.weights, timing.ages, tl.zeros { 3, 11 }, { wall = 1 }, {})
    end, "the curve")
    assert.has_error(function()
      layers.fit(timing, slab, { { wall = 1 } }, { wall = 3 })
    end)
  end)
end)
