local heated = require "spec.prepare.heated"
local support = require "spec.support"
local tl = require "thermolua"

local FPS = 10
local PLATE = { transit = 20, loss = 0.005 }
local PULSE = { kind = "pulse", start_s = 0.93, duration_s = 2.04, lag_s = 0.15 }
local STEP = { kind = "step", start_s = 0.93, lag_s = 0.15 }
local SINE = { kind = "periodic", start_s = 0.93, hz = 0.37, phase = 0 }
local SQUARE = { kind = "periodic", start_s = 0.93, hz = 0.37, phase = math.pi / 2, square = true }

local function shoot(heating, part, shot)
  shot = shot or {}
  shot.fps, shot.frames, shot.noise_k = shot.fps or FPS, shot.frames or 150, shot.noise_k or 0.005
  return heated.recording(heating, part or PLATE, shot)
end

local function assert_heating(expected, found, seconds)
  assert.same({ expected.kind, expected.square }, { found.kind, found.square })
  for _, name in ipairs { "start_s", "duration_s", "lag_s" } do
    assert.near(expected[name] or 0, found[name] or 0, seconds or 0.02)
  end
  assert.near(expected.hz or 0, found.hz or 0, 1e-3)
  assert.near(expected.phase or 0, found.phase or 0, 0.1)
end

local function with_lamp(seq, signal)
  local values = {}
  for frame, time in ipairs(seq.times) do
    values[frame] = signal(time)
  end
  return tl.sequence(seq.frames, { times = seq.times, lamp = tl.tensor(values) })
end

