local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local shots = require "thermolua.model.shot"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_within = support.assert_close, recordings.assert_within
local x, y, ones = recordings.grid(32, 40)
local PER_MM = 1 / math.sqrt(0.5)

local function last_of(stack)
  return stack[#stack]
end

describe("a shot", function()
  it("leaves of a thick plate only noise of the size that it states, under any heating", function()
    for name, heating in pairs(recordings.HEATINGS) do
      local shot = recordings.shot {
        excitation = heating,
        thickness_mm = 8,
        heat_loss = 8,
        pixel_mm = 3,
        stripes_k = 0,
      }
      local _, scatter = pixels.spread(shot.contrast[4] * shot.noise.precision, ones)
      assert.near(0, last_of(shot.contrast):mean(), 0.02, name)
      assert_within(0.8, scatter / shot.noise.deviations[4], 1.6)
    end
  end)

  it("has the contrast of the back wall's echoes, whatever the lamps and the texture", function()
    local shot = recordings.shot { mottle = 0.03, uneven_heating = 0.2 }
    local echo = (-(2 * PER_MM) ^ 2 / shot.timing.times):exp()
    assert_close((1 + 2 * echo + 2 * echo ^ 4):log(), shot.contrast:mean(3):mean(2), 0.04)
    assert.near(0, last_of(shot.contrast):std(), 0.016)
    assert_close(2 * PER_MM, shot.wall:median(), 0.015)
    assert_close(pixels.blur(shot.surface.first, 1), shot.noise.precision, 0.15)
  end)

  it("fits the plate to the commonest even area, or to what it is told is sound", function()
    local design = { thickness_mm = 1.2 + 0.8 * x:gt(14), pixel_mm = 2 }
    local shot = recordings.shot(design)
    assert_close(2 * PER_MM, shot.fit.plate.wall, 0.02)
    assert.equal(0, (shot.ordinary * x:lt(18)):sum())
    assert_close(1.2 * PER_MM, shot.wall[16][5], 0.03)
    assert_close(1.2 * PER_MM, recordings.shot(design, nil, nil, x:le(14)).fit.plate.wall, 0.02)
    assert_close(shot.wall, recordings.shot(design, nil, nil, 0 * x).wall, 0)
  end)

  it(
    "takes the commonest of two even states, not a blend, and none of a mark's surroundings",
    function()
      local mark = (x - 32):abs():lt(3) * (y - 16):abs():lt(3)
      local design =
        { thickness_mm = 1.2 + 0.8 * x:gt(17), absorptivity = 1 - 0.4 * mark, pixel_mm = 4 }
      local shot = recordings.shot(design)
      assert_within(0, (shot.ordinary * x:le(17)):sum() * (shot.ordinary * x:gt(17)):sum(), 0)
      assert.near(shot.sure:sum() / 8, shot.ordinary:sum(), 2)
    end
  )

  it("does not take noise for unevenness", function()
    local function wall_error(noise_k)
      local design = { noise_k = noise_k, pixel_mm = 0.8, rows = 48, cols = 64 }
      return recordings.shot(design).fit.errors.wall
    end
    assert_close(wall_error(0.01), wall_error(0.4), 0.2)
  end)

  it("takes out what the lamp or the camera does to every pixel alike", function()
    local seq = recordings.simulate { thickness_mm = 8, pixel_mm = 3, noise_k = 0.01 }
    seq.frames[1] = 1.06 * seq.frames[1]
    local contrast = shots.explain(seq, recordings.KNOWN).contrast
    assert.near(0, contrast:mean(3):mean(2):abs():max(), 0.004)
  end)

  it("is unsure of a far wall by what it does not know of the loss of heat", function()
    local shot = recordings.shot { thickness_mm = 3, ideal = true, heat_loss = 8, pixel_mm = 3 }
    assert_within(0.005, shot.wall_error:median(), 0.05)
  end)

  it("keeps to even pixels though most are on a slope, and is less sure if all are", function()
    local even = recordings.shot { thickness_mm = 1.2 + 0.04 * (x - 14):maximum(0), pixel_mm = 2 }
    assert_close(1.2 * PER_MM, even.fit.plate.wall, 0.03)
    local wedge = recordings.shot { thickness_mm = 1 + 0.02 * x, pixel_mm = 2 }
    assert.is_true(wedge.fit.errors.wall > 1.5 * even.fit.errors.wall)
  end)

  it("doubts the surroundings of a mark and of the rim, and is sure elsewhere", function()
    local mark = (x - 12):abs():lt(3) * (y - 16):abs():lt(3)
    local shot = recordings.shot { absorptivity = 1 - 0.4 * mark, pixel_mm = 2 }
    assert.same({ 1, 0, 1 }, { shot.part[16][12], shot.sure[16][12], shot.sure[16][30] })
    local doubt = last_of(shot.doubt)
    assert.is_true(doubt[16][12] > 0.02 and doubt[16][40] > 1e-3 and doubt[16][28] < 3e-4)
  end)

  it("doubts everything a little after glare, and then seeks no reflection", function()
    local glow = 0.6 * (-((x - 20) ^ 2 + (y - 16) ^ 2) / 100):exp()
    local design = { fps = 30, frames = 125, pixel_mm = 3, afterglow_k = glow, noise_k = 0.01 }
    local seq = recordings.simulate(design)
    local shot = shots.explain(seq, recordings.KNOWN)
    assert.equal(1, shot.reflection.mask[16][20])
    assert.near(0, shot.contrast[8]:std(), 0.004) -- The glow is a tenth of the rise there.
    assert.is_true(shot.doubt[8][16][20] > 0.002)
    seq.frames[1] = seq.frames[1] * (1 + 0.05 * recordings.texture(32, 40))
    shot = shots.explain(seq, recordings.KNOWN)
    assert.is_nil(shot.reflection)
    assert.is_true(shot.doubt:min() > 9e-4)
  end)

  it("doubts the contour lines of coarse values, unless noise or cooling evens them out", function()
    local function doubt(noise_k)
      local design =
        { ideal = true, uneven_heating = 0.1, noise_k = noise_k, quantisation_k = 0.25 }
      return recordings.shot(design).doubt:slice(2, 16, 16):slice(3, 20, 20):flatten()
    end
    local quiet = doubt(0.01)
    assert_within(0.01, last_of(quiet), 0.04) -- a step over sqrt(12) is 2.5% of the last rise
    assert.near(0, quiet[2], 0.002)
    assert.is_true(last_of(doubt(0.2)) < last_of(quiet) / 3)
  end)

  it("doubts coarse values the more where the part is dimmer", function()
    local design =
      { ideal = true, emissivity = (0.03 * x):exp(), quantisation_k = 0.5, pixel_mm = 4 }
    local doubt = last_of(recordings.shot(design).doubt)[16]
    assert_close(math.exp(0.03 * 16), doubt[12] / doubt[28], 0.05)
  end)

  it("levels the dome of a coupon that heat has crossed", function()
    local seq = recordings.simulate { pixel_mm = 0.5, uneven_heating = 0 }
    local bowl = ((x - 20.5) / 20) ^ 2 + ((y - 16.5) / 16) ^ 2
    seq.frames = seq.frames * (-0.015 * pixels.each(seq.times) * bowl):exp()
    assert.near(0, last_of(shots.explain(seq, recordings.KNOWN).contrast):std(), 0.018)
    local lossy = recordings.shot { pixel_mm = 0.5, heat_loss = 50 } -- as its edges make it seem
    assert_close(0.05, lossy.fit.plate.loss, 0.1)
  end)

  it("stays finite where a patch falls below its starting temperature", function()
    local seq = recordings.simulate()
    seq.frames:slice(1, 30, 60):slice(2, 5, 12):slice(3, 5, 12):assign(-1)
    assert.is_true(shots.explain(seq, recordings.KNOWN).contrast:isfinite():all())
  end)

  it("says why it cannot be explained", function()
    local function reason(change)
      local seq = recordings.simulate { rows = 16, cols = 16 }
      return select(2, shots.explain(change(seq) or seq, {}))
    end
    assert.equal(
      shots.REASONS.no_heating,
      reason(function(seq)
        seq.excitation = { kind = "none" }
      end)
    )
    assert.equal(
      shots.REASONS.no_time_base,
      reason(function(seq)
        seq.times, seq.excitation = nil, { kind = "step" }
      end)
    )
    assert.equal(
      shots.REASONS.few_frames,
      reason(function(seq)
        return seq:range(1, 7)
      end)
    )
    assert.is_nil(reason(function(seq)
      return seq:range(1, 8)
    end))
    for _, factor in ipairs { -tl.arange(60), 1 + 0.7 * (tl.arange(60) / 2):sin() } do
      assert.equal(
        shots.REASONS.no_cooling,
        reason(function(seq)
          seq.frames = seq.frames * pixels.each(factor)
        end)
      )
    end
  end)
end)

describe("the surroundings of damage", function()
  local damage = x:le(10)

  it("are doubted by a share of its contrast, as far as heat has spread", function()
    local shot = { sigmas = tl.tensor { 1, 4 }, surface = { body = ones } }
    local halo = shots.halo(shot, tl.stack { -ones, ones }, damage)
    assert.equal(0, (halo * damage):max())
    assert_close({ 0.3 * 0.106, 0.3 * 0.31 }, { halo[1][16][13], halo[2][16][13] }, 0.08)
    shot.surface.body = x:le(13) -- At the part's edge it piles up.
    assert.is_true(
      shots.halo(shot, tl.stack { ones, ones }, damage)[2][16][13] > 1.5 * halo[2][16][13]
    )
  end)

  it("are kept clear of, unless nothing else is left", function()
    local shot = { sigmas = tl.tensor { 1, 4 } }
    assert_close(x:gt(16), shots.clear_of(shot, ones, damage), 0)
    assert_close(x:gt(10) * x:le(14), shots.clear_of(shot, x:le(14), damage), 0)
  end)

  it("can be left out of the part, but never the whole of it", function()
    local shot = { part = ones, sure = x:le(20) }
    for _, case in ipairs { { 10, x:gt(10) * x:le(20) }, { 30, x:gt(30) }, { 40, x:gt(30) } } do
      shots.leave_out(shot, x:le(case[1]))
      assert_close(x:gt(math.min(case[1], 30)), shot.part, 0)
      assert_close(case[2], shot.sure, 0)
    end
  end)
end)
