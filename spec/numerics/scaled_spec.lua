local core = require "thermolua.core"
local support = require "spec.support"
local tl = require "thermolua"

-- Sizes on both sides of a tile, a block, a panel and a round of spans.
local AGAINST_PLAIN = [[
local core, support = require "thermolua.core", require "spec.support"
for _, size in ipairs { { 1, 1 }, { 13, 7 }, { 101, 530 }, { 200, 20 }, { 3, 70001 } } do
  local rows, cols = table.unpack(size)
  local function column(seed) return tl.randn({ rows, 1 }, { seed = seed }) end
  local narrow = tl.randn({ rows, cols }, { dtype = "float32" })
  for _, values in ipairs { narrow, tl.randn({ cols, rows }):transpose() } do
    local x = {
      values = values,
      row_offset = column(2):reshape { rows },
      row_scale = column(3):reshape { rows },
      col_offset = tl.randn({ cols }, { seed = 4 }),
      col_scale = tl.randn({ cols }, { seed = 5 }),
      row_mean = column(6):reshape { rows },
    }
    local plain = ((values - column(2)) * column(3) - x.col_offset) * x.col_scale - column(6)
    local weights = tl.randn { 7, rows }
    support.assert_close(plain, core.scaled_copy(x), 1e-7)
    support.assert_close(plain:matmul(plain:transpose()), core.gram(x), 1e-12)
    support.assert_close(core.gram(x), core.narrow_gram(x), 1e-6)
    if rows > 1 then
      local known = core.gram(x):slice(1, 1, rows - 1):slice(2, 1, rows - 1)
      x.values, x.appended = values:slice(1, 1, rows - 1), values:slice(1, rows, rows)
      support.assert_close(plain:matmul(plain:transpose()), core.gram(x, false, known), 1e-12)
    end
    local across = tl.randn({ 2, cols }, { dtype = "float32" })
    local projected = across:to("float64"):matmul(plain:transpose())
    support.assert_close(projected, core.project_rows(across, x), 1e-12)
    support.assert_close(weights:matmul(plain), core.combine_rows(weights, x, "float64"), 1e-12)
    support.assert_close(plain:mean(2), core.row_means(x), 1e-12)
    support.assert_close(plain:mean(1), core.column_means(x), 1e-12)
  end
  if cols > 1 then
    local standard = core.normalize(narrow:reshape { rows, 1, cols }, "frame")
    support.assert_close(narrow:to("float64"):std(2), 1 / standard.row_scale, 1e-12)
    local wide, weights = narrow:to("float64"):transpose(), tl.randn { 7, rows }
    local expected = weights:matmul(((wide - wide:mean(1)) / wide:std(1)):transpose())
    support.assert_close(expected, core.combine_rows(weights, standard, "float64"), 1e-12)
  end
end]]

local function sorted_quantile(values, fraction)
  local position = fraction * (#values - 1)
  local below = math.floor(position) + 1
  return values[below] + (position % 1) * (values[below + 1] - values[below])
end

describe("scaled matrices", function()
  for _, set in ipairs(support.instruction_sets()) do
    it("agree with plain arithmetic on " .. set, function()
      local run = support.run_lua(AGAINST_PLAIN, "THERMOLUA_SIMD=" .. set)
      assert.equal(0, run.status, run.stderr)
    end)
  end

  it("give the same Gram matrix on any number of threads", function()
    local x, threads = { values = tl.randn { 5, 20000 } }, tl.threads()
    finally(function()
      tl.threads(threads)
    end)
    tl.threads(1)
    local alone = core.gram(x)
    tl.threads(3)
    support.assert_close(alone, core.gram(x), 0)
  end)
end)

describe("a frame's percentiles", function()
  it("are those of its sorted pixels, with ties, trends and stripes", function()
    for _, count in ipairs { 2, 17, 1001, 5000 } do
      local noise, ramp, stripes = tl.randn { count }, tl.zeros { count }, tl.zeros { count }
      for index = 1, count do
        ramp[index], stripes[index] = index // 2, index % 48 == 1 and -index or index % 2
      end
      for _, values in ipairs { noise, ramp, stripes } do
        local sorted = values:to("float32"):totable()
        table.sort(sorted)
        local low, high = sorted_quantile(sorted, 0.001), sorted_quantile(sorted, 0.999)
        local x = core.normalize(values:reshape { 1, 1, count }, "percentile")
        support.assert_close({ low, high - low }, { x.row_offset[1], 1 / x.row_scale[1] }, 1e-12)
      end
    end
  end)

  it("give way to the extremes where they are equal", function()
    local frame = tl.zeros { 1, 50, 50 }
    frame[1][3][4] = 8
    assert.equal(1 / 8, core.normalize(frame, "percentile").row_scale[1])
  end)
end)
