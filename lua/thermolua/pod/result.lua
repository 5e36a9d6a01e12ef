-- What tl.pod returns, and its figure.
local chart_panel = require "thermolua.plot.chart_panel"
local charts = require "thermolua.plot.charts"
local figures = require "thermolua.plot.figure"
local options = require "thermolua.api.options"
local series = require "thermolua.plot.series"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"

local FIT, BOUND, TRIALS = "#0072b2", "#d55e00", "#666666"

---@param size number
---@return string
local function shown(size)
  return text.number("%.4g", size)
end

---@param pod tl.Pod
---@return string
local function summary(pod)
  local kind = pod.hits and "hit or miss" or "signal against size"
  local sizes = "a50 = %s, a90 = %s, a90/95 = %s"
  local lines = {
    ("POD, %s, of %s"):format(kind, text.counted(#pod.sizes, "flaw")),
    sizes:format(shown(pod.a50), shown(pod.a90), shown(pod.a90_95)),
  }
  for _, note in ipairs(pod.notes) do
    lines[#lines + 1] = text.wrap("note: " .. note, 96, "  ")
  end
  return table.concat(lines, "\n")
end

local Pod = topic.class {
  name = "tl.Pod",
  variable = "pod",
  label = "a POD curve",
  summary = "The probability of detection against a flaw's size, in the unit of the sizes given.",
  fields = {
    { "a50", "number", "the size that is found half of the time" },
    { "a90", "number", "the size that is found nine times in ten" },
    { "a90_95", "number", "the upper bound on a90, at 95% confidence" },
    { "b0", "number", "the log-odds of a hit, or the signal, is b0 + b1 x" },
    { "b1", "number", "x is the size, or with `log` its natural logarithm" },
    { "sigma", "number?", "the signals' standard deviation round that line" },
    { "curve", "tl.Table", "for each `pod` from 0.01 to 0.99, its `size` and that size's `bound`" },
    { "notes", "string[]", "what weakens the result" },
    { "sizes", "tl.Tensor", "as given" },
    { "hits", "tl.Tensor?", "1 or 0 for each" },
    { "signals", "tl.Tensor?", "[flaws, repeats]" },
    { "options", "table<string, any>", "log, threshold, floor and ceiling, as used" },
  },
  tostring = summary,
}

---A chart of lines and of points. A series with a marker is points.
---@param list table[]
---@param style table<string, any>
---@return tl.Figure
local function chart(list, style)
  for index, one in ipairs(list) do
    list[index] = series.new(one, index)
    list[index].joined, list[index].dot = not one.marker, one.marker and 4.5
    list[index].opacity = one.color == TRIALS and one.marker and 0.55 or nil
  end
  return figures.new(chart_panel(list, options.resolve(charts.LOG_OPTIONS, style)), style.title)
end

---@param pod tl.Pod
---@param style table<string, any>
---@return tl.Figure
local function curve_chart(pod, style)
  local chances, sizes, bounds = {}, {}, {}
  for index, row in ipairs(pod.curve.rows) do
    chances[index], sizes[index], bounds[index] = row.pod, row.size, row.bound
  end
  local a90_95 = "a90/95 = " .. shown(pod.a90_95)
  style.y_label, style.y_range = "probability of detection", { -0.03, 1.03 }
  return chart({
    { x = sizes, y = chances, color = FIT, name = "fit, a90 = " .. shown(pod.a90) },
    { x = bounds, y = chances, color = BOUND, name = "95% bound", dashed = true },
    { x = { pod.a90_95 }, y = { 0.9 }, color = BOUND, name = a90_95, marker = "diamond" },
    pod.hits and { x = pod.sizes, y = pod.hits, color = TRIALS, name = "flaws", marker = "circle" },
  }, style)
end

---@param pod tl.Pod
---@param style table<string, any>
---@return tl.Figure
local function signal_chart(pod, style)
  local used, signals = pod.options, assert(pod.signals)
  local sizes = (pod.sizes:reshape { #pod.sizes, 1 } + 0 * signals):flatten()
  local readings = signals:flatten():maximum(used.floor or -math.huge)
  readings = readings:minimum(used.ceiling or math.huge)
  local ends = tl.tensor { sizes:min(), sizes:max() }
  style.y_label = "signal"
  return chart({
    { x = sizes, y = readings, color = TRIALS, name = "readings", marker = "circle" },
    {
      x = ends,
      y = pod.b0 + pod.b1 * (used.log and ends:log() or ends),
      color = FIT,
      name = "fit",
    },
    { x = ends, y = 0 * ends + used.threshold, color = BOUND, name = "threshold", dashed = true },
  }, style)
end

Pod.define {
  name = "plot",
  summary = "The curve with its bound, and the hits and misses or the signals that it rests on.",
  options = {
    figures.TITLE,
    { "x_label", types.string, "the name of the sizes' axis", default = "size" },
  },
  returns = figures.RETURNS,
  example = [[
local signals = { 3, 9, 10, 17, 19 }
local pod = tl.pod { sizes = { 2, 3, 4, 6, 8 }, signals = signals, threshold = 8 }
pod:plot({ x_label = "diameter (mm)" }):save "pod.png"]],
  run = function(pod, given)
    local function style(title)
      return { title = title, x_label = given.x_label, x_log = pod.options.log }
    end
    local title = given.title == nil and "Probability of detection" or given.title
    if pod.hits then
      return curve_chart(pod, style(title))
    end
    local both = { signal_chart(pod, style()), curve_chart(pod, style()) }
    return tl.plot.grid(both, { title = title })
  end,
}

return Pod
