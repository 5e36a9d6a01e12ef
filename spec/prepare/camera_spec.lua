local core = require "thermolua.core"
local heated = require "spec.prepare.heated"
local json = require "thermolua.util.json"
local support = require "spec.support"
local tl = require "thermolua"

local ROWS, COLS, FPS, COLD, WARM, NOISE = 48, 64, 30, 6, 120, 0.03
local LAMPS = tl.linspace(0.8, 1.2, COLS):reshape { 1, COLS } + tl.zeros { ROWS, 1 }
local SURFACE = LAMPS * (1 + tl.image.blur(tl.randn({ ROWS, COLS }, { seed = 2 }), 1.5) * 0.15)
local AMBIENT = tl.randn({ ROWS, COLS }, { seed = 3 }) * 0.05 + 20

local function area(images, x, y, width, height)
  local rank = #images:shape()
  return images:slice(rank - 1, y, y + height - 1):slice(rank, x, x + width - 1)
end

-- A flashed half-space with a round defect, whose contrast grows. seen(rise, t) changes the view.
local function flashed(seen, noise, surface)
  local frames = tl.randn({ COLD + WARM, ROWS, COLS }, { seed = 1, dtype = "float32" })
  local defect = tl.labels { rows = ROWS, cols = COLS, shapes = { { x = 40, y = 20, radius = 7 } } }
  for frame = 1, #frames do
    local t, rise = (frame - COLD) / FPS, 0
    if t > 0 then
      local texture = tl.image.blur(surface or SURFACE, math.sqrt(t))
      local contrast = tl.image.blur(defect, 1 + math.sqrt(t)) * math.exp(-1 / t)
      rise = texture * (1 + contrast) * (3 / math.sqrt(t))
      rise = seen and seen(rise, t) or rise
    end
    frames[frame] = frames[frame] * (noise or NOISE) + AMBIENT + rise
  end
  return frames
end

local function timed(frames)
  return tl.sequence(frames, { fps = FPS })
end

local PLAIN = flashed()
local CLEAN = timed(PLAIN):prepare()

local function rounded(frames, step)
  return (frames / step):round() * step
end

