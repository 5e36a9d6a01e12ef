local core = require "thermolua.core"
local support = require "spec.support"
local tl = require "thermolua"

describe("a residual's scores", function()
  for _, set in ipairs(support.instruction_sets()) do
    it("are what tensors give, with the " .. set .. " kernels", function()
      local run = support.run_lua(
        [[
        local core = require "thermolua.core"
        for _, case in ipairs { { 1, 1, 1, 3 }, { 17, 10, 61, 71 }, { 32, 32, 16, 32 } } do
          local images, count, rows, cols = table.unpack(case)
          local residual, doubt = tl.randn { images, rows, cols }, tl.rand { images, rows, cols }
          local filters, variances = tl.randn { count, images }, tl.rand { rows, cols } + 0.1
          local part = tl.rand({ rows, cols }):gt(0.2)
          local function mix(weights, stack)
            local sums = weights:matmul(stack:reshape { images, rows * cols })
            return sums:reshape { count, rows, cols }
          end
          local shared, own = mix(filters, doubt) ^ 2, mix(filters ^ 2, doubt ^ 2)
          local plain = (variances + (shared + own) / 2):sqrt()
          local scores = mix(filters, residual) / plain * part
          local maps = { [true] = scores:abs():max(1), [false] = (scores ^ 2):sum(1):sqrt() }
          for rivals, expected in pairs(maps) do
            local deviations, channels, map = core.score_residual {
              residual = residual, doubt = doubt, filters = filters,
              variances = variances, part = part, are_rivals = rivals,
            }
            assert((deviations / plain - 1):abs():max() < 1e-5)
            assert((channels - scores):abs():max() < 1e-5 and (map - expected):abs():max() < 1e-5)
          end
        end]],
        "THERMOLUA_SIMD=" .. set
      )
      assert.same({ 0, "" }, { run.status, run.stderr })
    end)
  end

  it("are refused for more images than the kernel has room for", function()
    local stack, image = tl.ones { 33, 2, 2 }, tl.ones { 2, 2 }
    support.assert_raises(function()
      core.score_residual {
        residual = stack,
        doubt = stack,
        filters = tl.ones { 1, 33 },
        variances = image,
        part = image,
      }
    end, "at most 32 images")
  end)
end)
