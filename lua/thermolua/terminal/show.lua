-- The :show() of everything that can be seen: its figure, drawn on standard output.
local Curve = require "thermolua.curve"
local Result = require "thermolua.result"
local Screen = require "thermolua.terminal.screen"
local Sequence = require("thermolua.sequence").Sequence
local Tensor = require "thermolua.tensor"
local charts = require "thermolua.plot.charts"
local errors = require "thermolua.api.errors"
local figures = require "thermolua.plot.figure"
local images = require "thermolua.plot.images"
local results = require "thermolua.plot.results"
local text = require "thermolua.text"
local types = require "thermolua.api.types"

local PLAIN =
  "Plain characters are used for a pipe or a file, under NO_COLOR, and where TERM is dumb."

---@param figure tl.Figure
local function show(figure)
  print(table.concat(figures.drawing(figure).preview(Screen.standard()), "\n"))
end

---@param stack tl.Tensor
---@param chosen integer[]
---@param name_of fun(index: integer): string
---@param given table<string, any>
local function show_stack(stack, chosen, name_of, given)
  local list = {}
  given.names = {}
  for place, index in ipairs(chosen) do
    list[place], given.names[place] = stack[index], name_of(index)
  end
  show(images.sheet(list, given))
end

figures.Figure.define {
  name = "show",
  summary = "Draws the figure in the terminal, without its bands and point labels.",
  details = PLAIN,
  example = "tl.plot.line({ 1, 4, 9, 16 }):show()",
  run = show,
}

Tensor.define {
  name = "show",
  summary = "Draws a vector, an image or some images of a stack in the terminal.",
  details = PLAIN,
  options = images.OPTIONS,
  example = "seq.frames[20]:show()",
  run = function(t, given)
    local rank = #t:shape()
    if rank == 1 then
      show(charts.line(t, { title = given.title, y_range = given.range, y_label = given.unit }))
    elseif rank == 2 then
      show(images.image(t, given))
    elseif rank == 3 then
      show_stack(t, results.selection(#t), function(index)
        return ("[%d]"):format(index)
      end, given)
    else
      errors.raise("expected 1 to 3 axes, got %s; show a part, t[1]", errors.shape(t:shape()))
    end
  end,
}

Sequence.define {
  name = "show",
  summary = "Draws one frame in the terminal, or some from the start to the end.",
  details = PLAIN,
  arguments = { { "frame", types.integer(1), "the one to draw", optional = true } },
  options = images.OPTIONS,
  example = "seq:show()\nseq:show(20, { labels = labels })",
  run = function(seq, frame, given)
    local frames = types.check(types.stack, seq.frames, "the sequence's frames")
    local chosen = frame and { types.check(types.integer(1, #frames), frame, "frame") }
    given.unit = given.unit or seq.unit
    show_stack(frames, chosen or results.selection(#frames), function(index)
      local time = seq.times and text.number(", %.3g s", seq.times[index]) or ""
      return "frame " .. index .. time
    end, given)
  end,
}

Result.define {
  name = "show",
  summary = "Draws the result's images in the terminal; a detection's defects are numbered.",
  details = PLAIN,
  arguments = { { "image", types.integer(1), "the only one to draw", optional = true } },
  options = images.OPTIONS,
  example = "local r = tl.pct(seq)\nr:show()\nr:show(2)",
  run = function(result, image, given)
    given.images = image and { image }
    show(results.figure(result, given))
  end,
}

Curve.define {
  name = "show",
  summary = "Draws the curve in the terminal.",
  details = PLAIN,
  options = charts.LOG_OPTIONS,
  example = "seq:curve(30, 20):show { x_log = true }",
  run = function(curve, given)
    show(curve:plot(given))
  end,
}
