-- The report's section of standard methods, with which a reader can check the indications.
local core = require "thermolua.core"
local digest = require "thermolua.report.digest"
local errors = require "thermolua.api.errors"
local html = require "thermolua.report.html"
local literal = require "thermolua.api.literal"
local methods = require "thermolua.methods.builtin"
local options = require "thermolua.api.options"
local rectangle = require "thermolua.util.rectangle"
local stacks = require "thermolua.plot.stacks"

local IMAGE_SIZE, MOST_BYTES = 190, 100000 -- of each image, in points and in the page

-- Larger frames are binned to about the size at which a screen shows them, which keeps the report
-- small and quick.
local LONGEST_SIDE_PX = 256

---@class tl.SheetPlan
---@field method string
---@field heading string
---@field options table<string, any>
---@field choose? fun(result: tl.Result): integer[] the images to show; by default all
---@field every_frame? boolean it needs them all, since spans may be as long as a wave
---@field periodic? boolean whether it is only for periodic heating, or never; by default for any

---@type tl.SheetPlan[]
local SHEETS = {
  { method = "pct", heading = "Principal components (PCT)", options = {} },
  {
    method = "lockin",
    heading = "Lock-in amplitude and phase",
    options = {},
    periodic = true,
    every_frame = true,
  },
  {
    method = "ppt",
    heading = "Pulsed phase (PPT)",
    options = { harmonics = 3 },
    periodic = false,
    choose = function(result)
      return table.move({ 1, 2, 3 }, 1, #result.names // 2, 1, {})
    end,
  },
  {
    method = "tsr",
    heading = "First derivative of the reconstructed signal (TSR)",
    options = { images = "first" },
    periodic = false,
    choose = function(result)
      local spread = stacks.selection(#result.names)
      return { spread[3], spread[4], spread[5] }
    end,
  },
  { method = "hos", heading = "Higher-order statistics", options = {} },
}

---@alias tl.SheetInput { seq: tl.Sequence, labels: tl.Tensor, bin: integer, digest: tl.Digest? }

---@param work tl.InspectionWork
---@return tl.SheetInput
local function reduced(work)
  local labels = work.found.labels
  local rows, cols = table.unpack(labels:shape())
  local bin = math.min(math.ceil(math.max(rows, cols) / LONGEST_SIDE_PX), rows, cols)
  local area = { x = 1, y = 1, width = cols - cols % bin, height = rows - rows % bin }
  return {
    seq = bin > 1 and work.digest.seq:bin { pixels = bin } or work.digest.seq,
    digest = work.digest,
    labels = core.bin_labels(rectangle.view(labels, area), bin),
    bin = bin,
  }
end

---@param plan tl.SheetPlan
---@param input tl.SheetInput
---@return string
local function sheet(plan, input)
  local given = { prepare = false, progress = false }
  for name, value in pairs(plan.options) do
    given[name] = value
  end
  local result = methods.by_name[plan.method].call(input.seq, given)
  result.names = input.digest and digest.renamed(input.digest, result.names) or result.names
  local chosen = plan.choose and plan.choose(result)
  local figure = result:plot {
    images = chosen,
    title = false,
    labels = input.labels,
    size = IMAGE_SIZE,
    columns = 3,
  }
  local used = options.pick(methods.by_name[plan.method].options, result.options)
  local seq = input.bin > 1 and ("seq:bin { pixels = %d }"):format(input.bin) or "seq"
  local call = ("tl.%s(%s%s)"):format(
    plan.method,
    seq,
    next(used) and ", " .. literal.full(used) or ""
  )
  local note = input.digest and input.digest.note
  local caption =
    table.concat({ note and call .. ", " .. note or call, table.unpack(result.info.notes) }, "; ")
  return html.figure(figure, plan.heading, MOST_BYTES * #(chosen or result.names))
    .. html.note(caption)
end

---@param seq tl.Sequence
---@return tl.SheetPlan[]
local function plans_for(seq)
  local periodic, plans = seq.excitation ~= nil and seq.excitation.kind == "periodic", {}
  for _, plan in ipairs(SHEETS) do
    plans[#plans + 1] = (plan.periodic == nil or plan.periodic == periodic) and plan or nil
  end
  return plans
end

---A method that cannot take this recording says why, and the report goes on.
---@param work tl.InspectionWork
---@return string
return function(work)
  local small, whole = reduced(work), { seq = work.seq, labels = work.found.labels, bin = 1 }
  local parts = {
    html.note "A second opinion: the indications are outlined here, but were not found from these.",
  }
  for _, plan in ipairs(plans_for(work.seq)) do
    local made, markup = pcall(sheet, plan, plan.every_frame and whole or small)
    if not made and errors.is_interrupt(markup) then
      error(markup, 0)
    end
    local content = made and markup or html.note("Not made. " .. markup)
    parts[#parts + 1] = html.wrap('div class="whole"', { html.text("h3", plan.heading), content })
  end
  return html.section("Standard methods", parts)
end
