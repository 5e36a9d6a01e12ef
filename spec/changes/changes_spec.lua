local example = require "spec.support.example"
local json = require "thermolua.util.json"
local support = require "spec.support"
local tl = require "thermolua"

local function statuses(changes)
  local list = {}
  for index, change in ipairs(changes) do
    list[index] = change.status
  end
  return table.concat(list, " ")
end

describe("tl.changes of simulated shots", function()
  local function shot(number, x, y, longer_mm)
    return (
      tl.simulate {
        preset = "flat",
        rows = 48,
        cols = 80,
        pixel_mm = 1,
        margin_mm = 0,
        fps = 10,
        frames = 85,
        shot = number,
        defects = {
          {
            shape = "circle",
            x = 22 + x + longer_mm / 2,
            y = 22 + y,
            size_mm = 14 + longer_mm,
            height_mm = 14,
            depth_mm = 0.7,
          },
          { shape = "square", x = 58 + x, y = 26 + y, size_mm = 12, depth_mm = 0.9 },
        },
      }
    )
  end
  local folder = support.folder()
  tl.inspect(shot(1, 0, 0, 0), { out = folder .. "/2025", material = "cfrp" })

  it("finds none in a repeat shot of a part that lay a few pixels off", function()
    local changes =
      tl.changes(folder .. "/2025", tl.detect(shot(2, 3.4, -2.3, 0), { material = "cfrp" }))
    assert.equal("same same", statuses(changes))
    assert.near(3.4, changes.alignment.x_mm, 0.7)
    assert.near(-2.3, changes.alignment.y_mm, 0.7)
  end)

  it("finds growth of 3 mm on one side, also through the command #slow", function()
    tl.inspect(shot(3, -3, 2, 3), { out = folder .. "/2026", material = "cfrp" })
    assert.matches(
      "1 grown, 1 same",
      example.inside(folder, support.run, "thermolua changes 2025 2026").stdout
    )
    assert.near(
      3,
      json.decode(support.read(folder .. "/results/changes.json")).changes[1].growth_mm,
      1
    )
    assert.matches("^\137PNG", support.read(folder .. "/results/changes.png"))
    assert.matches("\n1,grown,", support.read(folder .. "/results/changes.csv"))
  end)

  it("reads from the folder where the later shot did not look", function()
    local mask = tl.arange(80):reshape({ 1, 80 }):lt(42) + tl.zeros { 48, 1 }
    local record =
      tl.inspect(shot(4, 0, 0, 0), { out = folder .. "/masked", material = "cfrp", mask = mask })
    assert.equal("unknown same", statuses(tl.changes(folder .. "/2025", folder .. "/masked")))
    assert.matches(
      "unknown.*not known which pixels",
      tostring(tl.changes(folder .. "/2025", record))
    )
  end)

  it("goes by the indications that stand after a review, under their own numbers", function()
    tl.inspect(shot(1, 0, 0, 0), { out = folder .. "/reviewed", material = "cfrp" })
    local decisions = { { id = 1, action = "dismiss", reason = "repaired" } }
    tl.review(folder .. "/reviewed", { reviewer = "Level 2", decisions = decisions })
    local changes = tl.changes(folder .. "/2025", folder .. "/reviewed")
    assert.same({ "same gone", { 2 } }, { statuses(changes), changes[1].after })
  end)

  it("allows for a crop and for binning", function()
    local later = shot(5, 0, 0, 0):crop({ x = 41 }):bin { pixels = 2 }
    tl.inspect(later, { out = folder .. "/cropped", material = "cfrp" })
    assert.equal("unknown same", statuses(tl.changes(folder .. "/2025", folder .. "/cropped")))
  end)
end)

