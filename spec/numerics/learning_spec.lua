local helpers = require "spec.numerics.helpers"
local support = require "spec.support"
local tl = require "thermolua"

local close, refuses, reference = support.assert_close, helpers.refuses, helpers.reference

for _, shape in ipairs { "tall", "wide" } do
  describe("as scikit-learn, on " .. shape .. " samples,", function()
    local case = reference[shape]
    local X, other = tl.tensor(case.X), tl.tensor(case.other)

    it("tl.pca", function()
      local pca = tl.pca(X, { components = 3 })
      helpers.assert_same_columns(case.pca.scores, pca.scores, 1e-10)
      helpers.assert_same_rows(case.pca.components, pca.components, 1e-10)
      helpers.assert_same_columns(case.pca.other, pca:transform(other), 1e-10)
      close(case.pca.eigenvalues, pca.eigenvalues, 1e-10)
      close(pca.scores:std(1) ^ 2 * #X / (#X - 1), pca.explained_variance, 1e-12)
      close(case.pca.explained, pca.explained, 1e-10)
      close(pca.scores, pca:transform(X), 1e-14)
    end)

    it("tl.plsr", function()
      local plsr = tl.plsr(X, tl.tensor(case.Y), { components = 4 })
      close(case.plsr.coefficients, plsr.coefficients, 1e-8)
      close(case.plsr.other, plsr:predict(other), 1e-8)
    end)

    it("tl.isomap", function()
      local map = tl.isomap(X, { neighbors = 4, components = 3 })
      helpers.assert_same_columns(case.isomap.embedding, map.embedding, 1e-10)
      close(case.isomap.eigenvalues, map.eigenvalues, 1e-10)
    end)
  end)
end

local function of_rank_two()
  return tl.randn({ 20, 2 }):matmul(tl.randn({ 2, 5 }, { seed = 2 }))
end

describe("tl.pca", function()
  it("reads float32 and strided samples in full precision", function()
    local X = (tl.randn { 1500, 30 } + 300):to("float32"):transpose()
    close(tl.pca(X:to "float64").scores, tl.pca(X).scores, 1e-13)
  end)

  it("names what keeps it from an answer", function()
    refuses("at most 2, the rank of the data, got 3", tl.pca, of_rank_two(), { components = 3 })
    refuses("at most 5 for X of shape [20, 5]", tl.pca, of_rank_two(), { components = 6 })
    refuses("no variance", tl.pca, tl.zeros { 7, 3 } + 0.1)
    refuses("at least 2 rows", tl.pca, tl.zeros { 1, 3 })
    refuses("rescale it", tl.pca, of_rank_two() * 1e200)
    local pca = tl.pca(of_rank_two())
    refuses("the model's 5 columns, got 4", pca.transform, pca, tl.zeros { 1, 4 })
  end)
end)

describe("tl.plsr", function()
  local function least_squares(X, Y)
    return (tl.linalg.lstsq(X - X:mean(1), Y - Y:mean(1)))
  end

  it("is least squares with every component, however the features are scaled", function()
    local scales = tl.tensor { 1e3, 1, 1e-3, 10 }
    local X, Y = tl.randn { 40, 4 } * scales, tl.randn({ 40, 2 }, { seed = 2 })
    close(least_squares(X, Y), tl.plsr(X, Y, { components = 4 }).coefficients, 1e-8)
  end)

  it("stops at the rank of X", function()
    local X, Y = of_rank_two(), tl.randn({ 20, 2 }, { seed = 3 })
    local plsr = tl.plsr(X, Y, { components = 5 })
    assert.equal(2, plsr.components)
    close(least_squares(X, Y), plsr.coefficients, 1e-10)
  end)

  it("predicts a constant target by its mean", function()
    local plsr = tl.plsr(of_rank_two(), tl.zeros { 20 } + 0.1)
    assert.equal(0, plsr.components)
    close({ { 0.1 } }, plsr:predict(tl.randn { 1, 5 }), 0)
  end)

  it("refuses targets that do not fit", function()
    refuses("Y must have X's 20 rows, got 3", tl.plsr, of_rank_two(), tl.zeros { 3 })
    refuses("NaN", tl.plsr, of_rank_two(), tl.zeros { 20 } / 0)
  end)
end)

describe("tl.isomap", function()
  it("joins the pieces of a graph as scikit-learn does, and says so", function()
    local map = tl.isomap(tl.tensor(reference.islands.X), { neighbors = 3 })
    helpers.assert_same_columns(reference.islands.isomap.embedding, map.embedding, 1e-10)
    assert.matches("fell into 3 pieces", tostring(map))
  end)

  it("unrolls a line that has repeated samples, and finds no second dimension", function()
    local along = tl.tensor { { 0 }, { 0 }, { 0 }, { 1 }, { 3 }, { 8 } }
    local X = along * tl.tensor { 0.6, 0.8 }
    close(along - 2, tl.isomap(X, { neighbors = 2, components = 1 }).embedding, 1e-13)
    refuses("components must be at most 1", tl.isomap, X, { neighbors = 2 })
    refuses("neighbors must be at most 5 for 6 samples", tl.isomap, X, { neighbors = 6 })
  end)
end)

describe("tl.tsne", function()
  local X = tl.tensor(reference.islands.X)

  it("keeps clusters apart, and minimises as well as scikit-learn", function()
    local map = tl.tsne(X, { perplexity = 4 })
    local labels = tl.graph.components(tl.graph.knn(map.embedding, 4))
    close(tl.graph.components(tl.graph.knn(X, 4)), labels, 0)
    assert.is_true(map.divergence > 0 and map.divergence < 1.1 * reference.islands.divergence)
  end)

  it("reports the divergence of its map", function()
    -- At a perplexity of 1, each sample's one neighbour is its twin: P is 1/4 for those 4 pairs.
    local map = tl.tsne(tl.tensor { { 0 }, { 1 }, { 10 }, { 11 } }, { iterations = 8 })
    local gaps = map.embedding:reshape { 4, 1, 2 } - map.embedding
    local closeness = 1 / (1 + (gaps * gaps):sum(3))
    local twins = math.sqrt(closeness[1][2] * closeness[3][4])
    close(math.log((closeness:sum() - 4) / 4 / twins), map.divergence, 1e-6)
  end)

  it("scales the perplexity to the samples, and follows its seed", function()
    assert.equal(14 / 3, tl.tsne(X).perplexity)
    close(tl.tsne(X).embedding, tl.tsne(X).embedding, 0)
    assert.is_true(
      support.relative_error(tl.tsne(X).embedding, tl.tsne(X, { seed = 2 }).embedding) > 0
    )
    refuses("perplexity must be at most 14", tl.tsne, X, { perplexity = 30 })
  end)

  it("spreads samples along both axes, after exaggeration has drawn them together", function()
    assert.is_true(tl.tsne(tl.randn { 60, 10 }).embedding:std(1):min() > 1)
  end)

  it("maps two samples, and identical ones", function()
    for _, samples in ipairs { tl.randn { 2, 3 }, tl.zeros { 5, 40 } } do
      assert.equal(1, tl.tsne(samples).embedding:isfinite():min())
    end
  end)
end)

describe("tl.kde", function()
  it("agrees with SciPy", function()
    local kde = tl.kde(tl.tensor(reference.kde.values), { from = -3, to = 3, points = 13 })
    close(reference.kde.density, kde.density, 1e-12)
  end)

  it("covers all the mass by default", function()
    local kde = tl.kde(tl.randn({ 40, 50 }, { dtype = "float32" }))
    close(1, kde.density:sum() * (kde.grid[2] - kde.grid[1]), 1e-6)
  end)

  it("needs a bandwidth for constant values", function()
    refuses("every value is 0", tl.kde, tl.zeros { 3 })
    local kde = tl.kde(tl.zeros { 3 }, { bandwidth = 2, points = 3 })
    close(1 / math.sqrt(8 * math.pi), kde.density[2], 1e-15)
  end)
end)
