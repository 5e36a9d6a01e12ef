local cooling = require "thermolua.model.cooling"
local half_space = require "thermolua.model.half_space"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_raises = support.assert_close, support.assert_raises

-- A half-space that starts at 20 degrees, in ten frames of one pixel.
local function sequence_of(times, excitation)
  local frames = (20 + 3 / tl.arange(10):sqrt()):reshape { 10, 1, 1 }
  local seq = tl.sequence(frames, { times = times })
  seq.excitation = excitation
  return seq
end
local TIMES, FLASH = tl.arange(10) / 10, { kind = "flash" }

describe("the cooling of a sequence", function()
  it("counts frames where there is no time base", function()
    local curves = cooling.of(sequence_of(), 1)
    assert.equal("frame 2", cooling.frame_names(curves)[2])
    assert.matches("no time base", curves.notes[1])
    assert.equal("0.2 s", cooling.frame_names(cooling.of(sequence_of(TIMES), 1))[2])
  end)

  it("keeps a first frame at time 0 unless preparation has dated the heating", function()
    for _, heating in ipairs { false, { kind = "none" } } do
      local curves = cooling.of(sequence_of(TIMES - 0.1, heating or nil), 1)
      assert_close(TIMES, curves.times, 1e-12)
      assert.same(FLASH, curves.excitation)
    end
    local curves = cooling.of(sequence_of(TIMES - 0.1, FLASH), 1)
    assert.same({ 9, "1 frames up to time 0 were left out" }, { #curves.frames, curves.notes[1] })
    assert_close(TIMES, cooling.of(sequence_of(TIMES), 1).times, 0)
    assert_raises(function()
      cooling.of(sequence_of(TIMES - 0.1):range(1, 1), 1)
    end, "after the flash, got 0")
  end)

  it("refuses too few frames, and times that were changed to fall", function()
    assert_raises(function()
      cooling.of(sequence_of(TIMES - 0.85, { kind = "step" }), 3)
    end, "3 frames after the heating began, got 2")
    local seq = sequence_of(TIMES)
    seq.times = -TIMES
    assert_raises(function()
      cooling.of(seq, 1)
    end, "must rise")
  end)

  it("follows a flash or a step without a time base, but no pulse", function()
    local pulse = sequence_of(nil, { kind = "pulse", duration_s = 1 })
    for _, kind in ipairs { "flash", "step" } do
      assert.equal(kind, cooling.course(cooling.of(sequence_of(nil, { kind = kind }), 1)).kind)
    end
    assert_raises(function()
      cooling.course(cooling.of(pulse, 1))
    end, "give fps")
    assert.matches("taken as they are", cooling.rises(pulse, 1).notes[2])
  end)

  it("loses a fitted starting temperature, if it was heated and had no cold frames", function()
    local seq = sequence_of(TIMES, FLASH)
    seq.prepared = { cold_frames = 0 }
    assert_close(seq.frames - 20, cooling.rises(seq, 1).frames, 1e-4)
    seq.prepared = { cold_frames = 3 }
    assert_close(seq.frames, cooling.rises(seq, 1).frames, 0)
    assert_close(seq.frames, cooling.rises(sequence_of(TIMES), 1).frames, 0)
  end)

  it("starts where the frames before the back wall say, however few there are", function()
    for _, count in ipairs { 4, 60 } do
      local rise = 1 / tl.arange(count):sqrt()
      local curve = 20 + 3 * rise:maximum(0.25) + 0.001 * tl.randn { count }
      assert.near(20, half_space.starting_temperature(rise, curve), 0.02)
    end
  end)

  it("is followed from the first microseconds of a step", function()
    assert_close(2e-3, half_space.rise({ kind = "step" }, tl.tensor { 1e-6 })[1], 0.01)
  end)
end)
