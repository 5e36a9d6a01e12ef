-- Eigenvalues, singular values, linear systems and least squares. Results are always float64.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local options = require "thermolua.api.options"
local topic = require("thermolua.api").topic "numerics"
local types = require "thermolua.api.types"

local EIGENPAIRS = {
  { "tl.Tensor", "the eigenvalues, largest (algebraic) first" },
  { "tl.Tensor", "the unit eigenvectors, as columns" },
}

---@param values tl.Tensor
---@param rows tl.Tensor the vectors as the core gives them
---@return tl.Tensor values
---@return tl.Tensor columns
local function eigenpairs(values, rows)
  core.require_finite(values, "the eigenvalues")
  return values, core.orient(rows):transpose()
end

topic.define {
  name = "tl.linalg.eigh",
  summary = "The eigenvalues and eigenvectors of a symmetric matrix.",
  arguments = {
    { "A", types.matrix, "symmetric" },
    { "k", types.integer(1), "how many of the largest; by default all", optional = true },
  },
  returns = EIGENPAIRS,
  example = "local values, vectors = tl.linalg.eigh(tl.tensor { { 2, 1 }, { 1, 2 } })",
  run = function(A, k)
    return eigenpairs(core.eigh(A, k))
  end,
}

topic.define {
  name = "tl.linalg.eigsh",
  summary = "The k largest eigenvalues of a symmetric matrix or operator, and their vectors.",
  arguments = {
    {
      "A",
      types.either(types.matrix, types.callback),
      "symmetric; a function takes a vector v and returns A v",
    },
    { "k", types.integer(1), "how many" },
  },
  options = { { "size", types.integer(1), "the length of a function's vectors" }, options.seed },
  returns = EIGENPAIRS,
  example = [[
local X = tl.randn { 20, 300 }
local values, vectors = tl.linalg.eigsh(function(v)
  return X:matmul(v):matmul(X)
end, 3, { size = 300 })]],
  run = function(A, k, given)
    if type(A) ~= "function" then
      if given.size and given.size ~= #A then
        errors.raise("size is %d, but A has %d rows", given.size, #A)
      end
      return eigenpairs(core.eigsh_matrix(A, k))
    elseif not given.size then
      errors.raise "a function needs the length of its vectors: give { size = ... }"
    end
    return eigenpairs(core.eigsh_function(A, k, given.size, given.seed))
  end,
}

topic.define {
  name = "tl.linalg.svd",
  summary = "The thin singular value decomposition, A = U diag(S) Vt, as in NumPy.",
  arguments = { { "A", types.matrix, "[m, n]; k is min(m, n)" } },
  returns = {
    { "tl.Tensor", "U [m, k], with orthonormal columns" },
    { "tl.Tensor", "S [k], largest first" },
    { "tl.Tensor", "Vt [k, n], with orthonormal rows" },
  },
  example = "local U, S, Vt = tl.linalg.svd(tl.randn { 5, 3 })\nprint((U * S):matmul(Vt))",
  run = function(A)
    local left, values, right = core.svd(A)
    core.require_finite(values, "the singular values")
    local _, signs = core.orient(left)
    return left:transpose(), values, right * signs:reshape { #signs, 1 }
  end,
}

topic.define {
  name = "tl.linalg.solve",
  summary = "The X for which A X = B.",
  arguments = {
    { "A", types.matrix, "[n, n], not singular, with n at most 2,500" },
    { "B", types.either(types.vector, types.matrix), "[n] or [n, targets]" },
  },
  returns = { { "tl.Tensor", "X, in the shape of B" } },
  example = "print(tl.linalg.solve(tl.tensor { { 2, 1 }, { 1, 3 } }, tl.tensor { 3, 5 }))",
  run = function(A, B)
    return core.solve(A, #B:shape() == 1 and B:reshape { #B, 1 } or B):reshape(B:shape())
  end,
}

topic.define {
  name = "tl.linalg.lstsq",
  summary = "The X that minimises |A X - B|; of several, the shortest.",
  arguments = {
    { "A", types.matrix, "[m, n], of any rank" },
    { "B", types.either(types.vector, types.matrix), "[m] or [m, targets]" },
  },
  returns = { { "tl.Tensor", "X, [n] or [n, targets]" }, { "integer", "the rank of A" } },
  example = [[
local A = tl.tensor { { 1, 0 }, { 1, 1 }, { 1, 2 } }
print(tl.linalg.lstsq(A, tl.tensor { 1, 3, 5 }))]],
  run = function(A, B)
    local single = #B:shape() == 1
    local X, rank = core.least_squares(A, single and B:reshape { #B, 1 } or B)
    return single and X:reshape { #X } or X, rank
  end,
}
