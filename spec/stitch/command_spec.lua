local example = require "spec.support.example"
local support = require "spec.support"
local tl = require "thermolua"

describe("thermolua stitch #slow", function()
  local folder, seq = example.folder(), example.plate()
  seq:crop({ width = 48 }):save(folder .. "/shot1.tif")
  seq:crop({ x = 17 }):save(folder .. "/shot2.tif")

  local function shell(words)
    return example.inside(folder, support.run, "thermolua " .. words)
  end

  it("writes a report with a verdict, whose places count from the shots' origin", function()
    local ran =
      shell "stitch shot1.tif shot2.tif --x-mm -10,6 --material cfrp --max-length-mm 5 --part '<b>'"
    assert.matches("2 defects in 64 x 48.*verdict: reject", ran.stdout .. ran.stderr)
    local record = tl.read_inspection(folder .. "/results")
    assert.near(17.5 - 10, math.min(record.defects[1].x_mm, record.defects[2].x_mm), 1)
    assert.equal(2, #record.input.files)
    assert.matches("&lt;b&gt;.*shot2.tif", support.read(folder .. "/results/report.html"))
    assert.matches("no review page", shell("review results").stderr)

    shell "stitch shot1.tif shot2.tif --x-mm -10,6 --material cfrp --out again"
    assert.matches("CHANGES: 2 same", shell("changes results again").stdout)
  end)

  it("needs a place for each shot", function()
    assert.matches(
      "%-%-x%-mm needs a value for each of the 2",
      shell("stitch shot1.tif shot2.tif --x-mm 0").stderr
    )
    assert.matches(
      "same place; give %-%-x%-mm and %-%-y%-mm",
      shell("stitch shot1.tif shot2.tif").stderr
    )
  end)

  it("is where inspect sends those who give it two shots", function()
    local ran = shell "inspect shot1.tif shot2.tif"
    assert.equal(1, ran.status)
    assert.matches("another shot.*stitch", ran.stderr)
  end)
end)
