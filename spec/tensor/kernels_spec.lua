-- The vector kernels under tensors and images, on each instruction set, against plain Lua.
local support = require "spec.support"
local tl = require "thermolua"

local PRELUDE = [[
local core, plain = require "thermolua.core", require "spec.image.plain"
local function rounded(x, dtype)
  return dtype == "float32" and string.unpack("f", string.pack("f", x)) or x
end
local function items(t) return t:reshape({ t:count() }):totable() end
local function check(expected, got, ...)
  if expected ~= got and (expected == expected or got == got) then
    error(table.concat({ expected, got, ... }, " "))
  end
end
]]

-- Over a chunk long, with every kind of operand: whole, strided, a row, a column and another type.
local ARITHMETIC = [[
local OPERATIONS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["^"] = function(a, b) return a ^ b end,
  maximum = function(a, b) return (a ~= a or a >= b) and a or b end,
  minimum = function(a, b) return (a ~= a or a <= b) and a or b end,
  gt = function(a, b) return a > b and 1 or 0 end,
  le = function(a, b) return a <= b and 1 or 0 end,
  ne = function(a, b) return a ~= b and 1 or 0 end,
}
local function drawn(shape, dtype, seed)
  local t = tl.randn(shape, { dtype = dtype, seed = seed })
  return tl.where(t:gt(1.5), 0 / 0, tl.where(t:lt(-2), -1 / 0, tl.where(t:abs():lt(0.2), 2, t)))
end
for _, dtype in ipairs { "float32", "float64" } do
  local a = drawn({ 3, 1401 }, dtype, 1)
  local xs = items(a)
  for kind, b in ipairs {
    drawn({ 3, 1401 }, dtype, 2),
    drawn({ 1401, 3 }, "float32", 3):transpose(),
    drawn({ 1401 }, "float64", 4),
    drawn({ 3, 1 }, dtype, 5),
    tl.tensor({ 2 }, dtype),
  } do
    local ys = items(tl.zeros { 3, 1401 } + b)
    local wider = dtype == "float64" and dtype or b:dtype()
    for name, operation in pairs(OPERATIONS) do
      for i, got in ipairs(items(core.combine(name, a, b))) do
        check(rounded(operation(xs[i], ys[i]), wider), got, dtype, name, kind, i)
      end
    end
    for i, got in ipairs(items(tl.where(b - 2, a, 7))) do
      check(ys[i] ~= 2 and xs[i] or 7, got, dtype, "where", kind, i)
    end
  end
  for i, got in ipairs(items(a:sqrt())) do
    check(rounded(math.sqrt(xs[i]), dtype), got, dtype, "sqrt", i)
  end
end
check(1, tl.where(tl.tensor { 1e-300 }, tl.tensor({ 1 }, "float32"), 0)[1], "a tiny condition")]]

-- Whole numbers, whose sums are exact in any order.
local REDUCTIONS = [[
for _, count in ipairs { 1, 2, 3, 63, 64, 65, 2047, 2049, 4200 } do
  local t = (tl.randn({ count }, { dtype = "float32", seed = count }) * 100):round()
  local sum, squares, values = 0, 0, t:totable()
  for _, value in ipairs(values) do
    sum, squares = sum + value, squares + value * value
  end
  local twice = tl.stack { t, t }
  local turned = twice:transpose()
  for _, along in ipairs { { twice, 2 }, { turned:clone(), 1 }, { turned, 1 } } do
    local both, axis = along[1]:to "float64", along[2]
    check(sum, along[1]:sum(axis)[2], "sum", count)
    check(math.min(table.unpack(values)), along[1]:min(axis)[2], "min", count)
    check(math.max(table.unpack(values)), both:max(axis)[2], "max", count)
    assert(math.abs(both:var(axis)[2] - squares / count + (sum / count) ^ 2) < 1e-8)
  end
  for _, place in ipairs { 1, count } do
    local spoilt = t:clone()
    spoilt[place] = 0 / 0
    check(0 / 0, spoilt:min(), "min of NaN", count)
    check(0 / 0, spoilt:max(), "max of NaN", count)
  end
end]]

local FILTERS = [[
local function side(dx, dy) return math.max(math.abs(dx), math.abs(dy)) end
local function middle(sorted) return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2 end
for _, missing in ipairs { 0, 0.3, 0.8 } do
  plain.for_sizes(function(rows, cols)
    local greys = plain.greys(rows, cols, missing)
    greys = tl.where(greys:gt(25), 1 / 0, greys)
    plain.assert_equal(plain.filter(greys, 1, side, middle), core.median_filter(greys, 1))
  end)
end
for cols = 3, 280 do -- every way in which a row is cut into blocks of vectors
  local row = (tl.randn({ 1, cols }, { dtype = "float32", seed = cols }) * 100):round()
  local sums = tl.image.convolve(row, tl.tensor { { 1, 2, 4 } }, { border = "zero" })
  local function part(first) return row:slice(2, first, first + cols - 3) end
  assert(sums:slice(2, 2, cols - 1):eq(4 * part(1) + 2 * part(2) + part(3)):all(), cols)
end]]

describe("the vector kernels", function()
  for _, set in ipairs(support.instruction_sets()) do
    it("agree with plain Lua on " .. set, function()
      local script = table.concat({ PRELUDE, ARITHMETIC, REDUCTIONS, FILTERS }, "\n")
      local run = support.run_lua(script, "THERMOLUA_SIMD=" .. set)
      assert.equal(0, run.status, run.stderr)
    end)
  end

  it("give the same bits on any number of threads", function()
    local stack, threads = tl.randn({ 5, 130, 170 }, { dtype = "float32" }), tl.threads()
    local results = {}
    for index, count in ipairs { 1, 3 } do
      tl.threads(count)
      results[index] = tl.image.median((stack / stack:std(1) - stack:mean()):abs():log())
    end
    tl.threads(threads)
    assert.is_true(results[1]:eq(results[2]):all())
  end)
end)

describe("temporary tensors", function()
  it("are collected before they match what is alive, unless the collector is stopped", function()
    local script = [[
      local alive, image = ("x"):rep(1 << 20):rep(90), tl.zeros { 512, 512 }
      collectgarbage "incremental"
      collectgarbage()
      collectgarbage "%s"
      for _ = 1, 40 do
        local _ = image + 1
      end
      print(collectgarbage "count" / 1024 - (#alive >> 20))]]
    assert.is_true(tonumber(support.run_lua(script:format "isrunning").stdout) < 40)
    assert.is_true(tonumber(support.run_lua(script:format "stop").stdout) > 80)
  end)
end)
