-- The kinds of value that arguments and options take. One description serves validation, the
-- help, the command's flags and the editors' annotations.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local spelling = require "thermolua.api.spelling"

---@class tl.Type
---@field label string completes "... must be", as in "an integer of at least 1"
---@field annotation string the type as lua-language-server writes it
---@field accept fun(value: any): any, string? the value as the code gets it; or nil and any advice
---@field parse? fun(text: string): any reads a command-line word; a type without it has no flag
---@field choices? string[]

local types = {}

---Returns the value, converted as its type says, or raises an error that says what was expected.
---@param kind tl.Type
---@param value any
---@param name string how the message calls the value
---@return any
function types.check(kind, value, name)
  local accepted, advice = kind.accept(value)
  if accepted == nil then
    local ending = advice and "; " .. advice or ""
    errors.raise("%s must be %s, got %s%s", name, kind.label, errors.describe(value), ending)
  end
  return accepted
end

---A type whose values pass unchanged if they pass a test.
---@param label string
---@param annotation string
---@param test fun(value: any): any
---@param parse? fun(text: string): any
---@return tl.Type
function types.where(label, annotation, test, parse)
  local function accept(value)
    if test(value) then
      return value
    end
  end
  return { label = label, annotation = annotation, accept = accept, parse = parse }
end

---@param least? number
---@param most? number
---@return string
local function range_label(least, most)
  if least and most then
    return (" from %.10g to %.10g"):format(least, most)
  end
  return least and (" of at least %.10g"):format(least) or ""
end

---@param value any
---@param least? number
---@param most? number
---@return boolean
local function is_number(value, least, most)
  return type(value) == "number"
    and math.abs(value + 0.0) < math.huge
    and value >= (least or value)
    and value <= (most or value)
end

---@param least? integer
---@param most? integer
---@return tl.Type
function types.integer(least, most)
  return {
    label = "an integer" .. range_label(least, most),
    annotation = "integer",
    accept = function(value)
      return is_number(value, least, most) and math.tointeger(value) or nil
    end,
    parse = tonumber,
  }
end

---A finite number.
---@param least? number
---@param most? number
---@return tl.Type
function types.number(least, most)
  return types.where("a number" .. range_label(least, most), "number", function(value)
    return is_number(value, least, most)
  end, tonumber)
end

types.positive = types.where("a positive number", "number", function(value)
  return is_number(value) and value > 0
end, tonumber)

---@param label string
---@param name type
---@param parse? fun(text: string): any
---@return tl.Type
local function lua_type(label, name, parse)
  return types.where(label, name, function(value)
    return type(value) == name
  end, parse)
end

types.boolean = lua_type("true or false", "boolean", function(text)
  return ({ ["true"] = true, ["false"] = false })[text]
end)
types.string = lua_type("a string", "string", tostring)
types.callback = lua_type("a function", "function")

---Any table that is not one of the library's own objects.
types.table = types.where("a table", "table", function(value)
  local metatable = getmetatable(value)
  return type(value) == "table" and not (type(metatable) == "table" and rawget(metatable, "class"))
end)

---A leading "~/" is the home folder, as in the shell.
---@type tl.Type
types.path = {
  label = "a path",
  annotation = "string",
  accept = function(value)
    if type(value) == "string" and value ~= "" and not value:find "\0" then
      return value:find "^~/" and (os.getenv "HOME" or "~") .. value:sub(2) or value
    end
  end,
  parse = tostring,
}

---@param ... string
---@return tl.Type
function types.choice(...)
  local choices = { ... }
  local quoted = '"' .. table.concat(choices, '", "') .. '"'
  return {
    label = (#choices > 2 and "one of " .. quoted or quoted:gsub(", ", " or ")),
    annotation = quoted:gsub(", ", "|"),
    accept = function(value)
      if type(value) == "string" then
        for _, choice in ipairs(choices) do
          if choice == value then
            return value
          end
        end
        local nearest, close = spelling.nearest(value, choices)
        return nil, close and ('did you mean "%s"?'):format(nearest) or nil
      end
    end,
    parse = tostring,
    choices = choices,
  }
end

---@param first tl.Type
---@param second tl.Type
---@return tl.Type
function types.either(first, second)
  return {
    label = first.label .. ", or " .. second.label,
    annotation = first.annotation .. "|" .. second.annotation,
    accept = function(value)
      local accepted, advice = first.accept(value)
      if accepted ~= nil then
        return accepted
      end
      local other, other_advice = second.accept(value)
      return other, advice or other_advice
    end,
    parse = first.parse and second.parse and function(text)
      local value = first.parse(text)
      if first.accept(value) ~= nil then
        return value
      end
      return second.parse(text)
    end or first.parse or second.parse,
  }
end

---A list of at least one item; on the command line, items between commas.
---@param item tl.Type
---@return tl.Type
function types.list(item)
  return {
    label = "a list, each item " .. item.label,
    annotation = "(" .. item.annotation .. ")[]",
    accept = function(value)
      if types.table.accept(value) == nil or #value == 0 then
        return nil, item.accept(value) ~= nil and "put the items in braces: { a, b }" or nil
      end
      local list = {}
      for key in pairs(value) do
        if math.type(key) ~= "integer" or key < 1 or key > #value then
          return nil, ("it has the key %s"):format(errors.describe(key))
        end
      end
      for index = 1, #value do
        local accepted, advice = item.accept(value[index])
        if accepted == nil then
          local found = ("item %d is %s"):format(index, errors.describe(value[index]))
          return nil, advice and found .. "; " .. advice or found
        end
        list[index] = accepted
      end
      return list
    end,
    parse = item.parse and function(text)
      local list = {}
      for word in (text .. ","):gmatch "%s*(.-)%s*," do
        local value = item.parse(word)
        list[#list + 1] = value == nil and word or value
      end
      return list
    end,
  }
end

---@param label string
---@param rank? integer
---@return tl.Type
local function tensor_of_rank(label, rank)
  return {
    label = label,
    annotation = "tl.Tensor",
    accept = function(value)
      if core.is_tensor(value) then
        return (rank == nil or #core.shape(value) == rank) and value or nil
      elseif type(value) == "string" then
        return nil, "read it first: tl.load(path), or tl.read_labels(path)"
      elseif types.table.accept(value) and #value > 0 then
        return nil, "make one with tl.tensor{...}"
      elseif type(value) == "table" then
        local field = rawget(value, "frames") and "frames" or rawget(value, "images") and "images"
        return nil, field and ("its numbers are in its field '%s'"):format(field) or nil
      end
    end,
  }
end

types.tensor = tensor_of_rank "a tensor"
types.vector = tensor_of_rank("a vector (a tensor with 1 axis)", 1)
types.matrix = tensor_of_rank("a matrix (a tensor with 2 axes)", 2)
types.image = tensor_of_rank("an image (a tensor [rows, cols])", 2)
types.stack = tensor_of_rank("a stack (a tensor [frames, rows, cols])", 3)
types.any_number = lua_type("a number", "number") -- NaN and the infinities too
types.operand = types.either(types.any_number, types.tensor)
types.dtype = types.choice("float32", "float64")

types.progress = types.where(
  "a function or false",
  "(fun(done: integer, total: integer, stage: string): boolean?)|false",
  function(value)
    return value == false or type(value) == "function"
  end
)

return types
