local core = require "thermolua.core"
local example = require "spec.support.example"
local judge = require "thermolua.report.verdict"
local support = require "spec.support"
local tl = require "thermolua"

local function box(x, y, width, height)
  return { x = x, y = y, width = width, height = height or width }
end

-- Judges rectangles that were found with a clear score in a frame of 0.5 mm pixels.
local function judged(criteria, shapes, changes)
  local labels = shapes[1] and tl.labels { rows = 200, cols = 300, shapes = shapes }
    or tl.zeros { 200, 300 }
  local record = { criteria = criteria, threshold = 5, pixel_mm = 0.5, info = { doubts = {} } }
  record.defects = core.measure_regions(labels)
  for _, defect in ipairs(record.defects) do
    defect.id, defect.score = defect.label, changes and changes.score or 10
  end
  for name, value in pairs(changes or {}) do
    record[name] = value or nil
  end
  judge(record, labels)
  return record
end

local function verdicts(key, limits, shapes, changes)
  local list = {}
  for index, limit in ipairs(limits) do
    list[index] = judged({ [key] = limit }, shapes, changes).verdict
  end
  return list
end

local ACROSS = { "reject", "inconclusive", "inconclusive", "accept" }
local LARGE = { box(50, 50, 80, 40) } -- 40 x 20 mm

