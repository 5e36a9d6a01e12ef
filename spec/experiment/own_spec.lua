local sngan = require "thermolua.gan.sngan"
local example = require "spec.support.example"
local support = require "spec.support"
local tl = require "thermolua"

local seq, labels = example.plate()
local frames = seq:prepare().frames

local function refuses(cause, call, ...)
  local arguments = table.pack(...)
  support.assert_raises(function()
    call(table.unpack(arguments, 1, arguments.n))
  end, cause)
end

local function compare(options)
  options.metrics = options.metrics or { "snr" }
  return tl.compare(seq, labels, options)
end

local function one_frame(own, given)
  return own.frames[given.which]
end

describe("a defined method", function()
  before_each(function()
    tl.define_method { name = "one_frame", options = { which = 3 }, run = one_frame }
  end)

  it("is prepared, checked, documented and gives a result", function()
    local result = tl.one_frame(seq, { which = 5 })
    support.assert_close(frames[5], result.images[1], 0)
    assert.same(
      { "one_frame", { "image 1" }, 5 },
      { result.method, result.names, result.options.which }
    )
    refuses("did you mean 'which'", tl.one_frame, seq, { wich = 5 })
    refuses("which must be a number", tl.one_frame, seq, { which = "5" })
    assert.matches("which", example.capture(tl.help, tl.one_frame))
  end)

  it("is swept by its own option, and replaced by a later definition", function()
    local rows = tl.sweep(seq, labels, { methods = { "pct", "one_frame" }, which = { 4, 9 } }).rows
    assert.same({ nil, 4, 9 }, { rows[1].which, rows[2].which, rows[3].which })
    assert.equal(tl.metrics.snr(frames[9], labels).mean, rows[3].mean)
    tl.define_method {
      name = "one_frame",
      run = function(own)
        return tl.pct(own)
      end,
    }
    assert.equal("PC2", compare({ methods = { "one_frame" } }).rows[1].all_image)
    refuses("unknown option 'which'", compare, { methods = { "one_frame" }, which = 2 })
  end)

  it("declares its options in any of three forms, and runs once for each seed", function()
    tl.define_method {
      name = "one_frame",
      options = {
        { "which", "integer", "the frame", default = 2 },
        kind = { choices = { "a", "b" }, default = "a" },
        seed = 1,
      },
      run = function(own, given)
        return { images = own.frames[given.which + given.seed], info = { notes = { "odd" } } }
      end,
    }
    refuses("which must be an integer", tl.one_frame, seq, { which = 1.5 })
    refuses('kind must be "a" or "b"', tl.one_frame, seq, { kind = "c" })
    local row = compare({ methods = { "one_frame" }, seeds = 2 }).rows[1]
    local first, second = tl.metrics.snr(frames[3], labels), tl.metrics.snr(frames[4], labels)
    support.assert_close(
      { first.mean + second.mean, math.abs(first.mean - second.mean) },
      { 2 * row.mean, 2 * row.mean_sd },
      1e-12
    )
    assert.equal('kind = "a", prepare = true, seed = { 1, 2 }, which = 2', row.options)
    assert.equal("odd", row.warnings)
  end)

  it("takes no name of the library's, and no option that a table would capture", function()
    for _, name in ipairs { "pct", "raw", "read", "plot", "version" } do
      refuses("is taken", tl.define_method, { name = name, run = one_frame })
    end
    refuses("letters", tl.define_method, { name = "../x", run = one_frame })
    for _, name in ipairs { "block", "seeds", "smooth_px", "label" } do
      refuses(
        "its own use",
        tl.define_method,
        { name = "x", run = one_frame, options = { [name] = 1 } }
      )
    end
    local clash = { name = "x", run = one_frame, options = { steps = 1 }, generative = true }
    refuses("the generator has one", tl.define_method, clash)
  end)

  it("runs in a batch, which keeps its results only under a version", function()
    local folder = example.folder()
    local job = { methods = { "one_frame" }, out = folder .. "/out" }
    job.recordings = { { path = folder .. "/plate.tif", labels = folder .. "/labels.tif" } }
    assert.near(tl.metrics.snr(frames[3], labels).mean, tl.batch(job).rows[1].mean, 1e-9)
    assert.equal(1, tl.batch(job).ran)
    for _, case in ipairs { { "1", 1 }, { "1", 0 }, { "2", 1 } } do
      tl.define_method {
        name = "one_frame",
        options = { which = 3 },
        run = one_frame,
        version = case[1],
      }
      assert.equal(case[2], tl.batch(job).ran)
    end
    job.methods = {
      { label = "early", run = one_frame, options = { which = 3 } },
      {
        label = "late",
        run = function(own)
          return own.frames[20]
        end,
        options = { which = 3 },
      },
    }
    assert.near(tl.metrics.snr(frames[3], labels).mean, tl.batch(job).rows[1].mean, 1e-9)
    job.methods = { { images = frames } }
    refuses("no ready images", tl.batch, job)
  end)

  it("is loaded by the command, with flags for its options", function()
    local folder = example.folder()
    local function run(option, line)
      local file <close> = assert(io.open(folder .. "/mine.lua", "w"))
      local code = 'require("thermolua").define_method { name = "mine", options = { %s = 1 }, '
        .. "run = function(seq, given) return seq.frames[given.which] end }"
      file:write(code:format(option)):flush()
      return example.inside(folder, support.run, "thermolua " .. line .. " --load mine.lua")
    end
    local ran = run("which", "sweep plate.tif --labels labels.tif --method mine --which 4,9")
    assert.matches(("mine +9 +%.3f"):format(tl.metrics.snr(frames[9], labels).all), ran.stdout)
    assert.equal(0, run("which", "analyze plate.tif --method mine --which 2").status)
    assert.matches("has its own %-%-fps", run("fps", "analyze plate.tif --method mine").stderr)
  end)
end)

