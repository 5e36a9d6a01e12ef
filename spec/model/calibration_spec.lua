local calibration = require "thermolua.model.calibration"
local layers = require "thermolua.model.layers"
local recordings = require "spec.model.recordings"
local support = require "spec.support"
local walls = require "thermolua.model.walls"

local assert_close = support.assert_close
local timing = recordings.timing()
local x, _, ones = recordings.grid(8, 40)
local TABLE = walls.tabulate(timing, { wall = 1 })

local function shot_of(wall, error, changes)
  return layers.with({
    curves = { timed = true },
    timing = timing,
    table = TABLE,
    fit = { plate = { wall = wall }, errors = { wall = error or 0.01 } },
    ordinary = x:le(10),
    part = ones,
    wall = wall * ones,
    wall_error = 0 * ones,
    noise = { precision = ones },
    sigmas = timing.times,
  }, changes or {})
end

describe("the scale of a shot", function()
  local function diffusivity(given, shot)
    local scale, reason = calibration.scale(shot or shot_of(2), given)
    return scale and scale.diffusivity.value or reason, scale and scale.diffusivity.error
  end

  it("comes from the back wall below the paint, at the ordinary pixels of a drawing", function()
    assert_close({ 0.25, 0.03 }, { diffusivity { thickness_mm = 1 } }, 1e-9)
    assert.equal(0.25, (diffusivity { thickness_mm = 1.5, coating_mm = 0.5 }))
    assert.equal(0.25, (diffusivity { thickness_mm = 1 + x:gt(10) }))
    assert.matches("not known", (diffusivity { thickness_mm = { 1, 2 } }))
    support.assert_raises(function()
      diffusivity { thickness_mm = 0.5, coating_mm = 0.5 }
    end, "must exceed coating_mm")
  end)

  it(
    "prefers a given diffusivity to the wall, and the wall to a material that allows it",
    function()
      assert.equal(0.26, (diffusivity { thickness_mm = 1, diffusivity = 0.26 }))
      assert.same({ 0.25, 0 }, { diffusivity { thickness_mm = 1, diffusivity = 0.25 } })
      assert.equal(0.75 ^ 2, (diffusivity { thickness_mm = 1.5, material = "cfrp" }))
      assert.near(0.7225, diffusivity { thickness_mm = 1.7, material = "cfrp" }, 1e-9)
      for _, thickness_mm in ipairs { 1, 2 } do
        assert.equal(0.5, (diffusivity { thickness_mm = thickness_mm, material = "cfrp" }))
      end
    end
  )

  it(
    "is not taken from a wall that is too near, too far or vague, or without a time base",
    function()
      for reason, shot in pairs {
        ["record faster"] = shot_of(0.38),
        ["record for longer"] = shot_of(6),
        ["does not show"] = shot_of(2, 0.1),
        ["no time base"] = shot_of(2, 0.01, { curves = {} }),
      } do
        assert.matches(reason, (diffusivity({ thickness_mm = 1 }, shot)))
      end
      assert.is_number((diffusivity({ thickness_mm = 1 }, shot_of(0.43, 0.06))))
    end
  )
end)

describe("the measured walls", function()
  local function error_of(changes)
    return select(2, calibration.measured_walls(shot_of(2, 0.01, changes)))[4]
  end

  it("are unsure by their noise, and never by less than the model", function()
    assert.near(0.005, error_of({})[20], 1e-6)
    assert.near(
      0.2,
      error_of({ wall_error = 0.1 * ones, noise = { precision = ones / 2 } })[20],
      1e-3
    )
  end)

  it("show or not by their neighbourhood, so that noise picks no pixels", function()
    local function is_shown(wall, odd_one)
      local shot = shot_of(wall)
      shot.wall[4][20] = odd_one
      local found = calibration.measured_walls(shot)[4][20]
      return found == found
    end
    assert.same({ true, false }, { is_shown(4.5, 6), is_shown(6, 4.5) })
  end)

  it("are a blend of both sides next to a step, unless that is only noise", function()
    local step = 1 + x:gt(20)
    local error = error_of { wall = step }
    recordings.assert_within(0.2, error[20], 0.5)
    assert.is_true(error[17] > 0.03 and error[5] < 0.006)
    assert.near(0.6, error_of({ wall = step, wall_error = 0.6 * ones })[20], 1e-3)
  end)
end)
