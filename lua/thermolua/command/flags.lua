-- Declared arguments and options as argparse's positional arguments and flags.
local errors = require "thermolua.api.errors"
local literal = require "thermolua.api.literal"
local types = require "thermolua.api.types"

local flags = {}

---"pixel_mm" gives "--pixel-mm".
---@param name string
---@return string
function flags.spelling(name)
  return "--" .. name:gsub("_", "-")
end

---Stops a command as wrongly used, with exit status 2.
---@param format string as for string.format
---@param ... any
function flags.refuse(format, ...)
  error { usage = format:format(...) }
end

---Calls a function that only checks values, and takes its error for wrong usage.
---@generic T
---@param check fun(...: any): T
---@param ... any
---@return T
function flags.checking(check, ...)
  local ok, outcome = pcall(check, ...)
  if ok then
    return outcome
  elseif type(outcome) == "string" and not errors.is_interrupt(outcome) then
    flags.refuse("%s", outcome)
  end
  error(outcome, 0)
end

---@param kind tl.Type
---@param name string
---@return fun(word: string): any, string?
local function converter(kind, name)
  return function(word)
    local value = kind.parse(word)
    local ok, outcome = pcall(types.check, kind, value == nil and word or value, name)
    if ok then
      return outcome
    end
    return nil, outcome
  end
end

---@param option tl.Parameter
---@return string
local function description(option)
  local words, choices, default = option[3], option[2].choices, option.default
  if choices then
    words = ("%s; one of %s"):format(words, table.concat(choices, ", "))
  end
  if default ~= nil then
    words = ("%s (default: %s)"):format(words, literal(default):gsub('[{}" ]', ""))
  end
  return option.required and words .. " (required)" or words
end

local PLACEHOLDERS = { integer = "<n>", number = "<x>" }

---@param kind tl.Type
---@return string
local function placeholder(kind)
  local list = kind.annotation:find "%[%]$" and "<a,b,...>"
  return kind == types.path and "<path>" or PLACEHOLDERS[kind.annotation] or list or "<value>"
end

---A switch turns its option away from the default; one with no default gets both switches.
---@param parser table
---@param option tl.Parameter
---@return table[] elements
local function add_switches(parser, option)
  local name, elements = option[1], {}
  if option.default ~= true then
    elements[1] = parser:flag(flags.spelling(name), option[3]):target(name)
  end
  if option.default ~= false then
    local switch = parser:flag(flags.spelling("no_" .. name), "turn off: " .. option[3])
    elements[#elements + 1] = switch:target(name):action "store_false"
  end
  return elements
end

---Adds a group of flags to the help. An option whose type has no text form gets no flag, and
---one whose name is taken shares the earlier flag.
---@param parser table
---@param title string
---@param declared tl.Parameter[]
---@param taken table<string, true> gains the new names
function flags.add_options(parser, title, declared, taken)
  local elements = {}
  for _, option in ipairs(declared) do
    local name, kind = option[1], option[2]
    if kind == types.boolean and not taken[name] then
      local switches = add_switches(parser, option)
      table.move(switches, 1, #switches, #elements + 1, elements)
    elseif kind.parse and not taken[name] then
      local flag = parser:option(flags.spelling(name), description(option)):target(name)
      flag:argname(placeholder(kind)):convert(converter(kind, flags.spelling(name)))
      elements[#elements + 1] = flag:count(option.required and 1 or "?")
    end
    taken[name] = taken[name] or kind.parse and true
  end
  parser:group(title, table.unpack(elements))
end

---@param parser table
---@param argument tl.CommandArgument
function flags.add_argument(parser, argument)
  local name = argument[1]
  local element = parser:argument(name, argument[3]):convert(converter(argument[2], name))
  element:args(argument.many and "+" or argument.optional and "?" or 1)
end

return flags
