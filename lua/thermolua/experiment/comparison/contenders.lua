-- A contender is one row of a comparison or a batch: what it runs, its label and its own options.
local core = require "thermolua.core"
local entrants = require "thermolua.experiment.comparison.entrants"
local errors = require "thermolua.api.errors"
local literal = require "thermolua.api.literal"
local methods = require "thermolua.methods"
local options = require "thermolua.api.options"
local own_method = require "thermolua.experiment.own.method"
local tl = require("thermolua.api").public
local types = require "thermolua.api.types"

---@class tl.Contender
---@field entrant tl.Entrant
---@field label string how its row is called: "gkpct (interpolated)"
---@field own table<string, any> options that hold for it alone

local contenders = {}

---@param label string put before any complaint
---@param entrant tl.Entrant
---@param given table<string, any>
local function check_options(label, entrant, given)
  local ok, problem = pcall(options.resolve, entrants.declared(entrant), given)
  if not ok then
    errors.raise("%s: %s", label, problem)
  end
end

---@param name string
---@param value any
---@return string
local function option_in_label(name, value)
  if name == "augment" then
    return type(value) == "string" and value
      or type(value) == "table" and value.label
      or "own frames"
  elseif name == "smooth_px" then
    return ("smoothed by %s px"):format(literal.full(value))
  end
  return ("%s = %s"):format(name, literal.full(value):gsub('"', ""))
end

---@param method string
---@param own table<string, any>
---@return string
local function default_label(method, own)
  local words = {}
  for name, value in pairs(own) do
    words[#words + 1] = option_in_label(name, value)
  end
  table.sort(words)
  return words[1] and ("%s (%s)"):format(method, table.concat(words, ", ")) or method
end

---A row that brings its own function or its own images.
---@param own table<string, any> the row's fields; those that describe the method are taken out
---@return tl.Entrant
local function inline(own)
  local ready = own.images and { images = own.images, names = own.names }
  if ready and own.run then
    errors.raise "a row takes run or images, not both"
  elseif ready then
    ready = type(own.images) == "table" and own.images.images and own.images or ready
    own.images, own.names, own.prepare = nil, nil, false
    own.run = function()
      return ready
    end
  end
  local fields = options.resolve(own_method.FIELDS, options.pick(own_method.FIELDS, own))
  for _, field in ipairs(own_method.FIELDS) do
    own[field[1]] = nil
  end
  local entrant = methods.unlisted(own_method.declaration(ready and "images" or "function", fields))
  ---@cast entrant -tl.Method, +tl.Entrant
  entrant.ready = ready ~= nil
  return entrant
end

---@param item string|table|function
---@return table
local function as_table(item)
  for name, method in pairs(methods.by_name) do
    item = item == method.call and name or item
  end
  return type(item) == "table" and item or type(item) == "string" and { item } or { run = item }
end

---@param item any "pct", "gkpct (interpolated)", { "kpct", tau = 1.4, label = "paper" },
---a function, or a table with `run` or `images`
---@return tl.Contender
function contenders.new(item)
  item = as_table(item)
  local own = {}
  local entrant
  for key, value in pairs(item) do
    if key ~= 1 and key ~= "label" then
      own[key] = value
    end
  end
  local label = item.label and types.check(types.string, item.label, "label")
  if item[1] == nil and not (item.run or item.images) then
    errors.raise("%s needs a method's name first, or run, or images", label or "a row")
  elseif item[1] == nil then
    entrant = inline(own)
    label = label or entrant.name
  else
    local name, augment =
      types.check(types.string, item[1], "a method"):match "^([%w_]+) ?[(:](%w+)%)?$"
    entrant, own.augment = entrants.named(name or item[1]), own.augment or augment
  end
  check_options(label or entrant.name, entrant, own)
  return { entrant = entrant, own = own, label = label or default_label(entrant.name, own) }
end

---What contenders.new takes; that function checks the rest.
contenders.type = types.where(
  'a name such as "pct", "raw" or "gkpct (interpolated)", a table such as { "kpct", tau = 1.4 }, '
    .. "{ label, run } or { label, images }, or a function",
  "string|table|function",
  function(value)
    return type(value) == "string" or type(value) == "function" or types.table.accept(value)
  end,
  tostring
)

---The contenders of a list. Rows must be told apart, so no label may come twice.
---@param items (string|table)[]
---@return tl.Contender[]
function contenders.list(items)
  local list, seen = {}, {}
  for index, item in ipairs(items) do
    list[index] = contenders.new(item)
    if seen[list[index].label] then
      errors.raise('%s comes twice; tell the two apart with label = "..."', list[index].label)
    end
    seen[list[index].label] = true
  end
  return list
end

---Raises for a shared option that none of the contenders takes, since it would do nothing.
---@param list tl.Contender[]
---@param shared table<string, any>
function contenders.check_taken(list, shared)
  for name in pairs(shared) do
    local taken, labels = false, {}
    for index, contender in ipairs(list) do
      taken = taken or entrants.option(contender.entrant, name) ~= nil
      labels[index] = contender.label
    end
    if not taken then
      errors.raise("%s is not an option of %s", name, table.concat(labels, " or "))
    end
  end
end

---The options of one run, checked: those of the shared ones that the method takes, overruled by
---the contender's own.
---@param contender tl.Contender
---@param shared table<string, any>
---@return table<string, any>
function contenders.options(contender, shared)
  local given = options.pick(entrants.declared(contender.entrant), shared)
  for name, value in pairs(contender.own) do
    given[name] = value
  end
  check_options(contender.label, contender.entrant, given)
  return given
end

---@param contender tl.Contender
---@param seq tl.Sequence
---@param given table<string, any> from contenders.options
---@return tl.Result
function contenders.run(contender, seq, given)
  local entrant = contender.entrant
  local result = entrant.call(seq, options.pick(entrant.all_options, given))
  if given.smooth_px then
    local images = result.images
    if entrants.is_full_length(entrant, given) and not core.share_storage(images, seq.frames) then
      for index, image in ipairs(images) do
        images[index] = tl.smooth(image, given.smooth_px)
      end
    else
      result.images = tl.smooth(images, given.smooth_px)
    end
    result.options.smooth_px = given.smooth_px
  end
  result.options.version = entrant.version
  return result
end

return contenders
