-- The test of what the sound part leaves unexplained, on made-up images whose noise is 1.
local evidence = require "thermolua.detect.evidence"
local parts = require "spec.detect.parts"
local pixels = require "thermolua.image.pixels"
local support = require "spec.support"
local threshold = require "thermolua.detect.threshold"
local tl = require "thermolua"
local weighing = require "thermolua.detect.weighing"

local box = parts.box
local WHOLE = box(1, 1, 64, 48)

local function noise(count, seed)
  return tl.randn({ count, 48, 64 }, { seed = seed or 1 }):to "float32"
end

local function trial_of(images, more)
  local part = pixels.constant(images, 1)
  local trial = {
    images = pixels.blur(images, 1),
    smooth_px = 1,
    part = part,
    precision = part,
    least_noise = 1e-6,
    background = 0 * images,
    doubt = 0 * images,
    candidates = part,
  }
  for name, value in pairs(more or {}) do
    trial[name] = value
  end
  return trial
end

local function gather(images, more)
  return evidence.gather(trial_of(images, more), 0.01)
end

-- How many thresholds high the highest peak is, at any scale.
local function height(found)
  local highest = 0
  for _, scale in ipairs(found.scales) do
    highest = math.max(highest, scale.map:max() / scale.threshold)
  end
  return highest
end

describe("the threshold", function()
  local function field(freedom, area_px, samples)
    return { freedom = freedom, sigma_px = 2, area_px = area_px, samples = samples or 1e9 }
  end

  it("is that of a normal field for one channel", function()
    -- Two-sided, the area's term is 2 area z exp(-z² / 2) / (2 sigma² (2 pi)^1.5).
    local z = threshold.for_noise(0.01, field(1, 1e9))
    assert.near(0.01, 2e9 * z * math.exp(-z * z / 2) / (8 * (2 * math.pi) ^ 1.5), 1e-5)
  end)

  it("is the chi-squared quantile for one point", function()
    assert.near(-2 * math.log(0.01), threshold.for_noise(0.01, field(2, 0)) ^ 2, 1e-3)
    assert.near(16.81, threshold.for_noise(0.01, field(6, 0)) ^ 2, 0.8)
  end)

  it("is passed by smoothed noise as often as it says, where edges matter too", function()
    local smooth = pixels.blur(tl.randn({ 3000, 22, 22 }):to "float32", 2)
    local patches = smooth:slice(2, 8, 15):slice(3, 8, 15)
    local peaks = (patches / patches:std()):abs():max(3):max(2)
    assert.near(0.1, peaks:gt(threshold.for_noise(0.1, field(1, 49))):mean(), 0.025)
  end)

  it("rises as Student's t does with few samples, and stays finite with none", function()
    local function for_point(samples)
      return threshold.for_noise(0.001, field(1, 0, samples))
    end
    assert.near(3.850 / 3.291, for_point(20) / for_point(1e9), 0.05)
    assert.is_true(for_point(0.5) > for_point(20) and for_point(0.5) < 20)
  end)

  it("measures a tail against that of normal noise", function()
    for _, freedom in ipairs { 1, 5 } do
      local squares = (tl.randn { freedom, 50000 } ^ 2):sum(1)
      assert.near(3, threshold.tail_excess(3 * squares, freedom), 0.15)
    end
  end)
end)

describe("the filters", function()
  local covariance = tl.tensor { { 4, 1 }, { 1, 2 } }

  it("whiten the noise", function()
    local filters = weighing.filters(covariance, 0)
    support.assert_close(
      tl.eye(2),
      filters:matmul(covariance):matmul(filters:transpose(1, 2)),
      1e-5
    )
  end)

  it("match a template: the inverse covariance times it, with a noise of 1", function()
    local filters = weighing.filters(covariance, 0, tl.tensor { { 1, 1 } })
    support.assert_close(tl.tensor { { 1, 3 } } / math.sqrt(28), filters, 1e-5)
  end)

  it("grant the least noise, and float32's rounding, to images that have none", function()
    assert.near(10, weighing.filters(tl.zeros { 2, 2 }, 0.1):abs():max(), 1e-6)
    assert.is_true(weighing.filters(tl.ones { 2, 2 }, 0):abs():max() < 1e4)
  end)
end)

