local example = require "spec.support.example"
local lfs = require "lfs"
local support = require "spec.support"
local tl = require "thermolua"

-- A shot that is long enough to show the back wall, so that it can be accepted.
local function shot(seed, ...)
  return tl.simulate { frames = 60, rows = 48, cols = 64, seed = seed, defects = { ... } }
end

local DEFECT = { shape = "circle", x = 30, y = 20, size_mm = 10, depth_mm = 0.5 }

describe("a batch that inspects", function()
  local folder, job
  local seq, truth = shot(1, DEFECT)

  before_each(function()
    folder = support.folder()
    seq:save(folder .. "/plate.tif")
    tl.save(folder .. "/labels.tif", truth.labels)
    job = {
      recordings = { { folder .. "/plate.tif", name = "A" } },
      inspect = { material = "cfrp", criteria = { max_length_mm = 25 } },
      out = folder .. "/results",
    }
  end)

  local function result(name)
    return support.read(job.out .. "/" .. name)
  end

  local function report_folder(row)
    return job.out .. "/" .. row.report:match "^(.*)/"
  end

  local function assert_none_accepted()
    assert.not_matches("accept", result("index.html"):match "<body>.*")
    assert.not_matches("accept", result "summary.csv" .. result "summary.json")
  end

  it("lists each part's verdict, with a link to its report", function()
    local plate = folder .. "/plate.tif"
    tl.save(folder .. "/noise.npy", tl.randn { 20, 30, 30 })
    job.inspect.identity = { part = "<i>Skin" }
    job.recordings = {
      { plate, name = '../Prüfung #1 "<b>"?' .. ("é"):rep(200), identity = { serial = 7 } },
      { plate, name = "strict", criteria = { max_area_mm2 = 10 } },
      folder .. "/noise.npy",
      support.write(folder .. "/broken.tif", "II*\0abc"),
    }
    local data, outcomes = tl.batch(job), {}
    for index, row in ipairs(tl.read_table(job.out .. "/summary.json").rows) do
      outcomes[index] = row.status .. " " .. row.verdict
    end
    assert.same({ "done accept", "done reject", "done inconclusive", "failed none" }, outcomes)
    assert.equal(
      "4 parts: 1 rejected, 1 failed to be inspected, 1 inconclusive, 1 accepted",
      data.title
    )
    assert.matches(",<i>Skin,7,done,accept,1,", result "summary.csv")
    assert.equal("length at most 25 mm, area at most 10 mm²", data.rows[2].criteria)
    assert.matches("over the limit of 10", data.rows[2].reasons)
    assert.equal("inconclusive", data.rows[3].found)

    local page, linked = result "index.html", {}
    for target, verdict in page:gmatch 'href="(units/[^"#?]-)/report.html".-<td class="(%a+)">' do
      linked[#linked + 1] = verdict
      assert.equal(verdict, tl.read_inspection(job.out .. "/" .. target).verdict)
    end
    assert.same({ "accept", "reject", "inconclusive" }, linked)
    assert.matches('class="verdict reject"', page)
    assert.not_matches("<[bi]>", page)
    assert.equal(1, tl.batch(job).ran)
    assert.equal(page, result "index.html")
  end)

  it("gives what the command inspect gives, and its exit status #slow", function()
    shot(2):save(folder .. "/sound.tif")
    tl.save(folder .. "/mask.tif", tl.ones { 48, 64 })
    support.write(folder .. "/limits.txt", "Max length (mm): 2\n")
    support.write(
      folder .. "/job.lua",
      [[{ recordings = { { "plate.tif", labels = "labels.tif", thickness_mm = 4 } },
        inspect = { criteria = "limits.txt", reference = "sound.tif", mask = "mask.tif",
          material = "cfrp", excitation = "flash", identity = { part = "Skin" } },
        read = { crop = { x = 3 } }, out = "results" }]]
    )
    local ran = support.run { "thermolua", "batch", folder .. "/job.lua" }
    assert.equal(0, ran.status, ran.stderr)
    assert.matches("^1 part: 1 rejected\n", ran.stdout)
    local line = "thermolua inspect plate.tif --labels labels.tif --thickness-mm 4 --part Skin "
      .. "--criteria limits.txt --reference sound.tif --mask mask.tif --material cfrp "
      .. "--excitation flash --crop 3,1,62,48 --out alone"
    assert.equal(0, example.inside(folder, support.run, line).status)
    local alone = tl.read_inspection(folder .. "/alone")
    local ours =
      tl.read_inspection(report_folder(tl.read_table(job.out .. "/summary.json").rows[1]))
    for _, name in ipairs { "defects", "info", "score", "criteria", "identity", "fingerprints" } do
      assert.same(assert(alone[name]), ours[name])
    end
  end)

  it("takes no stored result for one with other criteria, options or files", function()
    job.inspect.criteria = support.write(folder .. "/limits.txt", "max_length_mm = 25")
    job.inspect.mask = folder .. "/mask.tif"
    tl.save(job.inspect.mask, tl.ones { 48, 64 })
    assert.equal("accept", tl.batch(job).rows[1].verdict)
    job.inspect.false_alarms = 0.01 -- the default
    assert.equal(0, tl.batch(job).ran)
    local function assert_outdated()
      assert.equal("to do", tl.batch(job, { list = true }).rows[1].status)
    end
    local part = job.recordings[1]
    for name, value in pairs {
      criteria = { max_area_mm2 = 900 },
      identity = { serial = 8 },
      metadata = { shift = 2 },
      material = "gfrp",
      thickness_mm = 3,
      reference = part[1],
      excitation = "step",
      pixel_mm = 2,
      labels = folder .. "/labels.tif",
      name = "A ",
      [1] = support.write(folder .. "/copy.tif", support.read(part[1])),
    } do
      local before = part[name]
      part[name] = value
      assert_outdated()
      part[name] = before
    end
    support.write(job.inspect.criteria, "max_length_mm = 2")
    assert.equal("reject", tl.batch(job).rows[1].verdict)
    collectgarbage()
    tl.save(job.inspect.mask, tl.zeros { 48, 64 })
    assert_outdated()
  end)

  it("withdraws an outdated verdict before it starts to work", function()
    tl.batch(job)
    job.inspect.criteria.max_length_mm = 2
    support.assert_raises(function()
      local function cancel_detection(_, _, stage)
        return stage == "runs"
      end
      tl.batch(job, { progress = cancel_detection })
    end, "cancelled")
    assert.matches("1 part: 1 not yet inspected", result "index.html")
    assert_none_accepted()
    assert.equal("to do", tl.batch(job, { list = true }).rows[1].status)
  end)

  it("gives no verdict without criteria", function()
    job.inspect = {}
    assert.equal("1 part: 1 without criteria", tl.batch(job).title)
    assert_none_accepted()
  end)

  it("redoes a report that is gone, and one that has changed only with overwrite", function()
    local report = job.out .. "/" .. tl.batch(job).rows[1].report
    os.remove(report)
    assert.same({ done = 1, failed = 0, ["to do"] = 0 }, tl.batch(job).counts)
    support.write(report, support.read(report):sub(1, 5000))
    assert.matches("report.html: it has changed", tl.batch(job).problems[1])
    assert_none_accepted()
    assert.equal("accept", tl.batch(job, { overwrite = true }).rows[1].verdict)
    os.remove(report)
    assert.equal("to do", tl.batch(job, { list = true }).rows[1].status)
  end)

  it("shows a review's verdict, which a new inspection does not overrule", function()
    local corners = { { x = 2, y = 40 }, { x = 60, y = 40 }, { x = 60, y = 45 }, { x = 2, y = 45 } }
    local added = { id = 2, action = "add", reason = "a crack", outline = corners }
    local first = report_folder(tl.batch(job).rows[1])
    tl.review(first, { reviewer = "Level 2", decisions = { added } })
    local row = tl.batch(job).rows[1]
    assert.same({ "reject", 2, "Level 2" }, { row.verdict, row.found, row.reviewer })
    job.inspect.identity = { serial = 8 }
    row = tl.batch(job).rows[1]
    assert.equal("inconclusive", row.verdict)
    assert.matches(first:match "units/.*", row.reasons, 1, true)
    tl.review(report_folder(row), { reviewer = "Level 3", decisions = {} })
    assert.equal("accept", tl.batch(job).rows[1].verdict)
    collectgarbage()
    shot(2):save(folder .. "/plate.tif") -- shot again, as after a repair
    assert.equal("accept", tl.batch(job).rows[1].verdict)
  end)

  it("stops when the disk is full, and blames no part #slow", function()
    local source = '{ recordings = { "plate.tif" }, inspect = {}, out = "results" }'
    support.write(folder .. "/job.lua", source)
    local line = "trap '' XFSZ; ulimit -f 32; thermolua batch job.lua"
    local ran = example.inside(folder, support.run, line)
    assert.equal(1, ran.status)
    assert.matches("^thermolua: results/[^\n]*cannot write[^\n]*\n$", ran.stderr)
    assert.matches("not yet inspected", result "index.html")
  end)

  it("names the mistakes in a job before any work", function()
    for complaint, fields in pairs {
      ["a job needs methods"] = {},
      ["inspect is no method"] = { methods = { "inspect" } },
      ["takes no options"] = { inspect = {}, options = { material = "cfrp" } },
      ["takes no methods"] = { inspect = {}, methods = { "pct" } },
      ["did you mean 'criteria'"] = { inspect = { criterion = {} } },
      ["set no limit"] = { inspect = { criteria = {} } },
      ["gone.txt"] = { inspect = { criteria = "gone.txt" } },
    } do
      fields.recordings, fields.out = job.recordings, job.out
      support.assert_raises(function()
        tl.batch(fields)
      end, complaint)
    end
    assert.is_nil(lfs.attributes(job.out))
  end)
end)
