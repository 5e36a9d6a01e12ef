-- All recordings are simulated. The two sides of a seam are cut from shots under different lamps.
local support = require "spec.support"
local tl = require "thermolua"

local CFRP = { material = "cfrp" }

local function panel(defects, more)
  local shots = {}
  for number = 1, 2 do
    local design =
      { preset = "flat", rows = 48, cols = 96, pixel_mm = 1.25, thickness_mm = 2.5, margin_mm = 0 }
    design.fps, design.frames, design.defects, design.shot = 10, 85, defects, number
    for name, value in pairs(more or {}) do
      design[name] = value
    end
    shots[number] = tl.simulate(design):prepare()
  end
  return shots
end

-- Each side reaches this many pixels past the middle.
local function sides(shots, past)
  return {
    { seq = shots[1]:crop { width = 48 + past } },
    { seq = shots[2]:crop { x = 49 - past }, x_mm = (48 - past) * 1.25 },
  }
end

local function disc(x, size_mm)
  return { shape = "circle", x = x, y = 24, size_mm = size_mm, depth_mm = 0.7 }
end

local function said(found)
  return table.concat(found.info.doubts, "\n")
end

describe("tl.stitch", function()
  local damaged, sound = panel { disc(50, 22), disc(15, 10) }, panel {}

  local function assert_as_one_shot(shots, past)
    local whole, found = tl.detect(shots[1], CFRP), tl.stitch(sides(shots, past), CFRP)
    assert.same(whole.labels:shape(), found.labels:shape())
    assert.equal(#whole.defects, #found.defects)
    local own = found.defects[found.labels[24][47] // 1]
    local expected = whole.defects[whole.labels[24][47] // 1]
    for _, name in ipairs { "length_mm", "area_mm2", "depth_mm" } do
      support.assert_close(expected[name], own[name], 0.1, name)
    end
    assert.near(expected.width_px, own.width_px, 2) -- a pixel on each side
    assert.same({ { 1, 2 }, false, 1 }, { own.shots, own.at_border, #found.zones })
  end

  for _, past in ipairs { 0, 5, 13 } do
    it(
      ("sizes a defect on a seam as one shot does, with %d pixels of overlap"):format(2 * past),
      function()
        assert_as_one_shot(damaged, past)
      end
    )
  end

  it(
    "outlines thinning that a shot took for structure, since the whole encloses it #slow",
    function()
      local slot = {
        points = { { 18, 17 }, { 58, 17 }, { 58, 31 }, { 18, 31 } },
        depth_mm = 1.2,
        material = "air",
      }
      local shots = panel { slot }
      assert.equal(0, #tl.detect(sides(shots, 0)[1].seq, CFRP).defects)
      assert_as_one_shot(shots, 0)
      assert.matches("give diffusivity", said(tl.stitch(sides(shots, 0))))
    end
  )

  it("leaves a ply drop that crosses the seam as structure #slow", function()
    local thickness = tl.where(tl.arange(48):reshape({ 48, 1 }):gt(24), 2.6, 1.8)
      + tl.zeros { 1, 96 }
    local found = tl.stitch(sides(panel({}, { thickness_mm = thickness }), 5), CFRP)
    assert.same({ 0, 2 }, { #found.defects, #found.zones })
    support.assert_close(1.8, found.zones[1].thickness_mm, 0.05)
  end)

  it("believes the one shot that shows a defect, and says if it was not seen to end", function()
    local found = tl.stitch(sides({ damaged[1], sound[2] }, 5), CFRP)
    local cut = found.defects[found.labels[24][52] // 1]
    assert.same({ { 1 }, true }, { cut.shots, cut.at_border })
  end)

  it("lets one shot inspect what another left out", function()
    local shots = sides({ sound[1], damaged[2] }, 13)
    shots[1].mask = tl.arange(61):reshape({ 1, 61 }):lt(38) + tl.zeros { 48, 1 }
    local found = tl.stitch(shots, CFRP)
    assert.same({ 1, 48 * 96 }, { #found.defects, found.info.inspected_px })
  end)

  it("doubts a holder in the middle of the part #slow", function()
    local insert = {
      shape = "circle",
      x = 48,
      y = 24,
      size_mm = 16,
      depth_mm = 0.3,
      material = "aluminium",
      thickness_mm = 1,
    }
    local found = tl.stitch(sides(panel { insert }, 0), CFRP)
    assert.is_true(#found.defects > 0 or said(found):find "for a holder" ~= nil)
  end)

  it("shares the false-alarm rate among the shots", function()
    local shots = sides(sound, 5)
    local found, highest = tl.stitch(shots, { material = "cfrp", false_alarms = 0.02 }), 0
    for _, shot in ipairs(shots) do
      highest =
        math.max(highest, tl.detect(shot.seq, { material = "cfrp", false_alarms = 0.01 }).threshold)
    end
    assert.same({ highest, 0, false }, { found.threshold, #found.defects, found.info.inconclusive })
  end)

  it("calls a gap not inspected, and gives no all-clear", function()
    local found = tl.stitch(sides(sound, -2), CFRP)
    assert.equal(-1, found.labels:slice(2, 47, 50):max())
    assert.is_true(found.info.inconclusive and found.info.inspected_share < 0.96)
    assert.matches("300 mm² between the shots", said(found))
  end)

  it("takes the corner beside shots in an L for no gap", function()
    local left = sides(sound, 0)[1].seq
    local found =
      tl.stitch({ { seq = left }, { seq = left, x_mm = -50 }, { seq = left, y_mm = 50 } }, CFRP)
    assert.same(
      { -1, false, -50 },
      { found.labels[88][1], found.info.inconclusive, found.info.origin_mm.x }
    )
  end)

  it("has the doubts and the reach of its weakest shot", function()
    local shots = sides(sound, 5)
    shots[2].seq = shots[2].seq:range(1, 10)
    local found = tl.stitch(shots, { material = "cfrp", thickness_mm = 2.5 })
    assert.is_true(found.info.inconclusive and found.info.reach_mm < 2.5)
    assert.matches("^shot 2: ", said(found))
  end)

  it("corrects a place by what the overlap shows whole", function()
    local shots = sides(damaged, 18)
    shots[2].x_mm, shots[2].y_mm = shots[2].x_mm + 3.75, -2.5
    local found = tl.stitch(shots, CFRP)
    assert.near(37.5, found.info.shots[2].x_mm, 1)
    assert.near(0, found.info.shots[2].y_mm, 1)
    assert.matches("shot 2 was moved by", tostring(found))
  end)

  it("joins shots of different pixel sizes on the finer", function()
    local shots = sides(damaged, 6)
    shots[2].seq = shots[2].seq:bin { pixels = 2 }
    local found = tl.stitch(shots, CFRP)
    assert.same({ 48, 96, 2 }, { #found.labels, #found.labels[1], #found.defects })
    support.assert_close(22, found.defects[found.labels[24][50] // 1].length_mm, 0.25)
  end)

  for cause, shots in pairs {
    ["same place"] = { { seq = sound[1] }, { seq = sound[2] } },
    ["shot 1: its pixel size"] = { { seq = tl.sequence(sound[1].frames) } },
    ["in millimetres"] = { { seq = sound[1] }, { seq = sound[2], x_mm = 1e5, y_mm = 1e5 } },
    ["did you mean 'x_mm'"] = { { seq = sound[1], xmm = 1 } },
  } do
    it("refuses with: " .. cause, function()
      support.assert_raises(function()
        tl.stitch(shots)
      end, cause)
    end)
  end
end)
