-- Envelopes in made-up residuals.
local envelopes = require "thermolua.detect.envelopes"
local made_up = require "spec.detect.made_up"
local parts = require "spec.detect.parts"
local pixels = require "thermolua.image.pixels"
local tl = require "thermolua"

local box = parts.box
local explained = made_up.explained

describe("an envelope", function()
  local square = box(22, 14, 20, 20)

  -- The area of the envelopes in a residual that has these pictures, by span.
  local function area_in(pictures, noise)
    local shot = explained()
    local residual = 0 * shot.contrast:slice(1, 2, #shot.contrast)
    noise = pixels.blur((noise or 0) * tl.randn(residual:shape()):to "float32", 1)
    for span, picture in pairs(pictures) do
      residual[span] = picture
    end
    local found = { residual = residual + noise, noise = noise, doubt = 0 * noise }
    found.sound = 1 - box(10, 4, 44, 40)
    return envelopes.find(shot, found):gt(0):sum()
  end

  local function area_of(picture, noise)
    return area_in({ [3] = picture, [4] = picture, [5] = picture }, noise)
  end

  it("reaches to half the height of a weak damage that is sharper than expected", function()
    assert.near(400, area_in { [11] = pixels.blur(0.007 * square, 1) }, 30)
  end)

  it("is as large for a cool damage as for a warm one", function()
    assert.near(400, area_of(pixels.blur(-0.05 * square, 1.2)), 40)
  end)

  it("has no holes", function()
    assert.near(400, area_of(pixels.blur(0.05 * (square - box(28, 20, 8, 8)), 1.2)), 40)
  end)

  it("is whole for a layer that is faint against each pixel's noise", function()
    assert.is_true(area_of(pixels.blur(0.04 * square, 2), 0.025) > 300)
  end)
end)