describe("a row of one's own", function()
  it("is a function, a stack, an image or a result", function()
    local result = tl.pct(seq)
    local rows = compare({
      methods = {
        "pct",
        function(own)
          return tl.pct(own).images
        end,
        { label = "stack", images = result.images:to "float64" },
        { label = "result", images = result },
        { label = "image", images = result.images[2], names = { "second" } },
      },
    }).rows
    for index = 2, 5 do
      assert.equal(rows[1].all, rows[index].all)
    end
    assert.same(
      { "function", "PC2", "second" },
      { rows[2].method, rows[4].all_image, rows[5].all_image }
    )
  end)

  it("is the named method if it is that method's function", function()
    assert.equal("pct", compare({ methods = { tl.pct } }).rows[1].method)
    refuses("x needs a method's name first", compare, { methods = { { label = "x" } } })
  end)

  it("cannot spoil the frames or the labels of other rows", function()
    local function vandal(own)
      return own.frames:assign(0)
    end
    local function eraser(_, own_labels)
      own_labels:assign(0)
      return 1
    end
    local rows = compare({ methods = { vandal, "raw" }, metrics = { "snr", eraser } }).rows
    assert.equal(tl.metrics.best(frames, labels).mean, rows[2].mean)
  end)

  it("is named in its errors, and ready images are checked before any work", function()
    refuses(
      "bad: its images must be an image",
      compare,
      { methods = { { label = "bad", run = os.clock } } }
    )
    local small = { label = "small", images = tl.zeros { 2, 2 } }
    refuses(
      "small: its images must have the shape",
      compare,
      { methods = { "pct", small }, progress = error }
    )
  end)
end)

describe("a metric of one's own", function()
  it("that gives a number is asked for each defect, and may be better when lower", function()
    local function spread(image, marks)
      return image:select(marks:gt(0)):std()
    end
    local rows = compare({
      methods = { "pct" },
      metrics = {
        { name = "a", run = spread, better = "lower" },
        { name = "b", run = tl.metrics.deviation },
      },
    }).rows
    local values = {}
    for index, image in ipairs(tl.pct(seq).images) do
      values[index] = tl.metrics.deviation(image, labels)[2]
    end
    assert.near(math.min(table.unpack(values)), rows[1].defect_2, 1e-6)
    assert.equal(math.max(table.unpack(values)), rows[2].defect_2)
  end)

  it("passes over NaN, and is refused if it gives no number or has another's name", function()
    local function level(image)
      return math.sqrt(image:mean())
    end
    local stack = tl.stack { labels * 0 - 1, labels * 0 + 4, labels * 0 - 1 }
    assert.equal(2, tl.metrics.best(stack, labels, { metric = level }).all.image)
    refuses("must be a number", tl.metrics.best, stack, labels, { metric = tostring })
    local ringed = { metric = level, background = "ring" }
    refuses("no background", tl.metrics.best, stack, labels, ringed)
    refuses("two metrics are called score", compare, { metrics = { level, tostring } })
  end)
end)

describe("generated frames", function()
  it("come to one's own methods and sources from the generator that the others use", function()
    local function generate(_, count, given)
      return given.gan:generate(count, { seed = given.seed })
    end
    local train = spy.on(sngan, "new")
    local rows = compare({
      methods = {
        "gpct",
        { "gpct", augment = { label = "mine", gan = true, run = generate } },
        {
          generative = true,
          run = function(own)
            return tl.pct(own, { prepare = false })
          end,
        },
      },
      steps = 3,
      generated = 6,
    }).rows
    train:revert()
    assert.equal(1, #train.calls)
    assert.equal("gpct (mine)", rows[2].method)
    support.assert_close({ rows[1].mean, rows[1].mean }, { rows[2].mean, rows[3].mean }, 1e-6)
  end)

  it("of one's own need no generator, and are checked", function()
    local function first(real, count)
      return real:slice(1, 1, count)
    end
    local result = tl.gpct(seq, { augment = first, generated = 4 })
    assert.is_nil(result.gan)
    assert.equal(#frames + 4, #result:curve(1).y)
    refuses("shape [4, 48, 64]", tl.gpct, seq, {
      augment = function(real)
        return real
      end,
      generated = 4,
    })
  end)
end)
