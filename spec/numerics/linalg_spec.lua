local helpers = require "spec.numerics.helpers"
local support = require "spec.support"
local tl = require "thermolua"

local close, refuses = support.assert_close, helpers.refuses

local function spectrum(size, value_at)
  local values = {}
  for index = 1, size do
    values[index] = value_at(index)
  end
  return values
end

local function assert_eigenpairs(A, expected, values, vectors)
  local norm = A:abs():max()
  assert.is_true((values - tl.tensor(expected):slice(1, 1, #values)):abs():max() <= 1e-11 * norm)
  assert.is_true((A:matmul(vectors) - vectors * values):abs():max() <= 1e-10 * norm)
  helpers.assert_orthonormal(vectors, 1e-12)
end

local function as_function(A)
  return function(v)
    return A:matmul(v)
  end
end

local SPECTRA = {
  repeated = function(i)
    return i <= 4 and 7 or 1 / i
  end,
  ["rank-deficient"] = function(i)
    return math.max(0, 3 - i)
  end,
  indefinite = function(i)
    return 3 - i ^ 1.5
  end,
  ["negative and clustered"] = function(i)
    return -1 - (i / 100) ^ 2
  end,
  zero = function()
    return 0
  end,
  huge = function(i)
    return 1e200 / i
  end,
  tiny = function(i)
    return 1e-200 / i
  end,
}

describe("the eigensolvers", function()
  for name, value_at in pairs(SPECTRA) do
    it("solve a matrix that is " .. name, function()
      for _, size in ipairs { 1, 2, 7, 20, 45, 150 } do
        local expected, k = spectrum(size, value_at), math.min(size, 5)
        local A = helpers.with_spectrum(expected)
        assert_eigenpairs(A, expected, tl.linalg.eigh(A))
        assert_eigenpairs(A, expected, tl.linalg.eigsh(A, k))
        assert_eigenpairs(A, expected, tl.linalg.eigsh(as_function(A), k, { size = size }))
      end
    end)
  end

  it("solve a large matrix, by reduction and by iteration #slow", function()
    local expected = spectrum(1100, SPECTRA.repeated)
    local A = helpers.with_spectrum(expected)
    assert_eigenpairs(A, expected, tl.linalg.eigh(A, 300))
    assert_eigenpairs(A, expected, tl.linalg.eigsh(A, 6))
  end)

  it("reach full precision after many restarts #slow", function()
    local A = tl.randn { 600, 600 }
    A = A + A:transpose()
    assert_eigenpairs(A, tl.linalg.eigh(A, 1):totable(), tl.linalg.eigsh(A, 1))
  end)

  it("separate the close eigenvalues of a long chain", function()
    local size = 400
    local values = tl.linalg.eigsh(function(v)
      local zero = tl.zeros { 1 }
      return tl.concat { v:slice(1, 2, size), zero } + tl.concat { zero, v:slice(1, 1, size - 1) }
    end, 2, { size = size })
    local angle = math.pi / (size + 1)
    close({ 2 * math.cos(angle), 2 * math.cos(2 * angle) }, values, 1e-13)
  end)

  it("solve a float32 operator to its own accuracy", function()
    local A = helpers.with_spectrum(spectrum(200, SPECTRA.repeated)):to "float32"
    local values = tl.linalg.eigsh(function(v)
      return A:matmul(v:to "float32")
    end, 5, { size = 200 })
    close({ 7, 7, 7, 7, 0.2 }, values, 1e-6)
  end)

  it("agree on signs: positive skewness, or else a positive first item", function()
    local A = helpers.with_spectrum(spectrum(60, SPECTRA.indefinite))
    local _, dense = tl.linalg.eigh(A, 3)
    close(dense, select(2, tl.linalg.eigsh(as_function(A), 3, { size = 60, seed = 5 })), 1e-8)
    assert.is_true(((dense - dense:mean(1)) ^ 3):sum(1):min() > 0)
    local _, even = tl.linalg.eigh(tl.tensor { { 2, 1 }, { 1, 2 } })
    close({ { 1, 1 }, { 1, -1 } }, even * math.sqrt(2), 1e-15)
  end)

  it("refuse what they cannot solve", function()
    local eigh, eigsh, size = tl.linalg.eigh, tl.linalg.eigsh, { size = 30 }
    refuses("must be square", eigh, tl.zeros { 2, 3 })
    refuses("item [1][2] is 2 and item [2][1] is 3", eigh, tl.tensor { { 1, 2 }, { 3, 4 } })
    refuses("NaN", eigh, tl.tensor { { 0 / 0 } })
    refuses("k must be an integer from 1 to 2", eigsh, tl.zeros { 2, 2 }, 3)
    refuses("size = ...", eigsh, print, 1)
    refuses("symmetric", eigsh, as_function(tl.randn { 30, 30 }), 2, size)
    refuses("must have the shape [30]", eigsh, as_function(tl.randn { 4, 30 }), 2, size)
    refuses("NaN", eigsh, as_function(tl.zeros { 30, 30 } / 0), 2, size)
    refuses("enough", eigsh, function()
      error "enough"
    end, 2, size)
  end)
end)

describe("tl.linalg.svd", function()
  it("factors matrices of any shape and rank", function()
    for _, case in ipairs { { 1, 1, 1 }, { 9, 1, 1 }, { 90, 70, 70 }, { 40, 100, 3 } } do
      local m, n, rank = table.unpack(case)
      local A = tl.randn({ m, rank }):matmul(tl.randn({ rank, n }, { seed = 2 }))
      local U, S, Vt = tl.linalg.svd(A)
      close(A, (U * S):matmul(Vt), 1e-13)
      close(tl.linalg.eigh(A:matmul(A:transpose()), #S), S * S, 1e-13)
      helpers.assert_orthonormal(U, 1e-13)
      helpers.assert_orthonormal(Vt:transpose(), 1e-13)
    end
  end)

  it("keeps small singular values, and extreme ones", function()
    local _, S = tl.linalg.svd(helpers.with_spectrum { 1e300, -1e295, 1e290 })
    close({ 1, 1, 1 }, S / tl.tensor { 1e300, 1e295, 1e290 }, 1e-5)
  end)
end)

describe("tl.linalg.lstsq", function()
  it("leaves a residual at right angles to the columns", function()
    local A, B = tl.randn { 50, 6 }, tl.randn({ 50, 2 }, { seed = 2 })
    local X, rank = tl.linalg.lstsq(A, B)
    assert.equal(6, rank)
    close(A:transpose():matmul(B), A:transpose():matmul(A:matmul(X)), 1e-13)
  end)

  it("gives the shortest of many solutions", function()
    local x, rank =
      tl.linalg.lstsq(tl.tensor { { 1, 2 }, { 2, 4 }, { 0, 0 } }, tl.tensor { 5, 10, 1 })
    assert.equal(1, rank)
    close({ 1, 2 }, x, 1e-14)
    close({ 3, 4 }, tl.linalg.lstsq(tl.tensor { { 3, 4 } }, tl.tensor { 25 }), 1e-14)
    close({ 0 }, tl.linalg.lstsq(tl.zeros { 2, 1 }, tl.tensor { 1, 2 }), 0)
  end)

  it("refuses rows that do not match", function()
    refuses("B must have A's 3 rows, got 2", tl.linalg.lstsq, tl.zeros { 3, 2 }, tl.zeros { 2 })
  end)
end)

describe("a large decomposition", function()
  it("gives the singular values that were put in #slow", function()
    local expected = spectrum(1030, SPECTRA.repeated)
    local A = helpers.with_spectrum(expected)
    local U, values, Vt = tl.linalg.svd(A)
    close(expected, values, 1e-12)
    close(A, (U * values):matmul(Vt), 1e-12)
  end)

  -- The shell presses Ctrl-C once the interpreter has a second child, which is LAPACK's.
  for name, size in pairs { eigh = 3000, svd = 1300 } do
    it("stops at Ctrl-C inside LAPACK, and leaves no process behind: " .. name, function()
      local ran = support.run_lua(([[
        local A = tl.randn { %d, %d }
        A = A + A:transpose()
        local children = "$(cat /proc/$PPID/task/*/children | wc -w)"
        local shell = io.popen("for i in $(seq 3000); do [ " .. children
          .. " = 2 ] && exec kill -INT $PPID; sleep 0.01; done")
        print(pcall(function() tl.linalg.%s(A) shell:read "a" end))
        shell:close()
        os.execute("echo " .. children)]]):format(size, size, name))
      assert.equal(("false\ttl.linalg.%s: interrupted!\n1\n"):format(name), ran.stdout)
    end)
  end

  it("is refused if its workspace does not fit #slow", function()
    local ran = support.run_lua(
      [[local A = tl.zeros { 4500, 4500 }
      print(select(2, pcall(tl.linalg.eigh, A)), select(2, pcall(tl.linalg.svd, A)))]],
      "ulimit -v 1100000;"
    )
    assert.matches("eigh: not enough memory.*svd: not enough memory", ran.stdout)
  end)
end)
