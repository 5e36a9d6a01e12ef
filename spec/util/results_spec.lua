local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local results = require "thermolua.util.results"
local support = require "spec.support"
local tl = require "thermolua"

local FORMAT = { name = "example", version = 1 }
local NAMES = { "a.txt", "b.txt", "set.json" }
local WHOLE = { ".thermolua-set.json", table.unpack(NAMES) }

describe("a set of results", function()
  local folder

  before_each(function()
    folder = support.folder()
  end)

  -- Each of its files holds the mark. `midway` runs before the last is written.
  local function write(mark, fields, midway)
    local set = { folder = folder, names = NAMES, format = FORMAT, recordings = { "part 1" } }
    for key, value in pairs(fields or {}) do
      set[key] = value
    end
    results.check(set)
    return results.write(set, function(draft_of)
      files.write_text(draft_of(folder .. "/a.txt"), mark)
      files.write_text(draft_of(folder .. "/b.txt"), mark)
      if midway then
        midway(draft_of)
      end
      json.write(draft_of(folder .. "/set.json"), FORMAT, { mark = mark })
    end)
  end

  local function assert_holds(mark, place)
    local record = json.decode(support.read(place .. "/set.json"))
    local marks = { support.read(place .. "/a.txt"), support.read(place .. "/b.txt"), record.mark }
    assert.same({ mark, mark, mark }, marks)
  end

  local function refuses(cause, ...)
    local arguments = table.pack(...)
    support.assert_raises(function()
      write(table.unpack(arguments, 1, arguments.n))
    end, cause)
  end

  it("replaces an earlier one of the same recording, and leaves other files alone", function()
    write "old"
    assert.is_nil(write "new")
    assert.same(WHOLE, support.list(folder))
    support.write(folder .. "/mine.txt", "mine")
    write("other", { recordings = { "part 2" } })
    assert_holds("other", folder)
    assert.equal("mine", support.read(folder .. "/mine.txt"))
  end)

  it("replaces nothing that we did not write, short of overwrite", function()
    for _, name in ipairs(NAMES) do
      for _, content in ipairs { "{}", "" } do
        support.write(folder .. "/" .. name, content)
        refuses(name .. ": thermolua did not write it", "new")
        assert.same({ name }, support.list(folder))
      end
      os.remove(folder .. "/" .. name)
    end
    lfs.link("nowhere", folder .. "/a.txt", true)
    refuses("give overwrite", "new")
    write("new", { overwrite = true })
    assert_holds("new", folder)
  end)

  it("replaces no file that was edited, or that came while it was being written", function()
    refuses("b.txt: thermolua did not", "old", nil, function()
      support.write(folder .. "/b.txt", "mine")
    end)
    write("old", { overwrite = true })
    support.write(folder .. "/b.txt", "odd")
    refuses("b.txt: it has changed", "new")
    assert.equal("old", support.read(folder .. "/a.txt"))
  end)

  it("moves aside each earlier one of another recording, short of overwrite", function()
    write "1"
    local first = write("2", { recordings = { "part 2" } })
    local second = write "3"
    assert.is_nil(write("4", { recordings = { "part 4" }, overwrite = true }))
    assert.matches("/earlier/%d+%-%d%d%-%d%d_%d+_set$", first)
    assert.same({ WHOLE, 2 }, { support.list(first), #support.list(folder .. "/earlier") })
    for mark, place in pairs { ["1"] = first, ["2"] = second, ["4"] = folder } do
      assert_holds(mark, place)
    end
  end)

  it("moves aside one that was reviewed, even under overwrite", function()
    for _, overwrite in ipairs { false, true } do
      write "old"
      support.write(folder .. "/review.json", "decisions")
      assert_holds("old", write("old", { overwrite = overwrite }))
      local earlier = write("new", { reviewed = true, overwrite = overwrite })
      assert_holds("old", earlier)
      assert.equal("decisions", support.read(earlier .. "/review.json"))
      assert.is_nil(lfs.attributes(folder .. "/review.json"))
    end
  end)

  it("moves aside one that has no manifest, but not a manifest that has no set", function()
    write "old"
    os.remove(folder .. "/.thermolua-set.json")
    assert_holds("old", write "new")
    for _, name in ipairs(NAMES) do
      os.remove(folder .. "/" .. name)
    end
    assert.is_nil(write("other", { recordings = { "part 2" } }))
  end)

  it("changes nothing if a file cannot be written, and names that file", function()
    write "old"
    refuses(folder .. "/b.txt: cannot write: no ink", "new", { recordings = {} }, function(draft_of)
      files.write_whole(draft_of(folder .. "/b.txt"), function()
        error("no ink", 0)
      end)
    end)
    assert.same(WHOLE, support.list(folder))
    assert_holds("old", folder)
  end)

  it("never shows two runs' files, nor a record without the rest, if a move fails", function()
    local rename = os.rename
    finally(function()
      rawset(os, "rename", rename)
    end)
    for failing = 1, 2 * #WHOLE do
      write "old"
      local count = 0
      rawset(os, "rename", function(from, to)
        if from:find "%.part$" then -- a draft is being written
          return rename(from, to)
        end
        local marks, present = {}, 0
        for _, name in ipairs(NAMES) do
          local file <close> = io.open(folder .. "/" .. name)
          marks[file and (file:read("a"):match "old" or "new") or "none"] = true
          present = present + (file and 1 or 0)
        end
        assert(not (marks.old and marks.new))
        assert(present == #NAMES or not lfs.attributes(folder .. "/set.json"))
        assert(present == 0 or lfs.attributes(folder .. "/" .. WHOLE[1]))
        count = count + 1
        if count == failing then
          return nil, "no ink"
        end
        return rename(from, to)
      end)
      refuses("cannot write: no ink", "new")
      rawset(os, "rename", rename)
      assert.same(WHOLE, support.list(folder))
      assert_holds("old", folder)
    end
  end)

  it("loses and mixes nothing when several runs share a folder", function()
    local script = [[
      local files, json = require "thermolua.util.files", require "thermolua.util.json"
      local format, folder = { name = "example", version = 1 }, arg[1]
      for turn = 1, 10 do
        local mark = arg[2] .. turn
        local set = { folder = folder, names = { "a.txt", "b.txt", "set.json" }, format = format }
        set.recordings = { mark }
        require("thermolua.util.results").write(set, function(draft_of)
          files.write_text(draft_of(folder .. "/a.txt"), mark)
          files.write_text(draft_of(folder .. "/b.txt"), mark)
          json.write(draft_of(folder .. "/set.json"), format, { mark = mark })
        end)
      end]]
    local path = support.write(support.folder() .. "/writer.lua", script)
    local line = "for run in a b c; do lua5.4 %s %s $run & done; wait"
    assert.equal("", support.run(line:format(support.quote(path), support.quote(folder))).stderr)
    local earlier = support.list(folder .. "/earlier")
    assert.equal(29, #earlier)
    for _, name in ipairs(earlier) do
      local place = folder .. "/earlier/" .. name
      assert_holds(support.read(place .. "/a.txt"), place)
    end
  end)
end)

describe("a recording's fingerprint", function()
  it("tells apart recordings that differ at either end or only in the middle", function()
    local frames = tl.randn({ 29, 4, 5 }):to "float32"
    frames[2] = 0 / 0
    assert.equal(results.fingerprint(frames), results.fingerprint(frames:clone()))
    for _, range in ipairs { { 1, 1 }, { 29, 29 }, { 14, 17 } } do
      local other = frames:clone()
      other:slice(1, range[1], range[2]):assign(tl.zeros { range[2] - range[1] + 1, 4, 5 })
      assert.not_equal(results.fingerprint(frames), results.fingerprint(other))
    end
  end)
end)
