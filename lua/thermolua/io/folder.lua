-- Which files of a folder are the frames.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local lfs = require "lfs"
local median = require("thermolua.sequence.series").median
local names = require "thermolua.io.names"

local folder = {}

-- A series is taken for the recording if it has this many times the frames of any other.
local CLEAR_LEAD = 4
local FEWEST_IN_TAKE = 3

local COMPANIONS = { "label", "mask", "truth", "read.?me" }

---@param path string
---@return string[] paths of what is not hidden, in natural order
local function list(path)
  local opened, next_name, listing = pcall(lfs.dir, path)
  if not opened then
    errors.raise("%s", next_name)
  end
  local paths, prefix = {}, path:gsub("/*$", "/", 1)
  for name in next_name, listing do
    paths[#paths + 1] = not name:find "^%." and prefix .. name or nil
  end
  return names.sorted(paths)
end

---@param series string
---@return boolean
local function is_companion(series)
  for _, word in ipairs(COMPANIONS) do
    if series:find(word) then
      return true
    end
  end
  return false
end

---@class tl.FileSeries
---@field paths string[]
---@field path string the middle one, since the first and the last are the likeliest to be damaged
---@field frames number as judged from that one
---@field stacks? boolean whether each file is a recording in itself
---@field problem? string

---The series of files, those with the most frames first. Labels and the like count for less, and
---a lone file that cannot be read for nothing.
---@param paths string[]
---@param settings table
---@return tl.FileSeries[]
local function ranked_series(paths, settings)
  local all, by_name = {}, {}
  for _, path in ipairs(paths) do
    local name = names.series(path)
    if not by_name[name] then
      by_name[name] = { paths = {}, place = #all + 1 }
      all[#all + 1] = by_name[name]
    end
    table.insert(by_name[name].paths, path)
  end
  for _, series in ipairs(all) do
    series.path = series.paths[#series.paths // 2 + 1]
  end
  for index, found in ipairs(core.describe_files(all, settings)) do
    local series = all[index]
    -- A series with a damaged file is still the recording, and fails when it is read.
    local damaged = #series.paths > 1 and found.format
    local frames = found.frames or damaged and 1 or 0
    series.frames, series.problem = frames * #series.paths, found.problem
    if is_companion(names.series(series.path)) then
      series.frames = series.frames / CLEAR_LEAD
    else
      series.stacks = frames > 1
    end
  end
  table.sort(all, function(a, b)
    return a.frames > b.frames or (a.frames == b.frames and a.place < b.place)
  end)
  return all
end

---@param path string
---@param rivals string[]
---@param pattern string
local function refuse_rivals(path, rivals, pattern)
  local advice = ('name a file, or give a pattern such as "%s"'):format(pattern)
  errors.raise(
    "%s: more than one recording may be here: %s; %s",
    path,
    names.listing(rivals),
    advice
  )
end

---Raises if the count starts again under another name, as from plate1_90 to plate2_1.
---@param path string
---@param paths string[] of one series
local function check_one_take(path, paths)
  local counts, takes, most = {}, {}, 0
  for _, file in ipairs(paths) do
    local take = names.take(file)
    if take then
      takes[#takes + 1] = not counts[take] and take .. "*" or nil
      counts[take] = (counts[take] or 0) + 1
      most = math.max(most, counts[take])
    end
  end
  if #takes > 1 and most >= FEWEST_IN_TAKE then
    refuse_rivals(path, takes, takes[1])
  end
end

---A stray has far more or fewer numbers in its name than is usual, as a date has among 1, 2, 3.
---@param paths string[] of one series
---@return string[]
local function without_strays(paths)
  local counts, kept = {}, {}
  for index, path in ipairs(paths) do
    counts[index] = names.number_count(path)
  end
  local usual = median(counts)
  for index, path in ipairs(paths) do
    kept[#kept + 1] = math.abs(counts[index] - usual) < 2 and path or nil
  end
  return kept
end

---@param path string
---@param paths string[]
---@param settings table
---@return string[]
local function main_series(path, paths, settings)
  local ranked = ranked_series(paths, settings)
  local best, rivals = ranked[1], {}
  for _, series in ipairs(ranked) do
    -- A lone picture beside a series that is refused, such as one of JPEGs, is not the recording.
    if series.problem and (best.frames == 0 or (best.frames <= 1 and #series.paths > 1)) then
      errors.raise("%s: %s", series.path, series.problem)
    end
    local lone_picture = series.frames <= 1 and best.frames > 1
    if
      series == best
      or (series.stacks and best.stacks)
      or (series.frames * CLEAR_LEAD > best.frames and not lone_picture)
    then
      local more = #series.paths > 1 and (" (%d files)"):format(#series.paths) or ""
      rivals[#rivals + 1] = names.base(series.paths[1]) .. more
    end
  end
  if #rivals > 1 or (best.stacks and #best.paths > 1) then
    refuse_rivals(path, rivals, "*" .. (best.path:match "%.[^./]*$" or ""))
  end
  local frames = without_strays(best.paths)
  check_one_take(path, frames)
  return frames
end

---The files of the recording, in natural order. Whatever else is there is named in a note.
---@param path string
---@param settings table
---@param notes string[]
---@return string[]
function folder.frames(path, settings, notes)
  local entries, candidates = list(path), {}
  for _, entry in ipairs(entries) do
    local wanted = not settings.pattern or names.matches(names.base(entry), settings.pattern)
    candidates[#candidates + 1] = wanted and lfs.attributes(entry, "mode") ~= "directory" and entry
      or nil
  end
  if #candidates == 0 then
    local like = settings.pattern and (' like "%s"'):format(settings.pattern) or ""
    errors.raise("%s: the folder has no files%s", path, like)
  elseif settings.pattern then
    return candidates
  end
  local paths, taken, others = main_series(path, candidates, settings), {}, {}
  for _, frame in ipairs(paths) do
    taken[frame] = true
  end
  for _, entry in ipairs(entries) do
    others[#others + 1] = not taken[entry] and names.base(entry) or nil
  end
  notes[#notes + 1] = #others > 0 and "not taken as frames: " .. names.listing(others) or nil
  return paths
end

---The order in which to read a list of files: as given, unless a shell's * has plainly sorted them
---as text.
---@param paths string[]
---@param notes string[]
---@return string[]
local function in_order(paths, notes)
  local series, place = names.series(paths[1]), paths[1]:match "^.*/"
  for _, path in ipairs(paths) do
    if names.series(path) ~= series or path:match "^.*/" ~= place then
      notes[#notes + 1] = ("the files are not one series: %s is unlike %s"):format(path, paths[1])
      return paths
    end
  end
  local sorted = names.sorted(paths)
  if table.concat(sorted, "\0") == table.concat(paths, "\0") then
    return paths
  elseif names.in_alphabetical_order(paths) then
    notes[#notes + 1] =
      "the files came in alphabetical order, and were put in that of their numbers"
    return sorted
  end
  notes[#notes + 1] = "the files were read in the order given, which is not that of their numbers"
  return paths
end

---@param named string|string[] a file, a folder or a list of files
---@param settings table
---@param notes string[]
---@return string[]
function folder.paths(named, settings, notes)
  if type(named) == "table" then
    return in_order(named, notes)
  end
  return lfs.attributes(named, "mode") == "directory" and folder.frames(named, settings, notes)
    or { named }
end

return folder
