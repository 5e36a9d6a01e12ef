-- Recordings that are too large to hold. Each format's own spec streams it too, by check.gives.
local build = require "spec.io.build"
local check = require "spec.io.check"
local inspect_files = require "thermolua.experiment.inspect_files"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local reading = require "thermolua.io.read"
local reels = require "thermolua.sequence.reel"
local support = require "spec.support"
local tl = require "thermolua"

local PLATE = tl.simulate {
  rows = 40,
  cols = 50,
  frames = 60,
  thickness_mm = 3,
  defects = { { shape = "circle", x = 25, y = 20, size_mm = 12, depth_mm = 0.7 } },
}

local function saved(name)
  local path = support.folder() .. "/" .. name
  PLATE:save(path)
  return path
end

local function open_scratch_files()
  local count = 0
  for name in lfs.dir "/proc/self/fd" do
    local target = lfs.symlinkattributes("/proc/self/fd/" .. name, "target") or ""
    count = count + (target:find "/thermolua%-%w+ %(deleted%)$" and 1 or 0)
  end
  return count
end

describe("a recording", function()
  it("is held if three quarters of the free memory take it and 400 more images", function()
    local path, bytes = saved "plate.tif", 4 * 40 * 50 * (60 + 400) / 0.75
    for factor, streamed in pairs { [0.99] = true, [1.01] = false } do
      local seq = check.with_free_memory(factor * bytes, reading.open, path, {})
      assert.equal(streamed, reels.is_reel(seq.frames))
    end
    assert.is_false(reels.is_reel(check.with_free_memory(0, tl.read, path).frames))
  end)

  it("is read 48 MB at a time, or a quarter of the free memory if that is less", function()
    local frames = { raw_shape = { 1000, 1000 }, raw_type = "uint8", crop = { height = 250 } }
    local path = check.sparse { [1999999] = "x" }
    for free, batch in pairs { [4e8] = 48, [8e7] = 20 } do
      assert.equal(batch, check.with_free_memory(free, reading.open, path, frames).frames.batch)
    end
  end)

  it("is inspected from its file alike, held or streamed", function()
    local path, records = saved "plate.tif", {}
    for index, free in ipairs { 1e12, 0 } do
      local out = support.folder()
      local given = { out = out, material = "cfrp", reading = { crop = { x = 3, y = 2 } } }
      local record = check.with_free_memory(free, tl.inspect, path, given)
      assert.same({ 1, 3, 3 }, { #record.defects, record.window.x, record.metadata.crop.x })
      record.created = nil
      records[index] = json.encode(record) .. support.read(out .. "/map.tif")
    end
    assert.is_true(records[1] == records[2])
    support.assert_raises(function()
      tl.inspect(PLATE, { out = support.folder(), reading = { step = 2 } })
    end, "reading applies only to files")
  end)

  it("is streamed with its reference", function()
    local given = { out = support.folder(), reference = saved "reference.tif" }
    local passed = select(4, check.with_free_memory(0, inspect_files, saved "plate.tif", given))
    assert.is_true(reels.is_reel(passed.reference.frames))
  end)

  it("is read from several stacks", function()
    local paths = { support.folder() .. "/1.tif", support.folder() .. "/2.tif" }
    tl.save(paths[1], PLATE.frames:slice(1, 1, 30))
    tl.save(paths[2], PLATE.frames:slice(1, 31, 60))
    local seq = check.streamed(paths)
    for _, frame in ipairs { 2, 32, 3 } do
      assert.same(PLATE.frames[frame]:totable(), seq.frames[frame]:totable())
    end
  end)

  it("is refused if its file is touched, grows or is replaced between two passes", function()
    local function grow(path)
      support.write(path, support.read(path) .. "more")
    end
    local function replace(path)
      assert(os.rename(support.write(path .. ".new", support.read(path)), path))
    end
    for change, time in pairs { [tostring] = 2e9, [grow] = 1e9, [replace] = 1e9 } do
      local path = saved "plate.tif"
      lfs.touch(path, 1e9)
      local seq = check.streamed(path)
      change(path)
      lfs.touch(path, time)
      support.assert_raises(function()
        seq:check()
      end, path .. " was changed while it was being read")
    end
  end)

  it("reports each pass, and can be cancelled in one", function()
    local seq = check.streamed(saved "plate.tif", {
      progress = function(_, _, stage)
        return stage ~= "a pass over the recording"
      end,
    })
    support.assert_raises(function()
      seq:check()
    end, "cancelled")
  end)

  it("is checked like a held one: for its axes, its rounding and a second shot", function()
    local path = support.folder() .. "/turned.npy"
    tl.save(path, PLATE.frames:transpose(1, 3))
    support.assert_raises(function()
      check.streamed(path)
    end, "give frame_axis = 3")
    local far = PLATE.frames:to "float64" + 1e9
    far:slice(2, 2, 40):assign(1e9) -- Only the first row is rounded.
    tl.save(path, far)
    support.assert_raises(function()
      check.streamed(path)
    end, "float32 would round away")
    support.assert_raises(function()
      check.streamed { saved "shot1.tif", saved "shot2.tif" }
    end, "is another shot")
  end)
end)

describe("a file whose frames cannot be fetched singly", function()
  local data = build.pack("<f", build.frames(4, 3, 5))
  local function files()
    local array = build.npy("<f4", { 4, 3, 5 }, data)
    return {
      [check.file(build.zip({ { "a.npy", array } }, true))] = {},
      [check.file(array)] = { frame_axis = 3 },
      [check.file(("1,2\n3,4\n"):rep(3))] = { frame_rows = 2 },
      [saved "plate.mat"] = {},
    }
  end

  it("is unpacked once, into files that have no name and go with it", function()
    for path, options in pairs(files()) do
      collectgarbage()
      local seq, expected = check.streamed(path, options), tl.read(path, options).frames:totable()
      os.remove(path)
      assert.same(expected, reels.whole(seq.frames):totable())
      assert.is_true(open_scratch_files() > 0)
    end
    collectgarbage()
    check.streamed(saved "plate.tif")
    assert.equal(0, open_scratch_files())
  end)

  it("is unpacked a quarter of the free memory at a time, and any piece's losses count", function()
    local path, far = support.folder() .. "/far.mat", tl.zeros { 8, 3, 5 } + 1e9
    tl.save(path, far)
    collectgarbage()
    local seq = check.with_free_memory(4 * 2 * 4 * 15, reading.open, path, {})
    assert.same({ 8, 4 }, { #seq, open_scratch_files() })
    path, far[1] = support.folder() .. "/rounded.mat", 1e9 + 1
    tl.save(path, far)
    support.assert_raises(function()
      check.streamed(path)
    end, "float32 would round away")
  end)

  it("is not unpacked if it holds one frame", function()
    collectgarbage()
    local seq = check.streamed { check.file "1,2\n3,4\n", check.file "5,6\n7,8\n" }
    assert.same({ 2, 0 }, { #seq, open_scratch_files() })
  end)

  it("leaves none open after an inspection, even one that fails", function()
    local path = saved "plate.mat"
    for _, mask in ipairs { tl.ones { 40, 50 }, tl.zeros { 40, 50 } } do
      local given = { out = support.folder(), mask = mask }
      local done, _, found = pcall(check.with_free_memory, 1e6, tl.inspect, path, given)
      assert.same({ mask:any(), mask:any() }, { done, found ~= nil })
      assert.equal(0, open_scratch_files())
    end
  end)

  it("says where there was no room for that", function()
    local code = [[
require("thermolua.core").free_memory = function() return 0 end
tl.inspect(%q, { out = %q })]]
    local run = support.run_lua(code:format(saved "plate.mat", support.folder()), "TMPDIR=/nowhere")
    assert.matches(
      "unpacked into /nowhere: No such file or directory; set TMPDIR",
      run.stderr,
      1,
      true
    )
  end)
end)
