-- The reference values, and matrices with known properties.
local dkjson = require "dkjson"
local support = require "spec.support"
local tl = require "thermolua"

local helpers = {}

-- The nils ask for plain tables, without dkjson's metatables.
helpers.reference = dkjson.decode(support.read "spec/reference/numerics.json", 1, nil, nil, nil)

function helpers.diagonal(values)
  local matrix = tl.zeros { #values, #values }
  for index, value in ipairs(values) do
    matrix[index][index] = value
  end
  return matrix
end

function helpers.identity(size)
  return helpers.diagonal(tl.zeros { size } + 1)
end

-- A dense symmetric matrix with these eigenvalues: a diagonal one, reflected in a random plane.
function helpers.with_spectrum(values)
  local v = tl.randn { #values, 1 }
  local w = v:transpose() * (2 / (v * v):sum())
  local half = helpers.diagonal(values)
  half = half - v * w:matmul(half)
  return half - half:matmul(v) * w
end

function helpers.assert_orthonormal(columns, tolerance)
  local gram = columns:transpose():matmul(columns)
  support.assert_close(helpers.identity(#gram), gram, tolerance, "orthogonality")
end

-- Compares each index along the first axis by itself, up to its sign.
function helpers.assert_same_rows(expected, actual, tolerance)
  expected = type(expected) == "table" and tl.tensor(expected) or expected
  actual = actual:reshape(expected:shape())
  for index, row in ipairs(expected) do
    local sign = (row * actual[index]):sum() < 0 and -1 or 1
    support.assert_close(row, actual[index] * sign, tolerance, "component " .. index)
  end
end

function helpers.assert_same_columns(expected, actual, tolerance)
  helpers.assert_same_rows(tl.tensor(expected):transpose(), actual:transpose(), tolerance)
end

-- Asserts that the function, given the remaining arguments, raises with this text.
function helpers.refuses(text, call, ...)
  local arguments = table.pack(...)
  support.assert_raises(function()
    call(table.unpack(arguments, 1, arguments.n))
  end, text)
end

return helpers
