-- Abuses every function, in a process of its own, since a fault may end it.
--   lua5.4 run.lua <faults.so> <log> <rounds> <seed> [name pattern]
-- The examples are run first, to learn a working call of each public and each raw function. Each
-- call is named in the log before it is made. Lesser faults go to standard error.
local library, log_path, pattern = arg[1], arg[2], arg[5]
local rounds, seed = tonumber(arg[3]), tonumber(arg[4])
local call_with_faults = assert(package.loadlib(library, "luaopen_faults"))()
local core = require "thermolua.core"

local targets, recording = {}, true

-- Gives a stand-in for `run` that notes the first arguments with which it worked.
local function watch(name, run, target)
  target.name, targets[#targets + 1] = name, target
  local function note(arguments, ...)
    target.arguments = arguments
    return ...
  end
  return function(...)
    if recording and not target.arguments then
      return note(table.pack(...), run(...))
    end
    return run(...)
  end
end

for name, value in pairs(core) do
  if type(value) == "function" then
    core[name] = watch("core." .. name, value, { call = value })
  end
end

local api = require "thermolua.api"
local errors = require "thermolua.api.errors"
local example = require "spec.support.example"
local lfs = require "lfs"
local mutations = require "spec.product.abuse.mutations"
local tl = require "thermolua"

local folder, threads = example.folder(), tl.threads()
for _, entry in ipairs(api.functions) do
  local target, run = { call = entry.call, entry = entry }, entry.run
  entry.run = watch(entry.name, run, target)
  pcall(example.run, entry.example, entry.name, folder) -- another spec reports those that fail
  entry.run = run
end
for _, event in ipairs { "__index", "__newindex", "__len", "__add", "__pow", "__tostring" } do
  local arguments = table.pack(tl.randn { 3, 2 }, 2, 1)
  local call = core.tensor_metatable[event]
  targets[#targets + 1] = { name = "core.tensor" .. event, call = call, arguments = arguments }
end
recording = false
table.sort(targets, function(a, b)
  return a.name < b.name
end)

local log = assert(io.open(log_path, "w"))
assert(lfs.chdir(folder))

local function complain(case, fault)
  io.stderr:write(case, ": ", fault:sub(1, 300), "\n")
end

-- Allocations `first` to `last` fail. Gives their number, then what pcall gives.
local function attempt(case, target, arguments, first, last)
  log:write(case, "\n"):flush()
  local count, ok, outcome =
    call_with_faults(first or 0, last or 0, target.call, table.unpack(arguments, 1, arguments.n))
  tl.threads(threads)
  return count, ok, outcome
end

-- A public function owes a message in its own words, and a method owes images without NaN.
local function judge(case, target, ok, outcome)
  if ok then
    local is_method = target.entry.topic == "methods" and type(outcome) == "table"
    local images = is_method and rawget(outcome, "images")
    if core.is_tensor(images) and images:isfinite():min() == 0 then
      complain(case, "images with NaN or infinity")
    end
  elseif type(outcome) ~= "string" or outcome:find "%.lua:%d+:" then
    complain(case, tostring(outcome))
  end
end

local function spoil_arguments(target, arguments, slots)
  for _ = 1, rounds do
    local slot, value = mutations.draw(slots)
    local shown = ("%q"):format(errors.describe(value)):sub(2, -2)
    local case = ("%s with %s = %s"):format(target.name, table.concat(slot.path, "."), shown)
    local _, ok, outcome = attempt(case, target, mutations.with(arguments, slot.path, value))
    if target.entry and not slot.in_object then
      judge(case, target, ok, outcome)
    end
  end
end

-- Where no callback was given, `progress` is false.
local function spoil_callbacks(target, arguments, slots)
  for _, slot in ipairs(slots) do
    local key = slot.path[#slot.path]
    local for_progress = key == "progress" or slot.value == false and #slot.path == 1
    if for_progress or type(slot.value) == "function" and not slot.in_object then
      local function again()
        return target.call(table.unpack(arguments, 1, arguments.n))
      end
      for _, callback in ipairs(mutations.callbacks(slots, again)) do
        local case = ("%s with a callback that %s"):format(target.name, callback[1])
        local restore = mutations.save_tensors(slots)
        attempt(case, target, mutations.with(arguments, slot.path, callback[2]))
        restore()
      end
    end
  end
end

-- Lua tries a failed allocation again after collecting garbage, so two in a row must fail.
local function fail_allocations(target, arguments)
  local count = attempt(target.name, target, arguments)
  local tries = math.min(count, rounds // 2)
  for round = 1, tries do
    local first = tries == count and round or math.random(count)
    local last = round % 2 == 0 and math.maxinteger or first + 1
    local case = ("%s with allocations %d to %d failing"):format(target.name, first, last)
    attempt(case, target, arguments, first, last)
  end
end

for _, target in ipairs(targets) do
  if target.name:find(pattern or "") then
    -- A seed for each name, so that a new function changes no other's cases.
    math.randomseed(seed, tonumber(core.text_checksum(target.name):sub(1, 8), 16))
    local arguments = target.arguments or table.pack(tl.randn { 4, 4 }, 2, 2)
    local options = target.arguments and target.entry and target.entry.options
    local slots = mutations.slots(arguments, options)
    spoil_arguments(target, arguments, slots)
    spoil_callbacks(target, arguments, slots)
    fail_allocations(target, arguments)
  end
end
log:write("finished\n"):close()
