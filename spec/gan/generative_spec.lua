local networks = require "spec.nn.support"
local support = require "spec.support"
local tl = require "thermolua"

local assert_raises, bytes_of = support.assert_raises, networks.bytes_of
local new, seq = networks.small_model, networks.small_plate()

describe("fidelity", function()
  -- Frames on a circle about a common frame: distances and variances are known in closed form.
  local function ring(count, radius)
    local common, u, v =
      tl.tensor { 1, 1, -1, -1 }, tl.tensor { 1, -1, 1, -1 }, tl.tensor { 1, -1, -1, 1 }
    local frames = tl.zeros { count, 4 }
    for index = 1, count do
      local angle = 2 * math.pi * index / count
      frames[index] = math.sqrt(1 - radius ^ 2) * common
        + radius * (math.cos(angle) * u + math.sin(angle) * v)
    end
    return frames:reshape { count, 2, 2 }
  end

  it("has its closed form on two rings of frames", function()
    local figures =
      tl.sngan.fidelity(tl.sequence(7 * ring(4, 0.8) + 20), ring(4, 0.6), { prepare = false })
    assert.near(0.6 / 0.8, figures.spread, 1e-5)
    assert.near(math.sqrt(0.2 ^ 2 + 0.2 ^ 2) / (0.8 * math.sqrt(2)), figures.nearness, 1e-5)
  end)

  it("is nil where the real frames do not differ", function()
    local still = tl.concat { ring(1, 0.5), ring(1, 0.5) }
    assert.is_nil(tl.sngan.fidelity(tl.sequence(still), ring(4, 0.6), { prepare = false }).nearness)
  end)

  it("of the default model is within bounds on the real recording #slow", function()
    local path = support.data "cfrp-shapes/frames.tif"
    if not path then
      return pending "needs the sample data"
    end
    local info = tl.gpct(tl.read(path)).info
    assert.is_true(info.nearness <= 0.8 and info.spread >= 0.8 and info.converged)
  end)
end)

