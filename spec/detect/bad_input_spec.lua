local parts = require "spec.detect.parts"
local plates = require "spec.detect.plates"
local support = require "spec.support"
local tl = require "thermolua"

describe("tl.detect", function()
  local sound = parts.shared(function()
    return (parts.shoot {})
  end)

  it("does not pass a part on frames of noise alone, however few or thin", function()
    local shapes = { { 2, 30, 30 }, { 20, 30, 30 }, { 9, 1, 80 }, { 40, 80, 1 }, { 9, 8, 8 } }
    for _, shape in ipairs(shapes) do
      local found = plates.detect(tl.randn(shape) + 20)
      parts.assert_inconclusive(found, "nothing warms or cools")
      assert.is_true(found.map:isfinite():all())
    end
  end)

  it("calls nothing on a sound part that is tiny or thin", function()
    for _, size in ipairs { { 8, 8 }, { 2, 64 }, { 40, 3 } } do
      local found = parts.inspect { rows = size[1], cols = size[2] }
      assert.same({}, found.defects)
      assert.is_true(found.map:isfinite():all())
    end
  end)

  it("says that one frame never changes, also if a pixel of it is missing", function()
    local frame = tl.randn { 1, 30, 30 }
    frame[1][4][4] = 0 / 0
    support.assert_raises(function()
      tl.detect(tl.sequence(frame), { prepare = false })
    end, "no pixel ever changes")
  end)

  it("refuses frames that never change or hold no number, and too few pixels", function()
    for frames, cause in pairs {
      [tl.zeros { 9, 30, 30 }] = "no pixel ever changes",
      [tl.zeros { 9, 30, 30 } + 300.1] = "no pixel ever changes",
      [tl.randn { 1, 30, 30 }] = "no pixel ever changes",
      [tl.zeros { 9, 30, 30 } + 0 / 0] = "9 NaN",
      [tl.randn { 1, 1, 1 }] = "at least 64 pixels",
      [tl.randn { 9, 1, 1 }] = "at least 64 pixels",
      [tl.randn { 9, 7, 9 }] = "at least 64 pixels to inspect, got 63",
    } do
      support.assert_raises(function()
        plates.detect(frames)
      end, "tl.detect: ", cause)
    end
  end)

  it("refuses images that are nowhere finite", function()
    local result = tl.pct(sound(), { components = 2 })
    result.images[1]:assign(0 / 0)
    support.assert_raises(function()
      tl.detect(result)
    end, "tl.detect: ", "no pixel is left to inspect")
  end)

  it("makes no defect of readings that are missing all over", function()
    local found = parts.detect(parts.changed(sound(), function(frames)
      return tl.where(tl.rand(frames:shape()):lt(0.3), 0 / 0, frames)
    end))
    assert.same({}, found.defects)
    assert.is_true(found.map:isfinite():all())
  end)

  it("names the option that it refuses", function()
    for cause, options in pairs {
      ["mask must have the shape [48, 64]"] = { mask = tl.zeros { 3, 3 } },
      ["the mask is positive nowhere"] = { mask = tl.zeros { 48, 64 } - 1 },
      ["at least 64 pixels to inspect, got 25"] = { mask = 9 * parts.box(1, 1, 5, 5) },
      ["false_alarms must be a number"] = { false_alarms = 0 },
      ["cancelled"] = {
        progress = function()
          return false
        end,
      },
    } do
      support.assert_raises(function()
        parts.detect(sound(), options)
      end, "tl.detect: ", cause)
    end
  end)
end)