describe("a camera without faults", function()
  it("has only its cold frames subtracted, bit for bit", function()
    local cold = PLAIN:slice(1, 1, COLD):to("float64"):mean(1):to "float32"
    assert.equal(0, (PLAIN:slice(1, COLD + 1, #PLAIN) - cold - CLEAN.frames):abs():max())
    local done = CLEAN.prepared
    assert.same(
      { 0, 0, {}, {} },
      { done.motion_px, done.quantum, done.shutter_steps, done.dropped_frames }
    )
    assert.is_nil(CLEAN.measured)
  end)

  it("is not moved by an edge that wanders, or by a pattern that comes from below", function()
    local edge = tl.linspace(1, COLS, COLS):gt(30) + tl.zeros { ROWS, 1 }
    local wandering = flashed(function(rise, t)
      return rise * (1 - 0.4 * tl.image.blur(tl.image.shift(edge, t, 0, { border = "nearest" }), 1))
    end, NOISE, LAMPS)
    assert.equal(0, timed(wandering):check().motion_px)
    local below = tl.image.blur(tl.randn({ ROWS, COLS }, { seed = 9 }), 3)
    local patterned = flashed(function(rise, t)
      return rise + below * t
    end)
    assert.equal(0, timed(patterned):check().motion_px)
  end)
end)

describe("the shift of one frame", function()
  local picture = SURFACE - LAMPS
  local function measure(frame)
    local pair = tl.stack { picture, frame }
    return table.unpack(
      core.measure_motion(pair, pair[1], { 2 }, { 2 }, tl.ones { ROWS, COLS })[1]:totable()
    )
  end

  it("is exact without noise, but is never taken to be", function()
    local x, y, x_variance =
      measure(tl.image.blur(tl.image.shift(picture, 0.4, -0.7, { border = "nearest" }), 0.7))
    assert.near(0.4, x, 0.02)
    assert.near(-0.7, y, 0.02)
    assert.is_true(x_variance > 0.01 ^ 2)
  end)

  it("does not swing off where a fine texture lasts while a coarse one spreads", function()
    local fine = tl.randn({ ROWS, COLS }, { seed = 5 })
    local coarse = 10 * tl.image.blur(tl.randn({ ROWS, COLS }, { seed = 6 }), 2)
    local later = tl.image.shift(fine + tl.image.blur(coarse, 4), 0.2, 0, { border = "nearest" })
    local pair = tl.stack { fine + coarse, later }
    assert.near(
      0.2,
      core.measure_motion(pair, pair[1], { 2 }, { 2 }, tl.ones { ROWS, COLS })[1][1],
      0.1
    )
  end)

  it("is unknown in noise, and in another picture", function()
    for seed = 10, 19 do
      local noise = tl.randn({ ROWS, COLS }, { seed = seed })
      assert.equal(math.huge, (select(3, measure(noise))))
      assert.equal(math.huge, (select(3, measure(tl.image.blur(noise, 2)))))
    end
  end)

  it("is measured by a few marks on a surface with no texture", function()
    local marks = tl.zeros { ROWS, COLS }
    for index = 0, 5 do
      area(marks, 7 + 10 * index, 9 + 10 * (index % 3), 3, 3):assign(1)
    end
    marks = tl.image.blur(marks, 1)
    local moved = tl.image.shift(marks, 0.3, 0, { border = "nearest" })
    local pair = tl.stack { marks, moved } + tl.randn({ 2, ROWS, COLS }, { seed = 5 }) * 0.01
    assert.near(
      0.3,
      core.measure_motion(pair, pair[1], { 2 }, { 2 }, tl.ones { ROWS, COLS })[1][1],
      0.05
    )
  end)

  it("is less certain under a smooth pattern than under noise of the same size", function()
    local noise = tl.randn({ ROWS, COLS }, { seed = 6 })
    local smooth = tl.image.blur(noise, 1.5)
    local _, _, under_noise = measure(picture + noise * 0.03)
    local _, _, under_pattern = measure(picture + smooth * (0.03 / smooth:std()))
    assert.is_true(under_pattern > 10 * under_noise)
    assert.is_true(under_noise < 0.1 ^ 2)
  end)

  it("is unknown, and not doubtful, where the picture is lost in noise", function()
    local noise = tl.randn({ ROWS, COLS }, { seed = 7 })
    assert.equal(math.huge, (select(3, measure(picture + noise * 0.25))))
  end)
end)

describe("a moving camera", function()
  local function moving(path, surface)
    return timed(flashed(function(rise, t)
      local x, y = path(t - 1 / FPS)
      return tl.image.shift(rise, x, y, { border = "nearest" })
    end, NOISE, surface))
  end
  local function error_of(seq)
    return area(seq.frames - CLEAN.frames, 8, 8, COLS - 16, ROWS - 16):std()
  end

  for name, case in pairs {
    vibrates = {
      0.42,
      function(t)
        return 0.3 * math.sin(40 * t), 0.3 * math.sin(23 * t)
      end,
    },
    drifts = {
      2,
      function(t)
        return 0.4 * t, -0.3 * t
      end,
    },
    ["is knocked"] = {
      5,
      function(t)
        return t > 0.5 and 4 or 0, t > 0.5 and -3 or 0
      end,
    },
  } do
    it("is steadied if it " .. name, function()
      local seq = moving(case[2]):prepare()
      assert.near(case[1], seq.prepared.motion_px, 0.1 + 0.15 * case[1])
      assert.is_true(error_of(seq) < 1.6 * NOISE)
      assert.is_true(
        (seq.frames - CLEAN.frames):slice(1, 1, 10):slice(2, 8, 40):slice(3, 8, 56):std() < NOISE
      )
    end)
  end

  it("has not measured what it carried out of the frame", function()
    local seq = moving(function(t)
      return t > 0.5 and 2.6 or 0, 0
    end):prepare()
    assert.equal(0, area(seq.measured, COLS - 2, 1, 3, ROWS):max())
    assert.equal(1, area(seq.measured, 2, 2, COLS - 5, ROWS - 2):min())
    assert.equal(1, seq.frames:isfinite():min())
  end)

  it("is steadied under a lamp, whose first frames show nothing", function()
    local rises = heated.rises({ kind = "step", start_s = 0.55, lag_s = 1 }, {}, 10, 80)
    local frames = tl.randn({ 80, ROWS, COLS }, { seed = 1 }) * NOISE
    for frame, rise in ipairs(rises) do
      local seen = tl.image.shift(SURFACE, frame / 40, 0, { border = "nearest" })
      frames[frame] = frames[frame] + seen * (10 * rise)
    end
    assert.near(1.85, tl.sequence(frames, { fps = 10 }):check().motion_px, 0.2)
  end)

  it("is not seen in what remains once the texture has faded", function()
    local below = tl.image.shift(tl.image.blur(SURFACE - LAMPS, 1.5), 2, 0, { border = "nearest" })
    local frames = flashed(function(rise, t)
      return t < 1 and rise or LAMPS * rise:mean() + below * 0.7
    end, NOISE, LAMPS + (SURFACE - LAMPS) * 0.5)
    assert.equal(0, timed(frames):check().motion_px)
  end)

  it("is noticed by a faint texture", function()
    local seq = moving(function(t)
      return 0.3 * math.sin(40 * t), 0
    end, LAMPS + (SURFACE - LAMPS) * 0.2)
    assert.near(0.3, seq:check().motion_px, 0.15)
  end)
end)

describe("a torn frame", function()
  for name, filler in pairs {
    zeros = function()
      return 0
    end,
    NaN = function()
      return 0 / 0
    end,
    ["the frame before"] = function(frames, frame)
      return area(frames[frame - 1], 20, 30, 40, 1):clone()
    end,
  } do
    it("is dropped if part of a row holds " .. name, function()
      local frames = PLAIN:clone()
      for _, frame in ipairs { 3, 50, #frames } do
        area(frames[frame], 20, 30, 40, 1):assign(filler(frames, frame))
      end
      assert.same({ 3, 50, #frames }, timed(frames):check().torn_frames)
      local seq = timed(frames):prepare()
      assert.same(
        { { 3, 50, #frames }, 0 },
        { seq.prepared.dropped_frames, seq.prepared.repaired_pixels }
      )
      assert.is_nil(seq.measured)
    end)
  end

  it("is dropped if a row is left over from any older frame, also across a defect", function()
    local frames = PLAIN:clone()
    for frame, age in pairs { [3] = 2, [COLD + 1] = 3, [20] = 12, [100] = 99, [#frames] = 2 } do
      area(frames[frame], 1, 20, COLS, 1):assign(area(PLAIN[frame - age], 1, 20, COLS, 1))
    end
    assert.same({ 3, COLD + 1, 20, 100, #frames }, timed(frames):check().torn_frames)
  end)

  it("is found twice in a row, beside a masked background and in coarse values", function()
    local frames = rounded(PLAIN, 1)
    area(frames, 1, 1, 20, ROWS):assign(0)
    area(frames:slice(1, 50, 51), 1, 10, COLS, 2):assign(0)
    assert.same({ 50, 51 }, timed(frames):check().torn_frames)
  end)

  it("is dropped if its mean stands alone", function()
    local frames = PLAIN:clone()
    frames[40] = frames[40] + 3
    assert.same({ 40 }, timed(frames):prepare().prepared.dropped_frames)
  end)

  it("is not seen in the last digits of a smooth picture", function()
    local frames = tl.zeros({ 30, 8, 40 }, "float32")
    for frame = 1, #frames do
      frames[frame] = 300 + 1 / frame
      area(frames[frame], 40, 1, 1, 8):assign(300.01 + 1 / frame * (frame < 30 and 1 or 1.04))
    end
    area(frames[30], 1, 1, 39, 8):assign(300.02)
    assert.same({}, timed(frames):check().torn_frames)
  end)

  it("is not seen where a video's packing leaves blocks as they were", function()
    local frames = PLAIN:clone()
    for frame = 30, #frames, 3 do
      area(frames[frame], 1, 9, 32, 8):assign(area(frames[frame - 1], 1, 9, 32, 8):clone())
    end
    assert.same({}, timed(frames):check().torn_frames)
  end)
end)

describe("the shutter", function()
  local STEP = tl.randn({ ROWS, COLS }, { seed = 4 }) * 0.06 + LAMPS * 0.8

  local function closed(frames, first, count, step)
    frames = frames:clone()
    for frame = first + 1, #frames do
      frames[frame] = frame <= first + count and frames[first] or frames[frame] + step
    end
    return frames
  end
  local function late_error(seq)
    return (seq.frames:slice(1, #seq - 9, #seq) - CLEAN.frames:slice(1, WARM - 9, WARM)):mean(1)
  end

  for name, count in pairs { ["after frozen frames"] = 10, ["with none"] = 0 } do
    it("has its step taken off " .. name .. ", the pattern too", function()
      local seq = timed(closed(PLAIN, 70, count, STEP)):prepare()
      local steps = seq.prepared.shutter_steps
      assert.same({ 1, 71 + count, WARM - count }, { #steps, steps[1].frame, #seq })
      assert.near(0.8, steps[1].height, 0.005)
      assert.is_true((late_error(seq) ^ 2):mean() < 0.02 ^ 2)
      assert.near(0, area(late_error(seq), 37, 17, 7, 7):mean(), 0.015)
    end)
  end

  it("may close twice, or without a step", function()
    local seq = timed(closed(closed(PLAIN, 50, 4, STEP), 90, 4, -STEP * 2)):prepare()
    assert.near(-1.6, seq.prepared.shutter_steps[2].height, 0.02)
    assert.is_true((late_error(seq) ^ 2):mean() < 0.03 ^ 2)
    assert.is_true(late_error(timed(closed(PLAIN, 70, 10, 0)):prepare()):std() < 0.006)
  end)

  it("leaves a defect that appears while it is closed", function()
    local frames = closed(PLAIN, 70, 10, STEP)
    local defect = area(frames:slice(1, 81, #frames), 10, 30, 8, 8)
    defect:assign(defect + 2)
    assert.is_true(area(late_error(timed(frames):prepare()), 10, 30, 8, 8):min() > 1)
  end)

  it("may be closed during the flash", function()
    local seq = timed(closed(PLAIN, COLD - 2, 4, 0)):prepare()
    assert.same({ "flash", {} }, { seq.excitation.kind, seq.prepared.shutter_steps })
    assert.near(3 / FPS, seq.times[1], 0.002)
  end)

  it("outdates the cold frames before it", function()
    local seq = timed(closed(tl.concat { PLAIN:slice(1, 1, 4), PLAIN }, 2, 3, STEP)):prepare()
    assert.same({ 1, 2, 3, 4, 5 }, seq.prepared.dropped_frames)
    assert.near(0, late_error(seq):mean(), 0.002)
  end)

  it("is reported, and left alone, too soon after the flash", function()
    local health = timed(closed(PLAIN, COLD + 4, 15, 0)):check()
    assert.same({ { frame = COLD + 20 } }, json.decode(json.encode(health)).shutter_steps)
    assert.matches("shutter +left at frame 26", tostring(health))
  end)

  it("is not the lamp's reflection, which jumps too", function()
    local pulse = { kind = "pulse", start_s = 0.93, duration_s = 5 }
    local seq = heated.recording(pulse, { reflection = 4 }, { fps = 10, frames = 150 }):prepare()
    assert.same({ "pulse", {} }, { seq.excitation.kind, seq.prepared.shutter_steps })
  end)

  it("drops a lone repeat of a frame that should have changed", function()
    assert.same({ 11 }, timed(closed(PLAIN, 10, 1, 0)):prepare().prepared.dropped_frames)
  end)
end)

describe("what was never measured", function()
  it("is any hole of three pixels across, but no thinner one", function()
    local frames, expected = PLAIN:clone(), tl.ones { ROWS, COLS }
    for _, hole in ipairs { { 1, 1, 2, ROWS }, { 10, 10, 30, 3 } } do
      area(frames, table.unpack(hole)):assign(0 / 0)
      area(expected, table.unpack(hole)):assign(0)
    end
    area(frames, 50, 1, 2, ROWS):assign(0 / 0)
    area(frames:slice(1, 60, 80), 20, 30, 5, 5):assign(0 / 0)
    area(expected, 20, 30, 5, 5):assign(0)
    local seq = timed(frames):prepare()
    assert.same(expected:totable(), seq.measured:totable())
    assert.same({ WARM, 1 }, { #seq, seq.frames:isfinite():min() })
    assert.equal(2 * ROWS + 90 + 25, timed(frames):check().unmeasured_pixels)

    local part = seq:crop({ x = 9, y = 9, width = 6, height = 6 }):bin { pixels = 2 }
    assert.same({ { 0, 0, 0 }, { 0, 0, 0 }, { 1, 1, 1 } }, part.measured:totable())
    local path = support.folder() .. "/holes.mat"
    seq:save(path)
    local again = tl.read(path, { crop = { x = 2, y = 9, width = 2, height = 1 } })
    assert.same({ { 0, 1 } }, again.measured:totable())
  end)

  for name, value in pairs {
    ["a counter"] = function(frame)
      return frame / 64 + tl.zeros { 1, 8 }
    end,
    ["a time stamp"] = function(frame)
      return (tl.rand({ 1, 8 }, { seed = frame }) * 256):floor()
    end,
  } do
    it("includes the pixels of " .. name, function()
      local frames = PLAIN:clone()
      for frame = 1, #frames do
        area(frames[frame], 1, ROWS, 8, 1):assign(value(frame))
      end
      local seq = timed(frames):prepare()
      assert.same({ 8, 0 }, { (1 - seq.measured):sum(), area(seq.measured, 1, ROWS, 8, 1):max() })
      assert.equal(8, timed(frames):check().faults.counter)
      assert.near(CLEAN.times[1], seq.times[1], 1e-4)
      support.assert_close(CLEAN.frames, seq.frames, 0.1)
    end)
  end

  it("includes pixels that are saturated for long, which cost no frames", function()
    local frames = PLAIN:clone()
    local hot = area(frames:slice(1, COLD + 1, 60), 5, 5, 6, 6)
    hot:assign(60)
    local seq = timed(frames):prepare()
    assert.same({ WARM, 36, 0 }, { #seq, (1 - seq.measured):sum(), seq.measured[7][7] })
  end)
end)

describe("rounded values", function()
  for _, step in ipairs { 0.01, 0.1, 25 / 255, 1 } do
    it(("show their step of %.3g, and no fault"):format(step), function()
      for _, frames in ipairs {
        PLAIN,
        flashed(nil, 0),
        flashed(nil, NOISE, tl.ones { ROWS, COLS }) - AMBIENT,
      } do
        local seq = timed(rounded(frames, step))
        local health, done = seq:check(), seq:prepare().prepared
        assert.near(step, done.quantum, step / 100)
        assert.same(
          { {}, {}, 0 },
          { health.frozen_frames, health.repeated_frames, health.dead_pixels }
        )
        assert.same(
          { COLD, {}, {}, 0 },
          { done.cold_frames, done.dropped_frames, done.shutter_steps, done.motion_px }
        )
      end
    end)
  end

  it("still show frames that are frozen", function()
    local frames = rounded(PLAIN, 0.1)
    frames:slice(1, 71, 75):assign(frames[70]:clone())
    assert.same({ 71, 72, 73, 74, 75 }, timed(frames):prepare().prepared.dropped_frames)
  end)

  it("are not seen in values without noise", function()
    assert.equal(0, timed(flashed(nil, 0)):check().quantum)
  end)
end)
