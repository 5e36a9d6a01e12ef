local example = require "spec.support.example"
local json = require "thermolua.util.json"
local parser = require "thermolua.command.parser"
local support = require "spec.support"
local tl = require "thermolua"

describe("the command", function()
  local folder

  before_each(function()
    folder = example.folder()
  end)

  local function shell(line)
    return example.inside(folder, support.run, line)
  end

  local function succeeds(words)
    local ran = shell("thermolua " .. words)
    assert.equal(0, ran.status, ran.stderr)
    return ran.stdout
  end

  -- The whole complaint is one line that holds the text.
  local function fails(status, text, words)
    local ran = shell("thermolua " .. words)
    assert.equal(status, ran.status, ran.stderr)
    assert.matches("^thermolua: [^\n]*\n$", ran.stderr)
    assert.matches(text, ran.stderr, 1, true)
    assert.equal("", ran.stdout)
  end

  local function stored(name)
    return json.decode(support.read(folder .. "/" .. name))
  end

  for _, name in ipairs(parser.NAMES) do
    it("runs the example in the help of " .. name .. " #slow", function()
      local help = succeeds(name .. " --help")
      support.write(folder .. "/job.lua", support.read "examples/batch/job.lua")
      if name == "review" then
        tl.inspect(example.plate(), { out = folder .. "/results" })
        tl.review(folder .. "/results", { reviewer = "Level 2", decisions = {} })
      elseif name == "stitch" then
        example.plate():crop({ width = 48 }):save(folder .. "/left.tif")
        example.plate():crop({ x = 31 }):save(folder .. "/right.tif")
      elseif name == "changes" then
        tl.inspect(example.plate(), { out = folder .. "/2025" })
        tl.inspect(example.plate(), { out = folder .. "/2026" })
      elseif name == "pod" then
        support.write(
          folder .. "/trials.csv",
          "diameter,found\n2,0\n2,0\n3,0\n4,1\n5,0\n6,1\n8,1\n12,1\n"
        )
      end
      succeeds(help:match("\nExample: thermolua (.*)$"):gsub("\n", " "))
    end)
  end

  it("tells its version, and shows defaults in the help", function()
    assert.equal("thermolua " .. tl.version .. "\n", succeeds "--version")
    assert.matches("%-%-pixel%-mm <x>.*%-%-step <n>.-%(default: 1%)", succeeds "info --help")
  end)

  it("exits with 2 when wrongly used #slow", function()
    assert.equal(2, shell("thermolua").status)
    fails(2, "did you mean 'analyze'", "analyse plate.tif")
    fails(2, "unknown command 'analyse'", "help analyse")
    fails(2, "did you mean '--pixel-mm'", "analyze plate.tif --pixel-m 1")
    fails(2, "--pixel-mm must be a positive number", "analyze plate.tif --pixel-mm 0,5")
    fails(2, 'did you mean "gkpct"', "analyze plate.tif --method gkptc")
    fails(2, "tau is not an option of pct", "analyze plate.tif --method pct --tau 2")
    fails(2, "--save-gan", "analyze plate.tif --method pct --save-gan a.gan")
    fails(2, "for the results", "analyze plate.tif --method gpct --save-gan results/gpct.tif")
    fails(2, "--flash has no effect", "inspect plate.tif --no-prepare --flash 3")
    fails(2, 'got "30,10"', "info plate.tif --frames 30,10")
    fails(2, "--labels", "compare plate.tif")
    fails(2, "list of values", "sweep plate.tif --labels labels.tif --method pct")
    fails(2, ".csv", "compare plate.tif --labels labels.tif --out a.xlsx")
    fails(2, ".npy", "convert plate.tif --out a.jpg")
  end)

  it("exits with 1 when the work fails", function()
    fails(1, "thermolua: missing.tif", "analyze missing.tif")
    tl.save(folder .. "/small.tif", tl.zeros { 9, 9 } + 1)
    fails(1, "thermolua: --mask: small.tif: ", "inspect plate.tif --mask small.tif")
  end)

  it("fails when standard output cannot be written, and still saves its files", function()
    for _, words in ipairs { "--version", "info --help", "help info", "analyze plate.tif" } do
      fails(1, "standard output: No space left", words .. " >/dev/full")
    end
    assert.equal("pct", stored("results/pct.json").method)
  end)

  it("says nothing when its reader has gone, and still saves its files", function()
    local ran = shell [[
      mkfifo pipe; exec 3<>pipe 4>pipe 3<&-
      thermolua compare plate.tif --labels labels.tif --methods pct --metrics snr --out t.json >&4]]
    assert.same({ 141, "", 1 }, { ran.status, ran.stderr, #stored("t.json").rows })
  end)

  it("exits with 130 on Ctrl-C, and leaves no files", function()
    local ran = shell [[
      thermolua analyze plate.tif --method gpct --steps 10000000 --out out & job=$!
      until [ -d out ] || ! kill -0 $job; do sleep 0.02; done
      sleep 0.2; kill -INT $job; wait $job]]
    assert.same({ 130, "thermolua: interrupted\n" }, { ran.status, ran.stderr })
    assert.same({}, support.list(folder .. "/out"))
  end)

  it("exits with 143 on SIGTERM while it writes, and leaves the earlier results", function()
    succeeds "analyze plate.tif --out out"
    local before = support.list(folder .. "/out")
    support.write(
      folder .. "/slow.lua",
      [[local tl, json = require "thermolua", require "thermolua.util.json"
      function json.write()
        io.open("writing", "w"):close()
        while true do tl.zeros({ 9 }):sum() end
      end]]
    )
    local ran = shell [[
      thermolua --load slow.lua analyze plate.tif --components 2 --out out & job=$!
      until [ -e writing ] || ! kill -0 $job; do sleep 0.02; done
      kill -TERM $job; kill -TERM $job; wait $job]]
    assert.same({ 143, "thermolua: terminated\n" }, { ran.status, ran.stderr })
    assert.same(
      { before, 6 },
      { support.list(folder .. "/out"), #tl.load(folder .. "/out/pct.tif") }
    )
  end)

  describe("analyze", function()
    it("writes and prints what the Lua calls give, with labels that follow the crop", function()
      local printed = succeeds(
        "analyze plate.tif --labels labels.tif --crop 5,3,56,40 "
          .. "--components 3 --no-prepare --threads 1"
      )
      local seq, labels = example.plate()
      seq = seq:crop { x = 5, y = 3, width = 56, height = 40 }
      local result = tl.pct(seq, { components = 3, prepare = false })
      local best = tl.metrics.best(result, seq:align(labels))
      assert.same(
        { ".thermolua-pct.json", "pct.json", "pct.png", "pct.tif" },
        support.list(folder .. "/results")
      )
      support.assert_close(result.images, tl.load(folder .. "/results/pct.tif"), 0)
      assert.same(result.options, stored("results/pct.json").options)
      assert.equal(best[2].value, stored("results/pct.json").scores.snr["2"].value)
      assert.matches(("%.3f (%s)"):format(best[2].value, best[2].name), printed, 1, true)
    end)

    it("checks labels and targets before it trains, and writes over no input", function()
      local endless = " --method gpct --steps 100000000 "
      tl.save(folder .. "/small.tif", select(2, example.plate()):slice(1, 1, 30))
      fails(1, "labels", "analyze plate.tif --labels small.tif" .. endless)
      fails(1, "labels.tif", "analyze plate.tif --out labels.tif/results" .. endless)
      shell "cp plate.tif plate.dat"
      fails(1, "never overwritten", "analyze plate.dat --save-gan plate.dat" .. endless)
      shell "cp labels.tif gpct.tif"
      fails(
        1,
        "never overwritten",
        "analyze plate.tif --labels gpct.tif --crop 1,1,60,40 --out ." .. endless
      )
    end)

    it("saves a generator, and gives the same images from it", function()
      succeeds "analyze plate.tif --method gpct --steps 3 --save-gan plate.gan --out first"
      succeeds "analyze plate.tif --method gpct --gan plate.gan --out second"
      fails(
        1,
        "never overwritten",
        "analyze plate.tif --method gpct --gan plate.gan --save-gan plate.gan"
      )
      assert.equal(
        support.read(folder .. "/first/gpct.tif"),
        support.read(folder .. "/second/gpct.tif")
      )
    end)
  end)

  it("sweeps values between commas, into a folder and to standard output", function()
    local csv = succeeds(
      "sweep plate.tif --labels labels.tif --method pct,mlt --components 2,3 "
        .. "--no-prepare --metrics snr --format csv --out out"
    )
    local seq, labels = example.inside(folder, tl.read, "plate.tif"), select(2, example.plate())
    local options =
      { method = { "pct", "mlt" }, components = { 2, 3 }, prepare = false, metrics = { "snr" } }
    assert.equal(tl.sweep(seq, labels, options):format "csv", csv)
    assert.equal(csv, support.read(folder .. "/out/sweep.csv"))
  end)

  it("simulates a plate of the user's design, which flags overrule", function()
    local defect = '{ shape = "circle", x = 9, y = 9, size_mm = 6, depth_mm = 0.5 }'
    support.write(
      folder .. "/design.lua",
      "return { rows = 99, cols = 20, defects = { " .. defect .. " } }"
    )
    succeeds "simulate --design design.lua --rows 16 --frames 12 --out mine.npy"
    assert.same({ 12, 16, 20 }, tl.load(folder .. "/mine.npy"):shape())
    assert.equal(1, tl.read_labels(folder .. "/mine_labels.tif")[9][9])
    assert.equal(0.5, stored("mine_truth.json").defects[1].depth_mm)
  end)

  it("simulates a part's sound twin under other heating", function()
    local heating = "--excitation pulse,duration_s=0.2 --rows 24 --cols 32 --frames 12"
    succeeds("simulate --preset drops --sound --out twin " .. heating)
    local truth = stored "twin/truth.json"
    assert.same({ {}, 0.2 }, { truth.defects, truth.excitation.duration_s })
    assert.near(truth.thickness_mm, tl.load(folder .. "/twin/thickness.tif"):max(), 1e-6)
  end)

  it("converts a part, prepared and binned, but never onto its input", function()
    succeeds "convert plate.tif --frames 1,25 --prepare --bin-pixels 2 --bin-frames 4 --out a.tif"
    local expected = example.plate():range(1, 25):prepare():bin { pixels = 2, frames = 4 }
    support.assert_close(expected.frames, tl.read(folder .. "/a.tif").frames, 0)
    fails(1, "never overwritten", "convert plate.tif --prepare --out ./plate.tif")
  end)

  it("takes a negative number as a flag's value", function()
    succeeds "convert plate.tif --offset -20 --out cooler.npy"
    support.assert_close(example.plate().frames - 20, tl.load(folder .. "/cooler.npy"), 1e-6)
  end)

  it("reports on a recording, as text and as JSON", function()
    assert.matches("40 frames", succeeds "info plate.tif")
    assert.equal(40, json.decode(succeeds "info plate.tif --format json").frames)
  end)
end)
