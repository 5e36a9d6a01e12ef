local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local support = require "spec.support"
local tl = require "thermolua"
local walls = require "thermolua.model.walls"

local assert_close = support.assert_close

describe("walls", function()
  local timing = recordings.timing()
  local table = walls.tabulate(timing, { wall = 1, depth = 0.5, resistance = 1 })
  local NOISE = 0 * timing.times + 0.002

  -- The logarithm of a slab's rise over a half-space's, from the sum of its echoes.
  local function contrast_of(wall)
    local sum = 1
    for echo = 1, 40 do
      sum = sum + 2 * (-(echo * wall) ^ 2 / timing.times):exp()
    end
    return pixels.each((sum / sum[1]):log())
  end

  it("are read from the closed form to half a percent, and give it back", function()
    for _, wall in ipairs { 0.3, 0.77, 2, 4.5 } do
      local found = walls.read(table, contrast_of(wall), NOISE)
      assert_close(wall, found[1][1], 0.005)
      assert_close(contrast_of(wall):exp(), walls.curves(table, found), 0.005)
    end
  end)

  it("have an error that is the scatter which noise gives them", function()
    local noisy = contrast_of(2) + 0.002 * tl.randn { #NOISE, 40, 40 }
    local found, error = walls.read(table, noisy:to "float32", NOISE)
    assert_close(found:log():std(), error:mean(), 0.2)
  end)

  it("are read as they first show, whatever comes later", function()
    local contrast = contrast_of(1):minimum(math.log(1.35))
    assert_close(1, walls.read(table, contrast, NOISE)[1][1], 0.01)
    contrast = contrast_of(1):maximum(math.log(1.07)) -- nor by a lesser contrast before
    assert_close(1, walls.read(table, contrast, NOISE)[1][1], 0.02)
  end)

  it("are read where a thin plate has since lost more heat than a thick one", function()
    local lossy = walls.tabulate(timing, { wall = 1, loss = 0.3 })
    assert.is_true(lossy.curves:diff(1):max() > 0.01)
    local thin = 0.3 + tl.zeros({ 1, 1 }, "float32")
    local contrast = walls.curves(lossy, thin):log()
    assert.is_true(lossy.falling:diff(1):max() <= 0)
    assert_close(thin, walls.read(lossy, contrast, NOISE), 0.01)
    assert.is_true(walls.read(lossy, 0 * contrast, NOISE)[1][1] > 5) -- A half-space is not thin.
  end)

  it("reach as far as a contrast shows, and the table a little further than the least", function()
    local function furthest(contrast)
      return math.sqrt(timing.times[#NOISE] * math.log(2 / contrast))
    end
    assert_close(furthest(0.05), walls.reach(table, 0.05), 0.03)
    assert_close(furthest(0.0025), walls.read(table, 0 * contrast_of(1), NOISE)[1][1], 0.04)
    assert.equal(table.thinnest, walls.reach(table, 1e3))
  end)

  it("predict a step in thickness as the simulator shows it", function()
    local x, _, ones = recordings.grid(48, 64)
    local thickness_mm = 1 + 2 * x:gt(32)
    local shot =
      recordings.shot { rows = 48, cols = 64, thickness_mm = thickness_mm, mottle = 0.03 }
    local wall = thickness_mm / math.sqrt(0.5)
    local predicted = walls.predict(shot.table, wall, shot.sigmas, ones)
    assert.near(0, (predicted - shot.contrast):mean(2):abs():max(), 0.15) -- of a step of 0.9
    local late = walls.predict(shot.table, wall, shot.sigmas, x:le(32), 4)
    assert_close(walls.curves(shot.table, wall):log():slice(1, 4, #predicted), late, 1e-5)
  end)
end)
