local core = require "thermolua.core"
local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local spreading = require "thermolua.model.spreading"
local support = require "spec.support"
local surface = require "thermolua.model.surface"
local tl = require "thermolua"

local assert_close = support.assert_close

describe("the fading of a texture", function()
  local timing = recordings.timing()
  local x, y, ones = recordings.grid(48, 64)
  local EXPECTED = { rate = 2, factor = 3, most = 2 }

  -- A texture of which one share lasts and the rest spreads, as a Gaussian blur.
  local function rises_of(texture, rate, lasting)
    local images = {}
    for span, time in ipairs(timing.times) do
      local sigma_px = math.sqrt(2 * rate * (time - timing.times[1]))
      local spread = span > 1 and pixels.blur(texture, sigma_px) or texture
      images[span] = (1 + lasting * texture + (1 - lasting) * spread)
        / math.sqrt(time / timing.times[1])
    end
    return tl.stack(images)
  end
  local function fit(rises, expected)
    local seen = surface.of(rises[1], pixels.constant(rises, 1))
    return spreading.fit_texture(seen, rises, timing, expected or EXPECTED)
  end
  local function texture()
    return 0.03 * recordings.texture(48, 64)
  end

  it("gives the rate and the share that lasts, far from what was expected", function()
    for rate, lasting in pairs { [2] = 0.5, [4] = 0, [6] = 0.2 } do
      local found = fit(rises_of(texture(), rate, lasting), { rate = 2, factor = 3, most = 9 })
      assert_close(rate, found.rate, 0.15)
      assert.near(lasting, found.lasting, 0.04)
      assert.near(0, found.passing, 1e-3)
    end
  end)

  it("keeps the expected rate where nothing fades, or there is only noise", function()
    local found = fit(rises_of(texture(), 1, 1))
    assert_close({ 2, 1 }, { found.rate, found.lasting }, 0.02)
    found = fit((rises_of(0 * ones, 1, 0) + 0.003 * tl.randn { #timing.ends, 48, 64 }):to "float32")
    assert_close(2, found.rate, 0.11)
    assert.same({ rate = 2, lasting = 0, passing = 0 }, fit(tl.stack { ones, ones, ones }))
  end)

  it("keeps its shares from 0 to 1 where a texture grows or turns over", function()
    local grown = fit(rises_of(texture(), 8, 1.5))
    assert.same({ 1, EXPECTED.rate }, { grown.lasting, grown.rate })
    local inverted = rises_of(texture(), 2, -0.1)
    inverted[1] = 2 - inverted[1]
    assert.equal(0, fit(inverted).lasting)
    assert.equal(0, fit(rises_of(texture(), 2, -0.3)).lasting)
    local rises = rises_of(texture(), 2, 1.3)
    rises[1] = (1 + 2 * rises[1]) / 3
    assert.equal(0, fit(rises).passing)
    rises[1] = 2 - rises[1] -- No more than the whole pattern can pass.
    local found = fit(rises)
    assert.equal(0, found.lasting)
    assert.near(0.012, found.passing, 0.004)
  end)

  it("is not misled by a defect's outline, nor by what shows late", function()
    local rises = rises_of(texture(), 5, 0.3)
    local defect = (x - 30):abs():lt(6) * (y - 20):abs():lt(6)
    local shown = rises
      * (1 + defect * pixels.each(2 * (-0.3 / timing.times):exp() * timing.earliness:lt(1)))
    assert_close(5, fit(shown).rate, 0.05)
    local late = rises:slice(1, #rises - 3, #rises)
    late:assign(late * rises[1] ^ 3)
    assert.near(0.3, fit(rises).lasting, 0.04)
  end)

  it("is not misled by pixel noise in the first image, nor by broad changes", function()
    local rises = rises_of(texture(), 4, 0.5)
    local broad = 0.15 * (x / 6):sin() * (y / 6):sin() * pixels.each(timing.times:minimum(1))
    local found = fit(rises * (1 + broad))
    assert_close({ 1, 1 }, { found.rate / 4, found.lasting / 0.5 }, 0.25)
    rises[1] = rises[1] + 0.005 * tl.randn { 48, 64 }
    assert.near(0.5, fit(rises).lasting, 0.05)
  end)

  it("goes the further from the expected rate, the more pixels bear it out", function()
    local rises = rises_of(texture(), 8, 0.7)
    local small = rises:slice(2, 1, 12):slice(3, 1, 12):clone()
    local expected = { rate = 2, factor = 2, most = 9 }
    recordings.assert_within(4.5, fit(rises, expected).rate, 7)
    recordings.assert_within(2, fit(small, expected).rate, 3.5)
  end)

  it("takes a pattern that is gone faster than heat could spread for glare", function()
    local rises = rises_of(0 * ones, 1, 0):clone()
    rises[1] = 1 + texture()
    assert.near(0.02, fit(rises).passing, 0.005)
    local fast = rises_of(texture(), 20, 0)
    assert.is_true(fit(fast).passing > 0.005)
    assert.near(0, fit(fast, { rate = 2, factor = 3, most = math.huge }).passing, 0.003)
  end)

  it("is looked at in the middle of a part that lies at one end of a wide frame", function()
    local wide = recordings.grid(24, 400)
    local detail = 0.03 * recordings.texture(24, 400)
    local middle = (wide - 300):abs():lt(70)
    local rises = tl.where(middle, rises_of(detail, 3, 0), rises_of(detail, 1, 1)) * wide:gt(200)
    assert.near(0, fit(rises).lasting, 0.04)
    assert_close(3, fit(rises).rate, 0.15)
  end)

  it("tells a panel that ends with the frame from one that goes on", function()
    local lamps = (0.02 * x):exp()
    local sigmas = (4 * (timing.times - timing.times[1])):sqrt()
    local seen = surface.of(lamps, ones)
    for closed, rises in pairs {
      [true] = core.spread_heat(lamps, sigmas, ones),
      [false] = lamps * pixels.each(0 * sigmas + 1),
    } do
      local flow, predicted = spreading.fit_edges(seen, rises, timing, { rate = 2, lasting = 0 })
      assert.equal(closed, flow.closed)
      assert_close(rises, predicted, 0.02)
      local noisy = rises * (1 + 0.1 * recordings.texture(48, 64))
      assert.equal(closed, spreading.fit_edges(seen, noisy, timing, flow).closed)
      local rims = (x:gt(58) - x:le(6)) * y:le(24) -- Defects there mimic the other kind of edge.
      local damaged = rises * (1 + (closed and 0.3 or -0.3) * rims)
      assert.equal(closed, spreading.fit_edges(seen, damaged, timing, flow).closed)
      local streaked = rises * (1 + 0.3 * (x * 1.5):sin())
      assert.equal(closed, spreading.fit_edges(seen, streaked, timing, flow).closed)
    end
  end)
end)
