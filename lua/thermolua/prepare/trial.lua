-- One fit of a mean curve by one template (csrc/prepare/templates.h), and how well it does.
local core = require "thermolua.core"
local mean_curve = require "thermolua.prepare.mean_curve"
local series = require "thermolua.sequence.series"

---@alias tl.Bounds table<string, number[]?> for the numbers that are fitted

---A heating to try, in the times of the curve.
---@class tl.Guess
---@field heating tl.Excitation
---@field bounds tl.Bounds
---@field points integer[] those of the curve that it should explain
---@field edges integer[] the points round which the curve changes fastest
---@field settled? boolean whether it is a wave that began long before the recording
---@field far_back? boolean whether it began whole periods before, but has not settled
---@field variant? boolean whether it only varies an earlier guess with the same shape of wave
---@field plain? boolean whether to fit it without the lamp's reflection or echoes
---@field steady? boolean and without the camera's drift
---@field jumps? integer[] in place of the curve's

---@class tl.Trial
---@field heating tl.Excitation
---@field heat number[] the fitted rise at every point of the curve
---@field misfit number for comparing kinds of heating
---@field chi_squared number for comparing a template with its plain form

local trial = {}

trial.SIGNIFICANT = 9 -- a gain in chi squared of three deviations

local MOST_POINTS = 128 -- that the core takes
local MODEL_ERROR = 0.002 -- of the rise; no real camera or lamp follows a template more closely
local LONGEST_LAG = 8 -- frames
local FEWEST_FOR_CURVED_DRIFT = 12

---All points near the edges, ever fewer away from them, and the rest spread over the whole by the
---golden ratio, which no wave can keep step with.
---@param points integer[]
---@param edges integer[]
---@return integer[]
local function thinned(points, edges)
  if #points <= MOST_POINTS then
    return points
  end
  local taken, chosen = {}, {}
  local function take(place)
    if points[place] and not taken[place] and #chosen < MOST_POINTS then
      taken[place], chosen[#chosen + 1] = true, points[place]
    end
  end
  for _, edge in ipairs(edges) do
    local place, distance =
      #series.where(#points, function(index)
        return points[index] <= edge
      end), 0
    while distance < #points do
      take(place - distance)
      take(place + distance)
      distance = distance + 1 + distance // 3
    end
  end
  for turn = 0, 2 * MOST_POINTS do
    take(1 + math.floor(turn * 0.6180339887 % 1 * #points))
  end
  return chosen
end

---The variance of what is new in each residual, given that of a few frames before. A camera's
---offset wanders, and a template that merely follows such a random walk gains nothing by this.
---@param residuals number[]
---@return number
local function innovation(residuals)
  local sum, lags = 0, math.min(#residuals // 16 + 1, LONGEST_LAG)
  for lag = 1, lags do
    local now, before, both = 0, 0, 0
    for index = lag + 1, #residuals do
      local this, last = residuals[index], residuals[index - lag]
      now, before, both = now + this * this, before + last * last, both + this * last
    end
    local memory = both > 0 and math.min(both / before, 1) or 0
    sum = sum + (now - 2 * memory * both + memory * memory * before) / math.max(#residuals - lag, 1)
  end
  return sum / lags
end

---@param curve tl.MeanCurve
---@param template tl.TemplateKind
---@param guess tl.Guess
---@return tl.Trial
function trial.run(curve, template, guess)
  local times, values, errors = {}, {}, {}
  for index, point in ipairs(thinned(guess.points, guess.edges)) do
    times[index], values[index] = curve.times[point], curve.values[point]
    errors[index] = curve.scatter + MODEL_ERROR * values[index]
  end
  local model = {
    kind = template,
    plain = guess.plain,
    steady = guess.steady,
    first_s = 0,
    span_s = curve.times[#curve.times],
    interval_s = mean_curve.interval_at(curve, guess.edges[1] + 1),
    jumps = series.pick(curve.times, guess.jumps or curve.jumps),
  }
  local parts, numbers = core.fit_heating(
    model,
    guess.heating,
    guess.bounds,
    core.from_table({ times, values, errors }, "float64"),
    core.from_table(curve.times, "float64")
  )
  local camera, heat = table.unpack(parts:totable())
  local heating, residuals = {}, {}
  for name, value in pairs(guess.heating) do
    heating[name] = numbers[name] or value
  end
  for index, point in ipairs(guess.points) do
    residuals[index] = curve.values[point] - camera[point] - heat[point]
  end
  return {
    heating = heating,
    heat = heat,
    chi_squared = numbers.chi_squared,
    misfit = innovation(residuals) + mean_curve.LEAST_SCATTER ^ 2,
  }
end

---A reflection or an echo can pass for a shift of the start, so it is fitted only if it shows.
---@param curve tl.MeanCurve
---@param template tl.TemplateKind
---@param guess tl.Guess
---@return tl.Trial
function trial.closest(curve, template, guess)
  local plain = trial.run(curve, template, setmetatable({ plain = true }, { __index = guess }))
  local full = trial.run(curve, template, guess)
  return plain.chi_squared - full.chi_squared > trial.SIGNIFICANT and full or plain
end

---The misfit of the same points if nothing heats the part: the camera drifts, and jumps once.
---@param curve tl.MeanCurve
---@param guess tl.Guess
---@return number
function trial.drift_misfit(curve, guess)
  local points, span = guess.points, curve.times[#curve.times]
  local drift = {
    heating = { kind = "none", start_s = 0, lag_s = span / 4 },
    bounds = {},
    points = points,
    edges = guess.edges,
  }
  drift.jumps = table.move(curve.jumps, 1, #curve.jumps, 1, {})
  local sizes = series.steps(series.pick(curve.values, points))
  local lowest, highest = series.extremes(sizes)
  local outstanding = series.where(#sizes, function(index)
    return math.abs(sizes[index]) > math.max(highest, -lowest) / 2
  end)
  if #outstanding == 1 and outstanding[1] > (guess.edges[1] > 0 and 0 or 1) and #points > 3 then
    table.insert(drift.jumps, 1, points[outstanding[1] + 1])
  end
  if #points < FEWEST_FOR_CURVED_DRIFT then
    return trial.run(curve, "line", drift).misfit
  end
  local wandering = trial.run(curve, "cubic", drift).misfit
  drift.bounds = { lag_s = { span / 50, span } }
  return math.min(wandering, trial.run(curve, "settling", drift).misfit)
end

return trial
