local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local reflection = require "thermolua.model.reflection"
local tl = require "thermolua"

describe("a reflection of the lamp", function()
  local timing = recordings.timing()
  local x, y, ones = recordings.grid(48, 64)
  local distance = ((x - 22) ^ 2 + (y - 24) ^ 2):sqrt()
  local PATTERN = (-distance ^ 2 / 128):exp()
  local COOLING, FADING =
    pixels.each(timing.earliness:sqrt()), pixels.each((-timing.times / 2):exp())
  FADING = FADING / FADING:max()

  -- Rises over the first one, of a half-space that mirrors a share of it.
  local function ratios_of(share, own)
    local rises = (own or COOLING) * (1 - share) + share * FADING
    local noise = 2e-4 * tl.randn(rises:shape()) * pixels.each(timing.earliness:lt(1))
    return (rises + noise):to "float32"
  end

  -- With a first image that bears out whatever grows in the second span.
  local function find(ratios, usable)
    return reflection.find(ratios, usable or ones, timing, ratios[2] ^ 8)
  end

  -- The rise over a defect whose contrast sets in at some time.
  local function buried(onset, mask)
    return COOLING * (1 + mask * pixels.each(2 * (-onset / timing.times):exp()))
  end

  it("is measured from the first spans, and taken off all", function()
    local share = 0.05 * PATTERN
    local ratios = ratios_of(share)
    local found = find(ratios)
    assert.near(0, (found.share - share):abs():max(), 0.01)
    assert.same({ 1, 0 }, { found.mask[24][22], found.mask[24][50] })
    assert.near(0.03 * 0.05, found.doubt[24][22], 5e-4)
    local own = buried(1, x:gt(27) * x:lt(34) * y:gt(20) * y:lt(28))
    local left, doubt = reflection.remove(ratios_of(share, own) / (1 - found.share), found, ones)
    local error = (left - own):abs()
    assert.near(0, error:slice(1, 1, 8):max(), 0.007) -- of 0.05
    assert.is_true(doubt[8][24][22] > 0.03 * 0.035 and doubt[8][24][60] < 1e-4)
  end)

  it(
    "has its fading read where its pattern is steep, as a share of what the part itself gave",
    function()
      local share = 0.18 * PATTERN
      local found = { share = share, doubt = 0, mask = distance:lt(24) }
      local ratios = (COOLING * (1 - share) + share * FADING) / (1 - share)
      local left, doubt = reflection.remove(ratios + 0.002 * tl.randn(ratios:shape()), found, ones)
      assert.near(0, (left - COOLING):slice(2, 22, 26):slice(3, 20, 24):mean(), 0.025)
      assert.near(1, left[1]:slice(1, 22, 26):slice(2, 20, 24):mean(), 0.002)
      assert.near(0, doubt:max(), 0.03)
    end
  )

  it("has its fading read through noise", function()
    local share = 0.05 * PATTERN
    local found = { share = share, doubt = 0, mask = distance:lt(30) }
    local ratios = (COOLING * (1 - share) + share * FADING) / (1 - share)
    local noise = 0.05 * tl.randn(ratios:shape()):to "float32"
    local _, doubt = reflection.remove(ratios + noise, found, ones)
    recordings.assert_within(0.01, doubt[8][24][22], 0.06)
  end)

  it("counts from the least that the part mirrors, though it covers most of the part", function()
    local share = 0.05 * (x / 20 - 0.7):clamp(0, 1)
    assert.near(0, (find(ratios_of(share)).share - share):abs():mean(), 0.005)
  end)

  it("is doubted the more, the less its pattern is borne out later", function()
    local found = find(ratios_of(0.05 * PATTERN))
    local _, clean = reflection.remove(ratios_of(0.05 * PATTERN), found, ones)
    local _, rough =
      reflection.remove(ratios_of(0.05 * PATTERN) + 0.03 * recordings.texture(48, 64), found, ones)
    assert.is_true(rough[8][24][22] > 2 * clean[8][24][22])
  end)

  it("is bridged across a shallow defect, with more doubt", function()
    local own = buried(0.4, (x - 30):abs():lt(3) * (y - 24):abs():lt(3))
    local found = find(ratios_of(0.05 * PATTERN, own))
    assert.near(0.05 * PATTERN[24][30], found.share[24][30], 0.015)
    assert.same({ 0, 0, 1 }, { found.mask[24][30], found.mask[24][25], found.mask[24][20] })
    assert.is_true(found.doubt[24][30] > 2 * found.doubt[24][14])
  end)

  it("is not something buried, nor a layer just below the surface", function()
    for _, onset in ipairs { 0.05, 0.4, 1 } do
      assert.is_nil(find(ratios_of(0 * ones, buried(onset, distance:lt(12)))), onset)
    end
    assert.is_nil(find(ratios_of(0.4 * distance:lt(12))))
  end)

  it("is not noise, nor something small or faint", function()
    local noisy = ratios_of(0 * ones) + 0.01 * tl.randn({ #COOLING, 48, 64 }):to "float32"
    assert.is_nil(find(noisy))
    assert.is_nil(find(ratios_of(0.003 * distance:lt(4))))
    assert.is_nil(find(COOLING * (1 - 8e-4 * PATTERN) + 8e-4 * PATTERN))
  end)

  it("is not sought in few spans, on no pixels, or on a part that hardly cools", function()
    local ratios = ratios_of(0.05 * PATTERN)
    assert.is_nil(find(ratios:slice(1, 1, 7)))
    assert.is_nil(find(ratios, 0 * ones))
    assert.is_nil(find(ratios_of(0.05 * PATTERN, COOLING ^ 0.5)))
  end)
end)
