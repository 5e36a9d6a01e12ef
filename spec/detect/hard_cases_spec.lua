-- Damage that looks like something harmless, or leaves little sound material to compare it with.
local parts = require "spec.detect.parts"
local shots = require "thermolua.model.shot"
local tl = require "thermolua"

local box, disc = parts.box, parts.disc

describe("a wide delamination just below the surface", function()
  for name, defect in pairs {
    ["is not taken for the lamp's reflection"] = disc(0.45, 20, { resistance = 1e-3 }),
    ["is found whole if it is so weak that the back wall shows through"] = disc(
      0.4,
      20,
      { resistance = 3e-4 }
    ),
  } do
    it(name, function()
      local found, truth = parts.inspect { defects = { defect } }
      parts.assert_finds(found, truth.labels, 0.9)
      assert.near(defect.depth_mm, found.defects[1].depth_mm, 0.03)
      assert.equal(0, parts.count_of(found, "reflection"))
    end)
  end
end)

describe("a delamination under the lamp's afterglow", function()
  it("is not taken off with it", function()
    local defects = { disc(0.8, 12, { x = 44, y = 32, resistance = 1e-3 }) }
    local found = parts.inspect { afterglow_k = 0.7, defects = defects }
    assert.equal(1, found.labels[32][44])
  end)
end)

describe("a delamination over most of the view", function()
  it("has its depth, though the sound part shows in one corner only", function()
    local defects = { { mask = 1 - box(1, 1, 28, 28), depth_mm = 0.8, resistance = 2e-3 } }
    local found, truth = parts.inspect({ defects = defects }, { thickness_mm = 2 })
    parts.assert_finds(found, truth.labels, 0.85)
    assert.near(0.8, found.defects[1].depth_mm, 0.04)
  end)
end)

describe("a twin whose only structure is compact", function()
  it("is aligned by that, and not by the damage #slow", function()
    local thickness_mm = 2 - 0.6 * (box(8, 8, 12, 10) + box(34, 10, 10, 10) + box(14, 30, 10, 10))
    local twin = parts.shoot { thickness_mm = thickness_mm, shot = 2 }
    local defects = { disc(0.8, 10, { x = 42, y = 34 }) }
    local found, truth = parts.inspect(
      { thickness_mm = thickness_mm, defects = defects },
      { reference = twin }
    )
    parts.assert_finds(found, truth.labels)
  end)
end)

describe("a mottled panel with structure #slow", function()
  it("has no false calls, and a zone for a flange that is nowhere level", function()
    local seq, truth = tl.simulate { preset = "stringer", seed = 2 }
    local found = parts.detect(seq)
    parts.assert_finds(found, truth.labels, 0.75)
    assert.equal(2, #found.zones)
    assert.near(2, found.defects[2].depth_mm, 0.1)
  end)

  it("passes where it is sound", function()
    parts.assert_passes(parts.detect((tl.simulate { preset = "drops", seed = 4, defects = {} })))
  end)
end)

describe("a place that is not as thick as it should be", function()
  it("is called with its rim, where it blends with the sound part", function()
    local patch = box(23, 15, 19, 19)
    local found = parts.inspect({ thickness_mm = 1.5 + 0.7 * patch }, { thickness_mm = 1.5 })
    parts.assert_finds(found, patch, 0.75)
    parts.assert_zones(found, { 1.5 })
  end)
end)

describe("an image of thickness_mm that says nothing of most of the part", function()
  it("gives the diffusivity where it is known, or leaves that to the material", function()
    local seq = parts.shoot {}
    for _, known in ipairs { box(1, 1, 24, 48), box(1, 1, 1, 1) } do
      local found = tl.detect(seq, { material = "cfrp", thickness_mm = 2 * known })
      assert.near(0.5, found.info.diffusivity, 0.03)
    end
  end)
end)

describe("a corner of the frame", function()
  it("is in far more doubt than an edge", function()
    local shot = shots.explain(parts.shoot({}):prepare(), { diffusivity = parts.DIFFUSIVITY })
    local doubt = shot.doubt[#shot.doubt]
    assert.is_true(doubt[1][1] > 2.5 * doubt[24][1])
  end)
end)
