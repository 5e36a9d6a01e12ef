-- What the specs share: comparisons, scratch folders, child processes and the sample data.
local assert = require "luassert"
local core = require "thermolua.core"
local lfs = require "lfs"
local tl = require "thermolua"

local support = { root = lfs.currentdir(), sanitized = os.getenv "THERMOLUA_SANITIZED" ~= nil }

local function as_tensor(value)
  if core.is_tensor(value) then
    return value:to "float64"
  end
  return tl.tensor(type(value) == "number" and { value } or value)
end

-- The largest difference over the largest expected magnitude. Takes numbers, tables and tensors.
function support.relative_error(expected, actual)
  expected, actual = as_tensor(expected), as_tensor(actual)
  assert.same(expected:shape(), actual:shape())
  local scale = expected:abs():max()
  return (actual - expected):abs():max() / (scale > 0 and scale or 1)
end

function support.assert_close(expected, actual, tolerance, what)
  local found = support.relative_error(expected, actual)
  local message = ("%s: relative error %g exceeds %g"):format(what or "values", found, tolerance)
  assert(found <= tolerance, message)
end

-- Asserts that the call raises, and that the message holds each of the plain texts.
function support.assert_raises(call, ...)
  local ok, message = pcall(call)
  assert(not ok, "expected an error")
  for _, text in ipairs { ... } do
    assert.matches(text, message, 1, true)
  end
end

function support.correlation(a, b)
  a, b = a:to "float64" - a:mean(), b:to "float64" - b:mean()
  return (a * b):mean() / (a:std() * b:std())
end

function support.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function support.write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  return path
end

local scratch = os.tmpname()
os.remove(scratch)
lfs.mkdir(scratch)
support.scratch_remover = setmetatable({}, {
  __gc = function()
    os.execute(
      ("chmod -R u+w %s; rm -rf %s"):format(support.quote(scratch), support.quote(scratch))
    )
  end,
})

local folders = 0

-- A new empty folder, which is gone when the specs end.
function support.folder()
  folders = folders + 1
  local path = ("%s/%d"):format(scratch, folders)
  assert(lfs.mkdir(path))
  return path
end

-- The names in a folder, hidden ones too, sorted.
function support.list(folder)
  local names = {}
  for name in lfs.dir(folder) do
    names[#names + 1] = name ~= "." and name ~= ".." and name or nil
  end
  table.sort(names)
  return names
end

-- Runs a list of words, or a line of shell. Gives { status, stdout, stderr }.
function support.run(command)
  if type(command) == "table" then
    local words = {}
    for index, word in ipairs(command) do
      words[index] = support.quote(word)
    end
    command = table.concat(words, " ")
  end
  local stderr = support.folder() .. "/stderr"
  local pipe = assert(io.popen(("{ %s\n} 2>%s </dev/null"):format(command, support.quote(stderr))))
  local stdout = pipe:read "a"
  local _, how, status = pipe:close()
  status = how == "signal" and 128 + status or status
  return { status = status, stdout = stdout, stderr = support.read(stderr) }
end

-- Runs Lua in a new interpreter, with the module as `tl`. `before` is shell, such as "NAME=value".
function support.run_lua(code, before)
  local script = support.write(support.folder() .. "/script.lua", code)
  return support.run(("%s lua5.4 -l tl=thermolua %s"):format(before or "", support.quote(script)))
end

-- The instruction sets that this processor runs, for THERMOLUA_SIMD.
function support.instruction_sets()
  local sets = {}
  for index, name in ipairs { "portable", "avx2", "avx512" } do
    sets[index] = name
    if name == tl.simd() then
      return sets
    end
  end
end

-- A path in the sample data, or nil where that is absent; the spec then calls `pending`.
function support.data(name)
  local path = (os.getenv "THERMOLUA_DATA" or support.root .. "/../shared/data") .. "/" .. name
  return lfs.attributes(path) and path or nil
end

return support
