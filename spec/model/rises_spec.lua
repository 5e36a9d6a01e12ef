local cooling = require "thermolua.model.cooling"
local recordings = require "spec.model.recordings"
local rises = require "thermolua.model.rises"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close = support.assert_close

describe("the rises of a recording", function()
  local x, _, ones = recordings.grid(24, 32)

  -- A half-space for 300 frames at 50 Hz, which `change` may alter.
  local function rises_of(change, mask)
    local times = tl.arange(300) / 50
    local frames = (3 / times:sqrt():reshape { 300, 1, 1 } * ones):to "float32"
    local seq = tl.sequence(frames, { times = times, pixel_mm = 1 })
    local curves = cooling.of(seq, 1)
    curves.baseline_known = true
    change(curves, seq)
    return rises.of(seq, curves, recordings.KNOWN, mask)
  end

  local function glaring(frames, share)
    return function(curves)
      for frame = 1, frames do
        curves.frames[frame] = curves.frames[frame] * (1 + share * recordings.texture(24, 32))
      end
    end
  end

  it("are over the typical first rise of the part, and 0 where nothing was measured", function()
    local found = rises_of(function(curves, seq)
      curves.frames = curves.frames * (1 + x:gt(8)) * x:lt(30)
      curves.frames[100][5][5], curves.frames[200][6][5], seq.measured = 0 / 0, 1e35, x:ne(3)
    end, x:le(8))
    assert_close(3 * math.sqrt(50), found.unit, 1e-6)
    local first = found.images[1]
    assert_close(
      { 1, 2, 0, 0, 0 },
      { first[1][1], first[1][20], first[5][5], first[6][5], first[9][3] },
      1e-6
    )
    assert.same({ 0, 0, 300 }, { found.baseline, found.glare, #found.curves.times })
  end)

  it(
    "begin from a fitted temperature if none was subtracted, though most of the frame is room",
    function()
      local found = rises_of(function(curves)
        curves.frames, curves.baseline_known = tl.where(x:gt(22), curves.frames + 296, 290), false
        curves.frames[9][1][30] = 0 / 0
      end)
      assert.near(296, found.baseline, 0.05)
      assert.equal(0, found.images:slice(2, 1, 1):slice(3, 30, 30):abs():max())
      assert_close(3 * math.sqrt(50), found.unit, 0.005)
    end
  )

  it("are none if the part falls to its starting temperature, or never cools", function()
    assert.is_nil(rises_of(function(curves)
      curves.frames = curves.frames - 2
    end))
    assert.is_nil(rises_of(function(curves)
      curves.frames, curves.baseline_known = 100 - curves.frames, false
    end))
  end)

  it("begin when glare is gone, which leaves a little doubt", function()
    local found = rises_of(glaring(3, 0.02))
    recordings.assert_within(4, 50 * found.curves.times[1], 6)
    assert.near(0.001, found.glare, 1e-6)
    assert.equal(299, #rises_of(glaring(1, 0.02)).curves.times)
    assert.equal(300, #rises_of(glaring(3, 0.002)).curves.times)
  end)

  it("wait for at most a twentieth of the recording, and then doubt by the glare's size", function()
    local found = rises_of(glaring(40, 0.05))
    recordings.assert_within(8, 50 * found.curves.times[1], 16)
    recordings.assert_within(0.01, found.glare, 0.05)
  end)

  it("doubt by the glare's size if the recording is too short to wait at all", function()
    local found = rises_of(function(curves)
      glaring(1, 0.05)(curves)
      curves.frames, curves.times = curves.frames:slice(1, 1, 20), curves.times:slice(1, 1, 20)
    end)
    assert.equal(20, #found.curves.times)
    recordings.assert_within(0.01, found.glare, 0.05)
  end)

  it("treat a brief pulse as a flash, but wait for nothing under longer heating", function()
    for duration_s, first_frame in pairs { [0.05] = 6, [0.1] = 1 } do
      local found = rises_of(function(curves)
        curves.excitation = { kind = "pulse", duration_s = duration_s }
        glaring(3, 0.02)(curves)
      end)
      assert.near(first_frame, 50 * found.curves.times[1], 1e-9)
    end
  end)

  it("keep enough frames, however uneven their times", function()
    local found = rises_of(function(curves)
      glaring(8, 0.05)(curves)
      curves.frames, curves.times = curves.frames:slice(1, 1, 10), curves.times:slice(1, 1, 10) ^ 5
    end)
    assert.is_true(#found.curves.times >= rises.LEAST_FRAMES)
    found = rises_of(function(curves)
      glaring(8, 0.05)(curves)
      curves.frames = curves.frames:slice(1, 1, 11)
      curves.times = tl.tensor { 1, 1.2, 1.21, 1.39, 5, 10, 20, 40, 80, 160, 320 }
    end)
    assert.is_true(#found.curves.times >= rises.LEAST_FRAMES)
  end)
end)
