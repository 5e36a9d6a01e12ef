-- What the names of files say: which belong together, their order, and what counts them.
local names = {}

local MOST_LISTED = 6
local DAY_SECONDS = 86400
-- Names by the clock may count anew each second. After a longer break they are another recording's.
local PAUSE_SECONDS = 5

local DATE = "%f[%d]20%d%d(%D?)[01]%d%1[0-3]%d(%d*)"
local TIME_OF_DAY = "%f[%d]([012]%d)(%D?)([0-5]%d)%2([0-5]%d)(%d*)"
local UNIX_TIME = "%f[%d]1%d%d%d%d%d%d%d%d%d+"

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

---A name taken apart. Its list holds letters and numbers by turns, with letters at both ends.
---@class tl.FileName
---@field [integer] any
---@field path string
---@field stem string in lower case and without its ending; with its folder if those differ
---@field family string what a series has in common: "Frame_12.CSV" gives "framecsv"

---A point is a decimal mark, unless that would make two names the same, as 3.1 and 3.10. A dash
---before the last number is a minus sign if other names are the same without it.
---@param paths string[] at least one
---@param whole? boolean takes no point for a decimal mark
---@return tl.FileName[]
local function parse(paths, whole)
  local place, parsed, unsigned, stems = paths[1]:match "^.*/()" or 1, {}, {}, {}
  for _, path in ipairs(paths) do
    place = path:sub(1, place - 1) == paths[1]:sub(1, place - 1) and place or 1
  end
  for index, path in ipairs(paths) do
    local name = path:sub(place):lower()
    local stem = name:match "^(.+)%.%a%w*$" or name
    local parts = { path = path, stem = stem, family = name:gsub("[%d%p ]", "") }
    for letters, digits in (stem .. " 0"):gmatch(whole and "(%D*)(%d+)" or "(%D*)(%d+%.?%d*)") do
      parts[#parts + 1], parts[#parts + 2] = letters:gsub("[%p ]", ""), tonumber(digits)
    end
    parts[#parts] = nil
    local key = stem:gsub("(%.%d-)0*(%D*)$", "%1%2")
    if not whole and (stems[key] or stem) ~= stem then
      return parse(paths, true)
    end
    parsed[index], stems[key] = parts, stem
    unsigned[stem:match "^(.-)%+?%d[%d.]*%D*$" or false] = true
  end
  for _, parts in ipairs(parsed) do
    if unsigned[parts.stem:match "^(.-)%-%d[%d.]*%D*$"] then
      parts[#parts - 1] = -parts[#parts - 1]
    end
  end
  return parsed
end

---@param a any[]
---@param b any[]
---@return integer index of the first part that differs, or the one after the last
local function difference(a, b)
  local at = 1
  while a[at] and a[at] == b[at] do
    at = at + 1
  end
  return at
end

---@param a tl.FileName
---@param b tl.FileName
---@return boolean
local function before(a, b)
  local at = difference(a, b)
  if a[at] and b[at] then
    return a[at] < b[at]
  end
  return b[at] ~= nil or (not a[at] and a.path < b.path)
end

---Each time of day in a name, in seconds, and the step of the last digit of each.
---@param stem string
---@return number[], number[]
local function times_in(stem)
  local unix = stem:match(UNIX_TIME)
  if unix then
    return { tonumber(unix) / 10 ^ (#unix - 10) }, { 10 ^ (10 - #unix) }
  end
  local times, ticks = {}, {}
  local undated = stem:gsub(DATE, function(_, rest)
    return (#rest == 0 or #rest >= 6) and "_" .. rest
  end)
  for hour, _, minute, second, rest in undated:gmatch(TIME_OF_DAY) do
    ticks[#ticks + 1] = 10 ^ -#rest
    times[#ticks] = 3600 * hour + 60 * minute + (second .. rest) * ticks[#ticks]
  end
  return times, ticks
end

---The seconds by a clock in the names, if each has one and it runs.
---@param list tl.FileName[]
---@return { [integer]: number, tick: number }? seconds with the clock's smallest step
local function clock(list)
  local last, first, ticks = times_in(list[#list].stem), times_in(list[1].stem)
  local which = difference(first, last)
  local seconds = { tick = ticks[which] }
  for index, name in ipairs(list) do
    local time = times_in(name.stem)[which]
    if not time then
      return nil
    end
    local previous = seconds[index - 1] or time
    seconds[index] = previous + (time - previous) % DAY_SECONDS
  end
  return seconds
end

---The names as people count: 2 before 10, -2 before -1, 0.15 before 0.2, and 23:59 before 00:00.
---@param paths string[] at least one
---@return tl.FileName[]
function names.sorted(paths)
  local sorted = parse(paths)
  table.sort(sorted, before)
  local seconds = clock(sorted) or {}
  for index = 2, #seconds do
    local passes_midnight = math.abs(seconds[#seconds] - seconds[1] - DAY_SECONDS + 1800) < 1800
    if passes_midnight and seconds[index] - seconds[index - 1] > DAY_SECONDS / 2 then
      local evening = table.move(sorted, index, #sorted, 1, {})
      return table.move(sorted, 1, index - 1, #evening + 1, evening)
    end
  end
  return sorted
end

---Of sorted names of one family, the first that does not carry the count on. One number must tell
---all the names apart, unless they go by a clock. "a.csv" may come before "a (2).csv".
---@param list tl.FileName[]
---@return integer? index
function names.break_in(list)
  local counter, seconds = difference(list[1], list[#list]), clock(list)
  local repeats, change, unlike, pause
  for index = 2, #list do
    local a, b = list[index - 1], list[index]
    local first_of_copies = not a[counter] and b.stem:match "^(.-) ?%(%d+%)$" == a.stem
    unlike = unlike or (#a ~= #b and not first_of_copies and index)
    repeats = repeats or (a[counter] == b[counter] and index)
    change = change or (a[counter] ~= b[counter] and index)
    pause = pause or (seconds and seconds[index] - seconds[index - 1] > PAUSE_SECONDS and index)
  end
  local odd = unlike or (repeats and (change or repeats))
  return odd and (not seconds and odd or pause) or nil
end

---The ways in which the names may count the files, in the order given: by the first number that
---differs; by that as minutes and seconds, where 100 follows 59; and by a clock.
---@param paths string[]
---@return { [integer]: number, plain: true?, tick: number? }[] counts those that rise throughout
function names.counts(paths)
  local list, plain, by_sixty = parse(paths), { plain = true }, {}
  local counter = difference(list[1], list[#list])
  for _, name in ipairs(list) do
    local number = math.type(name[counter]) and name[counter]
    plain[#plain + 1] = number
    by_sixty[#by_sixty + 1] = number and number % 100 < 60 and number - number // 100 * 40 or nil
  end
  local counts = {}
  for _, count in ipairs { plain, by_sixty, clock(list) } do
    local rises = #count == #list
    for index = 2, #count do
      rises = rises and count[index] > count[index - 1]
    end
    counts[#counts + 1] = rises and count or nil
  end
  return counts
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
