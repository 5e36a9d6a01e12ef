-- Thermographic signal reconstruction. A result keeps only its polynomials, and makes images from
-- them on request, so that it is small however long the recording is.
local Result = require "thermolua.methods.result"
local cooling = require "thermolua.model.cooling"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local half_space = require "thermolua.model.half_space"
local methods = require "thermolua.methods"
local samples = require "thermolua.numerics.samples"
local topic = require("thermolua.api").topic "methods"
local types = require "thermolua.api.types"

-- What `images` holds, as an order of derivative.
local ORDERS = { rebuilt = 0, first = 1, second = 2 }
-- The share of the pixels at each end of a colour's scale that lie beyond it.
local COLOUR_TAIL = 0.002
-- After this many of its time constants, a lamp that was switched off is down to 5%.
local LAGS_UNTIL_DARK = 3

---The polynomials are in (ln t - centre) / half_span, which runs from -1 to 1.
---@class tl.TsrFit
---@field centre number
---@field half_span number
---@field log_times tl.Tensor each frame's ln t
---@field coefficients tl.Tensor [degree + 1, rows, cols]

---A derivative of ln(rise) by ln(t).
---@param fit tl.TsrFit
---@param order integer
---@param log_times number[]
---@return tl.Tensor [times, rows, cols]
local function derivative_at(fit, order, log_times)
  local terms, rows, cols = table.unpack(fit.coefficients:shape())
  local positions = (core.from_table(log_times, "float64") - fit.centre) / fit.half_span
  local weights = core.zeros({ terms, #positions }, "float64")
  for power = order, terms - 1 do
    local weight = positions ^ (power - order)
    for factor = power - order + 1, power do
      weight = weight * (factor / fit.half_span)
    end
    weights[power + 1] = weight
  end
  local polynomials = { values = fit.coefficients:reshape { terms, rows * cols } }
  local images = core.combine_rows(weights:transpose(), polynomials, "float32")
  return images:reshape { #images, rows, cols }
end

---The coefficients of the powers of ln(t) are Taylor's at ln(t) = 0.
---@param fit tl.TsrFit
---@return tl.Tensor
local function plain_coefficients(fit)
  local coefficients, factorial = core.zeros(fit.coefficients:shape(), "float32"), 1
  for term = 1, #coefficients do
    coefficients[term] = derivative_at(fit, term - 1, { 0 })[1] / factorial
    factorial = factorial * term
  end
  return core.require_finite(coefficients, "the coefficients")
end

---@param fit tl.TsrFit
---@param order integer 0 for the rebuilt rise itself
---@param log_times number[]
---@return tl.Tensor
local function images_at(fit, order, log_times)
  local images = derivative_at(fit, order, log_times)
  return order == 0 and core.require_finite(core.exponentiate(images), "the rebuilt frame")
    or images
end

---@param result tl.Tsr
---@param order integer
---@param frame integer
---@return tl.Tensor
local function image_of(result, order, frame)
  types.check(types.integer(1, #result.times), frame, "the frame")
  return images_at(result.fit, order, { result.fit.log_times[frame] })[1]
end

---@param result tl.Tsr
---@param order integer
---@return tl.Tensor
local function stack_of(result, order)
  return images_at(result.fit, order, result.fit.log_times:totable())
end

local Tsr = topic.class {
  name = "tl.Tsr",
  variable = "tsr",
  label = "a TSR result",
  summary = "A polynomial for each pixel. Its `images` are built when they are first read.",
  parent = Result,
  fields = {
    { "coefficients", "tl.Tensor", "[degree + 1, rows, cols]: of 1, ln t, (ln t)², ..." },
    { "times", "tl.Tensor", "of the frames, since the heating began" },
    { "fit", "tl.TsrFit", "the same polynomials in a centred and scaled ln t" },
  },
  tostring = function(result)
    local terms, rows, cols = table.unpack(result.coefficients:shape())
    local summary = "TSR of degree %d: %d images of %d x %d pixels (%s)"
    summary = summary:format(terms - 1, #result.names, cols, rows, result.options.images)
    return table.concat({ summary, table.unpack(result.info.notes) }, "\n  note: ")
  end,
}

function Tsr.metatable.__index(result, key)
  if key ~= "images" then
    return Tsr.methods[key]
  end
  local order = ORDERS[result.options.images]
  result.images = order and stack_of(result, order) or result.coefficients
  return result.images
end

Tsr.define {
  name = "image",
  summary = "One of the images, without building the others.",
  arguments = { { "index", types.integer(1), "its place among the names" } },
  returns = { { "tl.Tensor", "[rows, cols]" } },
  example = 'print(tl.tsr(seq, { images = "first" }):image(2))',
  run = function(result, index)
    local order = ORDERS[result.options.images]
    if order and not rawget(result, "images") then
      return image_of(result, order, index)
    end
    return Result.methods.image(result, index)
  end,
}

Tsr.define {
  name = "frame",
  summary = "One rebuilt frame, without building the others.",
  arguments = { { "frame", types.integer(1), "its place among `times`" } },
  returns = { { "tl.Tensor", "[rows, cols]" } },
  example = "print(tl.tsr(seq):frame(10))",
  run = function(result, frame)
    return image_of(result, 0, frame)
  end,
}

Tsr.define {
  name = "derivative",
  summary = "A derivative of ln(rise) by ln(t). Over a thick sound plate the first is -1/2.",
  details = "Under a step it is +1/2.",
  arguments = {
    { "order", types.integer(1, 2), "first or second" },
    { "frame", types.integer(1), "by default all", optional = true },
  },
  returns = { { "tl.Tensor", "[rows, cols] for one frame, or else [frames, rows, cols]" } },
  example = "print(tl.tsr(seq):derivative(2, 10))",
  run = function(result, order, frame)
    return frame and image_of(result, order, frame) or stack_of(result, order)
  end,
}

---@param image tl.Tensor
---@return tl.Tensor from 0 to 1
local function colour_channel(image)
  local range = assert(core.value_range(image, COLOUR_TAIL))
  local level = (image - range.low) / (range.high > range.low and range.high - range.low or 1)
  return level:clamp(0, 1)
end

Tsr.define {
  name = "rgb",
  summary = "Three coefficient images as the colours of one picture, in which hue tells depth.",
  details = "Each is scaled to run from 0 to 1, outliers aside. tl.plot.rgb draws the picture.",
  arguments = {
    { "powers", types.list(types.integer(0)), "of ln t; by default the highest", optional = true },
  },
  returns = { { "tl.Tensor", "[3, rows, cols]: red, green and blue" } },
  example = "print(tl.tsr(seq):rgb { 1, 2, 3 })",
  run = function(result, powers)
    local terms, rows, cols = table.unpack(result.coefficients:shape())
    powers = powers or { terms - 1, terms - 2, math.max(terms - 3, 0) }
    if #powers ~= 3 then
      errors.raise("expected three powers, got %d", #powers)
    end
    local picture = core.zeros({ 3, rows, cols }, "float32")
    for channel, power in ipairs(powers) do
      types.check(types.integer(0, terms - 1), power, "a power")
      picture[channel] = colour_channel(result.coefficients[power + 1])
    end
    return picture
  end,
}

---@param curves tl.Cooling
---@param counts table<string, integer>
---@return string[]
local function notes_on(curves, counts)
  local notes = curves.notes
  for _, case in ipairs {
    { counts.incomplete_pixels, "in %d pixels, rises that are not positive were left out" },
    { counts.lowered_pixels, "in %d of them, the rest supports only a lower degree" },
    { counts.empty_pixels, "%d pixels never rise, and were given the others' mean polynomial" },
  } do
    notes[#notes + 1] = case[1] > 0 and case[2]:format(case[1]) or nil
  end
  return notes
end

---@param degree integer
---@return string[]
local function coefficient_names(degree)
  local names = methods.numbered("a", degree)
  table.insert(names, 1, "a0")
  return names
end

---The frames on which ln(rise) is smooth, and the ln t in which a half-space is a straight line.
---After a pulse, t is the time that a flash of the same energy takes to cool as far. Under a step,
---it is the time that a lamp without lag takes to heat as far.
---@param seq tl.Sequence
---@param expendable? boolean its frames may be overwritten
---@return tl.Cooling curves
---@return tl.Tensor log_times
local function smooth_stretch(seq, expendable)
  cooling.refuse_periodic(seq, "TSR", "no polynomial in ln t follows a wave")
  local curves = cooling.rises(seq, 2, expendable)
  local heating = cooling.course(curves)
  if heating.kind == "flash" then
    return curves, curves.times:log()
  elseif heating.kind == "step" then
    return curves, 2 * (half_space.rise(heating, curves.times) / 2):log()
  end
  local dark = heating.duration_s + LAGS_UNTIL_DARK * (heating.lag_s or 0)
  local lit = cooling.keep_after(curves, dark, 2, "the pulse")
  table.insert(curves.notes, ("%d frames in which the lamp was on were left out"):format(lit))
  return curves, -2 * (half_space.rise(heating, curves.times) / heating.duration_s):log()
end

methods.define {
  name = "tsr",
  summary = "Thermographic signal reconstruction: each pixel's ln(rise) as a polynomial in ln(t).",
  details = "Rises that are not positive are left out of the fit. Of a pulse it takes the cooling.",
  class = Tsr,
  options = {
    { "degree", types.integer(1, 10), "of the polynomial", default = 5 },
    {
      "images",
      types.choice("rebuilt", "first", "second", "coefficients"),
      "what the images are: the rebuilt frames, a derivative, or the coefficients",
      default = "rebuilt",
    },
  },
  example = 'print(tl.tsr(seq, { degree = 4, images = "second" }))',
  full_length = true,
  run = function(seq, given, extras)
    local curves, log_times = smooth_stretch(seq, extras.expendable)
    local count = #curves.frames
    samples.limit("degree", given.degree, count - 1, count .. " frames")
    local first, last = log_times[1], log_times[#log_times]
    local centre, half_span = (first + last) / 2, (last - first) / 2
    local positions = (log_times - centre) / half_span
    local scaled, info = core.tsr_fit(curves.frames, positions, given.degree, given.progress)
    local fit =
      { centre = centre, half_span = half_span, log_times = log_times, coefficients = scaled }
    info.notes = notes_on(curves, info)
    return {
      names = ORDERS[given.images] and cooling.frame_names(curves)
        or coefficient_names(given.degree),
      coefficients = plain_coefficients(fit),
      times = curves.times,
      fit = fit,
      info = info,
    }
  end,
}
