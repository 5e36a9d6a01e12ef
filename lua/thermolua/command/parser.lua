-- The command line's grammar and help, made from the subcommands' declarations.
local argparse = require "argparse"
local console = require "thermolua.command.console"
local flags = require "thermolua.command.flags"
local loading = require "thermolua.command.loading"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

---@class tl.CommandArgument: tl.Parameter
---@field many? boolean takes one or more words, and gives a list

---What the file of a subcommand returns.
---@class tl.Command
---@field summary string one sentence
---@field details? string
---@field example string a line that starts with "thermolua", which the specs run
---@field arguments tl.CommandArgument[]
---@field options tl.Parameter[] its own; their defaults are filled in
---Options of the Lua calls that it makes, under a heading each. `run` gets only those that the
---user gave, to pass on with flags.pick.
---@field passes? { [1]: string, [2]: tl.Parameter[] }[]
---@field run fun(given: table<string, any>): integer? gives the exit status, or nothing for 0

local parser = {}

---Each has a file in this folder.
parser.NAMES = {
  "inspect",
  "review",
  "stitch",
  "changes",
  "pod",
  "analyze",
  "compare",
  "sweep",
  "simulate",
  "info",
  "convert",
  "batch",
}

local THREADS = { "threads", types.integer(1, 256), "threads to use; by default every processor" }

---Prints the help or the version, which leaves nothing to do.
---@param words string
local function answer(words)
  console.write(words .. "\n")
  os.exit(console.failure_status() or 0, true)
end

---argparse's own help would not notice that it cannot be written.
---@param grammar table the root or a subcommand
---@return table grammar
local function with_help(grammar)
  return grammar:add_help {
    action = function()
      answer(grammar:get_help())
    end,
  }
end

---@param name string
---@return tl.Command
function parser.command(name)
  return (require("thermolua.command." .. name))
end

---@param root table
---@param name string
---@return table
local function add_command(root, name)
  local command, taken = parser.command(name), {}
  local sub = with_help(root:command(name))
  sub:summary(command.summary):epilog("Example: " .. command.example)
  sub:description(command.summary .. (command.details and "\n\n" .. command.details or ""))
  local usage = { "Usage: thermolua", name }
  for _, argument in ipairs(command.arguments) do
    flags.add_argument(sub, argument)
    local word = "<" .. argument[1] .. (argument.many and ">..." or ">")
    usage[#usage + 1] = argument.optional and "[" .. word .. "]" or word
  end
  sub:usage(table.concat(usage, " ") .. " [options]")
  flags.add_options(sub, "Options", command.options, taken)
  for _, group in ipairs(command.passes or {}) do
    flags.add_options(sub, group[1], group[2], taken)
  end
  return sub
end

---@return table root argparse's parser, whose result names the subcommand in `command`
---@return table<string, table> subcommands
function parser.new()
  local root = argparse("thermolua", "Finds hidden defects in active thermography recordings.")
  with_help(root):epilog [[
`thermolua <command> --help` lists a command's options.
Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted, 143 terminated.]]
  root:command_target("command"):help_max_width(100):help_description_margin(28)
  root:flag("--version", "Show the version and exit."):action(function()
    answer("thermolua " .. version)
  end)
  flags.add_options(root, "For every command", { THREADS, loading.OPTION }, {})
  local subcommands = {}
  for _, name in ipairs(parser.NAMES) do
    subcommands[name] = add_command(root, name)
  end
  local help = with_help(root:command("help", "Show help for commands."))
  local topic = help:argument("command", "The command to show help for."):args "?"
  topic:convert(function(name)
    return subcommands[name], ("unknown command '%s'"):format(name)
  end)
  topic:action(function(_, _, grammar)
    answer((grammar or root):get_help())
  end)
  return root, subcommands
end

return parser