describe("a weighed residual", function()
  -- Of noise against a background that is not fitted again, whose variance counts 1.5 times.
  local FOLLOWED = 1 / math.sqrt(1.5)

  local function weighed(images, more, sigma_px, trust, finest)
    local trial = trial_of(images, more)
    local found =
      { residual = trial.images, noise = trial.noise or trial.images, doubt = trial.doubt }
    found.trust, found.scales = trust or WHOLE, { finest }
    return weighing.at_scale(trial, found, WHOLE, sigma_px or 1.5)
  end

  it("has a noise of 1 at the frame's edge as in its middle", function()
    local rim, sum = WHOLE - box(2, 2, 62, 46), 0
    for seed = 1, 10 do
      sum = sum + (weighed(noise(2, seed), { smooth_px = 1 }, 3).channels:select(rim) ^ 2):mean()
    end
    assert.near(0.9, sum / 10, 0.3)
  end)

  it("has the same noise where pixels are less precise", function()
    local dim = box(1, 1, 20, 48)
    local channels = weighed(noise(4) * (1 + 3 * dim), { precision = 1 / (1 + 3 * dim) }).channels
    assert.near(FOLLOWED, channels:select(box(1, 1, 16, 48)):std(), 0.15)
    assert.near(FOLLOWED, channels:select(box(26, 1, 38, 48)):std(), 0.15)
  end)

  it("counts noise with a heavy tail as larger, and with a light one as no smaller", function()
    local spiky = noise(1) * (1 + 30 * noise(1, 2):gt(2.7))
    assert.is_true(weighed(spiky).channels:std() < 0.85 * FOLLOWED)
    local waves = (tl.arange(64) / 3):sin():to "float32" * tl.stack { WHOLE }
    assert.near(FOLLOWED, weighed(waves).channels:std(), 0.08)
  end)

  it("adds the doubt to the noise, half as each image's own and half as shared", function()
    local images, templates = noise(4), tl.ones { 1, 4 }
    local found = weighed(images, { doubt = 0 * images + 10, templates = templates })
    local gain = found.filters:sum() -- four equal weights
    assert.near(10 * math.sqrt(1 / 2 + 1 / 8), found.deviations[1][24][32] / gain, 0.1)
  end)

  it("allows for the noise that the fits took in, where a pixel was left out of them", function()
    local function allowance(more, sigma_px)
      local left_out = weighed(noise(3), more, sigma_px, 0 * WHOLE).deviations
      return (left_out / weighed(noise(3), more, sigma_px).deviations):mean()
    end
    assert.near(1 / (1 - 3 * 2 * math.pi * 16 / 3072), allowance({}, 4), 0.01)
    assert.near(1.55, allowance({ refit = {} }, 4), 0.05)
    assert.near(2, allowance({ refit = {} }, 12), 0.01)
  end)

  it("makes that allowance without a step, which would leave a ring round a defect", function()
    local row = weighed(noise(3), { refit = {} }, 6, box(1, 1, 32, 48)).deviations[1][24]
    assert.is_true(row[44] > 1.5 * row[20] and row[33] < 1.1 * row[32])
  end)

  it("lets white noise stand in for the samples that a coarse scale lacks", function()
    local finest = weighed(noise(8))
    local alone, helped = weighed(noise(8), {}, 10), weighed(noise(8), {}, 10, nil, finest)
    assert.near(16, helped.samples - alone.samples, 1e-6)
    local variances = tl.linalg.eigh(helped.covariance) * 4 * math.pi * 10 ^ 2
    assert.is_true(variances:min() > 0.5 and variances:max() < 2.5)
  end)
end)

