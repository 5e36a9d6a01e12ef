local core = require "thermolua.core"
local recordings = require "spec.model.recordings"
local spans = require "thermolua.model.spans"
local support = require "spec.support"
local tl = require "thermolua"

-- Frames of a constant signal and a noise of 1.
local function curves_of(times, signal)
  local frames = (signal + tl.randn { #times, 24, 24 }):to "float32"
  return { times = times, frames = frames, baseline_known = true, excitation = { kind = "flash" } }
end

describe("spans", function()
  it("lengthen in proportion to the time, and end with the last frame", function()
    local ends = spans.choose(curves_of(tl.arange(100), 1e3))
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 10, 13, 19, 26, 37, 51, 71, 100 }, ends)
  end)

  it("number from 5 to 18, if there are frames for that", function()
    assert.equal(18, #spans.choose(curves_of(tl.arange(30) ^ 4, 1e3)))
    assert.same({ 4, 5, 6, 7, 8 }, spans.choose(curves_of(100 + tl.arange(8), 1e3)))
    assert.same({ 1, 2, 3 }, spans.choose(curves_of(tl.arange(3), 1e3)))
  end)

  it("begin with all frames that are of nearly the same age", function()
    assert.equal(4, spans.choose(curves_of(20 + tl.arange(39), 1e3))[1])
  end)

  it("begin with enough frames to picture the surface, but a twentieth at most", function()
    local times = tl.arange(200)
    local curves = curves_of(times, 17) -- 40 times the noise takes (40 / 17)² frames
    curves.frames:slice(2, 1, 1):slice(3, 1, 1):assign(0 / 0)
    assert.equal(6, spans.choose(curves)[1])
    curves = curves_of(times, 1)
    assert.equal(10, spans.choose(curves)[1])
    curves.baseline_known = false -- The signal is then unknown.
    assert.equal(1, spans.choose(curves)[1])
  end)

  it("hold the means of their frames and times", function()
    local curves, ends = curves_of(tl.arange(6), 0), { 1, 3, 6 }
    support.assert_close(
      (curves.frames[2] + curves.frames[3]) / 2,
      core.span_means(curves.frames, ends)[2],
      1e-6
    )
    local timing = spans.timing(curves, ends)
    assert.same({ 1, 2.5, 5 }, timing.times:totable())
    support.assert_close({ 1, 0.4, 0.2 }, timing.earliness, 1e-12)
  end)

  it("know that a step's rise is made of heat a third as old as the step", function()
    local _, curves = recordings.timing()
    curves.excitation = { kind = "step" }
    local timing = spans.timing(curves, { 1, 29, 30 })
    assert.near(1 / 3, timing.mean_ages[3], 2e-3)
    assert.near(2 / math.sqrt(math.pi), timing.half_space[3], 1e-6)
  end)
end)
