local exact = require "spec.model.exact"
local recordings = require "spec.model.recordings"
local support = require "spec.support"
local tl = require "thermolua"

local assert_close, assert_raises = support.assert_close, support.assert_raises
local KNOWN = { diffusivity = 0.5 }

-- A round defect 14 mm across, in the middle of a small plate.
local function plate(defect, design)
  design = design or {}
  defect.x, defect.y, defect.size_mm = defect.x or 22, 22, 14
  design.rows, design.cols, design.defects = 44, 44, { defect }
  local seq, truth = tl.simulate(design)
  return seq, truth.labels
end

local function depth_of(defect, design, given)
  local seq, labels = plate(defect, design)
  return tl.depth(seq, labels, given or KNOWN)[1]
end

local function assert_depth(expected, found, tolerance)
  assert.is_nil(found.reason)
  assert_close(expected, found.depth_mm, tolerance, "depth")
  assert.near(expected, found.depth_mm, 3 * found.depth_error_mm)
end

local function assert_unresolved(reason, found)
  assert.is_nil(found.depth_mm)
  assert.matches(reason, found.reason)
  assert.matches("not resolved", tostring(found))
end

-- Frames of 24 x 24 from closed forms, with noise. The flash is `lead` seconds before the first.
local function from_closed_forms(sound, defect, lead)
  local labels = tl.labels { rows = 24, cols = 24, shapes = { { x = 12, y = 12, radius = 5 } } }
  local frames = 20 + 0.03 * tl.randn { 125, 24, 24 }
  for frame = 1, 120 do
    local time = lead + (frame - 1) / 30
    local rise = exact.rise(sound, time) * (1 - labels) + exact.rise(defect, time) * labels
    frames[5 + frame] = frames[5 + frame] + 3 * rise
  end
  return tl.sequence(frames, { fps = 30 }), labels
end

