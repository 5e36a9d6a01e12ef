-- Safe writing: a file appears whole or not at all, and never in place of an input.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local lfs = require "lfs"

local files = {}

---The absolute paths that each object was read from. The keys are weak, so a file is protected only
---while its object is in use.
---@type table<any, string[]>
local inputs = setmetatable({}, { __mode = "k" })

---@param path string
---@return string
function files.absolute(path)
  return path:find "^/" and path or lfs.currentdir() .. "/" .. path
end

---@param folder string with or without its closing slash; "" is the working folder
---@param name string
---@return string
function files.join(folder, name)
  return folder == "" and name or folder:gsub("/*$", "/", 1) .. name
end

---The part of a path before the file's name, with its closing slash; "" if there is none.
---@param path string
---@return string
function files.folder_of(path)
  return path:match "^.*/" or ""
end

---The ending of a file's name, in lower case and without its dot; "" if it has none.
---@param path string
---@return string
function files.extension(path)
  return (path:match "%.([^./]+)$" or ""):lower()
end

---Refuses writes to these files for as long as `owner` is alive.
---@param owner table|userdata
---@param paths string[]
function files.protect(owner, paths)
  local absolute = {}
  for index, path in ipairs(paths) do
    absolute[index] = files.absolute(path)
  end
  inputs[owner] = absolute
end

---Whether writing here would replace an input. It compares the files and not their names, since
---links give a file several names.
---@param target table attributes of an existing file
---@return boolean
local function is_input(target)
  for _, paths in pairs(inputs) do
    for _, path in ipairs(paths) do
      local input = lfs.attributes(path)
      if input and input.dev == target.dev and input.ino == target.ino then
        return true
      end
    end
  end
  return false
end

---Raises if writing here would destroy an input, a folder or a device. Call it before long work.
---@param path string
function files.check_target(path)
  local target = lfs.attributes(path)
  if target and target.mode ~= "file" then
    errors.raise("%s: expected a file's name to write to, got a %s", path, target.mode)
  elseif target and is_input(target) then
    collectgarbage() -- its owner may be dead already
    if is_input(target) then
      errors.raise("%s: this is an input, and is never overwritten; choose another name", path)
    end
  end
end

---Makes a folder, and those above it.
---@param path string
function files.make_folder(path)
  for stop in (path .. "/"):gmatch "[^/]()/" do
    local folder = path:sub(1, stop - 1)
    local made, cause = lfs.mkdir(folder)
    if not made and lfs.attributes(folder, "mode") ~= "directory" then
      errors.raise("%s: cannot make the folder: %s", folder, cause)
    end
  end
end

---@param path string
---@param ok any
---@param cause? string
local function check_step(path, ok, cause)
  if not ok then
    errors.raise("%s: cannot write: %s", path, cause)
  end
end

local drafts = 0

---The pattern of a name from files.draft_in.
files.DRAFT = "%.thermolua%-%x+%-%d+%.part"

---A new hidden path, for what is still being written.
---@param folder string as from files.folder_of
---@return string
function files.draft_in(folder)
  drafts = drafts + 1
  return ("%s.thermolua-%x-%d.part"):format(folder, math.floor(core.clock() * 1e9), drafts)
end

---Has `write` fill a hidden file beside `path`, which then takes its place in one step.
---Missing folders are made. `write` raises the cause alone: the path is put in front of it.
---@param path string
---@param write fun(draft: string)
function files.write_whole(path, write)
  local folder = files.folder_of(path)
  files.make_folder(folder)
  files.check_target(path) -- only now, since "new/../input" names nothing until "new" exists
  local draft = files.draft_in(folder)
  local _ <close> = setmetatable({}, {
    __close = function()
      os.remove(draft)
    end,
  })
  check_step(path, core.create_file(draft))
  local written, problem = pcall(write, draft)
  if not written and (type(problem) ~= "string" or errors.is_interrupt(problem)) then
    error(problem, 0)
  end
  check_step(path, written, problem)
  check_step(path, core.sync_file(draft))
  check_step(path, os.rename(draft, path))
end

---Raises unless a file can be written here, so that nobody learns it after the long work.
---@param path string
function files.check_writable(path)
  -- The trial write is abandoned with this error, which leaves the target as it was.
  local given_up = {}
  local _, problem = pcall(files.write_whole, path, function()
    error(given_up)
  end)
  if problem ~= given_up then
    error(problem, 0)
  end
end

---@param path string
---@param text string
function files.write_text(path, text)
  files.write_whole(path, function(draft)
    local file <close>, problem = io.open(draft, "wb")
    local written = file
    if file then
      written, problem = file:write(text)
    end
    if written then
      written, problem = written:flush()
    end
    if not written then
      errors.raise("%s", problem)
    end
  end)
end

---@param path string
---@return string
function files.read_text(path)
  local file <close>, problem = io.open(path, "rb")
  if not file then
    error(problem, 0)
  end
  local text, cause = file:read "a"
  return text or errors.raise("%s: %s", path, cause)
end

return files