describe("the verdict", function()
  it("is open from 10% under a length to 25% over it", function()
    assert.same(ACROSS, verdicts("max_length_mm", { 35.9, 36, 49.9, 50 }, LARGE))
  end)

  it("is open for at least 4 pixels either way", function()
    assert.same(ACROSS, verdicts("max_length_mm", { 2.99, 3.01, 6.99, 7.01 }, { box(50, 50, 10) }))
  end)

  it("doubles the margins of a faint indication", function()
    assert.same(ACROSS, verdicts("max_length_mm", { 31.9, 32, 59.9, 60 }, LARGE, { score = 9.9 }))
  end)

  it("lets the area vary with both sides", function()
    assert.same(ACROSS, verdicts("max_area_mm2", { 647, 648, 1249, 1250 }, LARGE))
  end)

  it("measures spacing between edges, each as unsure as half its length", function()
    local pair = { box(20, 20, 40), box(90, 100, 40) } -- 30 and 40 pixels apart in x and y
    assert.same(ACROSS, verdicts("min_spacing_mm", { 27.1, 27, 20.1, 20 }, pair))
    local first = judged({ min_spacing_mm = 1 }, pair).defects[1]
    assert.same({ 25, 2 }, { first.spacing_mm, first.nearest })
    assert.equal("accept", judged({ min_spacing_mm = 1000 }, LARGE).verdict)
  end)

  it("heeds a large neighbour that may be nearer than the nearest", function()
    local shapes = { box(100, 100, 10), box(70, 100, 10), box(135, 40, 120) }
    local first = judged({ min_spacing_mm = 5 }, shapes).defects[1]
    assert.same(
      { 2, 4, "inconclusive" },
      { first.nearest, first.spacing_mm_range[1], first.verdict }
    )
  end)

  it("does not accept pieces that nearly touch and together are too long", function()
    for gap, verdict in pairs { [3] = "inconclusive", [6] = "accept" } do
      local pieces = { box(20, 20, 30), box(50 + gap, 20, 30) }
      assert.equal(verdict, judged({ max_length_mm = 25 }, pieces).verdict)
    end
  end)

  it("never accepts what leaves the frame, or touches what was not inspected", function()
    local holder = box(70, 40, 20, 60)
    holder.label = -1
    for _, shapes in ipairs { { box(1, 50, 20) }, { box(50, 50, 20), holder } } do
      assert.same({ "reject", "inconclusive" }, verdicts("max_length_mm", { 5, 500 }, shapes))
    end
  end)

  it("accepts nothing from a shot in doubt, but keeps a clear reject", function()
    local doubted = { info = { doubts = { "too short" } } }
    assert.same({ "reject", "inconclusive" }, verdicts("max_length_mm", { 5, 500 }, LARGE, doubted))
    assert.equal("inconclusive", judged({ max_length_mm = 500 }, LARGE, doubted).defects[1].verdict)
    assert.same({ "too short" }, judged({ max_length_mm = 500 }, {}, doubted).reasons)
    assert.equal("accept", judged({ max_length_mm = 500 }, {}).verdict)
  end)

  it("is inconclusive without a pixel size", function()
    for _, shapes in ipairs { {}, LARGE } do
      local record = judged({ max_length_mm = 1 }, shapes, { pixel_mm = false })
      assert.equal("inconclusive", record.verdict)
      assert.matches("give pixel_mm", record.reasons[1])
    end
  end)

  it("is inconclusive under a limit finer than the shot sees, halfway down", function()
    local rows =
      { { depth_mm = 1, diameter_mm = 3 }, { depth_mm = 2, diameter_mm = 10 }, { depth_mm = 3 } }
    local seen, expected =
      { info = { detectable = rows, doubts = {} } }, { "inconclusive", "accept" }
    assert.same(expected, verdicts("max_length_mm", { 9.9, 10 }, {}, seen))
    assert.same(expected, verdicts("max_area_mm2", { 78, 79 }, {}, seen))
    rows[2].diameter_mm = nil
    assert.same({ "inconclusive" }, verdicts("max_length_mm", { 1000 }, {}, seen))
  end)

  it("names five indications, and counts the rest", function()
    local shapes = {}
    for index = 1, 8 do
      shapes[index] = box(30 * index, 20, 20)
    end
    local reasons = judged({ max_length_mm = 5 }, shapes).reasons
    assert.equal("no. 1: its length of 8.0 to 12.5 mm is over the limit of 5 mm", reasons[1])
    assert.same({ 6, "and 3 more" }, { #reasons, reasons[6] })
  end)

  it("is absent without criteria", function()
    assert.is_nil(judged(nil, LARGE).verdict)
  end)
end)

describe("places", function()
  it("count from a datum in the full frame, through a crop and binning", function()
    local changes =
      { window = { x = 11, y = 21, bin = 2 }, identity = { datum_x = 10.5, datum_y = 40.5 } }
    local defect = judged(nil, { box(1, 1, 10) }, changes).defects[1]
    assert.same({ 2.5, -2.5 }, { defect.x_mm, defect.y_mm })
    assert.equal(2.5, judged(nil, { box(1, 1, 10) }).defects[1].x_mm)
  end)
end)

describe("the gaps between regions", function()
  it("are those of a search through all pairs of pixels", function()
    for seed = 1, 5 do
      local labels = (tl.rand({ 30, 37 }, { seed = seed }) * 150 - 144):floor():maximum(0)
      local margins, rows, points = tl.rand({ 5 }, { seed = seed }) * 4 - 2, labels:totable(), {}
      for y, row in ipairs(rows) do
        for x, label in ipairs(row) do
          points[#points + 1] = label > 0 and { x = x, y = y, label = label } or nil
        end
      end
      local least = { 99, 99, 99, 99, 99 }
      for _, a in ipairs(points) do
        for _, b in ipairs(points) do
          local across, down =
            math.max(math.abs(a.x - b.x) - 1, 0), math.max(math.abs(a.y - b.y) - 1, 0)
          local sum = a.label ~= b.label and math.sqrt(across ^ 2 + down ^ 2) + margins[b.label]
            or 99
          least[a.label] = math.min(least[a.label], sum)
        end
      end
      support.assert_close(
        least,
        core.nearest_regions(labels, margins):slice(2, 1, 1):flatten(),
        1e-9
      )
    end
  end)
end)

describe("an inspection with criteria", function()
  it("does not accept small indications from a shot that is too short", function()
    local given = { out = support.folder(), material = "cfrp", criteria = { max_length_mm = 500 } }
    local inspection = tl.inspect(example.plate(), given)
    assert.same({ 2, "inconclusive" }, { #inspection.defects, inspection.verdict })
    assert.matches("reached only", inspection.reasons[1])
  end)

  it("rejects an impact under 25 mm, and accepts it under 80 mm #slow", function()
    local part = tl.simulate { preset = "impact" }
    for limit, verdict in pairs { [25] = "reject", [80] = "accept" } do
      local given =
        { out = support.folder(), material = "cfrp", criteria = { max_length_mm = limit } }
      assert.equal(verdict, tl.inspect(part, given).verdict)
      local page = support.read(given.out .. "/report.html")
      assert.matches(('"stamp">%s<.*length at most %d mm'):format(verdict, limit), page)
    end
  end)

  it("takes files, over which flags win, and shows the identity first", function()
    local folder = example.folder()
    support.write(folder .. "/limits.txt", "max_length_mm = 90\nmax_area_mm2 = 5000\n")
    support.write(folder .. "/shop.csv", "Inspector;<b>Level 2\nPart;old\n")
    local words = "thermolua inspect plate.tif --criteria limits.txt --identity shop.csv"
    local ran = example.inside(folder, support.run, words .. " --max-length-mm 3 --part A-17")
    assert.matches("verdict: reject\n  no. 1: its length", ran.stdout)
    local stored = tl.read_inspection(folder .. "/results")
    assert.same({ max_length_mm = 3, max_area_mm2 = 5000 }, stored.criteria)
    local page = support.read(folder .. "/results/report.html")
    assert.matches(
      "<h1>A%-17</h1>.*&lt;b&gt;Level 2.*</header>.*Signatures.*&lt;b&gt;Level 2",
      page
    )
  end)

  it("refuses criteria without a limit, and a datum without its pixel, before the work", function()
    for cause, given in pairs {
      ["set no limit"] = { criteria = { specification = "QS 4" } },
      ["did you mean 'max_length_mm'"] = { criteria = { max_lenght_mm = 4 } },
      ["give datum_x and datum_y"] = { identity = { datum = "hole 1", datum_x = 3 } },
    } do
      given.out, given.progress = support.folder(), error
      support.assert_raises(function()
        tl.inspect(example.plate(), given)
      end, cause)
    end
  end)
end)
