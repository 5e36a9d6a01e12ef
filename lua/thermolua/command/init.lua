-- The `thermolua` command: runs one subcommand, and turns whatever stops it into one line on
-- standard error and an exit status.
local catalog = require "thermolua.api.catalog"
local console = require "thermolua.command.console"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local flags = require "thermolua.command.flags"
local loading = require "thermolua.command.loading"
local options = require "thermolua.api.options"
local parser = require "thermolua.command.parser"
local tl = require "thermolua"

local DONE, FAILED, WRONG_USAGE = 0, 1, 2

-- A shell gives this plus the signal's number as the status of a program that a signal has ended.
local SIGNALLED, SIGINT = 128, 2

---argparse takes a negative number for a flag, unless it is joined to its own by "=".
---@param words string[]
---@return string[]
local function join_negative_values(words)
  local joined = {}
  for _, word in ipairs(words) do
    if word:find "^%-%.?%d" and (joined[#joined] or ""):find "^%-%-[%l-]+$" then
      joined[#joined] = joined[#joined] .. "=" .. word
    else
      joined[#joined + 1] = word
    end
  end
  return joined
end

---@param words string[]
---@return integer? status
local function run(words)
  core.catch_endings()
  words = loading.run(words)
  local root = parser.new()
  if #words == 0 then
    io.stderr:write(root:get_help(), "\n")
    return WRONG_USAGE
  end
  local parsed, given = root:pparse(join_negative_values(words))
  if not parsed then
    flags.refuse("%s", given:gsub("\nDid", "; did"))
  end
  local command = parser.command(given.command)
  for _, group in ipairs(command.passes or {}) do
    console.options = options.join(console.options, group[2])
  end
  for _, option in ipairs(command.options) do
    if given[option[1]] == nil then
      given[option[1]] = option.default
    end
  end
  tl.threads(given.threads)
  return command.run(given)
end

---@param problem any
---@return integer status
---@return string message
local function explain(problem)
  local ending = core.ending_signal()
  if ending then
    return SIGNALLED + ending, "terminated"
  elseif errors.is_interrupt(problem) then
    return SIGNALLED + SIGINT, "interrupted"
  elseif type(problem) == "table" and problem.usage then
    return WRONG_USAGE, problem.usage .. " (see --help)"
  end
  -- Drop the Lua function's name from the message, since it means nothing at a shell.
  return FAILED, catalog.cause(tostring(problem))
end

---@param words string[] what follows the command's name
---@return integer status
return function(words)
  local ok, outcome = pcall(run, words)
  if ok then
    return console.failure_status() or outcome or DONE
  end
  local status, message = explain(outcome)
  console.warn(flags.respell(message, console.options))
  return status
end
