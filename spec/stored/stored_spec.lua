-- Files as each released version of a format wrote them, from simulated data. They are never
-- rewritten: whatever a later release changes, these must open whole.
local networks = require "spec.nn.support"
local support = require "spec.support"
local tl = require "thermolua"

describe("a stored file of version 1", function()
  for _, extension in ipairs { "tif", "mat" } do
    it("opens as a sequence, from ." .. extension, function()
      local seq = tl.read("spec/stored/sequence-1." .. extension)
      assert.same({ { 21, 2, 3 }, "C", 1 }, { seq.frames:shape(), seq.unit, seq.pixel_mm })
      assert.same({ 3, 2 }, { seq.prepared.cold_frames, seq.window.x })
      assert.near(604.450037, seq.frames:sum(), 1e-6)
      assert.near(1 / 30, seq.times[1], 1e-12)
    end)
  end

  it("opens as a model, which generates and trains as it did", function()
    local gan = tl.sngan.load "spec/stored/model-1.gan"
    assert.same({ "timed", 5, 100, 10000 }, { gan.recipe, gan.seed, gan.steps, gan.pixel_weight })
    support.assert_close({
      { { -1.202198, -1.031820, -0.255362 }, { 0.473126, 1.229599, 1.044538 } },
      { { -0.868826, -1.035725, -0.407957 }, { 0.419009, 1.522576, 0.340149 } },
    }, gan:generate(2), 1e-4)
    gan:train(tl.read "spec/stored/sequence-1.tif", { steps = 1 })
    assert.near(0.00487564, gan.losses.pixel, 1e-6)
    -- These depend on Adam's stored moments too.
    gan:train(tl.read "spec/stored/sequence-1.tif", { steps = 5 })
    assert.near(0.00462774, gan.losses.pixel, 1e-6)
    assert.same({ 101, 106 }, { gan.history.step[1], gan.history.step[6] })
  end)

  it("opens as an inspection", function()
    local defect = tl.read_inspection("spec/stored/inspection-1.json").defects[1]
    assert.same({ 26, 18 }, { defect.area_mm2, #defect.curve.times })
    assert.near(0.399273, defect.depth_mm, 1e-6)
  end)
end)

describe("a stored inspection", function()
  it("of version 2 has its zones, features, heating and reference", function()
    local stored = tl.read_inspection "spec/stored/inspection-2.json"
    assert.same({ "flash", "holder" }, { stored.excitation.kind, stored.features[1].kind })
    assert.same({ "insulating", 7 }, { stored.defects[1].kind, #stored.info.detectable })
    assert.near(2.79866, stored.zones[1].thickness_mm, 1e-5)
    assert.same(
      { "twin.tif", 64 },
      { stored.options.reference.name, #stored.options.reference.sha256 }
    )
  end)
end)

describe("a stored review", function()
  local stored

  setup(function()
    stored = tl.read_inspection "spec/stored/inspection-3.json"
  end)

  it("is in an inspection of version 3, with its criteria and both verdicts", function()
    assert.same({ "reject", "inconclusive" }, { stored.automatic.verdict, stored.verdict })
    assert.same({ 6, "A-17" }, { stored.criteria.max_length_mm, stored.identity.part })
    assert.same({ "added", 12 }, { stored.defects[1].review, stored.defects[1].area_mm2 })
  end)

  it("of version 1 applies to that inspection", function()
    local decisions = require "thermolua.report.review.decisions"
    assert.same(stored.review, decisions.resolve("spec/stored/review-1.json", stored))
  end)
end)

describe("a stored sequence", function()
  it("of version 1 has a flash as its excitation", function()
    local seq = tl.read "spec/stored/sequence-1.tif"
    assert.same({ kind = "flash", start_s = seq.prepared.flash_s }, seq.excitation)
  end)

  it("of version 2 has its heating, its lamp and what was measured", function()
    local seq = tl.read "spec/stored/sequence-2.tif"
    assert.same({ "pulse", 30 }, { seq.excitation.kind, seq.lamp:sum() })
    assert.near(0.60003, seq.excitation.duration_s, 1e-5)
    assert.same({ { 0, 1, 1 }, { 1, 1, 0 } }, seq.measured:totable())
    assert.near(672.76586, seq.frames:sum(), 1e-5)
  end)

  it("of version 3 has the error of its lossy packing", function()
    local seq = tl.read "spec/stored/sequence-3.tif"
    assert.same({ 0.125, "pulse" }, { seq.packing_error, seq.excitation.kind })
    assert.near(672.76586, seq.frames:sum(), 1e-5)
  end)
end)

describe("a stored table", function()
  it("of version 1 opens whole, and pairs with one of version 2", function()
    local old, new =
      tl.read_table "spec/stored/table-1.json", tl.read_table "spec/stored/table-2.json"
    assert.same(
      { "SNR by defect", "0.1.0", "PC2" },
      { old.title, old.thermolua, old.rows[1].all_image }
    )
    assert.near(4.376884, old.rows[1].all, 1e-6)
    assert.same({ 10, "higher" }, { new.settings.block, new.rows[1].better })
    assert.equal(2, tl.paired({ old, new }).rows[1].plates)
  end)
end)

describe("a stored run of version 1", function()
  it("is a finished unit of a batch, with its scores and options", function()
    local folder = support.folder()
    support.write(folder .. "/run.json", support.read "spec/stored/run-1.json")
    local images = tl.randn { 6, 4, 4 } -- Any whole pictures serve.
    tl.save(folder .. "/run.tif", images)
    tl.plot.image(images[1]):save(folder .. "/run.png")
    local state = require("thermolua.experiment.batch.store").read(folder, "run")
    assert.same({ "done", 6 }, { state.status, state.options.components })
    assert.near(9.515147, state.scores.snr[1].value, 1e-6)
  end)
end)

describe("a stored manifest", function()
  it("of version 1 vouches for the files of its set", function()
    local folder, results = support.folder(), require "thermolua.util.results"
    support.write(folder .. "/.thermolua-pct.json", support.read "spec/stored/manifest-1.json")
    support.write(folder .. "/pct.json", support.read "spec/stored/run-1.json")
    local frames = tl.read("spec/stored/sequence-1.tif").frames
    local set =
      { folder = folder, names = { "pct.json" }, recordings = { results.fingerprint(frames) } }
    assert.is_nil(results.write(set, function(draft_of)
      require("thermolua.util.files").write_text(draft_of(folder .. "/pct.json"), "{}")
    end))
  end)
end)

describe("a stored network", function()
  it("of version 1 opens, and gives the output that it gave", function()
    local _, x = networks.every_kind()
    support.assert_close({
      { 0.0369303, 0.0140470, 0.0053864 },
      { 0.0435036, 0.0047874, 0.0112358 },
    }, tl.nn.load("spec/stored/network-1.net"):forward(x), 1e-4)
  end)

  it("of version 2 opens as an SNGAN, which generates and trains as it did", function()
    local gan = tl.sngan.load "spec/stored/model-2.gan"
    assert.same({ 50, 3, 0.002, 0.9 }, { gan.steps, gan.batch, gan.rate, gan.ema_decay })
    assert.near(0.00659433, gan.history.pixel[50], 1e-8)
    support.assert_close(
      { { { -1.095656, -0.959883, -0.386501 }, { 0.455817, 1.416996, 0.568139 } } },
      gan:generate(1),
      1e-4
    )
    gan:train(tl.read "spec/stored/sequence-1.tif", { steps = 6 })
    assert.near(0.00574826, gan.losses.pixel, 1e-6)
  end)
end)
