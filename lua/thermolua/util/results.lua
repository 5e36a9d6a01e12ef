-- Sets of results: the files that one run writes into a folder, under names that the user did not
-- choose. A folder may hold several sets, and the user's own files. Beside each set lies a hidden
-- manifest, by which a later run tells which files are ours, and which recordings they are of.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local staging = require "thermolua.util.staging"
local text = require "thermolua.util.text"
local types = require "thermolua.api.types"

---@class tl.ResultSet
---@field folder string
---@field names string[] of its files; the last is its record, a JSON document
---@field format tl.JsonFormat of that record
---@field recordings string[] a fingerprint of each recording that it is of
---@field overwrite? boolean
---@field typed? string[] further paths, which the user chose, to be written together with it
---@field reviewed? boolean whether a review in the folder is of this set, and so moves with it
---@field shares? string a subfolder that its files link to, and that stays when they move

---@alias tl.Manifest { files: table<string, string>, recordings: string[] }

local results = {}

local FORMAT = { name = "thermolua manifest", version = 1 }
local REVIEW, EARLIER = "review.json", "earlier"
local FINGERPRINT_FRAMES = 8

---@type tl.Parameter
results.OVERWRITE = {
  "overwrite",
  types.boolean,
  "replace files that thermolua did not write, and another recording's results",
  default = false,
}

---Tells a recording from any other, whatever its file is called and if it has none. A few frames
---are enough, since no two shots have the same noise.
---@param frames tl.Tensor [frames, rows, cols]
---@return string
function results.fingerprint(frames)
  local parts = { errors.shape(frames:shape()) }
  for index = 0, FINGERPRINT_FRAMES - 1 do
    local frame = frames[1 + (#frames - 1) * index // (FINGERPRINT_FRAMES - 1)]
    parts[#parts + 1] = core.image_checksum(frame)
  end
  return core.text_checksum(table.concat(parts))
end

---@param set tl.ResultSet
---@return string
local function manifest_name(set)
  return ".thermolua-" .. set.names[#set.names]
end

---@param set tl.ResultSet
---@param name string
---@return boolean
local function exists(set, name)
  return lfs.symlinkattributes(files.join(set.folder, name)) ~= nil
end

---@param set tl.ResultSet
---@param name string
---@param format tl.JsonFormat
---@return table<string, any>? fields nil unless the file is such a document
local function document(set, name, format)
  local path = files.join(set.folder, name)
  local is_file = lfs.attributes(path, "mode") == "file"
  return is_file and json.parse(files.read_text(path), format, path) or nil
end

---@param set tl.ResultSet
---@return tl.Manifest?
local function read_manifest(set)
  local found = document(set, manifest_name(set), FORMAT)
  return found and type(found.files) == "table" and type(found.recordings) == "table" and found
    or nil
end

---@param path string
---@return string? checksum nil for what we never write: a link, or an empty file
local function checksum(path)
  local file = lfs.symlinkattributes(path)
  return file and file.mode == "file" and file.size > 0 and core.file_checksum(path) or nil
end

---@param set tl.ResultSet
---@param manifest tl.Manifest
---@return boolean
local function is_of_another(set, manifest)
  local ours = {}
  for _, recording in ipairs(set.recordings) do
    ours[recording] = true
  end
  for _, recording in ipairs(manifest.recordings) do
    if not ours[recording] then
      return true
    end
  end
  return false
end

---Whether what the folder has under the set's names must be moved aside. Otherwise it may be
---replaced; where neither is right, this raises.
---@param set tl.ResultSet
---@return boolean
local function must_keep(set)
  local reviewed = exists(set, REVIEW)
  if set.overwrite then
    return reviewed
  end
  local manifest = read_manifest(set)
  if not manifest and document(set, set.names[#set.names], set.format) then
    return true -- Ours, but nothing tells whether it was edited, or what it is of.
  end
  local keep = reviewed or manifest ~= nil and is_of_another(set, manifest)
  for _, name in ipairs(set.names) do
    local path, written =
      files.join(set.folder, name), manifest and manifest.files[text.valid(name)]
    if exists(set, name) and not (written and (keep or written == checksum(path))) then
      local cause = written and "it has changed since thermolua wrote it"
        or "thermolua did not write it, or not with these results"
      errors.raise("%s: %s; choose another folder, or give overwrite to replace it", path, cause)
    end
  end
  return keep
end

---Makes a folder that is named for the set and for when its file was written.
---@param set tl.ResultSet
---@param file string
---@return string
local function new_folder_aside(set, file)
  local when = os.date("%Y-%m-%d_%H%M%S", lfs.symlinkattributes(file, "modification"))
  local name = ("%s/%s_%s"):format(EARLIER, when, set.names[#set.names]:match "^(.*)%.")
  local count, free = 1, name
  while exists(set, free) do
    count, free = count + 1, ("%s_%d"):format(name, count + 1)
  end
  local folder = files.join(set.folder, free)
  files.make_folder(folder)
  if set.shares then
    lfs.link("../../" .. set.shares, files.join(folder, set.shares), true)
  end
  return folder
end

---The record leaves first and the manifest last, as in any exchange of files.
---@param set tl.ResultSet
---@return tl.Move[]
---@return string? folder where they lead
local function moves_aside(set)
  local names = {}
  for index = #set.names, 1, -1 do
    names[#names + 1] = set.names[index]
  end
  names[#names + 1] = set.reviewed and REVIEW or nil
  names[#names + 1] = manifest_name(set)
  local moves, folder = {}, nil
  for _, name in ipairs(names) do
    local from = files.join(set.folder, name)
    -- A manifest is not worth keeping by itself, as `rm results/*` leaves it.
    if exists(set, name) and (folder or name ~= manifest_name(set)) then
      files.check_target(from)
      folder = folder or new_folder_aside(set, from)
      moves[#moves + 1] = { from = from, to = files.join(folder, name) }
    end
  end
  return moves, folder
end

---@param set tl.ResultSet
---@return string[] paths in the order in which they appear
local function paths_of(set)
  local paths = { files.join(set.folder, manifest_name(set)), table.unpack(set.typed or {}) }
  for _, name in ipairs(set.names) do
    paths[#paths + 1] = files.join(set.folder, name)
  end
  return paths
end

---Raises unless the set could be written now, so that nobody learns it after the long work.
---@param set tl.ResultSet
function results.check(set)
  local paths = paths_of(set)
  for index = #paths, 1, -1 do
    files.check_writable(paths[index])
  end
  core.with_folder_locked(files.join(set.folder, "."), function()
    must_keep(set)
  end)
end

---Has `write` make the set's files, and then puts all of them in place, or none.
---@param set tl.ResultSet
---@param write fun(draft_of: tl.DraftOf) asks for a place by the path that files.join gives
---@return string? earlier the folder to which an earlier set was moved
function results.write(set, write)
  local paths, earlier = paths_of(set), nil
  staging.write(paths, function(draft_of)
    write(draft_of)
    local sums = {}
    for _, name in ipairs(set.names) do
      sums[name] = checksum(draft_of(files.join(set.folder, name)))
    end
    json.write(draft_of(paths[1]), FORMAT, { files = sums, recordings = set.recordings })
  end, function()
    local moves = {}
    if must_keep(set) then
      moves, earlier = moves_aside(set)
    end
    return moves
  end)
  return earlier
end

return results
