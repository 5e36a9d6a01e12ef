-- What keeps the methods quick and small on long recordings, and what it must not cost.
local core = require "thermolua.core"
local helpers = require "spec.numerics.helpers"
local recording = require "thermolua.sequence.recording"
local support = require "spec.support"
local tl = require "thermolua"

local FRAMES, ROWS, COLS = 200, 48, 64

local function noise(seed, shape)
  return tl.randn(shape or { FRAMES, ROWS, COLS }, { seed = seed, dtype = "float32" })
end

local function patch(x, side)
  local image = tl.zeros { ROWS, COLS }
  image:slice(1, 20, 19 + side):slice(2, x, x + side - 1):assign(1)
  return image
end

local function wave(turns)
  return (tl.arange(FRAMES) * (2 * math.pi * turns / FRAMES)):sin():reshape { FRAMES, 1, 1 }
end

local function run(method, frames, given)
  given = given or {}
  given.prepare = false
  return tl[method](tl.sequence(frames), given)
end

describe("KPCT of many noisy frames", function()
  -- A strong defect, and a faint one that is below the noise of any one frame. Each column has
  -- noise of its own too, as in a microbolometer.
  local faint = patch(40, 4)
  local frames = 30 * noise(1, { ROWS, COLS })
    + 6 * wave(1) * patch(10, 12)
    + 0.9 * wave(3) * faint
    + noise(2)
    + 0.1 * noise(3, { FRAMES, 1, COLS })

  it("needs no more landmarks for noise, and keeps a component just above it #slow", function()
    local found, exact = run("kpct", frames), run("kpct", frames, { solver = "exact" })
    assert.same({ 127, {} }, { found.info.landmarks, found.info.notes })
    local values = tl.tensor(exact.info.eigenvalues)
    assert.is_true((tl.tensor(found.info.eigenvalues) / values - 1):abs():max() < 3e-3)
    local ours, theirs = tl.metrics.best(found, faint).all, tl.metrics.best(exact, faint).all
    assert.is_true(theirs.value > 3 and values[theirs.image] < 1.3 * values[6])
    assert.near(1, ours.value / theirs.value, 0.01)
  end)
end)

describe("PCT of a large recording", function()
  -- By the singular values of the frames in float64, with no Gram matrix.
  local function assert_like_svd(frames, components, tolerance)
    local x = frames:to("float32"):to("float64"):reshape({ FRAMES, ROWS * COLS }):transpose()
    local U, values = tl.linalg.svd((x - x:mean(1)) / x:std(1))
    values = values:slice(1, 1, components)
    local wide = spy.on(core, "gram")
    local found = run("pct", frames, { components = components })
    wide:revert()
    local expected = (U:slice(2, 1, components) * values):transpose()
    helpers.assert_same_rows(expected, found.images, tolerance)
    local ratios = tl.tensor(found.info.eigenvalues) * (ROWS * COLS) / values ^ 2
    assert.is_true((ratios - 1):abs():max() <= tolerance)
    return #wide.calls > 0 and "float64" or "float32"
  end

  local function with_defect(strength)
    return noise(1, { ROWS, COLS }) + strength * (wave(1) * patch(10, 8) + 0.1 * noise(2))
  end

  it("keeps a component of 1e-4 of the variance to 1e-5 in float32", function()
    assert.equal("float32", assert_like_svd(with_defect(0.11), 2, 1e-5))
  end)

  it("keeps it to 1e-3 where the pixels repeat, so that roundings do not cancel", function()
    local frames = patch(30, 28) + 0.045 * wave(1) * patch(10, 8)
    assert.equal("float32", assert_like_svd(frames, 2, 1e-3))
  end)

  it("turns to float64 for a fainter one", function()
    assert.equal("float64", assert_like_svd(with_defect(1e-3), 2, 1e-6))
  end)
end)

describe("on a long recording", function()
  local frames = noise(1, { ROWS, COLS }) + wave(1) * patch(10, 12) + 0.3 * noise(2)

  it("every decomposition gives the same bits on any number of threads", function()
    local threads = tl.threads()
    finally(function()
      tl.threads(threads)
    end)
    for _, method in ipairs { "pct", "kpct", "mlt", "gpct", "gkpct", "gmlt" } do
      local given = method:find "^g" and { augment = "smoothed", generated = 9 } or nil
      tl.threads(1)
      local alone = run(method, frames, given).images
      tl.threads(3)
      support.assert_close(alone, run(method, frames, given).images, 0, method)
    end
  end)

  it("a generative method makes no copy of the frames", function()
    local copy = spy.on(core, "scaled_copy")
    run("gpct", frames, { augment = "smoothed", generated = 2 })
    copy:revert()
    local copied = 0
    for _, returned in ipairs(copy.returnvals) do
      copied = copied + #returned.refs[1]
    end
    assert.equal(2, copied) -- the two that were smoothed
  end)

  it("a generative method is its base of tl.augment under every normalisation", function()
    local given = { augment = "smoothed", generated = 9, prepare = false }
    local seq = tl.sequence(frames * (2 + wave(2)) + wave(5))
    local augmented = tl.augment(seq, given)
    for _, how in ipairs { "frame", "pixel", "minmax" } do
      given.normalize, given.components = how, 2
      local expected = tl.pct(augmented, { normalize = how, components = 2 })
      support.assert_close(expected.images, tl.gpct(seq, given).images, 1e-4, how)
    end
  end)
end)

describe("images as large as the recording", function()
  local seq, truth = tl.simulate { preset = "flat", rows = 24, cols = 32, frames = 30 }

  for method, given in pairs { dac = { reference = 3 }, contrast = { kind = "normalised" } } do
    it("take the place of the frames that " .. method .. " prepared, and of no others", function()
      local prepared = seq:prepare()
      local raw_before, prepared_before = seq.frames:clone(), prepared.frames:clone()
      local expected = tl[method](prepared, given).images
      local preparing = spy.on(recording, "prepared")
      local images = tl[method](seq, given).images
      preparing:revert()
      assert.is_true(core.share_storage(images, preparing.returnvals[1].refs[1].frames))
      support.assert_close(expected, images, 0)
      support.assert_close(raw_before, seq.frames, 0)
      support.assert_close(prepared_before, prepared.frames, 0)
    end)
  end

  it("leave the other rows of a comparison as they would be alone", function()
    local rows = { "pct", "contrast", { "raw", smooth_px = 1 }, { "tsr", smooth_px = 1 }, "raw" }
    local prepared = seq:prepare()
    local expected = {
      tl.pct(seq),
      tl.contrast(seq),
      tl.smooth(prepared.frames, 1),
      tl.smooth(tl.tsr(seq).images, 1),
      prepared.frames:clone(),
    }
    for _, input in ipairs { seq, prepared } do
      local data = tl.compare(input, truth.labels, { methods = rows, metrics = { "snr" } })
      for index, images in ipairs(expected) do
        assert.near(tl.metrics.best(images, truth.labels).mean, data.rows[index].mean, 1e-12)
      end
      assert.same({ table.unpack(prepared.prepared.steps) }, data.settings.preparation)
    end
  end)
end)
