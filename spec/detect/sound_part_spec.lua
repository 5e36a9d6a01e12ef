-- What is taken for the sound part, rule by rule.
local delaminated = require "thermolua.detect.delaminated"
local made_up = require "spec.detect.made_up"
local nominal = require "thermolua.detect.nominal"
local parts = require "spec.detect.parts"
local physical = require "thermolua.detect.physical"
local pixels = require "thermolua.image.pixels"
local shots = require "thermolua.model.shot"
local structure = require "thermolua.detect.structure"
local support = require "spec.support"
local thick = require "thermolua.detect.thick"
local tl = require "thermolua"
local zones = require "thermolua.detect.zones"

local box = parts.box
local NONE, SCALE, WHOLE = made_up.NONE, made_up.SCALE, made_up.WHOLE
local explained, shot_of, shot_with = made_up.explained, made_up.shot_of, made_up.shot_with

describe("levelling", function()
  local function levelled(image, part, pad_ups)
    return structure.leveller(part or WHOLE, pad_ups)(tl.stack { image })[1]
  end

  it("takes away what is compact, warm or cool, and keeps what is long", function()
    local long = box(1, 5, 22, 4) - box(30, 40, 22, 4)
    support.assert_close(long, levelled(long + box(1, 20, 9, 9) - box(40, 20, 9, 9)), 0)
  end)

  it("takes away a long warm place that is enclosed, but not one that reaches the edge", function()
    assert.equal(0, levelled(box(10, 20, 40, 6)):max())
    local part = box(10, 1, 55, 48) - box(30, 36, 3, 3)
    assert.equal(1, levelled(box(10, 20, 40, 6), part)[22][30])
    assert.equal(0, levelled(box(20, 30, 30, 6), part)[32][25]) -- a hole is no edge
  end)

  it("keeps a pad-up", function()
    local pit = -box(40, 20, 9, 9)
    support.assert_close(pit, levelled(pit, WHOLE, box(44, 24, 1, 1)), 0)
  end)
end)

describe("the first guess at an even part", function()
  it("follows a dome, and not a crowd of defects", function()
    local dome = parts.image(function(x, y)
      return ((x - 20) ^ 2 + (y - 30) ^ 2) / 2000
    end)
    local crowd = parts.image(function(x, y)
      return (x - 3) % 20 < 12 and (y - 3) % 16 < 11
    end)
    local guess = structure.even(tl.stack { dome + 5 * crowd }, WHOLE)[1]
    assert.is_true((guess - dome):abs():mean() < 0.1)
  end)

  it("lies between the defects even where those are nearer to 0", function()
    local crowd = parts.image(function(x, y)
      return (x - 3) % 16 < 11 and (y - 3) % 16 < 11
    end)
    local image = 5 * (crowd - 1) + 0.05 * tl.randn({ 1, 48, 64 }):to "float32"
    assert.near(-5, structure.even(image, WHOLE):mean(), 0.5)
  end)
end)

