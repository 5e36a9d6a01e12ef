local helpers = require "spec.numerics.helpers"
local support = require "spec.support"
local tl = require "thermolua"

local close, refuses = support.assert_close, helpers.refuses

describe("tl.graph", function()
  local line = tl.tensor { { 0 }, { 1 }, { 2 }, { 2 }, { 10 }, { 13 } }

  it("lists the nearest first, and the earlier of equals", function()
    local graph = tl.graph.knn(line, 2)
    close({ { 2, 3 }, { 1, 3 }, { 4, 2 }, { 3, 2 }, { 6, 3 }, { 5, 3 } }, graph.neighbors, 0)
    close({ { 1, 2 }, { 1, 1 }, { 0, 1 }, { 0, 1 }, { 3, 8 }, { 3, 11 } }, graph.distances, 0)
    assert.equal("graph: 6 nodes, 2 neighbours each", tostring(graph))
  end)

  it("finds the same graph through a Gram matrix as by differences", function()
    local X = (tl.randn { 300, 4 } + 1000):to "float32"
    local padded = tl.concat({ X, tl.zeros({ 300, 30 }, "float32") }, 2)
    local plain, fast = tl.graph.knn(X, 7), tl.graph.knn(padded, 7)
    close(plain.neighbors, fast.neighbors, 0)
    close(plain.distances, fast.distances, 1e-12)
  end)

  it("keeps repeated samples joined, and other pieces apart", function()
    local graph = tl.graph.knn(line, 1)
    local labels, count = tl.graph.components(graph)
    assert.same({ { 1, 1, 2, 2, 3, 3 }, 3 }, { labels:totable(), count })
    local none = math.huge
    assert.same({ none, none, 0, 0, none, none }, tl.graph.geodesic(graph)[3]:totable())
  end)

  it("gives SciPy's shortest paths", function()
    local case = helpers.reference.islands
    close(case.geodesic, tl.graph.geodesic(tl.graph.knn(tl.tensor(case.X), 6)), 1e-12)
  end)

  it("refuses bad samples, and a graph that was spoilt", function()
    refuses("k must be at most 5 for 6 samples, got 6", tl.graph.knn, line, 6)
    refuses("got 1.3e-199; rescale it", tl.graph.knn, line * 1e-200, 1)
    refuses("NaN", tl.graph.knn, line / 0, 1)
    refuses("tl.graph.knn(X, k)", tl.graph.geodesic, line)
    local graph = tl.graph.knn(line, 1)
    graph.distances[1][1] = -1
    refuses("at least 0", tl.graph.geodesic, graph)
    graph.neighbors[1][1] = 7
    refuses("integers from 1 to 6, got 7", tl.graph.components, graph)
  end)
end)
