local support = require "spec.support"
local tl = require "thermolua"

local assert_raises = support.assert_raises

local seq = tl.simulate({ preset = "specimen2", rows = 30, cols = 36, pixel_mm = 3, frames = 24 })
  :prepare()

local function new(recipe, seed)
  return tl.sngan.new { rows = 30, cols = 36, width = 2, recipe = recipe, seed = seed }
end

local function bytes_of(gan)
  local path = support.folder() .. "/model.gan"
  gan:save(path)
  return support.read(path), path
end

describe("an SNGAN", function()
  for _, recipe in ipairs { "timed", "gmlt", "gkpct" } do
    it("resumes from a file bit for bit, with the recipe " .. recipe, function()
      local _, path = bytes_of(new(recipe, 7):train(seq, { steps = 6 }))
      local resumed = tl.sngan.load(path):train(seq, { steps = 6 })
      assert.same({ 12, 7, recipe }, { resumed.steps, resumed.seed, resumed.recipe })
      assert.is_true(bytes_of(resumed) == bytes_of(new(recipe, 7):train(seq, { steps = 12 })))
    end)
  end

  it("gives the same bits on any number of threads, and others for another seed", function()
    local threads, files = tl.threads(), {}
    for index, count in ipairs { 1, 5 } do
      tl.threads(count)
      files[index] = bytes_of(new():train(seq, { steps = 4 }))
    end
    tl.threads(threads)
    assert.is_true(files[1] == files[2])
    assert.is_false(
      files[1]:sub(100, 200) == bytes_of(new("timed", 2):train(seq, { steps = 4 })):sub(100, 200)
    )
  end)

  it("generates any number of frames, by the seed", function()
    local gan = new("gmlt"):train(seq, { steps = 3 })
    local frames = gan:generate(7, { seed = 1 })
    assert.same({ { 7, 30, 36 }, "float32" }, { frames:shape(), frames:dtype() })
    assert.is_true(frames:eq(gan:generate(7, { seed = 2 })):mean() < 0.01)
  end)

  it("learns to follow the recording with the timed recipe", function()
    local frames = tl.sngan.new({ rows = 30, cols = 36 }):train(seq):generate(24)
    local figures = tl.sngan.fidelity(seq, frames)
    assert.is_true(figures.nearness < 0.8 and figures.spread > 0.8, tostring(figures))
    local first = support.correlation(seq.frames[1], frames[1])
    assert.is_true(first > support.correlation(seq.frames[1], frames[12]))
    assert.is_true(first > support.correlation(seq.frames[24], frames[1]))
  end)

  it("is left at a whole step when it is cancelled", function()
    local gan = new()
    assert_raises(function()
      gan:train(seq, {
        progress = function(done)
          return done < 3
        end,
      })
    end, "gan:train: cancelled")
    assert.equal(3, gan.steps)
    assert.is_true(
      bytes_of(gan:train(seq, { steps = 2 })) == bytes_of(new():train(seq, { steps = 5 }))
    )
  end)

  it("names what is wrong with a recording or its own weights", function()
    local function train_on(value)
      local frames = seq.frames:clone()
      frames[3] = value
      new():train(tl.sequence(frames), { prepare = false })
    end
    local broken, small = new(), tl.sequence(tl.randn { 9, 4, 5 })
    broken:parameters()["generator.5.bias"][1] = 0 / 0
    -- stylua: ignore
    for text, call in pairs {
      ["30 rows and 36 columns, got 4 and 5"] = function() new():train(small) end,
      ["frame 3 is constant"] = function() train_on(1) end,
      ["frame 3 holds NaN"] = function() train_on(0 / 0) end,
      ["loss is not finite"] = function() broken:train(seq) end,
      ["frames are not finite"] = function() broken:generate(1) end,
      ["not enough memory"] = function() tl.sngan.new { rows = 9e3, cols = 9e3, width = 256 } end,
    } do
      assert_raises(call, text)
    end
  end)
end)

describe("a model file", function()
  local bytes, path = bytes_of(new())

  local function with(at, text)
    return bytes:sub(1, at) .. text .. bytes:sub(at + #text + 1)
  end

  for text, changed in pairs {
    ["not a model"] = "P5 a picture",
    ["truncated within its header"] = bytes:sub(1, 40),
    ["truncated or damaged"] = bytes:sub(1, -2),
    ["format version 2"] = with(16, "\2"),
    ["no recipe"] = with(24, "x"),
    ["has no end"] = with(39, "x"),
    ["its size calls for"] = with(40, "\200"),
    ["from 1 to 16384"] = with(47, "\200"),
    ["checksum"] = with(72, "\1"),
    ["checksum does not match"] = with(5000, "flip"),
  } do
    it("is refused with: " .. text, function()
      assert_raises(function()
        tl.sngan.load(support.write(path, changed))
      end, "tl.sngan.load: " .. path, text)
    end)
  end
end)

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
    assert.is_true(info.nearness <= 0.8 and info.spread >= 0.8)
  end)
end)

describe("a generative method", function()
  local gan = new():train(seq, { steps = 20 })

  for _, base in ipairs { "pct", "kpct", "mlt" } do
    it("is " .. base .. " of the real and the generated frames", function()
      local result = tl["g" .. base](seq, { gan = gan, generated = 10, components = 3 })
      local all = tl.sequence(tl.concat { seq.frames, gan:generate(10) })
      local expected = tl[base](all, { components = 3, prepare = false })
      support.assert_close(expected.images, result.images, 0.01)
      assert.same({ 20, 2 }, { result.options.steps, result.options.width })
    end)
  end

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
end)