describe("tl.depth", function()
  it("recovers depth and resistance from closed forms, whenever the flash fell", function()
    for lead, depth_mm in pairs { [0.01] = 0.4, [0.02] = 1.3, [0.033] = 0.7 } do
      local defect = { depth_mm = depth_mm, resistance = 1e-3 }
      local seq, labels = from_closed_forms({ depth_mm = 100 }, defect, lead)
      local found = tl.depth(seq, labels, { diffusivity = 0.5, material = "cfrp" })[1]
      assert_depth(depth_mm, found, 0.02)
      assert_close(1e-3, found.resistance, 0.15, "resistance")
      assert_close(0.7, found.resistance_mm, 0.15, "equivalent thickness")
    end
  end)

  it("finds a hole in a thin plate that loses heat, from the thickness alone", function()
    local seq, labels = from_closed_forms(
      { depth_mm = 1.8, loss = 0.02 },
      { depth_mm = 0.9, loss = 0.02 },
      0.02
    )
    assert_depth(0.9, tl.depth(seq, labels, { thickness_mm = 1.8 })[1], 0.02)
  end)

  it("is within a few percent on random plates, and knows its error #slow", function()
    for seed = 1, 3 do
      local seq, truth = tl.simulate { preset = "random", seed = seed }
      for label, found in ipairs(tl.depth(seq, truth.labels, KNOWN)) do
        assert_depth(truth.defects[label].depth_mm, found, 0.04)
        assert.is_true(found.depth_error_mm < 0.12 * found.depth_mm)
      end
    end
  end)

  it("needs neither cold frames, a thick plate, nor the whole defect in view", function()
    assert_depth(0.8, depth_of({ depth_mm = 0.8 }, { cold_frames = 0 }), 0.03)
    assert_depth(0.8, depth_of({ depth_mm = 0.8 }, { cold_frames = 0, thickness_mm = 1.5 }), 0.03)
    assert_depth(0.8, depth_of { depth_mm = 0.8, x = 2 }, 0.03)
  end)

  it("bears with a loose or a tight outline, and keeps to its label", function()
    local seq = plate { depth_mm = 0.8 }
    for _, radius in ipairs { 4, 10 } do
      local labels =
        tl.labels { rows = 44, cols = 44, shapes = { { x = 23, y = 21, radius = radius } } }
      assert_depth(0.8, tl.depth(seq, 7 * labels, KNOWN)[7], 0.04)
    end
  end)

  it("leaves ignored pixels and other defects out of the ring", function()
    local seq, labels = plate { depth_mm = 0.8 }
    seq = seq:prepare()
    seq.frames:slice(2, 1, 12):assign(100)
    for _, label in ipairs { -1, 2 } do
      labels:slice(1, 1, 12):assign(label)
      assert_depth(0.8, tl.depth(seq, labels, KNOWN)[1], 0.06)
    end
  end)

  it("reads a solid insert at its top", function()
    local found = depth_of { depth_mm = 0.6, material = "ptfe", thickness_mm = 0.3 }
    assert_depth(0.6, found, 0.05)
  end)

  it("reads a conducting inclusion", function()
    assert_depth(0.6, depth_of { depth_mm = 0.6, material = "water", thickness_mm = 1 }, 0.05)
  end)

  it("reads gaps, water and gaps under paint under any heating", function()
    for name, heating in pairs(recordings.HEATINGS) do
      local water = { material = "water", thickness_mm = 1 }
      for _, case in ipairs { {}, water, { coating_mm = 0.15 } } do
        local defect = { x = 20, y = 16, size_mm = 24, depth_mm = 0.9 }
        defect.material, defect.thickness_mm = case.material, case.thickness_mm
        local seq, truth = recordings.simulate {
          excitation = heating,
          pixel_mm = 2,
          thickness_mm = 4,
          coating_mm = case.coating_mm,
          defects = { defect },
        }
        local found =
          tl.depth(seq, truth.labels, { diffusivity = 0.5, coating_mm = case.coating_mm })[1]
        assert.near(0.9, found.depth_mm, 2 * found.depth_error_mm, name)
        assert.is_true(found.depth_error_mm < (name == "sine" and 0.25 or 0.2) * 0.9, name)
        assert_close(0.9, found.depth_mm, 0.1, name)
      end
    end
  end)

  it("states an error that covers an insert which long heating cannot tell from a gap", function()
    local insert =
      { x = 20, y = 16, size_mm = 18, depth_mm = 1, material = "ptfe", thickness_mm = 0.3 }
    local seq, truth = recordings.simulate {
      excitation = recordings.HEATINGS.pulse,
      pixel_mm = 1.5,
      thickness_mm = 5,
      defects = { insert },
    }
    local found = tl.depth(seq, truth.labels, KNOWN)[1]
    assert.near(1, found.depth_mm, 2 * found.depth_error_mm)
  end)

  it("takes no core from the noise of a wave's faint first image", function()
    for seed = 1, 2 do
      local seq, truth = recordings.simulate {
        seed = seed,
        cols = 32,
        excitation = recordings.HEATINGS.sine,
        pixel_mm = 1.5,
        thickness_mm = 5,
        defects = { { x = 16, y = 16, size_mm = 18, depth_mm = 1.4 } },
      }
      assert_depth(1.4, tl.depth(seq, truth.labels, KNOWN)[1], 0.15)
    end
  end)

  it("reads the top one of two layers, though it is the smaller", function()
    local seq, truth = recordings.simulate {
      fps = 30,
      frames = 125,
      pixel_mm = 2,
      thickness_mm = 4,
      defects = {
        { x = 20, y = 16, size_mm = 44, depth_mm = 1.6 },
        { x = 22, y = 16, size_mm = 12, depth_mm = 0.6 },
      },
    }
    assert_depth(0.6, tl.depth(seq, truth.labels, KNOWN)[1], 0.06)
  end)

  it("reads round a dark mark in a defect's middle, and gives no depth for a bright one", function()
    local x, y = recordings.grid(44, 44)
    local mark = ((x - 22) ^ 2 + (y - 22) ^ 2):lt(10)
    local design = { absorptivity = 1 - 0.6 * mark, frames = 95 }
    assert_depth(0.6, depth_of({ depth_mm = 0.6 }, design), 0.1)
    design.absorptivity = 1 + 0.4 * ((x - 22) ^ 2 + (y - 22) ^ 2):lt(30)
    assert_unresolved("too shallow", depth_of({ depth_mm = 0.6 }, design))
  end)

  it("takes no outline on a sound step or on a mark for a buried layer", function()
    local x, y = recordings.grid(32, 40)
    local labels = ((x - 20) ^ 2 + (y - 16) ^ 2):lt(25)
    for _, design in ipairs {
      { thickness_mm = 1.5 + 1.5 * x:gt(14) * y:gt(10), pixel_mm = 2 },
      { thickness_mm = 5, absorptivity = 1 - 0.6 * labels },
    } do
      assert.is_nil(tl.depth(recordings.simulate(design), labels, KNOWN)[1].depth_mm)
    end
  end)

  it("widens the error for a material's typical diffusivity", function()
    local found = depth_of({ depth_mm = 0.8 }, {}, { material = "cfrp" })
    assert.near(0.1, found.depth_error_mm / found.depth_mm, 0.01)
  end)

  it("gives the curves, and a model that follows the defect's", function()
    local curve = depth_of({ depth_mm = 0.8 }).curve
    assert_close(1 / 30, curve.times[1], 1e-9)
    assert.is_true((curve.defect - curve.surroundings):max() > 0.5)
    assert_close(curve.defect, curve.model, 0.01)
  end)

  it("says why a depth is not resolved", function()
    assert_unresolved("too weak", depth_of { depth_mm = 1, resistance = 0 })
    assert_unresolved("too shallow", depth_of { depth_mm = 0.1 })
    local seq, labels = plate { depth_mm = 0.8 }
    local rising = tl.sequence(
      tl.randn { 30, 44, 44 } + seq.times:slice(1, 1, 30):reshape { 30, 1, 1 },
      { fps = 30 }
    )
    for reason, call in pairs {
      ["diffusivity is not known"] = { seq, labels },
      ["back wall does not show"] = { seq, labels, { thickness_mm = 10 } },
      ["no time base"] = { tl.sequence(seq.frames), labels, KNOWN },
      ["fewer than 8 frames"] = { seq:prepare():range(1, 5), labels, KNOWN },
      ["no sound material"] = { seq, 2 * labels - 1, KNOWN },
      ["no flash"] = { rising, labels, KNOWN },
      ["does not cool"] = { rising, labels, { diffusivity = 0.5, prepare = false } },
    } do
      assert_unresolved(reason, tl.depth(table.unpack(call))[1])
    end
  end)

  it("has nothing to say of a plate without defects, and refuses labels of another size", function()
    local seq, labels = plate({ depth_mm = 1 }, { frames = 20 })
    assert.equal("no defects", tostring(tl.depth(seq, 0 * labels, KNOWN)))
    assert_raises(function()
      tl.depth(seq, tl.zeros { 3, 3 }, KNOWN)
    end, "tl.depth", "[3, 3]")
  end)
end)

