-- Which files of a folder or a list are the frames: one series of names. Anything else is a
-- question, which the option `pattern` answers.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local lfs = require "lfs"
local names = require "thermolua.io.names"

local folder = {}

---Names of one family, in order.
---@class tl.FileSeries: tl.FileName[]
---@field path string the middle one, since the first and the last are the likeliest to be damaged

---@param sorted tl.FileName[]
---@return tl.FileSeries[]
local function families(sorted)
  local all, by_family = {}, {}
  for _, name in ipairs(sorted) do
    local series = by_family[name.family] or {}
    all[#all + 1], by_family[name.family] = #series == 0 and series or nil, series
    series[#series + 1] = name
    series.path = series[#series // 2 + 1].path
  end
  return all
end

---@param cause string
---@param example tl.FileName one that the pattern in the message is to take
local function ask(cause, example)
  local pattern = names.base(example.path):gsub("%d[%d.]*(%D*%.%a%w*)$", "*%1")
  errors.raise(
    '%s; name one file, or give pattern = "%s" or the like ("*" takes all)',
    cause,
    pattern
  )
end

---@param all tl.FileSeries[]
---@return string
local function listing(all)
  local shown = {}
  for index, series in ipairs(all) do
    shown[index] = names.base(series[1].path)
      .. (#series > 1 and (" (%d files)"):format(#series) or "")
  end
  return names.listing(shown)
end

---@param series tl.FileName[]
local function check_count(series)
  local at = names.break_in(series)
  if at then
    local cause = "the files are not one series: %s does not count on from %s"
    ask(cause:format(series[at].path, names.base(series[at - 1].path)), series[1])
  end
end

---"f2 (1).csv" among f1, f2 and f3 is no frame if its bytes are those of "f2.csv". In "a.csv",
---"a (2).csv" the brackets are all that counts the frames.
---@param series tl.FileSeries
---@return tl.FileName[]
local function without_copies(series)
  local kept = { series[1] }
  for index = 2, #series do
    local path, original = series[index].path, kept[#kept].path
    local copy = (#kept > 1 or #series[1] == #series[#series])
      and path:gsub(" ?%(%d+%)(%.?%w*)$", "%1") == original
      and files.read_text(path) == files.read_text(original)
    kept[#kept + 1] = not copy and series[index] or nil
  end
  return kept
end

---The one family that is a recording, being several files or a stack. What cannot be read is passed
---over, unless it is a series of text or has more files than that recording has frames.
---@param path string
---@param all tl.FileSeries[]
---@param settings table
---@return tl.FileName[]
local function recording_among(path, all, settings)
  local rivals, refused, frames = {}, {}, 1
  for index, found in ipairs(core.describe_files(all, settings)) do
    local series = all[index]
    if found.problem and found.format ~= "text" then
      refused = #series > #refused and series or refused
    elseif #series * (found.frames or 1) > 1 then
      rivals[#rivals + 1], frames = series, #series * (found.frames or 1)
    end
  end
  if #refused > frames then
    rivals[#rivals + 1], frames = refused, #refused -- Reading it will name the file and its fault.
  end
  rivals = #rivals > 0 and rivals or all
  local best = rivals[1]
  if #rivals > 1 or (#best > 1 and frames > #best) then
    ask(("%s: more than one recording may be here: %s"):format(path, listing(rivals)), best[1])
  end
  local series = without_copies(best)
  check_count(series)
  return series
end

---@param list tl.FileName[]
---@return string[]
local function paths_of(list)
  local paths = {}
  for index, name in ipairs(list) do
    paths[index] = name.path
  end
  return paths
end

---A list is read in the order given, unless a shell's * has plainly sorted it as text, which puts
---10 before 2. Most locales skip punctuation in that.
---@param paths string[]
---@param settings table
---@param notes string[]
---@return string[]
local function of_list(paths, settings, notes)
  local sorted = names.sorted(paths)
  if not settings.pattern then
    local all = families(sorted)
    table.sort(all, function(a, b)
      return #a > #b or (#a == #b and a.path < b.path)
    end)
    if #all > 1 then
      ask("the files are not one series: " .. listing(all), all[1][1])
    end
    check_count(sorted)
  end
  local counted, bytewise, by_letters = true, true, true
  for index = 2, #paths do
    local a, b = paths[index - 1], paths[index]
    counted, bytewise = counted and b == sorted[index].path, bytewise and a < b
    by_letters = by_letters and a:lower():gsub("[%p ]", "") < b:lower():gsub("[%p ]", "")
  end
  if not counted and (bytewise or by_letters) then
    notes[#notes + 1] =
      "the files came in alphabetical order, and were put in that of their numbers"
    return paths_of(sorted)
  elseif not counted then
    notes[#notes + 1] = "the files were read in the order given, which is not that of their numbers"
  end
  return paths
end

---@param path string
---@return string[] paths of the files that are not hidden
local function files_in(path)
  local opened, next_name, state = pcall(lfs.dir, path)
  if not opened then
    errors.raise("%s", next_name)
  end
  local paths, prefix = {}, path:gsub("/*$", "/", 1)
  for name in next_name, state do
    local shown = not name:find "^%." and lfs.attributes(prefix .. name, "mode") ~= "directory"
    paths[#paths + 1] = shown and prefix .. name or nil
  end
  return paths
end

---@param paths string[]
---@param pattern? string
---@param place string where they are, for a message
---@return string[]
local function matching(paths, pattern, place)
  local kept = {}
  for _, path in ipairs(paths) do
    kept[#kept + 1] = (not pattern or names.matches(names.base(path), pattern)) and path or nil
  end
  if #kept == 0 then
    errors.raise("%s has no files%s", place, pattern and (' like "%s"'):format(pattern) or "")
  end
  return kept
end

---The files of the recording, in order. Whatever else a folder holds is named in a note.
---@param named string|string[] a file, a folder or a list of files
---@param settings table
---@param notes string[]
---@return string[]
function folder.paths(named, settings, notes)
  if type(named) == "table" then
    return of_list(matching(named, settings.pattern, "the list"), settings, notes)
  elseif lfs.attributes(named, "mode") ~= "directory" then
    return { named }
  end
  local sorted = names.sorted(matching(files_in(named), settings.pattern, named .. ": the folder"))
  local series = settings.pattern and sorted or recording_among(named, families(sorted), settings)
  local others = {}
  for index, name in ipairs(sorted) do
    others[#others + 1] = name ~= series[index - #others] and names.base(name.path) or nil
  end
  notes[#notes + 1] = #others > 0 and "not taken as frames: " .. names.listing(others) or nil
  return paths_of(series)
end

return folder
