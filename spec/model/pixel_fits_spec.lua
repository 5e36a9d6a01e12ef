local core = require "thermolua.core"
local plain = require "spec.image.plain"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_raises = support.assert_close, support.assert_raises

-- A stack of one row, with a pixel for each of these curves.
local function pixels_of(curves)
  return tl.tensor(curves, "float32"):transpose():clone():reshape { #curves[1], 1, #curves }
end

describe("reading pixels off a table", function()
  -- The columns fall by 0.01, 0.1, 0.2 and 0.4 from each entry to the next.
  local TABLE = 1
    + tl.tensor { { 4 }, { 3 }, { 2 }, { 1 }, { 0 } } * tl.tensor { { 0.01, 0.1, 0.2, 0.4 } }
  local NOISE = tl.tensor { 0.01, 0.01, 0.01, 0.01 }

  local function read(curve)
    local entries, errors = core.read_crossings(pixels_of { curve }, TABLE, NOISE, 1.3)
    return entries[1][1], errors[1][1]
  end

  it("is undone by the table's curves, which stop at its ends", function()
    local entries = tl.tensor({ { -2, 0, 0.25, 1.5 }, { 2.9, 3.6, 4, 9 } }, "float32")
    local curves = core.table_curves(entries, TABLE)
    assert_close(1 + 0.2 * (4 - entries:clamp(0, 4)), curves[3], 1e-6)
    assert_close(entries:clamp(0, 4), core.read_crossings(curves, TABLE, NOISE, 1.3), 1e-5)
  end)

  it("blends the spans on either side of the crossing, whatever comes later", function()
    local entry, error = read { 1, 1.2, 1.6, 0 } -- entries 2 and 1, a quarter of the way between
    assert.near(1.75, entry, 1e-5)
    assert.near(math.sqrt((0.75 * 0.1) ^ 2 + (0.25 * 0.05) ^ 2), error, 1e-6)
  end)

  it("reads the last span of a curve that never crosses, and never the first", function()
    assert_close({ 3.5, 0.025 }, { read { 1, 1.25, 1, 1.2 } }, 1e-5)
    assert_close({ 0.5, 0.1 }, { read { 1, 1.35, 1, 1 } }, 1e-5)
    assert_close({ 3.5, 0.025 }, { read { 2, 1, 1, 1.2 } }, 1e-5)
  end)

  it("keeps to the table, with an error that is finite where the table is level", function()
    assert.equal(0, (read { 1, 9, 9, 9 }))
    assert.equal(4, (read { 1, 1, 1, 0.5 }))
    local _, errors = core.read_crossings(pixels_of { { 1, 1, 1, 1 } }, 0 * TABLE + 1, NOISE, 1.3)
    assert.is_true(errors[1][1] > 1e6 and errors[1][1] < math.huge)
  end)

  it("refuses tables, noise and masks of other sizes", function()
    local curves = pixels_of { { 1, 1, 1, 1 } }
    for _, fit in ipairs { core.read_crossings, core.match_onsets } do
      for message, call in pairs {
        ["2 entries"] = { curves, TABLE:slice(1, 1, 1), NOISE, 1 },
        ["2 to 32 spans"] = { tl.zeros({ 33, 1, 1 }, "float32"), TABLE, NOISE, 1 },
        ["the table"] = { curves:slice(1, 1, 3), TABLE, NOISE, 1 },
        ["the noise"] = { curves, TABLE, NOISE:slice(1, 1, 3), 1 },
        ["the level"] = { curves, TABLE, NOISE, 0 / 0 },
      } do
        assert_raises(function()
          fit(table.unpack(call))
        end, message)
      end
    end
    assert_raises(function()
      core.match_onsets(curves, TABLE, NOISE, 1, tl.zeros({ 2, 2 }, "float32"))
    end, "the mask")
    assert_close(TABLE[1], core.table_curves(curves[1] * (0 / 0), TABLE):flatten(), 1e-6)
  end)
end)

describe("matching onsets", function()
  local function match(curve, entries, level, noise)
    local mask = tl.tensor({ { 1, 0 } }, "float32")
    noise = tl.tensor(noise or { 0, 0, 0, 0 })
    local found =
      core.match_onsets(pixels_of { curve, curve }, tl.tensor(entries), noise, level, mask)
    assert.is_true(found[1][2] ~= found[1][2])
    return found[1][1]
  end

  it("looks no further than where a curve nears its peak, of either sign", function()
    for _, sign in ipairs { 1, -1 } do
      local entries = sign * tl.tensor { { 0, 4, 1, 0 }, { 0, 5, 8, 0 }, { 0, 4, 6, 10 } }
      assert.equal(1, match({ 0, 4 * sign, 8 * sign, 10 * sign }, entries:totable(), 100))
    end
  end)

  it("looks no further than where it passes the level", function()
    assert.equal(0, match({ 0, 4, 8, 10 }, { { 0, 4, 1, 0 }, { 0, 5, 8, 10 } }, 3))
  end)

  it("trusts a span by its noise, but no further than the model", function()
    local curve, entries = { 0, 4, 10, 10 }, { { 0.1, 4, 10, 10 }, { 0, 4.3, 10, 10 } }
    assert.equal(1, match(curve, entries, 100, { 0, 1, 0, 0 }))
    assert.equal(0, match(curve, entries, 100, { 1e-3, 0.05, 0, 0 }))
  end)
end)

describe("the curves of a defect", function()
  -- Each pixel's distance from the middle, and a disc of some radius there.
  local distance = plain.image(61, 61, function(x, y)
    return plain.hypot(x - 31, y - 31)
  end)
  local function region(image, labels, strength)
    return core.defect_curves(tl.stack { image }, labels, strength)[1]
  end
  local disc = distance:lt(10)

  it("come from its inner half, and from a ring that is clear of its halo", function()
    assert.equal(10, region(distance, disc).radius)
    local inner, outer = region(distance:le(4.6), disc), region(distance:le(3.5), disc)
    assert.equal(1, inner.core[1])
    assert.is_true(outer.core[1] < 0.7)
    assert.equal(1, region(distance:gt(18.5) * distance:lt(30.5), disc).ring[1])
    assert.near(24.7, region(distance, disc).ring[1], 0.5)
    assert.near(4.7, region(distance, distance:lt(1)).ring[1], 0.3)
  end)

  it("leave out of the core what has under half of its greatest strength", function()
    local middle = distance:lt(2)
    local strong = region(middle, disc, 0.45 + 0.55 * middle)
    assert.same({ 9, 1 }, { strong.core_px, strong.core[1] })
    for _, strength in ipairs { 0.55 + 0.45 * middle, 0 * middle } do
      assert.equal(region(middle, disc).core_px, region(middle, disc, strength).core_px)
    end
  end)

  it(
    "narrow the gap until the ring has enough pixels, and have no ring if there is none",
    function()
      local labels = disc - distance:gt(13)
      labels[31][52] = 0 -- one far pixel is no ring
      assert.is_true(region(distance, labels).ring[1] < 13.5)
      assert.is_nil(region(distance, 2 * disc - 1).ring)
      assert.is_true(region(distance, 0 * disc + 1).radius < math.huge)
    end
  )

  it("refuse a strength of another size", function()
    assert_raises(function()
      region(disc, disc, tl.zeros({ 3, 3 }, "float32"))
    end, "the strength")
  end)
end)
