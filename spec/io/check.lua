-- What the readers' specs share.
local assert = require "luassert"
local core = require "thermolua.core"
local reading = require "thermolua.io.read"
local reels = require "thermolua.sequence.reel"
local support = require "spec.support"
local tl = require "thermolua"

local check = {}

-- The path of a new file with these bytes. Its name says nothing, unless one is given.
function check.file(bytes, name)
  return support.write(support.folder() .. "/" .. (name or "recording"), bytes)
end

function check.read(bytes, options)
  return tl.read(check.file(bytes), options)
end

function check.refused(bytes, ...)
  support.assert_raises(function()
    check.read(bytes)
  end, "recording: ", ...)
end

function check.noted(seq, words)
  assert.matches(words, table.concat(seq.notes, "\n"), 1, true)
end

-- What a call gives while so many bytes of memory seem to be free.
function check.with_free_memory(bytes, call, ...)
  local real = core.free_memory
  local _ <close> = setmetatable({}, {
    __close = function()
      core.free_memory = real
    end,
  })
  core.free_memory = function()
    return bytes
  end
  return call(...)
end

-- The recording, opened as if it were too large to hold.
function check.streamed(path, options)
  local seq = check.with_free_memory(100, reading.open, path, options or {})
  assert.is_true(reels.is_reel(seq.frames))
  return seq
end

-- Asserts that the recording gives these frames, whole and in random parts, held and streamed.
function check.gives(frames, path, options)
  local function read(part)
    for name, value in pairs(options or {}) do
      part[name] = value
    end
    local held, streamed = tl.read(path, part), check.streamed(path, part)
    assert.same(held.frames[#held]:totable(), streamed.frames[#held]:totable())
    assert.same(held.frames:totable(), reels.whole(streamed.frames):totable())
    assert.same(held.times and held.times:totable(), streamed.times and streamed.times:totable())
    return held.frames:totable()
  end
  assert.same(frames, read {})
  local function span(size)
    local first = math.random(size)
    return first, math.random(first, size)
  end
  math.randomseed(1)
  for _ = 1, 6 do
    local first, last = span(#frames)
    local top, bottom = span(#frames[1])
    local left, right = span(#frames[1][1])
    local step, expected = math.random(3), {}
    for frame = first, last, step do
      local image = tl.tensor(frames[frame]):slice(1, top, bottom):slice(2, left, right)
      expected[#expected + 1] = image:totable()
    end
    local crop = { x = left, y = top, width = right - left + 1, height = bottom - top + 1 }
    assert.same(expected, read { frames = { first, last }, step = step, crop = crop })
  end
end

-- A file that takes no room but for its pieces: { [offset] = bytes }.
function check.sparse(pieces)
  local path = check.file ""
  local file <close> = assert(io.open(path, "r+b"))
  for offset, bytes in pairs(pieces) do
    assert(file:seek("set", offset))
    assert(file:write(bytes))
  end
  return path
end

return check