describe("tl.diffusivity", function()
  it("recovers it from the closed form, with or without losses and cold frames", function()
    for _, loss in ipairs { 0, 0.02 } do
      local wall = { depth_mm = 1.5, loss = loss }
      local seq = from_closed_forms(wall, wall, 0.02)
      for _, recording in ipairs { seq, seq:range(6, 125) } do
        local value, deviation = tl.diffusivity(recording, { thickness_mm = 1.5 })
        assert.near(0.5, value, 0.01)
        assert.near(0.5, value, 3 * deviation)
      end
    end
  end)

  it("uses only the sound area", function()
    local seq, labels = from_closed_forms({ depth_mm = 1.5 }, { depth_mm = 0.3 }, 0.02)
    assert.near(0.5, tl.diffusivity(seq, { thickness_mm = 1.5, labels = labels }), 0.02)
  end)

  it("says when the plate is too thick or too thin for the recording", function()
    for message, thickness_mm in pairs { ["record for longer"] = 6, ["record faster"] = 0.28 } do
      local seq = tl.simulate { rows = 16, cols = 16, thickness_mm = thickness_mm }
      seq = seq:prepare { excitation = "flash" }
      assert_raises(function()
        tl.diffusivity(seq, { thickness_mm = thickness_mm })
      end, "tl.diffusivity", message)
    end
  end)
end)
