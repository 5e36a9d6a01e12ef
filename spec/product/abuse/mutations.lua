-- Spoils one value, at any depth, among the arguments of a call that worked.
local tl = require "thermolua"
local is_tensor = require("thermolua.core").is_tensor

local mutations = {}

local DEEPEST, MOST_ITEMS = 4, 3

local function any_of(list)
  return list[math.random(#list)]
end

-- stylua: ignore
local NUMBERS = {
  0, 1, 2, 3, -1, 0.5, 1000, 65536, 1 << 31, 1 << 32, 1 << 53, math.maxinteger, math.mininteger,
  1e-300, 1e-30, 1e30, 1e308, -1e308, math.huge, -math.huge, 0 / 0,
}

-- None names anything outside the working folder.
local STRINGS =
  { "", "x", ".", "%s%n", "a\0b", "\xFF<&>", "plate.tif", "no/a.npy", ("x"):rep(5000) }

local function of_any_type()
  local loop = {}
  loop[1] = loop
  -- stylua: ignore
  return any_of {
    true, false, any_of(NUMBERS), any_of(STRINGS), {}, { {} }, { 1, 2 }, { 2, "x" }, { x = 1 },
    loop, type, coroutine.create(type), io.stdin,
    tl.zeros { 1 }, tl.randn { 3, 3 }, tl.randn { 2, 1, 2 },
    tl.sequence(tl.zeros { 1, 1, 1 }), tl.sequence(tl.randn { 3, 2, 2 }),
  }
end

local function spoilt_tensor(t)
  local shape = t:shape()
  local axis, kind = math.random(#shape), math.random(7)
  if kind == 1 then
    return t:clone():assign(any_of(NUMBERS))
  elseif kind == 2 then
    local copy = t:clone()
    local item = copy
    for each, extent in ipairs(shape) do
      local at = math.random(extent)
      item = item:slice(each, at, at)
    end
    item:assign(any_of(NUMBERS))
    return copy
  elseif kind == 3 then
    return t * any_of { 1e-40, 1e-20, -1, 1e18, 1e36, 1e300 }
  elseif kind == 4 then
    return t:transpose(axis, math.random(#shape))
  elseif kind == 5 then
    return t:to(t:dtype() == "float32" and "float64" or "float32")
  end
  return t:slice(axis, 1, math.min(shape[axis], any_of { 1, 2, math.max(1, shape[axis] - 1) }))
end

-- Mostly of the right type, since that gets past the first checks.
local function spoilt(value, choices)
  local chance = math.random(10)
  if chance == 1 then
    return nil
  elseif chance <= 3 then
    return of_any_type()
  elseif choices then
    return any_of(choices)
  elseif is_tensor(value) then
    return spoilt_tensor(value)
  elseif type(value) == "string" then
    return any_of(STRINGS)
  elseif type(value) == "boolean" then
    return not value
  end
  return type(value) == "table" and of_any_type() or any_of(NUMBERS)
end

local function sorted_keys(t)
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = (type(key) == "string" or math.type(key) == "integer") and key or nil
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

local function add_slots(slots, container, path, in_object)
  for _, key in ipairs(sorted_keys(container)) do
    local value, own_path = rawget(container, key), { table.unpack(path) }
    own_path[#own_path + 1] = key
    if #path == 0 and key ~= "n" or #path > 0 and (type(key) == "string" or key <= MOST_ITEMS) then
      slots[#slots + 1] = { path = own_path, value = value, in_object = in_object }
      if type(value) == "table" and #own_path < DEEPEST then
        add_slots(slots, value, own_path, in_object or getmetatable(value) ~= nil)
      end
    end
  end
end

-- Each place that holds a value, or could: { path, value, in_object, choices }.
-- `arguments` is as from table.pack, and `options` are those declared for its last item.
function mutations.slots(arguments, options)
  local slots = {}
  add_slots(slots, arguments, {})
  for index = 1, arguments.n + 1 do
    slots[#slots + 1] = arguments[index] == nil and { path = { index } } or nil
  end
  for _, option in ipairs(options or {}) do
    local value = arguments[arguments.n][option[1]]
    if value == nil or option[2].choices then
      local path = { arguments.n, option[1] }
      slots[#slots + 1] = { path = path, value = value, choices = option[2].choices }
    end
  end
  return slots
end

-- A copy with the value at the end of the path. The original stays as it is.
function mutations.with(container, path, value, depth)
  depth = depth or 1
  local copy, key = {}, path[depth]
  for own_key, item in next, container do
    copy[own_key] = item
  end
  if depth < #path then
    value = mutations.with(copy[key], path, value, depth + 1)
  end
  copy[key] = value
  if depth == 1 then
    copy.n = math.max(copy.n, key)
  end
  return setmetatable(copy, getmetatable(container))
end

-- Gives the slot and its new value. An object's many fields are chosen less often than the rest.
function mutations.draw(slots)
  local slot = any_of(slots)
  slot = slot.in_object and any_of(slots) or slot
  return slot, spoilt(slot.value, slot.choices)
end

-- Gives the function that puts the tensors' present values back.
function mutations.save_tensors(slots)
  local copies = {}
  for _, slot in ipairs(slots) do
    if is_tensor(slot.value) then
      copies[slot.value] = slot.value:clone()
    end
  end
  return function()
    for t, copy in pairs(copies) do
      t:assign(copy)
    end
  end
end

-- Callbacks that misbehave, by name. `again` repeats the call that they are part of.
function mutations.callbacks(slots, again)
  local function at_call(number, misbehave)
    local calls = 0
    return function(...)
      calls = calls + 1
      if calls == number then
        return misbehave(...)
      end
    end
  end
  local function scribble()
    for _, slot in ipairs(slots) do
      if is_tensor(slot.value) then
        slot.value:assign(any_of { 0 / 0, -1, 1e9 })
      end
    end
  end
  local function raise()
    error {}
  end
  local function cancel()
    return false
  end
  local function reenter()
    pcall(again)
    collectgarbage()
  end
  return {
    { "raises", at_call(math.random(3), raise) },
    { "cancels", at_call(math.random(3), cancel) },
    { "yields", at_call(1, coroutine.yield) },
    { "re-enters", at_call(math.random(2), reenter) },
    { "overwrites the tensors", at_call(math.random(2), scribble) },
  }
end

return mutations
