-- Parts that are no flat coupons: their structure is told from their damage.
local parts = require "spec.detect.parts"

local box, disc = parts.box, parts.disc

describe("a panel larger than the frame", function()
  it("passes, as one zone of its thickness that is inspected to the edge", function()
    local found = parts.inspect { margin_mm = 12, uneven_heating = 0.25, mottle = 0.04 }
    parts.assert_passes(found)
    parts.assert_zones(found, { 2 })
    assert.same({ {}, {} }, { found.features, found.info.notes })
    assert.same({ 48 * 64, 48 * 64 }, { found.info.inspected_px, found.zones[1].area_mm2 })
    assert.near(2, found.thickness_map:median(), 0.06)
    assert.matches("no defects down to %d%.%d mm.*zones: %d%.%d%d mm on 100%%", tostring(found))
  end)
end)

describe("ply drops", function()
  it("are zones, the thinnest first, and hide no damage", function()
    local found, truth = parts.inspect { preset = "drops" }
    parts.assert_finds(found, truth.labels, 0.55)
    assert.equal(3, #found.zones)
    for id, zone in ipairs(found.zones) do
      local own = found.zone_labels:eq(id)
      assert.same({ id, own:sum() }, { zone.id, zone.area_px })
      assert.near(truth.thickness_map:select(own):median(), zone.thickness_mm, 0.1)
      assert.is_true(id == 1 or zone.thickness_mm > found.zones[id - 1].thickness_mm)
    end
    assert.matches("hold them against the drawing", found.info.notes[1])
  end)

  it("may be curved", function()
    local thickness_mm = parts.image(function(x, y)
      return (x + 5) ^ 2 + (y + 5) ^ 2 < 45 ^ 2 and 1.5 or 2.2
    end)
    local defects = { disc(0.8, 10, { x = 48, y = 32 }) }
    local found, truth = parts.inspect { thickness_mm = thickness_mm, defects = defects }
    parts.assert_finds(found, truth.labels)
    parts.assert_zones(found, { 1.5, 2.2 })
  end)
end)

describe("a stringer", function()
  local function with_foot(disbond)
    return parts.inspect {
      frames = 85,
      thickness_mm = 1.5 + 1.5 * box(22, 1, 22, 48),
      defects = { disbond and { mask = disbond, depth_mm = 1.5, resistance = 2e-3 } },
    }
  end

  it("passes where it is sound", function()
    local found = with_foot()
    parts.assert_passes(found)
    parts.assert_zones(found, { 1.5, 3 }, 0.06)
  end)

  for name, width in pairs { ["across its whole foot"] = 22, ["at one edge of its foot"] = 10 } do
    it("shows a disbond " .. name .. ", which looks like the skin beside it", function()
      local found, truth = with_foot(box(22, 17, width, 14))
      parts.assert_finds(found, truth.labels, 0.75)
      assert.near(1.5, found.defects[1].depth_mm, 0.15)
    end)
  end

  it("shows a disbond all along one side of its foot, and not the sound side", function()
    local found, truth = parts.inspect {
      frames = 85,
      thickness_mm = 1.5 + 2 * box(16, 1, 34, 48),
      defects = { { mask = box(16, 1, 14, 48), depth_mm = 1.5, resistance = 2e-3 } },
    }
    parts.assert_finds(found, truth.labels, 0.75)
    assert.equal("insulating", found.defects[1].kind)
    assert.near(1.5, found.defects[1].depth_mm, 0.2)
  end)

  it("passes with a row of fasteners through its foot", function()
    local heads = parts.image(function(x, y)
      return (x - 32) ^ 2 + (y % 16 - 8) ^ 2 < 7
    end)
    local found = parts.inspect {
      thickness_mm = 1.5 + 1.5 * box(18, 1, 29, 48),
      regions = { { mask = heads, material = "titanium_6al4v", depth_mm = 0 } },
    }
    parts.assert_passes(found)
    assert.equal(3, #found.features)
  end)

  it("shows an impact on the skin and a disbond together #slow", function()
    local found, truth = parts.inspect { preset = "stringer" }
    parts.assert_finds(found, truth.labels)
  end)
end)

describe("ribs that cross #slow", function()
  local thickness_mm = 1.5 + box(27, 1, 11, 48):maximum(box(1, 19, 64, 11))

  it("pass, and so do the bays that the frame cuts short", function()
    parts.assert_passes((parts.inspect { thickness_mm = thickness_mm }))
  end)

  it("hide no damage in a bay, though one that its halo fills is called whole", function()
    local defects = { disc(0.6, 9, { x = 12, y = 9 }) }
    local found, truth = parts.inspect { thickness_mm = thickness_mm, defects = defects }
    assert.equal(1, #found.defects)
    assert.is_true(found.labels:select(truth.labels:gt(0)):eq(1):all())
    assert.equal(0, (found.labels:gt(0) * (1 - box(1, 1, 26, 18))):sum())
  end)
end)

describe("a compact change of thickness", function()
  local patch = box(25, 17, 15, 15)

  it("is a zone if it is a pad-up", function()
    local found = parts.inspect { thickness_mm = 1.5 + 0.7 * patch }
    parts.assert_passes(found)
    parts.assert_zones(found, { 1.5, 2.2 }, 0.12)
    assert.equal(2, found.zone_labels[24][32])
  end)

  it("is damage if it is thinning", function()
    local found = parts.inspect { thickness_mm = 2.2 - 0.7 * patch }
    parts.assert_finds(found, patch)
    assert.equal("insulating", found.defects[1].kind)
    assert.near(1.5, found.defects[1].depth_mm, 0.1)
  end)
end)

describe("features", function()
  it("are fasteners, which are not inspected and hide no delamination round them", function()
    local found, truth = parts.inspect { preset = "fasteners", defects = {} }
    parts.assert_passes(found)
    assert.same({ 5, 5 }, { parts.count_of(found, "fastener"), #found.features })
    assert.is_true(found.labels:select(truth.regions:gt(0)):mean() < -0.8)
    assert.matches("not damage: 5 fasteners", tostring(found))
    found, truth = parts.inspect { preset = "fasteners" }
    parts.assert_finds(found, truth.labels, 0.5)
  end)

  it("are clamps, and neither they nor the room behind the part are inspected", function()
    local found, truth = parts.inspect { preset = "fixture" }
    parts.assert_finds(found, truth.labels, 0.65)
    assert.equal(2, parts.count_of(found, "holder"))
    assert.equal(-1, found.labels:select(truth.labels:lt(0)):max())
    assert.is_true(found.labels:select(truth.regions:gt(0)):mean() < -0.9)
    assert.equal(0, found.zone_labels:select(found.labels:lt(0)):max())
  end)

  it("are foil, which is not inspected, and marks, which are", function()
    local foil, mark = box(10, 8, 9, 9), box(45, 31, 7, 7)
    local found = parts.inspect { absorptivity = 1 - 0.95 * foil - 0.3 * mark }
    parts.assert_passes(found)
    assert.equal(2, #found.features)
    for id, expected in ipairs { { "foil", 14, 12, -1 }, { "mark", 48, 34, 0 } } do
      local feature, kind, x, y, label = found.features[id], table.unpack(expected)
      assert.same({ id, kind, label }, { feature.id, feature.kind, found.labels[y][x] })
      assert.near(x, feature.x, 1)
      assert.near(y, feature.y, 1)
    end
  end)
end)

describe("a reference standard", function()
  it("shows each flat-bottom hole and insert #slow", function()
    local found, truth = parts.inspect { preset = "standard" }
    parts.assert_finds(found, truth.labels, 0.55)
  end)
end)

describe("a honeycomb sandwich #slow", function()
  it("shows water and a disbond, and not its cells", function()
    local found, truth = parts.inspect { preset = "honeycomb" }
    parts.assert_finds(found, truth.labels, 0.65)
    assert.are_not.equal(found.defects[1].kind, found.defects[2].kind)
    parts.assert_passes((parts.inspect { preset = "honeycomb", defects = {} }))
  end)
end)
