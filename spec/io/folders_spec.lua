local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

describe("reading many files", function()
  -- A frame that holds its number.
  local function frame(number, cols)
    return build.npy("<f4", { 2, cols or 3 }, build.pack("<f", number):rep(2 * (cols or 3)))
  end

  -- `files` maps a name to a frame's number, or to bytes.
  local function folder_of(files)
    local folder = support.folder()
    for name, content in pairs(files) do
      support.write(folder .. "/" .. name, type(content) == "number" and frame(content) or content)
    end
    return folder
  end

  local function numbers(seq)
    return seq.frames:mean(3):mean(2):totable()
  end

  local function refused(path, options, ...)
    support.assert_raises(function()
      tl.read(path, options)
    end, ...)
  end

  it("gives the same on any number of threads, in any part, over several batches", function()
    local frames, files, threads = build.frames(150, 2, 3), {}, tl.threads()
    finally(function()
      tl.threads(threads)
    end)
    for index, values in ipairs(frames) do
      files[index .. ".npy"] = build.npy("<u2", { 2, 3 }, build.pack("<I2", values))
    end
    local folder = folder_of(files)
    for _, count in ipairs { 1, 3 } do
      tl.threads(count)
      check.gives(frames, folder)
    end
  end)

  it("sorts as people count", function()
    local orders = {
      { "f9.npy", "F10.NPY", "f011.npy" },
      { "t0.05s.npy", "t0.15s.npy", "t0.2s.npy", "t10.0s.npy" },
      { "t_-10.npy", "t_-2.npy", "t_-1.npy", "t_0.npy", "t_1.npy", "t_10.npy" },
      { "-0.2.npy", "-0.15.npy", "0.0.npy", "0.15.npy", "0.2.npy" },
      { "p1_-2.npy", "p1_-1.npy", "p1_0.npy", "p1_1.npy", "p1_2.npy" },
      { "p1_0.15s.npy", "p1_0.2s.npy", "p1_1s.npy", "p1_1.5s.npy" },
      { "f-1.npy", "f-2.npy", "f-10.npy" },
      { "3.1.npy", "3.2.npy", "3.10.npy" },
      { "a.npy", "a (2).npy", "a (3).npy", "a (10).npy" },
      { "p1.npy", "p1 (2).npy", "p1 (3).npy" },
      { "p1 (1).npy", "p1 (2).npy" },
      { "f1_101500.npy", "f2_101500.npy", "f3_101501.npy" },
      { "235958.npy", "235959.npy", "000000.npy", "000001.npy" },
      { "20240101_235959_8.npy", "20240101_235959_9.npy", "20240102_000000_0.npy" },
      { "1704190480_1.npy", "1704190480_2.npy", "1704190481_1.npy" },
      { "R_12-00-59.npy", "R_12-00-59_0.npy", "R_12-00-59_10.npy", "R_12-01-00.npy" },
    }
    for _, names in ipairs(orders) do
      local files, expected = {}, {}
      for index, name in ipairs(names) do
        files[name], expected[index] = index, index
      end
      assert.same(expected, numbers(tl.read(folder_of(files))))
    end
  end)

  it("takes no stray file for a frame, and names those that it leaves", function()
    local folder = folder_of {
      ["f1.npy"] = 1,
      ["f2.npy"] = 2,
      ["._f1.npy"] = 7,
      ["f2 - Copy.npy"] = 7,
      ["labels.npy"] = 7,
      ["Thumbs.db"] = "\xD0\xCF\x11\xE0",
      ["README.txt"] = "Taken at 30 Hz.",
      ["photo1.jpg"] = "\xFF\xD8\xFF",
      ["photo2.jpg"] = "\xFF\xD8\xFF",
    }
    local seq = tl.read(folder .. "/")
    assert.same({ 1, 2 }, numbers(seq))
    assert.same(
      { paths = { folder .. "/f1.npy", folder .. "/f2.npy" }, format = "NPY" },
      seq.source
    )
    check.noted(seq, "f2 - Copy.npy, labels.npy, photo1.jpg, photo2.jpg, README.txt, Thumbs.db")
  end)

  it("takes a frame saved twice only once", function()
    local seq =
      tl.read(folder_of { ["f1.npy"] = 1, ["f2.npy"] = 2, ["f2 (1).npy"] = 2, ["f3.npy"] = 3 })
    assert.same({ 1, 2, 3 }, numbers(seq))
    check.noted(seq, "f2 (1).npy")
    assert.equal(2, #tl.read(folder_of { ["a.npy"] = 1, ["a (2).npy"] = 1 }))
  end)

  it("leaves out no file that may be a frame of the series", function()
    for _, name in ipairs { "f2 (2).npy", "f.npy", "f2024-01-05.npy", "f02.npy" } do
      local folder = folder_of { ["f1.npy"] = 1, ["f2.npy"] = 2, ["f3.npy"] = 3, [name] = 7 }
      refused(folder, {}, "not one series", name, "give pattern")
      assert.equal(4, #tl.read(folder, { pattern = "*" }))
    end
  end)

  it("asks which of two series is meant, and takes a pattern", function()
    local folder = folder_of { ["a1.npy"] = 1, ["a2.npy"] = 2, ["b1.npy"] = 3, ["b2.npy"] = 4 }
    refused(folder, {}, "a1.npy (2 files), b1.npy (2 files)", "pattern")
    for index = 3, 20 do
      support.write(("%s/a%d.tif"):format(folder, index), frame(index))
    end
    refused(folder, {}, "a3.tif (18 files)", "b1.npy (2 files)")
    refused(folder_of { ["a.npy"] = 1, ["b.npy"] = 2 }, {}, "a.npy, b.npy", "pattern")
    assert.same({ 3, 4 }, numbers(tl.read(folder, { pattern = "B?.*" })))
    assert.same({ 2, 4 }, numbers(tl.read(folder, { pattern = "?2.npy" })))
    refused(folder, { pattern = "*.np" }, 'no files like "*.np"')
  end)

  it("does not join two takes", function()
    local takes = { ["p1_1.npy"] = 1, ["p1_2.npy"] = 2, ["p2_1.npy"] = 3, ["p2_2.npy"] = 4 }
    refused(folder_of(takes), {}, "p2_1.npy does not count on from p1_2.npy", '"p1_*.npy"')
    assert.same({ 1, 2 }, numbers(tl.read(folder_of(takes), { pattern = "p1_*.npy" })))
    local timed = { ["101440_1.npy"] = 1, ["101440_2.npy"] = 2, ["101446_1.npy"] = 3 }
    refused(folder_of(timed), {}, "101446_1.npy does not count on")
  end)

  it(
    "takes a lone stack beside its labels, but not masks for frames that it cannot read",
    function()
      local stack = build.npy("|u1", { 2, 1, 1 }, "\1\2")
      assert.same({ 1, 2 }, numbers(tl.read(folder_of { ["a.npy"] = stack, ["labels.npy"] = 7 })))
      refused(folder_of { ["a.npy"] = stack, ["f1.npy"] = 1, ["f2.npy"] = 2 }, {}, "a.npy, f1.npy")
      local files = { ["m1.npy"] = 1, ["m2.npy"] = 2, ["f1.csv"] = "8.123;8.130" }
      files["f2.csv"] = files["f1.csv"]
      refused(folder_of(files), {}, "f1.csv (2 files)")
    end
  )

  it("refuses a list that is not one series, unless a pattern chooses from it", function()
    local folder = folder_of { ["f1.npy"] = 1, ["f2.npy"] = 2, ["map.npy"] = 7 }
    local paths = { folder .. "/f1.npy", folder .. "/f2.npy", folder .. "/map.npy" }
    refused(paths, {}, "not one series: f1.npy (2 files), map.npy", 'pattern = "f*.npy"')
    assert.same({ 1, 2 }, numbers(tl.read(paths, { pattern = "f*.npy" })))
    assert.same({ 7, 1 }, numbers(tl.read({ paths[3], paths[1] }, { pattern = "*" })))
    refused(paths, { pattern = "g*" }, 'the list has no files like "g*"')
    refused({ paths[1], paths[2], paths[2] }, {}, "not one series")
    local other = folder_of { ["f1.npy"] = 3, ["f2.npy"] = 4 }
    refused({ paths[1], paths[2], other .. "/f1.npy", other .. "/f2.npy" }, {}, "not one series")
    local ran =
      support.run(("thermolua inspect %s/*.npy --fps 1 --out %s/out"):format(folder, folder))
    assert.matches("not one series.*%-%-pattern", ran.stderr)
    assert.is_true(ran.status ~= 0)
  end)

  it("mends the order of a shell's *, and keeps any other", function()
    local folder = folder_of { ["f1.npy"] = 1, ["f2.npy"] = 2, ["f10.npy"] = 10 }
    local function read(...)
      local paths = { ... }
      for index, number in ipairs(paths) do
        paths[index] = ("%s/f%d.npy"):format(folder, number)
      end
      return numbers(tl.read(paths))
    end
    assert.same({ 1, 2, 10 }, read(1, 10, 2))
    assert.same({ 1, 2, 10 }, read(10, 1, 2))
    assert.same({ 10, 2, 1 }, read(10, 2, 1))
  end)

  it("joins stacks from a list, with one step through them all", function()
    local frames, paths = build.frames(7, 2, 3), {}
    for index, range in ipairs { { 1, 3 }, { 4, 4 }, { 5, 7 } } do
      local part = { table.unpack(frames, range[1], range[2]) }
      paths[index] = check.file(build.npy("<u2", { #part, 2, 3 }, build.pack("<I2", part)))
    end
    check.gives(frames, paths)
    check.noted(tl.read(paths), "joined end to end")
  end)

  it("does not join a folder's stacks unasked, since each may be a recording", function()
    local stack = build.npy("|u1", { 2, 1, 1 }, "\1\2")
    local folder = folder_of { ["plate1.npy"] = stack, ["plate2.npy"] = stack }
    refused(folder, {}, "plate1.npy", "pattern")
    assert.same({ 1, 2, 1, 2 }, numbers(tl.read(folder, { pattern = "*.npy" })))
  end)

  it("names the file that is damaged or of another size", function()
    refused(
      folder_of { ["1.npy"] = 1, ["2.npy"] = frame(2, 4) },
      {},
      "2.npy: expected 3 x 2 pixels"
    )
    refused(folder_of { ["1.npy"] = "", ["2.npy"] = 2 }, {}, "1.npy: the file is empty")
    refused(folder_of { ["1.npy"] = 1, ["2.npy"] = frame(2):sub(1, -2) }, {}, "2.npy", "cut short")
    refused(folder_of { ["1.jpg"] = "\xFF\xD8\xFF" }, {}, "JPEG")
    local jpegs = { ["1.jpg"] = "\xFF\xD8\xFF", ["2.jpg"] = "\xFF\xD8\xFF", ["labels.npy"] = 1 }
    refused(folder_of(jpegs), {}, "JPEG")
    refused(folder_of {}, {}, "no files")
  end)

  it("leaves out a last file that is cut short, on request", function()
    local folder = folder_of { ["1.npy"] = 1, ["2.npy"] = 2, ["3.npy"] = frame(3):sub(1, -2) }
    local seq = tl.read(folder, { whole_frames = true })
    assert.same({ 1, 2 }, numbers(seq))
    check.noted(seq, "3.npy")
  end)

  it("refuses a part that is not there", function()
    local folder = folder_of { ["1.npy"] = 1, ["2.npy"] = 2 }
    refused(folder, { frames = { 1, 3 } }, "frame 3, and there are 2")
    refused(folder, { frames = { 2, 1 } }, "{ first, last }")
    refused(folder, { crop = { x = 2, width = 3 } }, "do not fit")
    assert.same({ 1 }, numbers(tl.read(folder, { step = math.maxinteger })))
  end)

  it("can be cancelled, and notices files that change meanwhile", function()
    local files = {}
    for index = 1, 200 do
      files[index .. ".npy"] = index
    end
    local folder = folder_of(files)
    refused(folder, {
      progress = function()
        return false
      end,
    }, "cancelled")
    local function shrink_the_last(_, _, stage)
      support.write(folder .. "/200.npy", frame(200, stage == "reading" and 2 or 3))
    end
    refused(folder, { progress = shrink_the_last }, "200.npy: the file changed")
  end)
end)
