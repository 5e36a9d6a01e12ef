local closed_forms = require "spec.simulate.closed_forms"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_raises = support.assert_close, support.assert_raises

local HZ, LOSS, DEGREE = 0.1, 10, math.pi / 180

local function plate(thickness_mm, periods, wave, changes)
  local design = { rows = 3, cols = 4, fps = 10, ideal = true, heat_loss = LOSS }
  design.thickness_mm, design.frames = thickness_mm, 5 + math.floor(periods * 10 / HZ)
  design.excitation = { kind = "periodic", hz = HZ, phase = 0, lag_s = 0, square = false }
  for name, value in pairs(wave or {}) do
    design.excitation[name] = value
  end
  for name, value in pairs(changes or {}) do
    design[name] = value
  end
  return tl.simulate(design)
end

local function true_lag(thickness_mm)
  local response = closed_forms.slab_response(thickness_mm, LOSS, 2 * math.pi * HZ)
  return -math.atan(response.im, response.re)
end

describe("tl.lockin", function()
  it("recovers each pixel's wave from uneven times, part periods and a drift", function()
    local times = (tl.arange(90) / 90) ^ 1.5 * 23
    local t, amplitude, lag =
      times:reshape { 90, 1, 1 }, tl.tensor { { 2, 0.3 } }, tl.tensor { { 0.7, -2 } }
    local frames = 20 + 3 * t:sqrt() - 0.1 * t - amplitude * (2 * math.pi * HZ * t - lag):cos()
    local result = tl.lockin(tl.sequence(frames, { times = times }), { hz = HZ, prepare = false })
    assert_close(tl.stack { amplitude, lag }, result.images, 1e-5)
    assert.same({ "amplitude 0.1 Hz", "phase lag 0.1 Hz" }, result.names)
  end)

  it("is within half a degree of the settled phase, from a cold start", function()
    for _, thickness_mm in ipairs { 1, 2, 4, 40 } do
      for _, periods in ipairs { 2, 2.6, 8 } do
        for _, wave in ipairs {
          {},
          { phase = math.pi / 2 },
          { phase = math.pi },
          { lag_s = 0.3 },
          { square = true },
        } do
          local seq, truth = plate(thickness_mm, periods, wave)
          local result = tl.lockin(seq:prepare { excitation = truth.excitation })
          local of_the_lamp = math.atan(2 * math.pi * HZ * (wave.lag_s or 0))
          assert.near(true_lag(thickness_mm) + of_the_lamp, result.phase:mean(), DEGREE / 2)
        end
      end
    end
  end)

  it("is as close when it must find the start, on any clock and without cold frames", function()
    local noisy = { ideal = false, rows = 20, cols = 24 }
    for thickness_mm, wave in pairs { {}, { square = true, phase = math.pi / 2 }, [40] = {} } do
      local seq = plate(thickness_mm, 2.6, wave, noisy)
      local uneven = tl.rand({ #seq }):lt(0.7):nonzero()
      for _, recording in ipairs {
        tl.sequence(seq.frames, { fps = 10 }),
        tl.sequence(seq:range(6).frames, { fps = 10 }),
        tl.sequence(seq:range(18).frames, { fps = 10 }),
        tl.sequence(seq.frames:take(1, uneven), { times = seq.times:take(1, uneven) + 7 }),
      } do
        assert.near(true_lag(thickness_mm), tl.lockin(recording).phase:mean(), DEGREE / 2)
      end
    end
  end)

  it("counts from the drive of a lamp that lags, if the clock starts with it", function()
    local seq = plate(1, 2.6, { lag_s = 0.3 }, { ideal = false, rows = 20, cols = 24 })
    local of_the_lamp = math.atan(2 * math.pi * HZ * 0.3)
    assert.near(true_lag(1) + of_the_lamp, tl.lockin(seq).phase:mean(), DEGREE / 2)
  end)

  it("keeps a square wave's harmonics out of a part period", function()
    local seq, truth = plate(40, 1.4, { square = true })
    local prepared = seq:prepare { excitation = truth.excitation }
    local angle = 2 * math.pi * HZ * prepared.times:reshape { #prepared, 1, 1 }
    prepared.frames:assign((3 * angle):sin() / 5 + (19 * angle):cos() / 11 - (angle - 0.6):cos())
    assert.near(0.6, tl.lockin(prepared).phase:mean(), 1e-5)
  end)

  it("fits no harmonic that a gap in the frames leaves open", function()
    local seq, truth = plate(40, 1.3, { square = true }, { rows = 12, cols = 12, noise_k = 0.05 })
    local kept = (seq.times - 6):abs():gt(1.5):nonzero()
    local gapped = tl.sequence(seq.frames:take(1, kept), { times = seq.times:take(1, kept) })
    assert.is_true(tl.lockin(gapped:prepare { excitation = truth.excitation }).phase:std() < 0.05)
  end)

  it("gives a half-space's amplitude", function()
    local seq, truth = plate(40, 4, {}, { heat_loss = 0 })
    local expected = truth.energy / 40 / math.sqrt(0.7 * 1.4e6 * 2 * math.pi * HZ)
    assert_close(expected, tl.lockin(seq, { hz = HZ }).amplitude:mean(), 0.005)
  end)

  it("finds the heating by itself, with or without the frequency", function()
    for _, thickness_mm in ipairs { 2, 40 } do
      local seq = plate(thickness_mm, 4, {}, { rows = 20, cols = 24, noise_k = 0.05 })
      for _, given in ipairs { {}, { hz = HZ }, { prepare = false } } do
        local result = tl.lockin(seq, given)
        assert.near(HZ, result.options.hz, 1e-3)
        assert.near(true_lag(thickness_mm), result.phase:mean(), DEGREE / 2)
      end
    end
  end)

  it("keeps the found wave's phase when it is given nearly the same frequency", function()
    local seq, truth = plate(40, 4, { phase = 1 })
    local result = tl.lockin(seq:prepare { excitation = truth.excitation }, { hz = 1.002 * HZ })
    assert.near(true_lag(40), result.phase:mean(), DEGREE / 2)
  end)

  it("takes only the frames in which the lamp is modulated", function()
    local seq, truth = plate(40, 5, { duration_s = 30 })
    local result = tl.lockin(seq:prepare { excitation = truth.excitation })
    assert.near(3, result.info.periods, 0.03)
    assert.near(true_lag(40), result.phase:mean(), DEGREE / 2)
  end)

  it("shows a defect in its phase, and not the uneven heating", function()
    local defect = { x = 30, y = 24, size_mm = 12, depth_mm = 0.8 }
    local changes =
      { rows = 48, cols = 64, defects = { defect }, uneven_heating = 0.3, noise_k = 0.05 }
    local seq, truth = plate(4, 3, {}, changes)
    assert.is_true(tl.metrics.best(tl.lockin(seq).phase, truth.labels).all.value > 3)
  end)

  it("says what it lacks", function()
    local seq = plate(4, 2)
    local spoilt = tl.sequence(seq.frames:clone(), { fps = 10 })
    spoilt.frames[30][1][1] = 0 / 0
    for message, call in pairs {
      ["needs a time base"] = { tl.sequence(seq.frames), { hz = HZ, prepare = false } },
      ["found a flash and no wave"] = { (tl.simulate { rows = 8, cols = 8 }) },
      ["at least one period"] = { seq, { hz = 0.04, prepare = false } },
      ["more than two frames to a period"] = { seq, { hz = 6, prepare = false } },
      ["cannot tell a wave"] = { seq:range(6, 10), { hz = 3, prepare = false } },
      NaN = { spoilt, { hz = HZ, prepare = false } },
    } do
      assert_raises(function()
        tl.lockin(table.unpack(call))
      end, "tl.lockin", message)
    end
  end)
end)
