-- Writes several files so that all of them appear, or none. They are first written into a hidden
-- folder, which is where a full disk or a signal can stop the work, and then only renamed.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local lfs = require "lfs"

local staging = {}

---@alias tl.Move { from: string, to: string }

---Gives the place at which to write the file that is to appear at a path.
---@alias tl.DraftOf fun(path: string): string

---Makes the moves in order. If one fails, those before it are undone.
---@param moves tl.Move[]
local function move_all(moves)
  for index, move in ipairs(moves) do
    local moved, cause = os.rename(move.from, move.to)
    if not moved then
      for done = index - 1, 1, -1 do
        os.rename(moves[done].to, moves[done].from)
      end
      errors.raise("%s: cannot write: %s", move.to, cause)
    end
  end
end

---@param hidden table<string, string> the hidden folder within each folder
local function discard(hidden)
  for _, folder in pairs(hidden) do
    if lfs.attributes(folder) then
      for name in lfs.dir(folder) do
        os.remove(folder .. "/" .. name)
      end
      lfs.rmdir(folder)
    end
  end
end

---All the old files leave before a new one comes, and the last path is the first to leave and the
---last to come. So not even SIGKILL can mix two runs, and where that file is, the others are too.
---@param paths string[]
---@param draft_of tl.DraftOf
---@param first tl.Move[]
---@return tl.Move[]
local function exchange(paths, draft_of, first)
  local moves, leaving = table.move(first, 1, #first, 1, {}), {}
  for _, move in ipairs(first) do
    leaving[move.from] = true
  end
  for index = #paths, 1, -1 do
    local path = paths[index]
    files.check_target(path)
    if lfs.symlinkattributes(path) and not leaving[path] then
      moves[#moves + 1] = { from = path, to = draft_of(path):match "^.*/" .. index }
    end
  end
  for _, path in ipairs(paths) do
    moves[#moves + 1] = { from = draft_of(path), to = path }
  end
  return moves
end

---An error speaks of the files that the user knows, and not of their drafts.
---@param work fun()
local function naming_targets(work)
  local ok, problem = pcall(work)
  if not ok then
    error(type(problem) == "string" and problem:gsub(files.DRAFT .. "/", "") or problem, 0)
  end
end

---Has `write` make a draft of each file, and then puts them all in place. Runs that share the
---last path's folder take turns at that.
---@param paths string[] each name has an ending
---@param write fun(draft_of: tl.DraftOf)
---@param make_way? fun(): tl.Move[] called in this run's turn; its moves come first
function staging.write(paths, write, make_way)
  local hidden = {}
  local _ <close> = setmetatable({}, {
    __close = function()
      discard(hidden)
    end,
  })
  for _, path in ipairs(paths) do
    local folder = files.folder_of(path)
    hidden[folder] = hidden[folder] or files.draft_in(folder)
  end
  local function draft_of(path)
    return hidden[files.folder_of(path)] .. "/" .. path:match "[^/]*$"
  end
  naming_targets(function()
    write(draft_of)
    core.with_folder_locked(files.folder_of(paths[#paths]) .. ".", function()
      move_all(exchange(paths, draft_of, make_way and make_way() or {}))
      discard(hidden)
    end)
  end)
end

return staging
