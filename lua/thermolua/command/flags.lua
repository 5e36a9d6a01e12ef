-- Declared arguments and options as argparse's positional arguments and flags.
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local literal = require "thermolua.api.literal"
local types = require "thermolua.api.types"

local flags = {}

---"pixel_mm" gives "--pixel-mm".
---@param name string
---@return string
function flags.spelling(name)
  return "--" .. name:gsub("_", "-")
end

-- Where an option's name that is also a plain word stands for the option. "@" is the name.
local PLACES = {
  "^()@:",
  "^()@ must ",
  "^()@ needs ",
  "^()@ has no effect",
  "^()@ is not an option",
  ": ()@ must ",
  "give%s+()@%f[^%w_]",
  "needs ()@ or ",
  " as ()@$",
  " as ()@ and ",
  "%-%-[%l-]+%s+or%s+()@%f[^%w_]",
  "%-%-[%l-]+%s+and%s+()@%f[^%w_]",
}

---`frames = { 1, 9 }` gives "--frames 1,9", and `prepare = false` gives "--no-prepare".
---@param message string
---@param has_flag table<string, true>
---@return string
local function respell_settings(message, has_flag)
  for _, value_pattern in ipairs { "%b{}", '%b""', "%-?[%w_.]*[%w_]" } do
    local pattern = "%f[%S]([%l_]+)%s+=%s+(" .. value_pattern .. ")"
    message = message:gsub(pattern, function(name, value)
      if not has_flag[name] then
        return nil
      elseif value == "true" or value == "false" then
        return flags.spelling(value == "true" and name or "no_" .. name)
      end
      return flags.spelling(name) .. " " .. (value:find "^{" and value:gsub('[{}"%s]', "") or value)
    end)
  end
  return message
end

---A message of the Lua calls, with the names of those options that have flags spelt as flags.
---@param message string
---@param declared tl.Parameter[]
---@return string
function flags.respell(message, declared)
  local names, has_flag = {}, {}
  for _, option in ipairs(declared) do
    if option[2].parse then
      names[#names + 1], has_flag[option[1]] = option[1], true
    end
  end
  -- A name with an underscore is no plain word, but it may be part of a file's name.
  message = respell_settings(message, has_flag):gsub("%S+", function(word)
    local name, ending = word:match "^(%l+_[%l_]+)([,;:.]?)$"
    return has_flag[name] and flags.spelling(name) .. ending
  end)
  for _, place in ipairs(PLACES) do
    for _, name in ipairs(names) do
      local start = message:match((place:gsub("@", name)))
      message = start and message:sub(1, start - 1) .. "--" .. message:sub(start) or message
    end
  end
  return message
end

---Stops a command as wrongly used, with exit status 2.
---@param format string as for string.format
---@param ... any
function flags.refuse(format, ...)
  error { usage = format:format(...) }
end

---Calls a function that only validates values, and reports any error as wrong usage.
---@generic T
---@param check fun(...: any): T
---@param ... any
---@return T
---@return any second
function flags.checking(check, ...)
  local ok, outcome, second = pcall(check, ...)
  if ok then
    return outcome, second
  elseif type(outcome) == "string" and not errors.is_interrupt(outcome) then
    flags.refuse("%s", outcome)
  end
  error(outcome, 0)
end

---The type of a path with one of these endings.
---@param ... string without their dots
---@return tl.Type
function flags.path_ending(...)
  local endings = types.choice(...)
  local label = "a path that ends in ." .. table.concat({ ... }, " or .")
  return types.where(label, "string", function(value)
    return types.path.accept(value) and endings.accept(files.extension(value))
  end, tostring)
end

---The values that the user gave for these options' flags.
---@param declared tl.Parameter[]
---@param given table<string, any>
---@return table<string, any>
function flags.pick(declared, given)
  local picked = {}
  for _, option in ipairs(declared) do
    if option[2].parse then
      picked[option[1]] = given[option[1]]
    end
  end
  return picked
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
    local typed = { ["got a table"] = "got " .. errors.describe(word) }
    return nil, (outcome:gsub("got a table", typed, 1))
  end
end

---@param option tl.Parameter
---@return string
local function description(option)
  local words, choices, default = option[3], option[2].choices, option.default
  if choices then
    words = ("[%s] %s"):format(table.concat(choices, " | "), words)
  end
  if default ~= nil then
    words = ("%s (default: %s)"):format(words, literal.full(default):gsub('[{}" ]', ""))
  end
  return option.required and words .. " (required)" or words
end

local PLACEHOLDERS = { integer = "<n>", number = "<x>" }

---@param kind tl.Type
---@return string
local function placeholder(kind)
  local list = kind.annotation:find "%[%]$" and "<a,b,...>"
  return kind.label:find "^a path" and "<path>"
    or PLACEHOLDERS[kind.annotation]
    or list
    or "<value>"
end

---The flags of one option. Whatever can be false has a --no- form, and both forms of a switch
---work, but the help leaves out the one that restates the default.
---@param parser table
---@param option tl.Parameter
---@param elements table[] gains them
local function add_option(parser, option, elements)
  local name, kind, spelling = option[1], option[2], flags.spelling(option[1])
  local flag
  if kind == types.boolean then
    flag = parser:flag(spelling, option[3]):hidden(option.default == true)
  else
    flag = parser:option(spelling, description(option)):argname(placeholder(kind))
    flag:convert(converter(kind, spelling)):count(option.required and 1 or "?")
  end
  elements[#elements + 1] = flag:target(name)
  if kind.accept(false) == false then
    local help = option.default == true and "turn off: " .. option[3] or "false for " .. spelling
    local negation = parser:flag(flags.spelling("no_" .. name), help):action "store_false"
    elements[#elements + 1] = negation:target(name):hidden(option.default == false)
  end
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
    if option[2].parse and not taken[option[1]] then
      add_option(parser, option, elements)
      taken[option[1]] = true
    end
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
