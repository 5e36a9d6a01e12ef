-- Every command that writes a folder keeps to the rules of spec/util/results_spec.lua, and tells
-- what the reader and preparation said.
local example = require "spec.support.example"
local lfs = require "lfs"
local support = require "spec.support"
local tl = require "thermolua"

local SCORED = " --labels labels.tif --metrics snr"

-- The words, and one of the files that they write.
local WRITERS = {
  inspect = { "inspect plate.tif", "map.tif" },
  analyze = { "analyze plate.tif", "pct.tif" },
  compare = { "compare plate.tif --methods pct" .. SCORED, "compare.csv" },
  sweep = { "sweep plate.tif --method pct --components 2,3" .. SCORED, "sweep.csv" },
  batch = { "batch job.lua", "summary.csv" },
  simulate = { "simulate --rows 16 --cols 16 --frames 9", "plate.tif" },
}

describe("the command", function()
  local folder

  local function record(seed, side)
    local seq = tl.simulate { rows = side or 20, cols = side or 20, frames = 20, seed = seed }
    seq.notes = { "the lens cap was on; give pixel_mm" }
    seq:save(folder .. "/plate.tif")
  end

  before_each(function()
    folder = support.folder()
    local labels = tl.zeros { 20, 20 }
    labels[9][9], labels[9][10] = 1, 1
    tl.save(folder .. "/labels.tif", labels)
    support.write(folder .. "/job.lua", '{ recordings = { "plate.tif" }, methods = { "pct" } }')
    lfs.mkdir(folder .. "/out")
    record(1)
  end)

  local function command(status, words, before)
    local ran = example.inside(folder, support.run, (before or "") .. "thermolua " .. words)
    assert.equal(status, ran.status, ran.stderr)
    return ran
  end

  for name, writer in pairs(WRITERS) do
    it(name .. " loses no file, and prints the notes #slow", function()
      local words, path = writer[1] .. " --out out", folder .. "/out/" .. writer[2]
      support.write(path, "measured")
      assert.matches("give --overwrite", command(1, words).stderr, 1, true)
      assert.same(
        { { writer[2] }, "measured" },
        { support.list(folder .. "/out"), support.read(path) }
      )
      local printed, first = command(0, words .. " --overwrite").stdout, support.read(path)
      if name ~= "simulate" then
        assert.matches("the lens cap was on.*Subtracted the mean", printed)
        record(2)
        local earlier = command(0, words).stdout:match "Moved the earlier results to (%S+)"
        assert.equal(first, support.read(("%s/%s/%s"):format(folder, earlier, writer[2])))
      end
    end)
  end

  it("simulate replaces the file that was named, but none beside it", function()
    local words = WRITERS.simulate[1] .. " --out plate.tif"
    support.write(folder .. "/plate_labels.tif", "drawn")
    assert.matches("^thermolua: plate_labels.tif: ", command(1, words).stderr)
    os.remove(folder .. "/plate_labels.tif")
    command(0, words)
    assert.equal(9, #tl.read(folder .. "/plate.tif"))
  end)

  it("analyze leaves no new picture beside old numbers when the disk is full", function()
    local words = "analyze plate.tif --out out --components "
    record(1, 56)
    command(0, words .. 2)
    local before = { support.list(folder .. "/out"), support.read(folder .. "/out/pct.png") }
    -- The limit is in blocks of 512 bytes. The figure fits it, and the numbers do not.
    local ran = command(1, words .. "15", "ulimit -f 330; ")
    assert.matches("^thermolua: out/pct.tif: cannot write", ran.stderr)
    assert.same(before, { support.list(folder .. "/out"), support.read(folder .. "/out/pct.png") })
  end)

  it("inspect moves aside a report of an earlier release, with its review", function()
    local stored = support.read "spec/stored/inspection-1.json"
    support.write(folder .. "/out/result.json", stored)
    support.write(folder .. "/out/report.html", "signed")
    support.write(folder .. "/out/review.json", "{}")
    local _, _, earlier = tl.inspect(example.plate(), { out = folder .. "/out" })
    assert.same({ "report.html", "result.json", "review.json" }, support.list(earlier))
    assert.equal(stored, support.read(earlier .. "/result.json"))
  end)

  it("prints the notes of a reference, and keeps notes out of output for programs #slow", function()
    local printed = command(0, "analyze plate.tif --method detect --reference plate.tif").stdout
    assert.matches("(its reference) the lens cap was on; give --pixel-mm", printed, 1, true)
    local as_csv = WRITERS.compare[1] .. " --format csv"
    for _, words in ipairs { as_csv, "batch job.lua --out b --unit 1" } do
      local ran = command(0, words)
      assert.matches("the lens cap was on.*Subtracted the mean", ran.stderr)
      assert.not_matches("The recording: ", ran.stdout)
    end
  end)

  it("inspect finds no flash in noise, and calls the shot inconclusive", function()
    tl.save(folder .. "/noise.npy", 22 + 0.02 * tl.randn({ 40, 24, 32 }, { seed = 1 }))
    assert.matches("Found no heating.*inconclusive", command(0, "inspect noise.npy").stdout)
    local stored = tl.read_inspection(folder .. "/results")
    assert.same({ "none", true }, { stored.excitation.kind, stored.info.inconclusive })
  end)
end)