describe("the evidence", function()
  local EVEN = { refit = { base = 0, degree = 2 } }

  it("doubles its scale while the sound area has samples, and less far on structure", function()
    local function scales_of(side, more)
      local sigmas = {}
      for index, scale in ipairs(gather(tl.randn({ 1, side, side }):to "float32", more).scales) do
        sigmas[index] = scale.sigma_px
      end
      return sigmas
    end
    assert.same({ 1.5 }, scales_of(8, EVEN))
    assert.same({ 1.5, 3 }, scales_of(32, EVEN))
    assert.same({ 1.5, 3, 6, 12 }, scales_of(200, EVEN))
    assert.same({ 1.5, 3 }, scales_of(100))
  end)

  it("shares the false alarms among its scales and templates", function()
    local finest = gather(noise(2), { templates = tl.randn { 12, 2 } }).scales[1]
    local field = { freedom = 1, sigma_px = 1.5, area_px = 3072, samples = finest.samples }
    assert.near(threshold.for_noise(0.01 / (2 * 4), field), finest.threshold, 1e-6)
  end)

  it("passes its threshold on noise at about the rate that was asked for #slow", function()
    local alarms = 0
    for seed = 1, 40 do
      local found = evidence.gather(trial_of(noise(2, seed), EVEN), 0.5)
      alarms = alarms + (height(found) > 1 and 1 or 0)
    end
    assert.is_true(alarms >= 2 and alarms <= 24, alarms)
  end)

  it("takes a smooth surface and the camera's stripes for background", function()
    local dome = parts.image(function(x, y)
      return ((x - 20) ^ 2 + (y - 30) ^ 2) / 2000
    end)
    local stripes = tl.randn({ 2, 1, 64 }, { seed = 5 }):to "float32"
    local found = gather(noise(2) + dome + stripes, EVEN)
    assert.is_true(height(found) < 1 and found.sound:mean() > 0.9)
    assert.near(0.28, found.residual:std(), 0.04) -- that of the smoothed noise
  end)

  it("leaves a defect out of the sound area with its skirts, and trusts it not at all", function()
    local hill = parts.image(function(x, y)
      return 4 * math.exp(-((x - 32) ^ 2 + (y - 24) ^ 2) / 50)
    end)
    local found = gather(noise(2) + hill, EVEN)
    assert.equal(0, found.trust:select(hill:gt(1.5)):max())
    assert.equal(0, found.sound:select(hill:gt(0.35)):max())
    assert.is_true(found.sound:select(hill:lt(0.005)):mean() > 0.85)
    assert.near(0.04, found.trust:select(found.trust:gt(0)):min(), 1e-6)
  end)

  it("does not lose the sound area to a small, plain defect that coarse scales smear", function()
    local found = gather(noise(2) + 100 * box(30, 22, 5, 5), EVEN)
    assert.is_true(found.sound:mean() > 0.85)
  end)

  it("is not blinded by a defect over most of the part", function()
    local wide = box(1, 1, 40, 48)
    local found = gather(noise(3) + 2 * wide)
    assert.equal(0, found.sound:select(wide):max())
    assert.is_true(found.scales[1].map:select(wide):median() > 2 * found.scales[1].threshold)
  end)

  it("keeps a quarter of a part as sound, however crowded it is", function()
    local dots = parts.image(function(x, y)
      return x % 12 < 3 and y % 12 < 3
    end)
    assert.near(0.35, gather(noise(2) + 20 * dots * box(1, 1, 64, 40)).sound:mean(), 0.11)
  end)

  it("doubts a surface more where it is carried far beyond the sound area", function()
    local doubt = gather(noise(1), { refit = EVEN.refit, candidates = box(1, 1, 32, 48) }).doubt[1]
    assert.is_true(doubt[1][64] > 2 * doubt[24][16])
    assert.near(0.55, doubt[1][64], 0.15)
  end)

  it("tethers a surface that is fitted to one corner", function()
    local found = gather(noise(1), { refit = EVEN.refit, candidates = box(1, 1, 16, 16) })
    assert.is_true(found.residual:abs():max() < 2 * noise(1):abs():max())
  end)

  it("measures the noise where the model is in least doubt", function()
    local rough = box(1, 1, 12, 48)
    local found = gather(noise(1) * (1 + rough), { doubt = tl.stack { rough } })
    assert.near(1 / (4 * math.pi * 1.5 ^ 2), found.scales[1].covariance:sum(), 0.008)
  end)

  it("stops as soon as the sound area has settled", function()
    local rounds = 0
    evidence.gather(trial_of(noise(2), EVEN), 0.01, function()
      rounds = rounds + 1
    end)
    assert.is_true(rounds >= 2 and rounds <= 4, rounds)
  end)
end)
