-- Reads a file that holds a Lua table, such as a batch's job. It may compute the table, but it runs
-- in a child process with no access to files or programs, and only plain data comes back. It gives
-- the same table every time.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local types = require "thermolua.api.types"

local MOST_SECONDS, MOST_BYTES, DEEPEST = 2, 256 << 20, 32

-- The file may redefine whatever is in the libraries, so the code that runs after it uses these.
local concat, format, sort = table.concat, string.format, table.sort

local KEY_RANKS = { number = 1, string = 2, boolean = 3 }

---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  if type(a) ~= type(b) then
    return KEY_RANKS[type(a)] < KEY_RANKS[type(b)]
  end
  return type(a) == "boolean" and b and not a or type(a) ~= "boolean" and a < b
end

---As pairs, whose own order differs from one process to the next.
---@param fields table
---@return fun(): any, any
local function sorted_pairs(fields)
  local keys, place = {}, 0
  for key in pairs(fields) do
    if not KEY_RANKS[type(key)] then
      error(format("a key must be a string or a number, got a %s", type(key)), 2)
    end
    keys[#keys + 1] = key
  end
  sort(keys, comes_before)
  return function()
    place = place + 1
    return keys[place], fields[keys[place]]
  end
end

---Adds a value's exact form in Lua to `parts`.
---@param value any
---@param parts string[]
---@param path string
---@param depth integer
local function spell(value, parts, path, depth)
  if type(value) == "function" then
    local cause = "%s: it may hold only data, got a function; call tl.define_method "
      .. "in a file for --load or in your script"
    error(format(cause, path), 0)
  elseif type(value) ~= "table" then
    parts[#parts + 1] = format("%q", value)
  elseif depth > DEEPEST then
    error(format("%s: its table holds itself, or is over %d deep", path, DEEPEST), 0)
  else
    parts[#parts + 1] = "{"
    for key, item in sorted_pairs(value) do
      parts[#parts + 1] = format("[%q]=", key)
      spell(item, parts, path, depth + 1)
      parts[#parts + 1] = ","
    end
    parts[#parts + 1] = "}"
  end
end

---@param path string the file returns a table, or is just the table
---@return table
return function(path)
  local globals = {
    ipairs = ipairs,
    math = math,
    pairs = sorted_pairs,
    string = string,
    table = table,
    tonumber = tonumber,
    tostring = tostring,
  }
  local source = files.read_text(path):gsub("^\u{FEFF}", "")
  local is_bare = source:gsub("%-%-[^\n]*", ""):find "^%s*{"
  local chunk, problem = load(is_bare and "return " .. source or source, "@" .. path, "t", globals)
  if not chunk then
    errors.raise("%s is not a Lua table: %s", path, problem)
  end
  local outcome = core.confined(function()
    math.randomseed(1)
    local parts = { "return " }
    spell(assert(chunk)(), parts, path, 1)
    return concat(parts)
  end, MOST_SECONDS, MOST_BYTES)
  if outcome.problem == "not enough memory" then
    errors.raise("%s: not enough memory: it may use %d MiB", path, MOST_BYTES >> 20)
  elseif outcome.problem then
    error(outcome.problem, 0)
  elseif not outcome.text then
    errors.raise("%s: it runs on and on, and should only return a table", path)
  end
  local value = assert(load(outcome.text, "=" .. path, "t", {}))()
  return types.check(types.table, value, path .. ": what it returns")
end
