-- What the names of files say: their order, which belong together, and which are missing.
local names = {}

local MOST_LISTED = 6

---"a, b, c and 12 more"
---@param items (string|integer)[]
---@return string
function names.listing(items)
  local shown = table.concat(items, ", ", 1, math.min(#items, MOST_LISTED))
  return #items > MOST_LISTED and ("%s and %d more"):format(shown, #items - MOST_LISTED) or shown
end

---@param path string
---@return string
function names.base(path)
  return path:sub((path:match "^.*/()" or 1))
end

---In lower case, the name without its ending, and that ending.
---@param path string
---@return string, string
local function split(path)
  local name = names.base(path):lower()
  local stem, ending = name:match "^(.+)(%.%a%w*)$"
  return stem or name, ending or ""
end

---What the files of one series have in common: "Frame_12.CSV" gives "frame#.csv". A second
---number in brackets marks a copy, as in "frame_12 (1).csv".
---@param path string
---@return string
function names.series(path)
  local stem, ending = split(path)
  local copy = stem:find "%d ?%(%d+%)$" and " copy" or ""
  return stem:gsub("[%p ]*%d[%d%p ]*", "#") .. copy .. ending
end

---How many numbers a name holds.
---@param path string
---@return integer
function names.number_count(path)
  return select(2, split(path):gsub("%d+", ""))
end

---The name up to its last number, if that number may count the frames of one of several takes:
---"plate2_" of "plate2_17.csv". A time of day or a whole number of seconds names no take.
---@param path string
---@return string?
function names.take(path)
  local front = split(path):match "^(.*%D)%d+%D*$" or ""
  local timed = front:find "%d%.$" or front:find "%d%d%D?%d%d%D?%d%d%D$"
  return front:find "%d" and not timed and front:gsub("(%p)[-+]$", "%1") or nil
end

---Lua's own order of strings depends on the locale.
---@param a string
---@param b string
---@return boolean
local function bytes_before(a, b)
  local at = 1
  while at <= #a and a:byte(at) == b:byte(at) do
    at = at + 1
  end
  return (a:byte(at) or -1) < (b:byte(at) or -1)
end

---Text whose bytes sort as people count: each number has its length put in front.
---@param path string
---@param decimals boolean whether a last number with a point is one number, so 0.15 precedes 0.2
---@return string
local function natural_key(path, decimals)
  local stem, ending = split(path)
  local whole, fraction = stem:match "^(.*%d)%.(%d+)%D*$"
  if not (decimals and whole) then
    whole, fraction = stem:match "^.*%d" or stem, ""
  end
  local key = whole:gsub("0*(%d+)", function(digits)
    return ("%03d%s"):format(#digits, digits)
  end)
  return table.concat({ key, fraction, stem, ending, path }, "\0")
end

---Whether the names hold times such as 0.15 and 1.2, and not a fixed part and a counter such as
---3.1 to 3.12. A counter has 10, which as a fraction would be the same as 1.
---@param paths string[]
---@return boolean
local function has_decimals(paths)
  local seen = {}
  for _, path in ipairs(paths) do
    local number = split(path):match "^(.*%d%.%d-)0*%D*$"
    if number and seen[number] then
      return false
    end
    seen[number or ""] = number
  end
  return true
end

---The files whose last number has a minus sign, as frames before a trigger may. A dash is such a
---sign only if other files have the same name without it.
---@param paths string[]
---@return table<string, true>
local function negatives(paths)
  local prefixes, in_use, found = {}, {}, {}
  for _, path in ipairs(paths) do
    local prefix = split(path):match "^(.-)%d[%d.]*%D*$"
    if prefix then
      prefixes[path], in_use[prefix:gsub("%+$", "")] = prefix, true
    end
  end
  for path, prefix in pairs(prefixes) do
    found[path] = prefix:find "%-$" and in_use[prefix:sub(1, -2)]
  end
  return found
end

---A sorted copy, with 2 before 10, and -2 before -1.
---@param paths string[]
---@return string[]
function names.sorted(paths)
  local negative, unsigned = negatives(paths), {}
  for _, path in ipairs(paths) do
    unsigned[#unsigned + 1] = not negative[path] and path or nil
  end
  local keys, decimals = {}, has_decimals(unsigned)
  for _, path in ipairs(paths) do
    keys[path] = natural_key(path, decimals)
  end
  local sorted = table.move(paths, 1, #paths, 1, {})
  table.sort(sorted, function(a, b)
    if negative[a] ~= negative[b] then
      return negative[a]
    elseif negative[a] then
      a, b = b, a
    end
    return bytes_before(keys[a], keys[b])
  end)
  return sorted
end

---Whether the order is that of a shell's *, which puts 10 before 2. Most locales skip punctuation.
---@param paths string[]
---@return boolean
function names.in_alphabetical_order(paths)
  local bytewise, without_punctuation = true, true
  for index = 2, #paths do
    local earlier, later = paths[index - 1], paths[index]
    bytewise = bytewise and bytes_before(earlier, later)
    without_punctuation = without_punctuation
      and bytes_before(earlier:lower():gsub("[%p ]", ""), (later:lower():gsub("[%p ]", "")))
  end
  return bytewise or without_punctuation
end

---The number that counts the files; nil unless it rises and is all that their names differ in.
---@param paths string[]
---@return integer[]?
local function counters(paths)
  local first, last = split(paths[1]), split(paths[#paths])
  local before, after
  local passed = ""
  for gap, digits in first:gmatch "(%D*)(%d+)" do
    passed = passed .. gap
    if digits ~= last:match("^%d+", #passed + 1) then
      before, after = passed, first:sub(#passed + #digits + 1)
      break
    end
    passed = passed .. digits
  end
  local numbers = {}
  for index, path in ipairs(before and paths or {}) do
    local stem = split(path)
    local digits = stem:match("^%d+", #before + 1) or ""
    numbers[index] = stem == before .. digits .. after and math.tointeger(tonumber(digits)) or nil
    if not numbers[index] or numbers[index] <= (numbers[index - 1] or -1) then
      return nil
    end
  end
  return before and numbers
end

---Where the numbering has gaps: a few words on each, and the place of each file, counted from 0, as
---if none were missing. Numbers that mostly go unevenly are no count, and give no places.
---@param paths string[]
---@return string[] gaps
---@return integer[]? places
function names.gaps(paths)
  local numbers, gaps, step = counters(paths) or {}, {}, math.maxinteger
  for index = 2, #numbers do
    step = math.min(step, numbers[index] - numbers[index - 1])
  end
  local places, even = { 0 }, true
  for index = 2, #numbers do
    local from, to = numbers[index - 1] + step, numbers[index] - step
    if from < numbers[index] then
      gaps[#gaps + 1] = from >= to and tostring(from) or ("%d-%d"):format(from, to)
    end
    places[index] = (numbers[index] - numbers[1]) // step
    even = even and (numbers[index] - numbers[1]) % step == 0
  end
  return gaps, #gaps > 0 and even and places[#places] < 2 * #places and places or nil
end

---Whether a name fits a pattern in which * stands for anything and ? for one byte, in any case.
---@param name string
---@param pattern string
---@return boolean
function names.matches(name, pattern)
  local at, anchor = 1, "^"
  name = name:lower() .. "\0"
  for piece in (pattern:lower() .. "\0*"):gmatch "(.-)%*" do
    local _, stop = name:find(anchor .. piece:gsub("[^%w?]", "%%%0"):gsub("%?", "[^\0]"), at)
    if not stop then
      return false
    end
    at, anchor = stop + 1, ""
  end
  return true
end

return names
