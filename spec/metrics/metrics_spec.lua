local json = require "thermolua.util.json"
local support = require "spec.support"
local tl = require "thermolua"

local reference = json.decode(support.read "spec/reference/metrics.json")
local image, labels = tl.tensor(reference.image), tl.tensor(reference.labels)

local function assert_scores(expected, found)
  support.assert_close(
    { expected.all, expected["1"], expected["300"] },
    { found.all, found[1], found[300] },
    1e-6
  )
end

describe("the metrics", function()
  it("agree with NumPy", function()
    assert_scores(reference.signed_snr, tl.metrics.snr(image, labels, { signed = true }))
    assert_scores(reference.dbs, tl.metrics.dbs(image, labels))
    assert_scores(reference.deviation, tl.metrics.deviation(image, labels))
    assert_scores(reference.lpsd, tl.metrics.lpsd(image, { block = 3, labels = labels }))
    assert.near(reference.lpsd.all, tl.metrics.lpsd(image * 5 + 2, { block = 3 }), 1e-6)
    assert.near(-reference.signed_snr["300"], tl.metrics.snr(image, labels)[300], 1e-6)
  end)

  it("take a ring, a rectangle or a mask as the background", function()
    local function snr(background)
      return tl.metrics.snr(
        image,
        labels,
        { signed = true, background = background, ring_px = 2.5 }
      )
    end
    local left = tl.zeros { 12, 17 }
    left:slice(2, 1, 8):assign(1)
    assert_scores(reference.ring_snr, snr "ring")
    assert_scores(reference.left_snr, snr { width = 8 })
    assert_scores(reference.left_snr, snr(left))
  end)

  it("name the best image for each defect", function()
    local stack = tl.zeros { 3, 12, 17 }
    stack[2], stack[3] = image + labels:eq(1) * 9, image - labels:eq(300) * 9
    local best = tl.metrics.best(stack, labels)
    assert.same({ 2, "image 3" }, { best[1].image, best[300].name })
    assert.equal(tl.metrics.snr(stack[3], labels)[300], best[300].value)
    local summary = "^best SNR: all [%d.]+ %(image 3%), mean .*, defect 1: .*, defect 300: "
    assert.matches(summary, tostring(best))
  end)

  it("give the mean over defects, in which opposite signs do not cancel", function()
    local marks = tl.tensor { { 0, 0, 1, 2, 0, 0 } }
    local stack = tl.tensor { { { 1, -1, 4, -4, 1, -1 } }, { { 1, -1, 6, -2, 1, -1 } } }
    local first = tl.metrics.snr(stack[1], marks)
    assert.same({ 0, 4 }, { first.all, first.mean })
    assert.equal((6 + 4) / 2, tl.metrics.best(stack, marks).mean)
  end)

  it("score a constant image 0, and read no ignored pixel", function()
    local flat = tl.zeros { 12, 17 } + 0.1
    assert.same(
      { 0, 0, 0 },
      { tl.metrics.snr(flat, labels).all, tl.metrics.dbs(flat, labels).all, tl.metrics.lpsd(flat) }
    )
    local holed = image:clone()
    holed[1] = 0 / 0
    assert_scores(reference.dbs, tl.metrics.dbs(holed, labels))
  end)

  it("name what is wrong", function()
    for _, case in ipairs {
      { image / labels:eq(0), labels, "NaN or infinite at x = 3, y = 3" },
      { image, labels * 0, "no defect" },
      { image, labels * 0 + 1, "no sound pixel" },
      { image, labels / 2, "got 0.5" },
      { image, labels:transpose(), "[12, 17], got [17, 12]" },
    } do
      support.assert_raises(function()
        tl.metrics.snr(case[1], case[2])
      end, case[3])
    end
    support.assert_raises(function()
      tl.metrics.lpsd(image, { block = 13 })
    end, "does not fit")
  end)

  it("give the real recording's known raw scores", function()
    local folder = support.data "cfrp-shapes"
    if not folder then
      return pending "the sample data is absent"
    end
    local best =
      tl.metrics.best(tl.load(folder .. "/frames.tif"), tl.read_labels(folder .. "/labels.tif"))
    local found = { best[1].value, best[2].value, best[3].value, best.all.value }
    support.assert_close({ 2.00, 0.22, 1.04, 0.27 }, found, 0.003)
  end)
end)

describe("tl.smooth", function()
  it("agrees with SciPy, up to the borders and the edge of a mask", function()
    support.assert_close(reference.smoothed, tl.smooth(image, 1.5), 1e-5)
    local sound = labels:eq(0)
    support.assert_close(
      reference.smoothed_sound,
      tl.smooth(image / sound, 1.5, { mask = sound }),
      1e-5
    )
  end)

  it("does nothing at 0, averages all at the widest, and refuses NaN", function()
    support.assert_close(image, tl.smooth(image, 0), 1e-7)
    assert.near(image:mean(), tl.smooth(image, 1000)[1][1], 1e-4)
    support.assert_raises(function()
      tl.smooth(image / 0, 1)
    end, "NaN")
  end)

  for _, set in ipairs(support.instruction_sets()) do
    it("equals a product of matrices with the " .. set .. " kernels", function()
      local run = support.run_lua(
        [[
        local function smoother(size, sigma)
          local taps, radius = tl.zeros { size, size }, math.floor(4 * sigma + 0.5)
          for i = 1, size do
            for j = math.max(1, i - radius), math.min(size, i + radius) do
              taps[i][j] = math.exp(-(i - j) ^ 2 / (2 * sigma ^ 2))
            end
          end
          return taps / taps:sum(2):reshape { size, 1 }
        end
        for _, case in ipairs {
          { 35, 151, 2 }, { 1, 70, 1 }, { 2, 64, 3 }, { 18, 5, 1 }, { 7, 129, 9 },
        } do
          local rows, cols, sigma = table.unpack(case)
          local stack = tl.randn { 2, rows, cols }
          local down = smoother(rows, sigma):matmul(stack[2])
          local plain = down:matmul(smoother(cols, sigma):transpose())
          assert((tl.smooth(stack, sigma)[2] - plain):abs():max() < 1e-6, rows)
        end]],
        "THERMOLUA_SIMD=" .. set
      )
      assert.same({ 0, "" }, { run.status, run.stderr })
    end)
  end
end)
