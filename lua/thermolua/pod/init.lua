-- tl.pod: the probability of detection against a flaw's size. See docs/pod.md.
local Pod = require "thermolua.pod.result"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local fit_hits = require "thermolua.pod.hits"
local fit_signals = require "thermolua.pod.signals"
local record = require "thermolua.util.record"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"
require "thermolua.numerics.linalg"
require "thermolua.util.table"

---A fitted model, in standardised sizes.
---@class tl.PodFit
---@field b0 number
---@field b1 number
---@field sigma? number
---@field rises boolean whether the slope is above 0 beyond chance; only then may `at` be called
---@field at fun(probability: number): number, number the size that is found so often, and its bound

local MOST_READINGS = 20000

-- The handbook asks for at least so many flaws.
local ENOUGH = { hits = 60, signals = 40 }

local PERCENTS =
  { 1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 70, 75, 80, 85, 90, 93, 95, 97, 98, 99 }

local NUMBERS = types.either(types.vector, types.list(types.number()))
local OUTCOMES = types.either(types.vector, types.list(types.either(types.boolean, types.number())))
local READINGS =
  types.either(types.either(NUMBERS, types.matrix), types.list(types.list(types.number())))

---@param values tl.Tensor|table numbers, or true and false
---@param name string
---@param count? integer of the flaws
---@return tl.Tensor copy
local function tensor_of(values, name, count)
  if not core.is_tensor(values) then
    for index, value in ipairs(values) do
      values[index] = value == true and 1 or value or 0
    end
    values = tl.tensor(values)
  end
  if count and #values ~= count then
    errors.raise("%s must be given for each of the %d sizes, got %d", name, count, #values)
  elseif values:count() > MOST_READINGS then
    errors.raise("%s must hold at most %d values, got %d", name, MOST_READINGS, values:count())
  elseif not values:abs():lt(1e100):all() then
    errors.raise("%s must be finite and under 1e100, but one is not", name)
  end
  return values:to("float64"):clone()
end

---@param given table<string, any>
---@return { sizes: tl.Tensor, hits?: tl.Tensor, signals?: tl.Tensor }
local function trials_of(given)
  if (given.hits == nil) == (given.signals == nil) then
    errors.raise "give hits or signals, and not both"
  elseif given.signals and not given.threshold then
    errors.raise "signals needs threshold, the signal above which a flaw is called"
  end
  local sizes = tensor_of(given.sizes, "sizes")
  if sizes:min() <= 0 then
    errors.raise("sizes must be positive, got %g for flaw %d", sizes:min(), sizes:argmin())
  elseif sizes:max() - sizes:min() < 1e-9 * sizes:max() then
    errors.raise "every flaw has the same size, which gives no curve"
  elseif given.signals then
    local signals = tensor_of(given.signals, "signals", #sizes)
    return { sizes = sizes, signals = signals:reshape { #sizes, signals:count() // #sizes } }
  end
  for _, name in ipairs { "threshold", "floor", "ceiling" } do
    if given[name] then
      errors.raise("%s has no effect on hits, only on signals", name)
    end
  end
  local hits = tensor_of(given.hits, "hits", #sizes)
  local other = hits:ne(0) * hits:ne(1)
  if other:any() then
    errors.raise("hits must be 1 or 0, got %g for flaw %d", hits[other:argmax()], other:argmax())
  end
  return { sizes = sizes, hits = hits }
end

---@param pod table
---@return string[]
local function notes_on(pod)
  local notes, enough = {}, ENOUGH[pod.hits and "hits" or "signals"]
  if #pod.sizes < enough then
    notes[1] = ("MIL-HDBK-1823A asks for %d flaws or more; with fewer the bound is rough"):format(
      enough
    )
  end
  local least, most = pod.sizes:min(), pod.sizes:max()
  if pod.a90_95 > most or pod.a90_95 < least then
    local note = "a90/95 is extrapolated: the flaws' sizes run only from %s to %s"
    notes[#notes + 1] = note:format(text.number("%.4g", least), text.number("%.4g", most))
  end
  return record(notes)
end

---@param given table<string, any>
---@return tl.Pod
local function estimate(given)
  local pod = trials_of(given) --[[@as table]]
  local x = given.log and pod.sizes:log() or pod.sizes
  local middle, spread = x:mean(), x:std()
  x = (x - middle) / spread
  local fit = pod.hits and fit_hits(x, pod.hits) or fit_signals(x, pod.signals, given)
  if not fit.rises then
    errors.raise(
      "%s not rise with size beyond chance, so a90 has no bound; add flaws, over a wider range",
      pod.hits and "the share of hits does" or "the signals do"
    )
  end
  local function size_of(standard)
    return given.log and math.exp(middle + spread * standard) or middle + spread * standard
  end
  local rows, by_percent = {}, {}
  for index, percent in ipairs(PERCENTS) do
    local size, bound = fit.at(percent / 100)
    rows[index] = { pod = percent / 100, size = size_of(size), bound = size_of(bound) }
    by_percent[percent] = rows[index]
  end
  pod.a50, pod.a90, pod.a90_95 = by_percent[50].size, by_percent[90].size, by_percent[90].bound
  if pod.a90 <= 0 then
    errors.raise "the curve is above 0.9 for no flaw at all; add smaller flaws, or give log = true"
  elseif pod.a90_95 == math.huge then
    errors.raise "the curve rises so slowly that a90 has no bound; add larger flaws"
  end
  pod.b0, pod.b1, pod.sigma = fit.b0 - fit.b1 * middle / spread, fit.b1 / spread, fit.sigma
  pod.curve, pod.notes = tl.table({ "pod", "size", "bound" }, rows), notes_on(pod)
  given.sizes, given.hits, given.signals = nil, nil, nil
  pod.options = record(given)
  return Pod.new(pod)
end

topic.define {
  name = "tl.pod",
  summary = "The probability of detection against size, with a90/95, from hits or from signals.",
  details = "It follows MIL-HDBK-1823A. Trials that cannot give a bound are refused.",
  options = {
    { "sizes", NUMBERS, "each flaw's true size, in any one unit", required = true },
    { "hits", OUTCOMES, "for each flaw, true or 1 if it was found, and else false or 0" },
    { "signals", READINGS, "in place of hits: each flaw's signal, or its row of repeated ones" },
    { "threshold", types.number(), "the signal above which a flaw is called" },
    { "floor", types.number(), "a signal at or below this is lost in the noise, and is censored" },
    { "ceiling", types.number(), "a signal at or above this is saturated, and is censored" },
    { "log", types.boolean, "fit against the logarithm of the size", default = true },
  },
  returns = { { "tl.Pod", "a50, a90, a90_95 and the curve" } },
  example = "local sizes = { 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 8, 8, 10, 12 }\n"
    .. "print(tl.pod { sizes = sizes, hits = { 0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1 } })",
  run = estimate,
}
