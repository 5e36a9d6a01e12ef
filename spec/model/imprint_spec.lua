local imprint = require "thermolua.model.imprint"
local pixels = require "thermolua.image.pixels"
local recordings = require "spec.model.recordings"
local tl = require "thermolua"

describe("the imprint of the surface", function()
  local x, y, ones = recordings.grid(120, 160)
  local function pattern(seed, sigma_px)
    local blurred = pixels.blur(tl.randn({ 120, 160 }, { seed = seed }):to "float32", sigma_px)
    return blurred * (0.02 / blurred:std())
  end
  local fine, blotches = pattern(1, 0.5), pattern(2, 3)

  -- What is left of some spans, given as logarithms.
  local function left_of(spans, marks)
    local first = (fine + blotches - (marks or 0) / 2):exp()
    local seen = { first = first, trend = ones, part = ones, marks = marks or 0 * ones }
    return imprint.remove(tl.stack(spans):exp(), seen, ones):log()
  end

  it("goes, though fine grain and blotches leave different shares of themselves", function()
    local left = left_of { 0 * ones, fine / 2 - blotches / 2 }
    assert.near(0, left[1]:abs():max(), 1e-6)
    assert.is_true(left[2]:std() < 0.6 * (fine / 2 - blotches / 2):std())
  end)

  it("is not measured on a defect, even one that lies under a blotch", function()
    local defect = 0.5 * (x - 40):abs():lt(8) * (y - 32):abs():lt(8) * blotches:gt(0)
    assert.near(0, (left_of({ defect + pattern(3, 1) / 20 })[1] - defect):std(), 0.0015)
  end)

  it("does not take a mark for texture", function()
    local mark = (x - 40):abs():lt(3) * (y - 32):abs():lt(3)
    local left = left_of({ (fine + blotches) / 2 * (1 - mark) }, mark)[1]
    assert.near(0, left:select(mark):mean(), 0.02)
  end)
end)

describe("a shot of a blotchy surface", function()
  it("has less of the blotches left after a flash", function()
    local shot = recordings.shot { mottle = 0.03, rows = 48, cols = 64, noise_k = 0.02 }
    local middle = shot.contrast[#shot.contrast]:slice(1, 10, 38):slice(2, 10, 54)
    assert.near(0, middle:std(), 0.0115) -- The prediction alone leaves 0.013.
  end)
end)