describe("a generative method", function()
  local gan = new():train(seq, { steps = 20 })

  for _, base in ipairs { "pct", "kpct", "mlt" } do
    it("is " .. base .. " of what tl.augment gives", function()
      local result = tl["g" .. base](seq, { gan = gan, generated = 10 })
      local augmented, found = tl.augment(seq, { gan = gan, generated = 10 })
      support.assert_close(tl[base](augmented).images, result.images, 1e-5)
      assert.same({ 20, 2 }, { result.options.steps, result.options.width })
      assert.equal(found.weight, result.options.weight)
      support.assert_close(result.images, tl["g" .. base](seq, result.options).images, 0)
    end)
  end

  it("gives GMLT a neighbour for each generated frame, and three latent components", function()
    for generated, neighbors in pairs { [2] = 5, [30] = 30 } do
      local used = tl.gmlt(seq, { gan = gan, generated = generated }).options
      assert.same({ neighbors, 3 }, { used.neighbors, used.latent })
    end
  end)

  it("shows a faint defect better than its base, and none in the sound twin #slow", function()
    local design = { rows = 48, cols = 64, seed = 3 }
    design.defects = {
      { shape = "circle", x = 20, y = 20, size_mm = 10, depth_mm = 1, resistance = 2e-4 },
    }
    local plate, truth = tl.simulate(design)
    design.defects = {}
    local function snr(method, frames)
      return tl.metrics.best(tl[method](frames), truth.labels).all.value
    end
    local damaged, sound = tl.augment(plate), tl.augment((tl.simulate(design)))
    for _, method in ipairs { "pct", "kpct", "mlt" } do
      assert.is_true(snr(method, damaged) > 1.5 * snr(method, plate), method)
      assert.is_true(snr(method, sound) < 1, method)
    end
  end)

  it("trains the model that tl.sngan would, and hands it back", function()
    local result = tl.gpct(seq, { steps = 20, width = 2 })
    assert.is_true(bytes_of(gan) == bytes_of(result.gan))
    assert.equal(
      tl.sngan.fidelity(seq, gan:generate(80)).spread // 1e-3,
      result.info.spread // 1e-3
    )
  end)

  it("is its base method with no generated frames", function()
    assert.equal(1, tl.gmlt(seq, { generated = 0 }).images:eq(tl.mlt(seq).images):min())
  end)

  it("has controls that need no network", function()
    local two = tl.sequence(tl.randn { 2, 9, 9 })
    local unit = (two.frames - two.frames:mean(3):mean(2):reshape { 2, 1, 1 })
      / two.frames:reshape({ 2, 81 }):std(2):reshape { 2, 1, 1 }
    for augment, extra in pairs {
      interpolated = (unit[1] + unit[2]):reshape { 1, 9, 9 },
      smoothed = tl.smooth(unit:slice(1, 2, 2), 1.5),
    } do
      local result =
        tl.gpct(two, { augment = augment, generated = 1, components = 2, prepare = false })
      local expected =
        tl.pct(tl.sequence(tl.concat { unit, extra }), { components = 2, prepare = false })
      support.assert_close(expected.images, result.images, 1e-4, augment)
      assert.is_nil(result.gan)
    end
  end)

  it("refuses a model that does not fit", function()
    assert_raises(function()
      tl.gkpct(seq, { gan = new() })
    end, "tl.gkpct: gan is untrained")
    assert_raises(function()
      tl.gmlt(seq:crop { x = 1, y = 1, width = 9, height = 8 }, { gan = gan })
    end, "8 rows and 9 columns, got 30 and 36")
  end)

  describe("given a stored model", function()
    local design = { rows = 30, cols = 36, frames = 24, defects = {} }
    local sound = tl.simulate(design)
    design.defects = { { shape = "circle", x = 9, y = 9, size_mm = 3, depth_mm = 1.5 } }
    local damaged = tl.simulate(design)

    local function use(model, recording)
      return tl.gpct(recording, { gan = tl.sngan.load((select(2, bytes_of(model)))) })
    end

    local function refuses(model, recording)
      assert_raises(function()
        use(model, recording)
      end, "tl.gpct: gan does not fit this recording")
    end

    for _, recipe in ipairs { "timed", "gmlt" } do
      it("refuses one of another part, even of its twin with the same noise: " .. recipe, function()
        for trained_on, other in pairs { [sound] = damaged, [damaged] = sound } do
          local model =
            new(recipe):train(trained_on, { steps = 2 }):train(trained_on, { steps = 1 })
          assert.equal(6, #use(model, trained_on).images)
          refuses(model, other)
        end
      end)
    end

    it("refuses one that has learned two recordings", function()
      local model = new():train(damaged, { steps = 2 }):train(sound, { steps = 2 })
      refuses(model, sound)
      refuses(model, damaged)
    end)

    it("judges one that has no record of its recording by its frames", function()
      local model = new():train(sound, { steps = 2 })
      model.learned = nil
      assert.equal(6, #use(model, sound).images)
      refuses(model, seq)
    end)

    it("knows the recording of a timed model of version 1", function()
      local given = { gan = tl.sngan.load "spec/stored/model-1.gan", components = 2 }
      local stored = tl.read "spec/stored/sequence-1.tif"
      assert.equal(2, #tl.gpct(stored, given).images)
      assert_raises(function()
        tl.gpct(stored:range(2), given)
      end, "does not fit")
    end)
  end)

  it("refuses options that cannot be met before it trains", function()
    for _, case in ipairs {
      { "gpct", "components", 105, "at most 104 for 104 frames" },
      { "gmlt", "components", 104, "at most 103 for 104 frames" },
      { "gmlt", "neighbors", 104, "at most 103 for 104 frames" },
      { "gmlt", "latent", 104, "at most 103 for 104 frames" },
      { "gkpct", "components", 73, "at most 72 for 72 pixels" },
    } do
      local method, name, value, cause = table.unpack(case)
      local small = seq:crop { x = 1, y = 1, width = 9, height = 8 }
      assert_raises(function()
        tl[method](small, {
          [name] = value,
          progress = function(_, _, stage)
            assert.not_equal("training", stage)
          end,
        })
      end, name .. " must be " .. cause)
    end
  end)

  local function never_trains(_, _, stage)
    assert.is_nil(stage:find "training")
  end

  for cause, given in pairs {
    ["too large"] = { tau = 1e30 },
    ["too small"] = { tau = 1e-30 },
    ["not enough memory"] = { generated = 1 << 40 },
  } do
    it("says before it trains: " .. cause, function()
      given.progress = never_trains
      assert_raises(function()
        tl.gkpct(seq, given)
      end, cause)
    end)
  end

  it("in a table does not train while a later row would fail", function()
    local labels = tl.zeros(seq.frames[1]:shape())
    labels[5][5] = 1
    for cause, row in pairs {
      ["neighbors must be at most"] = { "mlt", neighbors = 500 },
      ["harmonics must be"] = { "ppt", harmonics = 500 },
      ["give thickness_mm"] = "diffusivity_map",
      ["gan is untrained"] = { "gpct", gan = new(), label = "stored" },
      ["latent must be at most"] = { "gmlt", latent = 500 },
      ["tau = 1e+30 is too large"] = { "gkpct", tau = 1e30 },
      ["pixel_weight is for"] = { "gmlt", recipe = "gmlt", pixel_weight = 1 },
    } do
      assert_raises(function()
        tl.compare(seq, labels, { methods = { "gpct", row }, progress = never_trains })
      end, cause)
    end
    assert_raises(function()
      tl.sweep(seq, labels, { method = "gpct", components = { 3, 500 }, progress = never_trains })
    end, "components must be at most")
  end)
end)
