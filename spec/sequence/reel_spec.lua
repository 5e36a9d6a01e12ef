-- Whatever takes a reel gives the bits that it gives for the stack, however small the batches.
local core = require "thermolua.core"
local json = require "thermolua.util.json"
local reels = require "thermolua.sequence.reel"
local sequence = require "thermolua.sequence"
local support = require "spec.support"
local tl = require "thermolua"

-- The reel, and the numbers of frames that it has been asked for: in all, at most, and last.
local function reel_of(stack, batch)
  local asked, fill = { all = 0, most = 0 }, reels.of(stack).fill
  return reels.new(stack:shape(), batch, function(numbers, out)
    for index = 2, #numbers do
      assert(numbers[index] > numbers[index - 1], "the numbers must rise")
    end
    asked.all, asked.most = asked.all + #numbers, math.max(asked.most, #numbers)
    asked.last = #numbers
    fill(numbers, out)
  end),
    asked
end

local function assert_same_bits(expected, actual)
  assert.same(expected:shape(), actual:shape())
  assert.equal(0, (expected:ne(actual) - expected:isnan() * actual:isnan()):sum())
end

describe("a reel", function()
  local STACK = tl.randn({ 23, 50, 45 }, { seed = 1 }):to "float32"

  it("gives frames, runs of them and batches, as its stack does", function()
    local reel = reel_of(STACK, 4)
    assert.same({ 23, STACK:shape() }, { #reel, reel:shape() })
    assert_same_bits(STACK[7], reel[7])
    assert_same_bits(STACK:slice(1, 5, 20)[3], reel:slice(1, 5, 20)[3])
    local numbers, firsts = { 1, 2, 3, 9, 11, 12, 22, 23 }, {}
    local taken = STACK:take(1, numbers)
    assert_same_bits(taken, reel:take(1, numbers))
    for batch, first in reels.batches(reel, numbers) do
      firsts[#firsts + 1] = first
      assert_same_bits(taken:slice(1, first, first + 3), batch)
    end
    assert.same({ 1, 5 }, firsts)
  end)

  it("is changed batch by batch, and leaves its source as it was", function()
    local source = STACK:clone()
    local changed = reels.changed(source, function(batch, places)
      batch:assign(batch + tl.tensor(places):reshape { #places, 1, 1 })
    end, { 4, 8, 9 })
    support.assert_close(STACK[9] + 3, changed[3], 1e-7)
    assert_same_bits(STACK, source)
  end)

  it("is averaged over spans and weighed, as plain sums do it", function()
    local ends, weights = { 1, 2, 12, 13, 21 }, tl.randn({ 3, 23 }, { seed = 2 })
    local means, sums = core.span_means(STACK, ends), core.weigh_frames(STACK, weights)
    for span, last in ipairs(ends) do
      local plain = STACK:slice(1, (ends[span - 1] or 0) + 1, last):to("float64"):mean(1)
      support.assert_close(plain, means[span], 1e-7)
    end
    local plain = weights:matmul(STACK:to("float64"):reshape { 23, 50 * 45 })
    support.assert_close(plain:reshape { 3, 50, 45 }, sums, 1e-7)
    for _, batch in ipairs { 1, 10, 23 } do
      assert_same_bits(means, core.span_means(reel_of(STACK, batch), ends))
      assert_same_bits(sums, core.weigh_frames(reel_of(STACK, batch), weights))
    end
    support.assert_raises(function()
      core.span_means(STACK, { 3, 3 })
    end, "must rise")
  end)

  it("passes on an error in its source", function()
    local broken = reels.new(STACK:shape(), 9, function()
      error("the disk is gone", 0)
    end)
    support.assert_raises(function()
      core.span_means(broken, { 23 })
    end, "the disk is gone")
  end)
end)

describe("a simulated recording with every fault of a camera, as a reel", function()
  local seq = tl.simulate {
    rows = 60,
    cols = 72,
    frames = 150,
    cold_frames = 12,
    thickness_mm = 3,
    texture = 0.06,
    drift_px = 1.5,
    dead_pixels = 5,
    defects = { { shape = "circle", x = 30, y = 28, size_mm = 14, depth_mm = 0.7 } },
  }
  local frames = seq.frames
  frames:slice(1, 90, 150):assign(frames:slice(1, 90, 150) + 0.4) -- the shutter closed
  frames:slice(1, 85, 89):assign(frames[84])
  frames[40][20] = 0 -- torn
  frames[120][33] = frames[21][33]
  frames[55]:slice(1, 50, 54):slice(2, 5, 9):assign(0 / 0)
  frames:slice(1, 63, 64):slice(2, 10, 10):slice(3, 50, 50):assign(80) -- blinking
  frames:slice(1, 13, 50):slice(2, 4, 9):slice(3, 60, 65):assign(90) -- saturated
  frames:slice(2, 60, 60):slice(3, 1, 8):assign(tl.arange(150):reshape { 150, 1, 1 } / 8)
  seq.saturation = 90
  local health, prepared = seq:check(), seq:prepare()

  it("has them all", function()
    assert.same({ 40, 120 }, health.torn_frames)
    assert.same({ 85, 86, 87, 88, 89 }, health.frozen_frames)
    assert.same({ 8, 90 }, { health.faults.counter, health.shutter_steps[1].frame })
    assert.is_true(health.faults.blinking > 0 and health.faults.dead > 0 and health.motion_px > 1)
    assert.same({ 0, 0 }, { prepared.measured[52][7], prepared.measured[6][62] })
  end)

  for _, batch in ipairs { 9, 31 } do
    it(("is checked, prepared and searched alike in batches of %d"):format(batch), function()
      local reel, asked = reel_of(frames, batch)
      local streamed = sequence.derive(seq, { frames = reel })
      assert.equal(json.encode(health), json.encode(streamed:check()))
      streamed = streamed:prepare()
      assert.is_true(reels.is_reel(streamed.frames))
      assert_same_bits(prepared.frames, reels.whole(streamed.frames))
      assert_same_bits(prepared.measured, streamed.measured)
      local expected, found = tl.detect(prepared), tl.detect(streamed)
      assert_same_bits(expected.map, found.map)
      assert_same_bits(expected.defects[1].curve.defect, found.defects[1].curve.defect)
      assert.equal(batch, asked.most)
    end)
  end
end)

describe("a wide hole in all the cold frames", function()
  it("is unmeasured, though no frame that is kept has it", function()
    local seq = tl.simulate { rows = 24, cols = 28, frames = 40, cold_frames = 4, defects = {} }
    seq.frames:slice(1, 1, 4):slice(2, 8, 12):slice(3, 8, 12):assign(0 / 0)
    assert.equal(0, seq:prepare().measured[10][10])
  end)
end)

describe("the passes of a check", function()
  -- Noise with long tails and coarse values puts many pixels and rows on the edge of each rule.
  it("have the frames round each at hand, wherever a batch ends", function()
    for count = 1, 40 do
      local frames = (tl.randn({ count, 14, 20 }, { seed = count }) ^ 5):round():to "float32"
      frames:slice(2, 1, 7):assign(tl.randn({ count, 7, 20 }, { seed = 50 + count }) ^ 3)
      local list, good = {}, tl.zeros({ 14, 20 }, "float32")
      for frame = 1, count do
        list[#list + 1] = frame % 11 ~= 0 and frame or nil
        if frame % 5 < 2 or frame % 7 == 0 then
          frames[frame][4] = -9
        end
      end
      local function findings(source)
        local _, counts, faults = core.pixel_faults(source, list)
        local torn = { core.torn_frames(source, list, 0) }
        return { core.frame_levels(source, good), core.find_quantum(source), counts, faults, torn }
      end
      assert.equal(json.encode(findings(frames)), json.encode(findings(reel_of(frames, 9))))
    end
  end)

  it("have enough frames before the last one, where it begins a batch", function()
    local list = tl.arange(10):totable()
    local reel, asked = reel_of(tl.randn({ 10, 14, 20 }, { seed = 1 }):to "float32", 9)
    core.torn_frames(reel, list, 0)
    assert.is_true(asked.last >= 5)
    core.pixel_faults(reel, list)
    assert.is_true(asked.last >= 4)
    core.cold_picture(reel, list)
    assert.equal(2, asked.last)
  end)

  it("do not sample in step with a camera that sends each picture twice", function()
    local pictures = (tl.randn({ 257, 16, 16 }, { seed = 1 }) * 3):round():to "float32"
    local frames = pictures:take(1, (tl.arange(512) / 2):floor() + 1)
    assert.near(1, core.find_quantum(frames), 1e-6)
  end)

  local function frames_read(frames)
    local reel, asked = reel_of(frames, 200)
    sequence.derive(tl.sequence(frames, { fps = 100 }), { frames = reel }):check()
    return asked.all / #frames
  end

  it("are four and some samples, also where coarse values recur by chance", function()
    local plain = tl.simulate { rows = 24, cols = 32, frames = 3000, fps = 300, defects = {} }
    assert.is_true(frames_read(plain.frames) < 4.5)
    local coarse = (tl.randn({ 3000, 24, 32 }, { seed = 1 }) * 0.22):round():to "float32"
    assert.is_true(frames_read(coarse) < 5)
  end)
end)

describe("the search for torn frames", function()
  it("holds under 100 MB for 40,000 of them #slow", function()
    local run = support.run_lua [[
      local reels = require "thermolua.sequence.reel"
      local frames = reels.new({ 40000, 128, 128 }, 100, function(_, out)
        out:assign(0 / 0)
      end)
      local function kilobytes()
        return io.open("/proc/self/status"):read("a"):match "VmHWM:%s*(%d+)"
      end
      local all, before = tl.arange(#frames):totable(), kilobytes()
      require("thermolua.core").torn_frames(frames, all, 0)
      print(kilobytes() - before)]]
    assert.is_true(tonumber(run.stdout) < 100000)
  end)
end)
