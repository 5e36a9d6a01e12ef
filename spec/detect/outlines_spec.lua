-- From made-up maps of scores to indications. The threshold is 5 throughout.
local core = require "thermolua.core"
local indications = require "thermolua.detect.indications"
local parts = require "spec.detect.parts"
local support = require "spec.support"
local tl = require "thermolua"

local box = parts.box
local WHOLE = box(1, 1, 64, 48)

local function hill(middle_x, height, sigma_px)
  return parts.image(function(x, y)
    return height * math.exp(-((x - middle_x) ^ 2 + (y - 24) ^ 2) / (2 * sigma_px ^ 2))
  end)
end

local function scale(channels, sigma_px, threshold)
  channels = tl.stack(channels)
  local map = channels:abs():max(1)
  return { map = map, channels = channels, sigma_px = sigma_px or 1, threshold = threshold or 5 }
end

local function outline(image, envelopes)
  return indications.outline({ scales = { scale { image } } }, WHOLE, envelopes)
end

describe("a peak", function()
  it("is outlined at half its height, whether warm or cool, if it passes the threshold", function()
    local found = outline(hill(14, 8, 4) - hill(34, 50, 4) + hill(54, 4.9, 3))
    assert.equal(2, #found.list)
    for id, x in ipairs { 34, 14 } do
      assert.near(x, found.list[id].x, 0.1)
      assert.near(2.355 * 4, found.list[id].length_px, 1.5)
    end
    assert.near(50, found.list[1].score, 0.01)
  end)

  it("is outlined higher up at a coarse scale, which has widened it", function()
    local scales = { scale({ 0 * WHOLE }, 1), scale({ hill(32, 20, 8) }, 2) }
    local coarse = indications.outline({ scales = scales }, WHOLE).list[1]
    assert.near(0.83, coarse.area_px / outline(hill(32, 20, 8)).list[1].area_px, 0.04)
  end)

  it("does not shrink to a spike on it", function()
    local plateau = box(20, 15, 16, 16)
    support.assert_close(
      plateau,
      outline(10 * plateau + 8 * box(25, 20, 3, 3) + 4 * box(26, 21, 1, 1)).labels,
      0
    )
  end)

  it("is one of its own only behind a deep dip", function()
    local function count(saddle)
      return #outline(
          100 * box(8, 20, 9, 9) + saddle * box(17, 20, 9, 9) + 20 * box(26, 20, 9, 9)
        ).list
    end
    assert.same({ 2, 1 }, { count(8), count(14) })
  end)

  it("stops higher up where it would run into an earlier one", function()
    local second = box(26, 20, 9, 9)
    local found = outline(100 * box(8, 20, 9, 9) + 11 * box(17, 20, 9, 9) + 20 * second)
    support.assert_close(second, found.labels:eq(2), 0)
  end)

  it("is told from a neighbour that takes another course", function()
    local left, right = box(10, 15, 12, 12), box(23, 15, 12, 12)
    local both = scale { 20 * left, 8 * right }
    both.map = 20 * box(12, 17, 8, 8) + 8 * box(24, 17, 8, 8)
    support.assert_close(
      left + 2 * right,
      indications.outline({ scales = { both } }, WHOLE).labels,
      0
    )
  end)

  it("takes its course from all of its area, not from one odd pixel", function()
    local area, odd = box(10, 15, 12, 12), box(14, 19, 1, 1)
    local both =
      scale { 10 * area, 14 * odd + 4 * box(13, 18, 3, 3) * (1 - odd) + 8 * box(12, 17, 5, 1) }
    support.assert_close(area, indications.outline({ scales = { both } }, WHOLE).labels, 0)
  end)

  it("has its holes filled, and stays on the part", function()
    local part, area = 1 - box(1, 1, 12, 48), box(8, 10, 12, 9)
    local found =
      indications.outline({ scales = { scale { 9 * (area - box(15, 14, 2, 2)) } } }, part)
    support.assert_close(area * part - (1 - part), found.labels, 0)
    assert.is_true(found.list[1].at_border)
  end)

  it("is filled round an earlier one that it encloses, as damage does a fastener", function()
    local whole, head = box(15, 10, 25, 25), box(25, 20, 5, 5)
    local found = outline(9 * (whole - box(21, 16, 13, 13)) - 30 * head)
    support.assert_close(2 * whole - head, found.labels, 0)
  end)

  it("is outlined at the finest scale that shows it clearly, or else at the best", function()
    local function at(fine_height, coarse_threshold)
      local scales =
        { scale({ hill(32, fine_height, 3) }, 1), scale({ hill(32, 20, 6) }, 2, coarse_threshold) }
      local list = indications.outline({ scales = scales }, WHOLE).list
      return { #list, list[1].scale_px, list[1].score }
    end
    assert.same({ 1, 1, 8 }, at(8, 5))
    assert.same({ 1, 2, 20 }, at(5.5, 5))
    assert.same({ 1, 2, 10 }, at(5.5, 10))
  end)
end)

describe("an envelope", function()
  local envelope = box(10, 14, 40, 20)

  it("is one indication, however many peaks it holds, and none without one", function()
    local found = outline(hill(18, 30, 2) + hill(40, 9, 2), envelope)
    support.assert_close(envelope, found.labels, 0)
    assert.near(30, found.list[1].score, 0.01)
    assert.same({}, outline(hill(18, 4, 2), envelope).list)
  end)

  it("is scored at the finest scale that passes the threshold", function()
    local scales = { scale({ hill(18, 6, 2) }, 1), scale({ hill(18, 20, 4) }, 2) }
    local only = indications.outline({ scales = scales }, WHOLE, envelope).list[1]
    assert.same({ 1, 6 }, { only.scale_px, only.score })
  end)

  it("counts on the flank of a higher one that it touches", function()
    local envelopes = box(10, 14, 14, 20) + 2 * box(24, 14, 8, 20)
    support.assert_close(envelopes, outline(hill(18, 30, 8), envelopes).labels, 0)
  end)

  it("is not swallowed by a higher peak beside it", function()
    local small = box(30, 20, 8, 8)
    local found = outline(12 * box(10, 20, 20, 8) + 11 * small, small)
    support.assert_close(small, found.labels:eq(found.labels[24][34]), 0)
  end)
end)

describe("the outliner", function()
  it("refuses channels that do not fit the scores", function()
    local scores = tl.stack { WHOLE, WHOLE }
    for channels, cause in pairs {
      [{ scores }] = "must be a tensor",
      [{ tl.zeros({ 33, 48, 64 }, "float32") }] = "1 to 32 channels",
      [{ scores, tl.stack { WHOLE } }] = "shape",
      [{ scores, scores / 0 }] = "finite",
    } do
      support.assert_raises(function()
        core.outline_indications(scores, channels, 0 * WHOLE, WHOLE, 5)
      end, cause)
    end
  end)
end)