describe("the sound part", function()
  local foot = 2 + box(22, 1, 22, 48)
  local function sound_of(wall, damaged)
    local shot = shot_of(wall)
    return structure.find(shot, damaged or NONE, NONE), shot
  end

  it("runs straight past a notch in straight structure", function()
    assert.near(3, sound_of(foot - box(22, 20, 7, 8)).wall[24][25], 0.1)
  end)

  it("runs past a notch of over a third of the view, but follows a longer bend", function()
    assert.near(3, sound_of(foot - box(22, 15, 4, 20)).wall[24][23], 0.1)
    assert.near(2, sound_of(foot - box(22, 9, 2, 32)).wall[24][22], 0.1)
  end)

  it("is not lowered along a line by what is in doubt at its ends", function()
    local shot, cool = shot_of(foot), 0.03 * (box(1, 14, 12, 2) + box(1, 32, 12, 2))
    local expected = shot.contrast[#shot.contrast][24][5]
    shot.contrast, shot.doubt = shot.contrast - cool, shot.doubt + cool
    shot.contrast = shot.contrast - 0.03 * box(13, 1, 1, 48) -- so that it is no long peak either
    assert.near(expected, structure.find(shot, NONE, NONE).contrast[#shot.contrast][24][5], 0.01)
  end)

  it("runs through the middle of the grain, in which it still finds its direction", function()
    local shot = shot_of(foot - box(22, 20, 7, 8))
    shot.contrast = shot.contrast + pixels.blur(0.06 * tl.randn({ 48, 64 }):to "float32", 1)
    local sound, last = structure.find(shot, NONE, NONE), #shot.contrast
    assert.near(0, (shot.contrast - sound.contrast)[last]:slice(2, 1, 12):mean(), 0.007)
    assert.near(3, sound.wall[24][25], 0.1)
  end)

  it("is bridged along straight structure, so its edge stays sharp under damage", function()
    local wall = sound_of(foot, box(16, 18, 12, 12)).wall[24]
    support.assert_close({ 2, 3 }, { wall[20], wall[23] }, 0.03)
  end)

  it("has bays as thin as the skin, enclosed or cut short, and none that is thinner", function()
    local skin, enclosed, corner = box(1, 1, 14, 48), box(24, 18, 28, 24), box(56, 1, 9, 9)
    local wall = sound_of(3 - skin - enclosed - corner).wall
    support.assert_close({ 2, 2 }, { wall[30][38], wall[4][60] }, 0.03)
    assert.is_true(sound_of(3 - skin - 1.5 * enclosed).wall[30][38] > 2.5)
  end)

  it("is in doubt at a step, by a share of its height", function()
    local doubt = sound_of(2 + box(1, 1, 32, 48)).doubt
    assert.near(0.01, doubt[#doubt][24][32], 0.006)
  end)

  it(
    "is in doubt where it is bridged round damage, and never warmer there than the shot",
    function()
      local damaged, bent = box(28, 20, 8, 8), 2 + box(1, 1, 30, 26)
      local sound, shot = sound_of(bent, damaged)
      local halo, last = 1 - shots.clear_of(shot, WHOLE, damaged) - damaged, #shot.contrast
      assert.is_true((sound.contrast - shot.contrast):select(halo):max() <= 0)
      local undamaged = sound_of(bent).doubt[last]:select(halo):mean()
      assert.is_true(sound.doubt[last]:select(halo):mean() > 1.5 * undamaged)
    end
  )

  it("is even if its structure is within the noise", function()
    local shot = shot_of(2 + 0.1 * box(1, 1, 32, 48))
    assert.is_nil(structure.find(shot, NONE, NONE).base)
    shot.noise = { deviations = shot.noise.deviations + 0.1 }
    assert.equal(0, structure.find(shot, NONE, NONE).base)
  end)

  it("is searched for walls, whose contrast stays, as well as for gaps", function()
    local sound, shot = sound_of(NONE + 3)
    local templates = physical.trial(shot, sound).templates
    local lasting = templates:transpose(1, 2)[templates:shape()[2]] / templates:max(2)
    assert.is_true(lasting:gt(0.97):sum() >= 2 and lasting:min() < 0.2)
  end)
end)

describe("zones", function()
  local function zone_walls(wall, found, pad_ups)
    return (zones.find(explained(), wall, found or NONE, pad_ups or NONE, 5))
  end

  it("are the thicknesses that are level, and not the slopes between them", function()
    local wall = parts.image(function(x)
      return math.max(2, math.min(3, 2 + (x - 22) / 20))
    end)
    support.assert_close({ 2, 3 }, zone_walls(wall), 0.005)
  end)

  it("are one where thicknesses are much the same, or all beyond reach", function()
    assert.equal(1, #zone_walls(2 + 0.04 * box(1, 1, 20, 48)))
    local beyond = zone_walls(7 + 3 * box(1, 1, 32, 48))
    assert.same({ 1, false }, { #beyond, zones.shows(beyond[1], 5) })
  end)

  it("are not made of damage, or of a patch, unless that is a pad-up", function()
    local half, patch = box(1, 1, 32, 48), box(25, 17, 12, 12)
    support.assert_close({ 3 }, zone_walls(3 - half, half), 0.005)
    support.assert_close({ 2 }, zone_walls(2 + patch), 0.005)
    support.assert_close({ 2, 3 }, zone_walls(2 + patch, NONE, box(29, 21, 4, 4)), 0.03)
    support.assert_close({ 2 }, zone_walls(2 + patch, NONE, box(5, 5, 4, 4)), 0.005)
  end)
end)

describe("a nominal thickness", function()
  local function disagreeing(wall, nominal_mm, error)
    local scale = { diffusivity = { value = 1, error = error or 0 }, coating_mm = 0 }
    return (nominal.compare(shot_with { wall = NONE + wall }, scale, nominal_mm))
  end

  it("agrees within 8% either way, and the diffusivity's error", function()
    for wall, expected in pairs { [2.7] = 1, [2.85] = 0, [3.15] = 0, [3.35] = 1 } do
      assert.equal(expected, disagreeing(wall, 3):mean())
    end
    assert.equal(0, disagreeing(2.7, 3, 0.1):max())
  end)

  it("agrees with any wall beyond reach if it is so too, and wherever it is not given", function()
    assert.equal(0, disagreeing(6, 20):max())
    assert.equal(0, disagreeing(3, 3 * box(1, 1, 32, 48)):max())
  end)

  it("is not excused by noise, nor held against pixels that marks leave in doubt", function()
    local noisy = 2.55 + 0.15 * tl.randn({ 48, 64 }):to "float32"
    assert.is_true(disagreeing(noisy, 3):mean() > 0.9)
    local sure = box(1, 1, 32, 48)
    support.assert_close(
      sure,
      nominal.compare(shot_with { wall = NONE + 2, sure = sure }, SCALE, 3),
      0
    )
  end)

  it("agrees near a step that lies a little off the drawing, but not far from it", function()
    local wall = 2 + box(1, 1, 32, 48)
    assert.equal(0, disagreeing(wall, 2 + box(1, 1, 35, 48)):max())
    assert.equal(0, disagreeing(wall, 2 + box(1, 1, 29, 48)):max())
    assert.equal(1, disagreeing(wall, 2 + box(1, 1, 54, 48))[24][50])
  end)
end)

describe("a thick place", function()
  local inner, outer = box(24, 16, 15, 15), box(1, 16, 15, 15)
  local function kind_of(place, wall, cooler, drain)
    local shot = shot_of(2 + (wall - 2) * place)
    shot.contrast = shot.contrast - (cooler or 0) * place
    local pad_ups, holders = thick.find(shot, NONE + (drain or 0))
    return holders:any() and "holder" or pad_ups:any() and "pad-up" or "neither"
  end

  it("is a pad-up unless it drains, or is cooler than a half-space", function()
    assert.equal("pad-up", kind_of(inner, 3))
    assert.equal("pad-up", kind_of(inner, 3, 0.005, 0.05))
    assert.equal("neither", kind_of(inner, 3, 0.06))
    assert.equal("neither", kind_of(inner, 3, 0, 0.2))
    assert.equal("neither", kind_of(inner, 2.02))
  end)

  it("may seem cooler where the model is in doubt", function()
    local shot = shot_of(2 + inner)
    shot.contrast, shot.doubt = shot.contrast - 0.06 * inner, shot.doubt + 0.05
    assert.is_true(thick.find(shot, NONE):any())
  end)

  it("is a holder if it reaches in from the edge, has no back wall and is not cold", function()
    assert.equal("holder", kind_of(outer, 9, 0.08))
    assert.equal("neither", kind_of(outer, 9, 0.3))
    assert.equal("pad-up", kind_of(outer, 3))
    assert.equal("pad-up", kind_of(inner, 9))
  end)

  it("as a holder is left out, with a margin, and casts doubt round it", function()
    local shot = shot_of(2 + 7 * outer)
    local _, holders = thick.find(shot, NONE)
    thick.leave_out_holders(shot, holders)
    assert.same({ 0, 0, 1 }, { shot.part[23][8], shot.part[23][16], shot.part[23][26] })
    assert.is_true(shot.doubt[#shot.doubt][23][22] > 0.005)
  end)
end)

describe("a delamination by its physics", function()
  local thin = box(20, 12, 24, 24)
  local function found_in(shot, drain)
    return delaminated.find(shot, drain or NONE):sum()
  end

  it("drains, over more than a speck, and by more than the model's doubt", function()
    local shot, drain = shot_of(3 - thin), 0.4 * box(26, 18, 12, 12)
    assert.near(144, found_in(shot, drain), 10)
    assert.equal(0, found_in(shot, 0.4 * box(18, 24, 10, 1) + 0.4 * box(24, 16, 2, 2)))
    shot.doubt = shot.doubt + 0.1
    assert.equal(0, found_in(shot, drain))
  end)

  it("or shows early, and more so than the ordinary pixels do", function()
    local shot = shot_of(3 - thin)
    shot.ordinary = box(1, 1, 8, 48)
    shot.contrast[3] = shot.contrast[3] + 0.1
    assert.equal(0, found_in(shot))
    shot.contrast[3] = shot.contrast[3] + 0.1 * thin
    assert.near(24 * 24, found_in(shot), 30)
  end)
end)
