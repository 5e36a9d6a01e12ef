local check = require "spec.io.check"
local core = require "thermolua.core"
local support = require "spec.support"
local tl = require "thermolua"

describe("checksums that are taken beside other work", function()
  local ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" -- FIPS 180-2
  local usual = tl.threads()
  after_each(function()
    tl.threads(usual)
  end)

  for _, threads in ipairs { 1, 2 } do
    it(
      ("are right on %d threads, and a failure of either side is raised"):format(threads),
      function()
        tl.threads(threads)
        local long, worked = ("x"):rep(3e6), 0
        local function work()
          worked = worked + tl.ones({ 300, 300 }):sum()
        end
        local sums = core.checksums_beside({ check.file "abc", check.file(long) }, work)
        assert.same({ ABC, core.text_checksum(long), 9e4 }, { sums[1], sums[2], worked })
        support.assert_raises(function()
          core.checksums_beside({ "/nowhere" }, work)
        end, "/nowhere: No such file")
        -- Summing this terabyte would take minutes.
        support.assert_raises(function()
          core.checksums_beside({ check.sparse { [1 << 40] = "x" } }, function()
            error "the work failed"
          end)
        end, "the work failed")
      end
    )
  end
end)
