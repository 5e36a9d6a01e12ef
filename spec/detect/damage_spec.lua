-- What is said of each damage: its extent, its kind and its depth.
local parts = require "spec.detect.parts"
local plates = require "spec.detect.plates"
local tl = require "thermolua"

local box, disc = parts.box, parts.disc

describe("a detection", function()
  local STRONG = { x = 12, y = 10, width = 16, height = 10 }
  local WEAK = { x = 46, y = 30, width = 10, height = 14, strength = 0.2 }
  local two = parts.shared(function()
    local frames, labels = plates.frames({ WEAK, STRONG }, 1)
    return plates.detect(frames), labels
  end)

  it("lists the defects with their places and sizes, the strongest first", function()
    local found, labels = two()
    parts.assert_finds(found, labels, 0.75)
    for id, known in ipairs { STRONG, WEAK } do
      local defect = found.defects[id]
      assert.equal(id, defect.id)
      assert.near(known.x + (known.width - 1) / 2, defect.x, 0.3)
      assert.near(known.y + (known.height - 1) / 2, defect.y, 0.3)
      assert.near(math.max(known.width, known.height), defect.length_px, 1)
      assert.near(math.min(known.width, known.height), defect.width_px, 1)
      assert.equal(found.labels:eq(id):sum(), defect.area_px)
      assert.same(
        { defect.area_px / 4, defect.length_px / 2 },
        { defect.area_mm2, defect.length_mm }
      )
      assert.is_true(defect.score > found.threshold and not defect.at_border)
      assert.matches("diffusivity", defect.depth_reason)
      assert.equal(plates.FRAMES, #defect.curve.defect)
    end
  end)

  it("prints, and makes a table with a row for each defect", function()
    local found = two()
    assert.matches("2 defects in 72 x 56 pixels.*area_mm2.*no depth: ", tostring(found))
    assert.equal(2, #found:table().rows)
    assert.matches("^id,x,y,area_px,", found:table():format "csv")
    assert.is_true(found.map:eq(found.images[1]):all())
  end)

  local grid = {}
  for place = 0, 11 do
    local x, y = 4 + place % 4 * 18, 4 + place // 4 * 18
    grid[place + 1] = { x = x, y = y, width = 12, height = 12, strength = 0.3 }
  end
  for name, boxes in pairs {
    ["close neighbours"] = { STRONG, { x = 32, y = 10, width = 12, height = 10, strength = 0.4 } },
    ["a defect over most of the part"] = { { x = 10, y = 8, width = 54, height = 42 } },
    ["a cool defect"] = { { x = 30, y = 20, width = 12, height = 12, strength = -0.3 } },
    ["a dense grid"] = grid,
  } do
    it("outlines " .. name .. " #slow", function()
      local frames, labels = plates.frames(boxes, 3)
      parts.assert_finds(plates.detect(frames), labels)
    end)
  end
end)

describe("a single layer", function()
  it("is not widened by the search for deeper ones", function()
    local found, truth = parts.inspect { noise_k = 0.02, defects = { disc(0.7, 14) } }
    assert.near(1, found.defects[1].area_px / truth.labels:gt(0):sum(), 0.12)
  end)
end)

describe("an impact", function()
  it("is one damage as large as its envelope, with each layer in the depth map", function()
    local layers = { disc(0.55, 8), disc(0.9, 18, { x = 30 }), disc(1.4, 30, { x = 34 }) }
    local found, truth = parts.inspect { thickness_mm = 2.5, frames = 85, defects = layers }
    parts.assert_finds(found, truth.labels, 0.8)
    assert.near(1.05, found.defects[1].area_px / truth.defects[1].area_px, 0.15)
    assert.near(0.55, found.defects[1].depth_mm, 0.08)
    for x, depth_mm in pairs { [32] = 0.55, [24] = 0.9, [43] = 1.4, [60] = 2.5 } do
      assert.near(depth_mm, found.depth_map[24][x], 0.2 * depth_mm)
    end
  end)

  it("is whole when its layers turn with depth #slow", function()
    local found, truth = parts.inspect { preset = "impact" }
    parts.assert_finds(found, truth.labels, 0.8)
  end)

  it("is not cut short where its deep layer reaches little beyond the one above", function()
    local layers = { disc(0.4, 5), disc(0.9, 12), disc(1.6, 20) }
    local found, truth = parts.inspect { thickness_mm = 3, frames = 85, defects = layers }
    assert.near(1, found.defects[1].area_px / truth.labels:gt(0):sum(), 0.1)
  end)

  it("grows by a new, faint delamination under an old one", function()
    local found, truth =
      parts.inspect { defects = { disc(0.5, 8), disc(1.3, 26, { resistance = 4e-4 }) } }
    parts.assert_finds(found, truth.labels, 0.8)
    assert.near(27, found.defects[1].length_mm, 2.5)
  end)
end)

describe("a delamination as long as structure", function()
  for name, case in pairs {
    ["a strip"] = { box(27, 1, 10, 48), 2e-3, 0.85 },
    ["a weak strip"] = { box(27, 1, 10, 48), 2e-4, 0.6 },
    ["most of the part"] = { box(1, 1, 44, 48), 2e-3, 0.9 },
  } do
    it("is found as " .. name, function()
      local mask, resistance, least_iou = table.unpack(case)
      local found =
        parts.inspect { defects = { { mask = mask, depth_mm = 0.8, resistance = resistance } } }
      parts.assert_finds(found, mask, least_iou)
      parts.assert_zones(found, { 2 })
      assert.near(0.8, found.defects[1].depth_mm, 0.08)
      assert.is_true(found.defects[1].at_border)
    end)
  end
end)

describe("damage", function()
  it("is insulating or conducting", function()
    local water = disc(0.6, 14, { x = 46, material = "water", thickness_mm = 1 })
    local found, truth = parts.inspect { defects = { disc(0.8, 10, { x = 16 }), water } }
    parts.assert_finds(found, truth.labels)
    assert.same({ "insulating", "conducting" }, { found.defects[1].kind, found.defects[2].kind })
    assert.near(0.6, found.defects[2].depth_mm, 0.1)
  end)

  it("in a corner is found, and may go on", function()
    local found, truth = parts.inspect { defects = { disc(0.8, 20, { x = 1, y = 1 }) } }
    parts.assert_finds(found, truth.labels, 0.75)
    assert.is_true(found.defects[1].at_border)
  end)

  it("just under the surface is not taken for a mark", function()
    local found, truth = parts.inspect { defects = { disc(0.15, 14) } }
    parts.assert_finds(found, truth.labels, 0.5)
    assert.equal(1, found.labels:select(truth.labels):min())
  end)

  it("under paint has its depth from the outer surface #slow", function()
    local design = { coating_mm = 0.15, defects = { disc(0.8, 12) } }
    local found, truth = parts.inspect(design, { coating_mm = 0.15 })
    parts.assert_finds(found, truth.labels)
    assert.near(0.8, found.defects[1].depth_mm, 0.06)
  end)

  it("is found through an ideal camera, whose noise is nothing #slow", function()
    local found, truth = parts.inspect { ideal = true, defects = { disc(0.7, 14) } }
    parts.assert_finds(found, truth.labels, 0.75)
    assert.near(0.7, found.defects[1].depth_mm, 0.05)
  end)

  it("that the finest map does not show is found at a coarser scale #slow", function()
    local defect = { x = 70, y = 60, size_mm = 20, depth_mm = 1, resistance = 2.5e-5 }
    local seq, truth = tl.simulate { frames = 45, defects = { defect } }
    local found = tl.detect(seq)
    parts.assert_finds(found, truth.labels, 0.4)
    assert.is_true(found.defects[1].scale_px > found.info.scales_px[1])
  end)

  it("is found where twenty faint defects fill a part #slow", function()
    local defects = {}
    for place = 0, 19 do
      local x, y = 16 + place % 5 * 32, 15 + place // 5 * 30
      defects[place + 1] = { x = x, y = y, size_mm = 20, depth_mm = 1.5, resistance = 2e-4 }
    end
    local seq, truth = tl.simulate { rows = 120, cols = 160, defects = defects }
    parts.assert_finds(tl.detect(seq), truth.labels, 0.6)
  end)
end)