describe("the heating", function()
  for name, heating in pairs { pulse = PULSE, step = STEP, sine = SINE, square = SQUARE } do
    it("is found for a " .. name .. ", whose cold frames are subtracted", function()
      local seq = shoot(heating):prepare()
      assert_heating(heating, seq.excitation)
      assert.same({ 10, 140 }, { seq.prepared.cold_frames, #seq })
      assert.is_nil(seq.prepared.flash)
      assert.near(0.07, seq.times[1], 0.02)
      assert.near(10 * heated.rises(heating, PLATE, FPS, 150)[60], seq.frames[50]:mean(), 0.05)
    end)
  end

  for _, kind in ipairs { "none", "flash", "pulse", "step", "periodic" } do
    it("is of the kind " .. kind .. " on drawn parts, with noise and drift", function()
      for seed = 1, 4 do
        local heating, part, shot = heated.draw(kind, seed)
        local found = heated.recording(heating, part, shot):prepare().excitation
        assert.equal(kind, found.kind)
        assert.near(
          1,
          (found.duration_s or found.hz or 1) / (heating.duration_s or heating.hz or 1),
          0.03
        )
      end
    end)
  end

  it("is told from a drift if it rises by little more than the noise in each frame", function()
    for _, seed in ipairs { 7, 39, 61 } do
      assert.equal("step", heated.recording(heated.draw("step", seed)):prepare().excitation.kind)
    end
  end)

  it("does not count a frame as cold that a flash has barely lit", function()
    local seq = shoot { kind = "flash", start_s = 0.95 }
    seq.frames[10] = seq.frames[10] + 0.3
    assert.same({ 10 }, seq:prepare().prepared.dropped_frames)
  end)

  it("is dated through the lamp's reflection", function()
    assert_heating(
      PULSE,
      shoot(PULSE, { transit = 20, reflection = 0.2 }):prepare().excitation,
      0.03
    )
  end)

  it("is dated through paint, if it is a flash", function()
    local flash, painted = { kind = "flash", start_s = 0.21 }, { transit = 0.11, echo = -0.25 }
    assert_heating(flash, shoot(flash, painted, { fps = 30 }):prepare().excitation, 0.002)
  end)

  it("is a flash if it lasts milliseconds, and then counts from its middle", function()
    local brief = { kind = "pulse", start_s = 0.0105, duration_s = 0.006 }
    local seq = shoot(brief, {}, { fps = 1000 }):prepare()
    assert_heating({ kind = "flash", start_s = 0.0135 }, seq.excitation, 0.0007)
    assert.equal(
      "pulse",
      shoot({ kind = "pulse", start_s = 1, duration_s = 0.5 }):prepare().excitation.kind
    )
  end)

  it("may be a wave from any phase, one that ends, or one that began long ago", function()
    local shifted = { kind = "periodic", start_s = 0.93, hz = 0.37, phase = 2.5 }
    assert_heating(shifted, shoot(shifted):prepare().excitation, 0.03)
    local ending = { kind = "periodic", start_s = 0.93, hz = 0.5, phase = 0, duration_s = 8 }
    assert_heating(ending, shoot(ending):prepare().excitation, 0.2)
    local settled = shoot({ kind = "periodic", start_s = -31, hz = 0.37 }):prepare()
    assert.same({ "periodic", 150 }, { settled.excitation.kind, #settled })
    assert.near(0, ((settled.excitation.start_s + 31) * 0.37 + 0.5) % 1 - 0.5, 0.05)
  end)

  it("is a wave of the right shape and start on a thin plate", function()
    for _, wave in ipairs { SINE, SQUARE } do
      local found = shoot(wave, { transit = 0.5 }):prepare().excitation
      assert_heating(wave, found, 0.01)
    end
  end)

  it("is a wave that began a few periods before the recording, on a thick part", function()
    for _, start_s in ipairs { -2.2, -9 } do
      local wave = { kind = "periodic", start_s = start_s, hz = 0.37 }
      assert_heating(wave, shoot(wave, {}):prepare().excitation)
    end
  end)

  it("is a wave that sets in as its power falls, through its reflection", function()
    local wave = { kind = "periodic", start_s = 1.93, hz = 0.25, phase = -1.8 }
    assert_heating(wave, shoot(wave, { reflection = 0.12 }):prepare().excitation, 0.1)
  end)

  it("is a wave that is dated through the camera's drift, and under paint", function()
    local function drift(share)
      return share / 2
    end
    assert_heating(SINE, shoot(SINE, PLATE, { drift = drift }):prepare().excitation, 0.005)
    assert_heating(SINE, shoot(SINE, { transit = 1, echo = -0.4 }):prepare().excitation)
  end)

  it("is found without noise, times or cold frames", function()
    assert_heating(STEP, shoot(STEP, PLATE, { noise_k = 0 }):prepare().excitation)
    local untimed = tl.sequence(shoot(PULSE).frames):prepare()
    assert.same({ { kind = "pulse" }, 10 }, { untimed.excitation, untimed.prepared.cold_frames })
    local late = shoot(PULSE):range(13):prepare()
    assert.same({ "pulse", 0 }, { late.excitation.kind, late.prepared.cold_frames })
  end)

  it("leaves times alone that count from it", function()
    local times = shoot(STEP).times - 0.935
    local seq = tl.sequence(shoot(STEP).frames, { times = times }):prepare()
    assert.same(times:slice(1, 11, 150):totable(), seq.times:totable())
  end)

  it("keeps its last cold frame if the lamp comes on just before it", function()
    local seq = shoot({ kind = "step", start_s = 0.89, lag_s = 0.15 }):prepare()
    assert.equal(10, seq.prepared.cold_frames)
  end)

  it("is found in any unit and on any clock", function()
    local seq = shoot(PULSE)
    local found = tl.sequence(seq.frames * 1e-9, { times = seq.times * 1e3 + 1.7e9 }):prepare()
    assert.near(2040, found.excitation.duration_s, 10)
  end)

  it("survives cropping, binning, cutting and saving", function()
    local seq, path = with_lamp(shoot(STEP), math.floor):prepare(), support.folder() .. "/step.tif"
    seq:crop({ x = 3, width = 8 }):bin({ pixels = 2, frames = 2 }):range(2):save(path)
    local again = tl.read(path, { frames = { 5, 6 } })
    assert.same({ seq.excitation, { 2, 2 } }, { again.excitation, again.lamp:totable() })
  end)
end)

describe("no heating", function()
  local walk, walked = tl.randn({ 150 }, { seed = 5 }), 0
  for name, drift in pairs {
    noise = function()
      return 0
    end,
    ["a jump"] = function(share)
      return (share < 0.3 and 0 or 5) - share / 5
    end,
    ["one bright frame"] = function(share)
      return share == 0.3 and 20 or 0
    end,
    ["a steady drift"] = function(share)
      return -6 * share
    end,
    ["a camera that settles"] = function(share)
      return math.exp(-5 * share)
    end,
    ["a slow swell"] = function(share)
      return 0.3 * math.sin(3 * share)
    end,
    ["a random walk"] = function(share)
      walked = walked + walk[math.floor(share * 150 + 0.5)]
      return 0.05 * walked
    end,
  } do
    it("is seen in " .. name, function()
      local seq = shoot({ kind = "none" }, {}, { drift = drift, noise_k = 0.03 }):prepare()
      assert.same({ { kind = "none" }, 150 }, { seq.excitation, #seq })
    end)
  end

  it("is seen in one picture, or in a few frames of noise", function()
    local picture = tl.randn { 1, 16, 16 } + tl.zeros { 40, 1, 1 }
    assert.same({ "none", 40 }, { tl.sequence(picture):prepare().excitation.kind, #picture })
    for seed = 1, 40 do
      local noise = tl.randn({ 3 + seed % 4, 16, 16 }, { seed = seed })
      assert.equal("none", tl.sequence(noise):prepare().excitation.kind)
    end
  end)

  it("is seen in a few frames that flicker", function()
    local flashes = 0
    for seed = 1, 60 do
      local count = 3 + seed % 4
      local flicker = tl.randn({ count, 1, 1 }, { seed = 100 + seed })
      local frames = tl.randn({ count, 16, 16 }, { seed = seed }) + flicker
      flashes = flashes + (tl.sequence(frames):prepare().excitation.kind == "none" and 0 or 1)
    end
    assert.equal(0, flashes)
    local cooling = shoot({ kind = "flash", start_s = 0.95 }):range(11, 14)
    assert.equal("flash", cooling:prepare().excitation.kind)
  end)

  it("is seen in frames that were each scaled to their own range", function()
    local frames = shoot({ kind = "flash", start_s = 0.95 }).frames
    frames:slice(2, 1, 4):assign(0)
    frames:slice(2, 13, 16):assign(255)
    assert.equal("none", tl.sequence(frames):prepare().excitation.kind)
  end)
end)

describe("a heating that is given", function()
  it("keeps its numbers, and the rest are found", function()
    local found =
      shoot(PULSE):prepare({ excitation = { kind = "pulse", duration_s = 2.03 } }).excitation
    assert.equal(2.03, found.duration_s)
    assert_heating(PULSE, found)
    assert.same(PULSE, shoot(STEP):prepare({ excitation = PULSE }).excitation)
    assert.equal("step", shoot(PULSE):prepare({ excitation = "step" }).excitation.kind)
    assert.equal(150, #shoot(PULSE):prepare { excitation = "none" })
  end)

  it("may be too short for the frames to show", function()
    local brief = { kind = "pulse", start_s = 0.93, duration_s = 0.02 }
    local given = { excitation = { kind = "pulse", duration_s = 0.02 } }
    assert_heating(brief, shoot(brief):prepare(given).excitation, 0.005)
  end)

  it("is refused if it cannot be used", function()
    local seq = shoot { kind = "none" }
    for message, given in pairs {
      ["give it in excitation"] = { excitation = "periodic" },
      ["not both"] = { excitation = "step", flash = 3 },
      ["before the last frame"] = { excitation = { kind = "step", start_s = 99 } },
    } do
      support.assert_raises(function()
        seq:prepare(given)
      end, message)
    end
    support.assert_raises(function()
      tl.sequence(seq.frames):prepare { excitation = PULSE }
    end, "needs times")
  end)
end)

describe("a lamp's signal", function()
  it("tells a pulse from a flash where the frames cannot", function()
    local brief = { kind = "pulse", start_s = 0.93, duration_s = 0.22 }
    assert.equal("flash", shoot(brief):prepare().excitation.kind)
    local seq = with_lamp(shoot(brief), function(time)
      return time > 0.93 and time < 1.15 and 5 or 0
    end)
    assert_heating(brief, seq:prepare().excitation)
  end)

  it("gives a wave's frequency and phase", function()
    local seq = with_lamp(shoot(SINE, PLATE, { rise_k = 0.5, noise_k = 0.05 }), function(time)
      return time > 0.93 and 1 - math.cos(2 * math.pi * 0.37 * (time - 0.93)) or 0
    end)
    local found = seq:prepare().excitation
    assert.near(0.37, found.hz, 1e-6)
    assert.near(0.93, found.start_s, 1e-3)
  end)

  it("is passed over if the part does not follow it", function()
    for _, signal in ipairs {
      function()
        return 0
      end,
      function(time)
        return time == 5 and 1 or 0
      end,
    } do
      assert_heating(STEP, with_lamp(shoot(STEP), signal):prepare().excitation)
    end
    support.assert_raises(function()
      tl.sequence(tl.zeros { 3, 2, 2 }, { lamp = tl.zeros { 2 } })
    end, "each of the 3 frames")
  end)
end)
