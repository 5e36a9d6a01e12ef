local json = require "thermolua.util.json"
local normal = require "thermolua.pod.normal"
local support = require "spec.support"
local tl = require "thermolua"

local REFERENCE = json.decode(support.read "spec/reference/pod.json")

local function assert_figures(expected, pod, tolerance)
  for name, value in pairs(expected) do
    support.assert_close(value, pod[name], tolerance, name)
  end
end

describe("tl.pod", function()
  for index, case in ipairs(REFERENCE.cases) do
    it("agrees with SciPy's fit of simulated trials " .. index, function()
      assert_figures(case.expected, tl.pod(case.given), 1e-6)
    end)
  end

  it("has SciPy's normal tails", function()
    for _, pair in ipairs(REFERENCE.tails) do
      assert.near(pair[2], normal.below(pair[1]), 1e-11)
    end
  end)

  it("reproduces the examples of MIL-HDBK-1823A", function()
    local path = support.data "pod/signal.csv"
    if not path then
      return pending "needs the sample data"
    end
    local columns = tl.load(path):transpose()
    assert_figures({
      b0 = -960.134,
      b1 = 535.525,
      sigma = 148.281,
      a50 = 8.72637,
      a90 = 12.44347,
      a90_95 = 13.37034,
    }, tl.pod { sizes = columns[1], signals = columns[3], threshold = 200 }, 5e-5)
    local repeats = columns:slice(1, 2, 5):transpose()
    assert_figures(
      {
        b0 = -1183.681,
        b1 = 614.642,
        sigma = 150.968,
        a50 = 10.30413,
        a90 = 14.11614,
        a90_95 = 15.31536,
      },
      tl.pod { sizes = columns[1], signals = repeats, threshold = 250, floor = 200, ceiling = 600 },
      5e-5
    )
  end)

  it("gives the same in any unit, and for true and false", function()
    local given, outcomes = REFERENCE.cases[2].given, {}
    for index, hit in ipairs(given.hits) do
      outcomes[index] = hit == 1
    end
    local pod = tl.pod { sizes = tl.tensor(given.sizes) * 1e-6, hits = outcomes, log = false }
    support.assert_close(REFERENCE.cases[2].expected.a90_95 * 1e-6, pod.a90_95, 1e-6)
    assert.is_boolean(outcomes[1])
  end)

  it("gains no confidence from a reading that is only repeated", function()
    local given = REFERENCE.cases[4].given
    local twice = tl.tensor(given.signals) + tl.zeros { 1, 2 }
    local pod = tl.pod { sizes = given.sizes, signals = twice, threshold = given.threshold }
    assert_figures(REFERENCE.cases[4].expected, pod, 1e-6)
  end)

  it("notes too few flaws, and a bound beyond their sizes", function()
    assert.same({}, tl.pod(REFERENCE.cases[4].given).notes)
    local pod = tl.pod { sizes = { 2, 3, 4, 6, 8 }, signals = { 3, 9, 10, 17, 19 }, threshold = 30 }
    assert.matches("a90/95 = .*40 flaws or more.*extrapolated", tostring(pod))
  end)

  it("draws either kind", function()
    for _, index in ipairs { 1, 5 } do
      assert.matches("^\137PNG", tl.pod(REFERENCE.cases[index].given):plot():encode "png")
    end
  end)

  for cause, given in pairs {
    ["every flaw was found"] = { hits = { 1, 1, 1, 1, 1, 1 } },
    ["no flaw was found"] = { hits = { 0, 0, 0, 0, 0, 0 } },
    ["are separated"] = { hits = { 0, 0, 0, 1, 1, 1 } },
    ["no missed flaw is larger"] = { sizes = { 1, 2, 3, 3, 4, 5 }, hits = { 0, 0, 0, 1, 1, 1 } },
    ["no smaller than the found"] = { hits = { 1, 1, 1, 0, 0, 0 } },
    ["hits does not rise"] = { hits = { 0, 1, 0, 1, 0, 1 } },
    ["got 2 for flaw 3"] = { hits = { 0, 1, 2, 1, 0, 1 } },
    ["each of the 6 sizes, got 2"] = { hits = { 0, 1 } },
    ["same size"] = { sizes = { 2, 2 }, hits = { 0, 1 } },
    ["must be positive"] = { sizes = { 0, 2 }, hits = { 0, 1 } },
    ["must be finite"] = { sizes = tl.tensor { 0 / 0, 2 }, hits = { 0, 1 } },
    ["at most 20000"] = { sizes = tl.arange(20001), hits = { 0, 1 } },
    ["hits or signals"] = {},
    ["no effect on hits"] = { hits = { 0, 1, 0, 1, 0, 1 }, floor = 1 },
    ["needs threshold"] = { signals = { 1, 3, 2, 5, 4, 6 } },
    ["signals do not rise"] = { signals = { 6, 4, 5, 2, 3, 1 }, threshold = 3 },
    ["exactly on a line"] = { signals = { 1, 2, 3, 4, 5, 6 }, threshold = 3, log = false },
    ["at least 3 signals"] = { signals = { 1, 3, 2, 5, 4, 6 }, threshold = 5, floor = 4 },
    ["below ceiling"] = { signals = { 1, 3, 2, 5, 4, 6 }, threshold = 5, floor = 4, ceiling = 4 },
    ["of one size"] = {
      sizes = { 1, 2, 2, 2 },
      signals = { 0, 3, 4, 5 },
      threshold = 2,
      floor = 1,
    },
    ["no flaw at all"] = { signals = { 1, 3, 2, 5, 4, 6 }, threshold = -9, log = false },
    ["so slowly"] = { signals = { 1, 3, 2, 5, 4, 6 }, threshold = 1e6 },
  } do
    it("refuses with: " .. cause, function()
      given.sizes = given.sizes or { 1, 2, 3, 4, 5, 6 }
      support.assert_raises(function()
        tl.pod(given)
      end, cause)
    end)
  end
end)
