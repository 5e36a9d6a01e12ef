-- The tensor's operators, comparisons, functions, reductions and matrix product.
local Tensor = require "thermolua.tensor"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local types = require "thermolua.api.types"

for event, operator in pairs { __add = "+", __sub = "-", __mul = "*", __div = "/", __pow = "^" } do
  Tensor.metatable[event] = function(a, b)
    local name = "an operand of " .. operator
    return core.combine(
      operator,
      types.check(types.operand, a, name),
      types.check(types.operand, b, name)
    )
  end
end

function Tensor.metatable.__lt()
  errors.raise "tensors are compared item by item with t:lt(u), t:gt(u) and t:eq(u)"
end
Tensor.metatable.__le = Tensor.metatable.__lt

function Tensor.metatable.__unm(t)
  return core.map("negate", t)
end

for _, comparison in ipairs {
  { "gt", "greater than" },
  { "lt", "less than" },
  { "eq", "equal to" },
} do
  local name, meaning = table.unpack(comparison)
  Tensor.define {
    name = name,
    summary = ("1 where an item is %s the other, and 0 elsewhere."):format(meaning),
    arguments = { { "other", types.operand, "broadcast against the tensor" } },
    returns = { { "tl.Tensor", "a new tensor" } },
    example = ("print(tl.tensor({ 1, 2, 3 }):%s(2))"):format(name),
    run = function(t, other)
      return core.combine(name, t, other)
    end,
  }
end

for _, mapping in ipairs {
  { "abs", "The absolute value of each item." },
  { "exp", "e to the power of each item." },
  { "log", "The natural logarithm of each item." },
  { "sqrt", "The square root of each item." },
  { "isfinite", "0 where an item is NaN or infinite, and 1 elsewhere." },
} do
  local name, summary = table.unpack(mapping)
  Tensor.define {
    name = name,
    summary = summary,
    returns = { { "tl.Tensor", "a new tensor" } },
    example = ("print(tl.tensor({ 1, 4, 9 }):%s())"):format(name),
    run = function(t)
      return core.map(name, t)
    end,
  }
end

for _, reduction in ipairs {
  { "sum", "The sum" },
  { "mean", "The mean" },
  { "std", "The standard deviation, dividing by n," },
  { "min", "The least" },
  { "max", "The greatest" },
} do
  local name, meaning = table.unpack(reduction)
  Tensor.define {
    name = name,
    summary = meaning .. " of all the items, or along one axis.",
    arguments = { { "axis", types.integer(1), "the axis that disappears", optional = true } },
    returns = { { "any", "a tensor; a number without an axis, or for a vector" } },
    example = ("print(tl.randn({ 2, 3 }):%s(1))"):format(name),
    run = function(t, axis)
      return core.reduce(name, t, axis)
    end,
  }
end

---A vector stands for a row on the left and a column on the right, as in NumPy.
---@param a tl.Tensor
---@param b tl.Tensor
---@return tl.Tensor|number
local function matmul(a, b)
  local row, column = #a:shape() == 1, #b:shape() == 1
  local product = core.matmul(row and a:reshape { 1, #a } or a, column and b:reshape { #b, 1 } or b)
  product = column and product:reshape { #product } or product
  return row and product[1] or product
end

Tensor.define {
  name = "matmul",
  summary = "The matrix product. Either factor may be a vector.",
  arguments = { { "other", types.tensor, "the right factor" } },
  returns = { { "any", "a tensor; a number for two vectors" } },
  example = "print(tl.randn({ 2, 3 }):matmul(tl.randn { 3, 4 }))",
  run = matmul,
}