describe("tl.changes", function()
  local Detection = require "thermolua.detect.result"

  -- A detection of 120 x 100 pixels of 1 mm, with a defect on each list of rectangles { x, y,
  -- width, height }.
  local function drawn(shapes, hidden)
    local labels = tl.zeros({ 100, 120 }):to "float32"
    local function paint(box, label)
      labels
        :slice(1, box[2], box[2] + box[4] - 1)
        :slice(2, box[1], box[1] + box[3] - 1)
        :assign(label)
    end
    for label, boxes in ipairs(shapes) do
      for _, box in ipairs(boxes) do
        paint(box, label)
      end
    end
    if hidden then
      paint(hidden, -1)
    end
    local found =
      { labels = labels, defects = tl.image.regions(labels), pixel_mm = 1, info = {}, zones = {} }
    found.map = labels:ge(0):to "float32"
    return Detection.new(found)
  end
  local A, B = { 20, 20, 12, 12 }, { 70, 50, 40, 40 }

  it("lists what is new and what is gone", function()
    local changes = tl.changes(drawn { { A }, { B } }, drawn { { B }, { { 20, 70, 8, 8 } } })
    assert.equal("new same gone", statuses(changes))
    assert.same(
      { { 2 }, { 1 }, 3 },
      { changes[2].before, changes[2].after, changes.labels[25][25] }
    )
  end)

  it("does not let the alignment absorb the growth of an only defect", function()
    for shift = -6, 6, 3 do
      local changes = tl.changes(drawn { { A } }, drawn { { { 20 + shift, 22, 15, 12 } } })
      assert.equal("grown", statuses(changes))
    end
  end)

  it("finds a lobe on a large damage", function()
    assert.equal("grown", statuses(tl.changes(drawn { { B } }, drawn { { B, { 67, 65, 3, 10 } } })))
  end)

  it("takes two that have grown together for one", function()
    local changes = tl.changes(
      drawn { { A }, { { 38, 20, 12, 12 } }, { B } },
      drawn { { { 20, 20, 30, 12 } }, { B } }
    )
    assert.same({ "grown same", { 1, 2 } }, { statuses(changes), changes[1].before })
  end)

  it("follows a turn", function()
    local function turned(degrees)
      local shapes, cos, sin = {}, math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
      for index, at in ipairs { { -45, -30 }, { 45, -30 }, { 40, 35 }, { -30, 30 } } do
        shapes[index] =
          { { (58 + cos * at[1] - sin * at[2]) // 1, (48 + sin * at[1] + cos * at[2]) // 1, 5, 5 } }
      end
      return drawn(shapes)
    end
    local changes = tl.changes(turned(0), turned(4))
    assert.equal("same same same same", statuses(changes))
    assert.near(4, changes.alignment.turn, 0.6)
  end)

  it("aligns no farther than it may", function()
    local before, after = drawn { { A } }, drawn { { { 34, 20, 12, 12 } } }
    assert.matches("1 new, 1 gone.*max_shift_mm", tostring(tl.changes(before, after)))
    assert.equal("same", statuses(tl.changes(before, after, { max_shift_mm = 20 })))
  end)

  it("says gone or same only of what the later inspection could see", function()
    local before = drawn { { A } }
    before.defects[1].depth_mm = 2
    assert.equal("gone", statuses(tl.changes(before, drawn {})))
    assert.equal("unknown", statuses(tl.changes(before, drawn({}, { 28, 1, 9, 99 }))))
    assert.equal("unknown", statuses(tl.changes(before, drawn({ { A } }, { 32, 1, 9, 99 }))))
    for _, fields in ipairs {
      { info = { inconclusive = true, notes = {} } },
      { info = { doubts = { "too short" } } },
      { info = { reach_mm = 1.5 } },
      { zones = { {}, {} } },
    } do
      local after = drawn {}
      after.info, after.zones = fields.info or {}, fields.zones or {}
      assert.equal("unknown", statuses(tl.changes(before, after)))
    end
  end)

  it("remarks on a new one where nobody had looked, and on one that seems to shrink", function()
    assert.matches("may have been there", tl.changes(drawn({}, A), drawn { { A } })[1].remark)
    assert.matches(
      "does not heal",
      tl.changes(drawn { { A } }, drawn { { { 22, 22, 8, 8 } } })[1].remark
    )
  end)

  it("opens every released format", function()
    for version, expected in ipairs { "same", "same same same" } do
      local path = ("spec/stored/inspection-%d.json"):format(version)
      assert.equal(expected, statuses(tl.changes(path, path)))
    end
    assert.matches("version 1", tostring(tl.changes("spec/stored/inspection-1.json", drawn {})))
  end)

  it("draws an empty list", function()
    assert.matches("^\137PNG", tl.changes(drawn {}, drawn {}):plot():encode "png")
  end)

  it("asks for a pixel size, and names a broken outline", function()
    local bare = drawn { { A } }
    bare.pixel_mm = nil
    support.assert_raises(function()
      tl.changes(bare, bare)
    end, "give pixel_mm")
    assert.equal("same", statuses(tl.changes(bare, bare, { pixel_mm = 2 })))
    bare.defects[1].outline = nil
    support.assert_raises(function()
      tl.changes(bare, bare)
    end, "before: defects[1].outline")
  end)
end)
