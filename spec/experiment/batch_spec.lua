local example = require "spec.support.example"
local lfs = require "lfs"
local support = require "spec.support"
local tl = require "thermolua"

local SUMMARIES = { "summary.csv", "summary.md", "summary.json", "index.html" }

local function summaries(out)
  local contents = {}
  for _, name in ipairs(SUMMARIES) do
    contents[name] = support.read(out .. "/" .. name)
  end
  return contents
end

describe("a batch", function()
  local folder, job

  before_each(function()
    folder = example.folder()
    job = {
      recordings = { { path = folder .. "/plate.tif", labels = folder .. "/labels.tif" } },
      methods = { "pct", "mlt" },
      options = { components = 2, neighbors = { 4, 6 } },
      out = folder .. "/results",
    }
  end)

  local function first_unit_file(ending)
    for _, name in ipairs(support.list(job.out .. "/units")) do
      if name:sub(-#ending) == ending then
        return job.out .. "/units/" .. name
      end
    end
  end

  local function shell(line)
    return example.inside(folder, support.run, line)
  end

  it("gives the figures of tl.sweep, and an index that links to each unit's files", function()
    local seq, labels = example.plate()
    local options = { methods = job.methods, components = 2, neighbors = { 4, 6 } }
    local rows = tl.batch(job).rows
    for index, expected in ipairs(tl.sweep(seq, labels, options).rows) do
      expected.recording, expected.status = job.recordings[1].path, "done"
      rows[index].options = rows[index].options:gsub(", read = { step = 1 }", "")
      assert.same(expected, rows[index])
    end
    local links = 0
    for target in support.read(job.out .. "/index.html"):gmatch 'href="(.-)"' do
      links = links + (assert(lfs.attributes(job.out .. "/" .. target)) and 1)
    end
    assert.equal(3 + 3 * 3, links)
  end)

  it("skips what is done, and redoes just what changed", function()
    assert.equal(3, tl.batch(job).ran)
    job.options.prepare, job.recordings[1].name = true, "renamed"
    lfs.touch(job.recordings[1].path, 0)
    assert.equal(0, tl.batch(job).ran)
    job.options.neighbors = { 4, 5 }
    assert.equal(1, tl.batch(job).ran)
    job.recordings[1].frames = { 1, 30 }
    assert.equal(3, tl.batch(job).ran)
  end)

  it("notices a changed recording or labels, whatever their size and date", function()
    tl.batch(job)
    local seq, labels = example.plate()
    seq.frames[20][5][5], labels[1][1] = seq.frames[20][5][5] + 1, -1
    collectgarbage()
    local date = lfs.attributes(job.recordings[1].path, "modification")
    seq:save(job.recordings[1].path)
    lfs.touch(job.recordings[1].path, date)
    assert.equal(3, tl.batch(job).ran)
    tl.save(job.recordings[1].labels, labels)
    assert.equal(3, tl.batch(job).ran)
  end)

  it("redoes a unit whose files are damaged or gone, and refuses a newer version", function()
    tl.batch(job)
    local before, record = summaries(job.out), first_unit_file ".json"
    support.write(job.out .. "/units/.thermolua-1-1.part", "left by a killed run")
    support.write(record, support.read(record):sub(1, 100))
    assert.equal(1, tl.batch(job).ran)
    os.remove(first_unit_file ".tif")
    assert.equal(1, tl.batch(job).ran)
    assert.same(before, summaries(job.out))
    support.write(record, (support.read(record):gsub('"format_version":1', '"format_version":2')))
    support.assert_raises(function()
      tl.batch(job)
    end, record, "version 2")
  end)

  it("redoes a unit with a file that is cut off anywhere", function()
    job.methods, job.options = { "pct" }, { components = 3 }
    tl.batch(job)
    for _, ending in ipairs { ".png", ".tif" } do
      local path = first_unit_file(ending)
      local whole = support.read(path)
      for _, length in ipairs { 1, 300, #whole // 3, #whole // 2, #whole * 3 // 4, #whole - 8 } do
        support.write(path, whole:sub(1, length))
        assert.equal("to do", tl.batch(job, { list = true }).rows[1].status, ending .. length)
      end
      assert.same({ 1, 0 }, { tl.batch(job).ran, tl.batch(job).ran })
    end
  end)

  it("numbers its units alike in whatever order the job lists them", function()
    local function listed(names, methods, neighbors)
      for index, name in ipairs(names) do
        job.recordings[index] = { folder .. "/plate.tif", name = name }
      end
      job.methods, job.options.neighbors = methods, neighbors
      return tl.batch(job, { list = true }).rows
    end
    local rows = listed({ "a10", "b", "a9" }, { "pct", "mlt" }, { 4, 10 })
    assert.same(rows, listed({ "b", "a9", "a10" }, { "mlt", "pct" }, { 10, 4 }))
    assert.same(
      { unit = 5, status = "to do", recording = "a10", work = "mlt, neighbors = 10" },
      rows[5]
    )
    rows[5].status = "done"
    assert.same({ rows[5] }, tl.batch(job, { unit = 5 }).rows)
  end)

  it("keeps the summary of a recording that the job no longer has, with its links", function()
    job.methods, job.options = { "pct" }, {}
    tl.batch(job)
    example.plate():range(1, 30):save(folder .. "/other.tif")
    job.recordings[2] = folder .. "/other.tif"
    assert.is_nil(tl.batch(job).earlier)
    local before = summaries(job.out)
    table.remove(job.recordings, 1)
    local earlier = tl.batch(job).earlier
    assert.same(before, summaries(earlier))
    assert(lfs.attributes(earlier .. "/" .. before["index.html"]:match 'src="(.-)"'))
  end)

  it("reports bad recordings, does the rest, and keeps their names as text", function()
    local broken =
      support.write(folder .. "/broken.tif", support.read(folder .. "/plate.tif"):sub(1, 999))
    local unlabelled = { folder .. "/plate.tif", name = "=<script>" }
    job.recordings, job.options = { broken, folder .. "/missing.tif", unlabelled }, {}
    job.methods = { "detect" }
    local data = tl.batch(job)
    assert.same({ done = 1, failed = 2, ["to do"] = 0 }, data.counts)
    assert.matches("broken.tif", data.problems[1])
    assert.matches("missing.tif", data.problems[2])
    assert.equal(#tl.detect((example.plate())).defects, data.rows[3].found)
    local written = summaries(job.out)
    assert.not_matches("<script>", written["index.html"])
    assert.matches("\n'=<script>,", written["summary.csv"])
    tl.batch(job, { collect = true })
    assert.same(written, summaries(job.out))
  end)

  it("does not count an inconclusive search as one that found no defects", function()
    tl.save(folder .. "/noise.npy", tl.randn { 20, 30, 30 })
    job.recordings, job.methods, job.options = { folder .. "/noise.npy" }, { "detect" }, {}
    assert.equal("inconclusive", tl.batch(job).rows[1].found)
  end)

  it("lists its units, runs one, and collects what there is", function()
    tl.batch(job, { unit = 2 })
    local listed = tl.batch(job, { list = true }).rows
    assert.same(
      { "to do", "done", "mlt, neighbors = 6" },
      { listed[1].status, listed[2].status, listed[2].work }
    )
    assert.same({ "units" }, support.list(job.out))
    assert.same({ done = 1, failed = 0, ["to do"] = 2 }, tl.batch(job, { collect = true }).counts)
  end)

  it("stops when it is cancelled, and blames no unit", function()
    job.methods, job.options = { "gpct" }, { steps = 50 }
    support.assert_raises(function()
      local function cancel_training(_, _, stage)
        return stage == "runs"
      end
      tl.batch(job, { progress = cancel_training })
    end, "cancelled")
    assert.equal("to do", tl.batch(job, { list = true }).rows[1].status)
  end)

  it("names the mistakes in a job's file", function()
    for source, complaint in pairs {
      ['{ recordings = { "a" }, method = { "pct" } }'] = "did you mean 'methods'",
      ['return { recordings = { { "a", fsp = 3 } }, methods = { "pct" } }'] = "recording 1: ",
      ["return {\n,}"] = "job.lua:2:",
      ['io.open "a"'] = "'io'",
    } do
      support.assert_raises(function()
        tl.batch(support.write(folder .. "/job.lua", source))
      end, complaint)
    end
  end)

  describe("from the command", function()
    local function write_job(components)
      local source = '{ recordings = { { "plate.tif", labels = "labels.tif" }, "missing.tif" }, '
        .. 'methods = { "mlt", "gpct" }, options = { steps = 3, generated = 4, components = %s }, '
        .. 'seeds = 2, out = "results" }'
      support.write(folder .. "/my job.lua", source:format(components))
    end

    local function left_alone()
      assert.equal(1, shell("thermolua batch 'my job.lua' --out alone").status)
      return summaries(folder .. "/alone")
    end

    it("ends the same after SIGKILL at 20 random moments #slow", function()
      write_job "{ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }"
      -- Each moment counts from the run's first new file, so that a slow start does not use it up.
      local killed_run = [[
        mkdir -p results/units; count() { ls -A results/units | wc -l; }; before=$(count)
        thermolua batch 'my job.lua' & job=$!
        while [ $(count) = $before ] && kill -0 $job; do :; done
        sleep %.3f; kill -KILL $job; wait $job]]
      math.randomseed(1)
      local kills = 0
      for _ = 1, 20 do
        kills = kills
          + (shell(killed_run:format(0.06 * math.random())).status == 128 + 9 and 1 or 0)
      end
      assert.equal(20, kills)
      shell "thermolua batch 'my job.lua'"
      assert.same(left_alone(), summaries(job.out))
    end)

    it("ends the same when GNU parallel spreads it #slow", function()
      if support.run("parallel --version").status ~= 0 then
        return pending "GNU parallel is not installed"
      end
      write_job "{ 2, 3 }"
      local recipe = support.quote(support.root .. "/examples/batch/parallel.sh")
      local ran = shell("PARALLEL_HOME=. " .. recipe .. " 'my job.lua' --jobs 3")
      assert.matches("6 units done, 6 failed, 0 to do; 0 ran now", ran.stderr)
      assert.same(left_alone(), summaries(job.out))
    end)

    -- Earlier results must come through a run that cannot write.
    local function cannot_write(prefix, complaint)
      write_job(2)
      shell "thermolua batch 'my job.lua'"
      local before, units = summaries(job.out), support.list(job.out .. "/units")
      write_job "{ 2, 3 }"
      local ran = shell(prefix .. " thermolua batch 'my job.lua'")
      assert.equal(1, ran.status)
      assert.matches("^thermolua: results/[^\n]*cannot write[^\n]*" .. complaint, ran.stderr)
      assert.same(before, summaries(job.out))
      assert.same(units, support.list(job.out .. "/units"))
    end

    it("stops with a clear error when the disk is full", function()
      cannot_write("trap '' XFSZ; ulimit -f 4;", "File too large")
    end)

    it("stops with a clear error when the folder cannot be written", function()
      -- Root heeds permissions only without the capability to override them.
      local as_user = "$([ $(id -u) = 0 ] && echo setpriv --bounding-set -dac_override)"
      cannot_write("chmod -R a-w results;" .. as_user, "Permission denied")
    end)
  end)
end)
