-- A drawing on a page: its exact width, the size of its text, and the bytes of its file.
local Canvas = require "thermolua.plot.canvas"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local frame = require "thermolua.plot.frame"
local types = require "thermolua.api.types"

local page = { MARGIN = 10 } -- points

local TIGHT_MARGIN, SCREEN_PIXEL, POINTS_PER_MM = 3, 0.75, 72 / 25.4

---The longer side of a panel's plot or picture, in points: below the first, a row gets fewer panels
---if it may, and below the second the figure is refused.
local COMFORTABLE_SIDE, LEAST_SIDE = 60, 30

---@type tl.Parameter[]
page.OPTIONS = {
  { "dpi", types.number(18, 1200), "of a PNG", default = 144 },
  {
    "width_mm",
    types.number(20, 2000),
    "the page's exact width; the panels are laid out again to fill it, and the text keeps its size",
  },
  {
    "font_size",
    types.number(4, 36),
    "of the ticks' labels, in points; other text and the lines grow with it",
    default = frame.TICK_SIZE,
  },
}

---The largest layout of a drawing that is no wider than `width`, found by bisection.
---@param drawing tl.Drawing
---@param width number
---@return tl.Drawing?
local function largest_within(drawing, width)
  local low, high, best = 1 / 64, 128, nil
  for _ = 1, 13 do
    local factor = math.sqrt(low * high)
    local tried = drawing.scaled(factor)
    if tried.width <= width then
      low, best = factor, tried
    else
      high = factor
    end
  end
  return best
end

---@param drawing tl.Drawing
---@param width number
---@return tl.Drawing?
local function fitted(drawing, width)
  local best = largest_within(drawing, width)
  if drawing.narrower and not (best and best.side >= COMFORTABLE_SIDE) then
    return fitted(drawing.narrower(math.floor(width / COMFORTABLE_SIDE)), width)
  end
  return best and best.side >= LEAST_SIDE and best or nil
end

---Whether every image pixel covers at least a screen pixel. Only then is an SVG marked as
---pixelated: viewers otherwise blur an image, but in that mode they drop pixels smaller than the
---screen's.
---@param drawing tl.Drawing
---@param zoom number
---@return boolean
local function has_large_pixels(drawing, zoom)
  for _, element in ipairs(drawing.elements) do
    if element.pixels and zoom * element.box.width < SCREEN_PIXEL * #element.pixels[1] then
      return false
    end
  end
  return true
end

---@param drawing tl.Drawing
---@param format string
---@param given table<string, any> page.OPTIONS
---@return string bytes
function page.encode(drawing, format, given)
  local zoom, margin = given.font_size / frame.TICK_SIZE, page.MARGIN
  local width = math.ceil(drawing.width) + 2 * margin
  local left = margin
  if given.width_mm then
    width, margin = given.width_mm * POINTS_PER_MM / zoom, TIGHT_MARGIN
    drawing = fitted(drawing, width - 2 * margin) --[[@as tl.Drawing]]
    if not drawing then
      errors.raise(
        "it does not fit in %g mm with text of %g points; take fewer columns or smaller text",
        given.width_mm,
        given.font_size
      )
    end
    left = (width - drawing.width) / 2
  end
  local canvas = Canvas.new()
  canvas:paste(drawing.elements, left, margin)
  local pieces = core.encode_page({
    width = zoom * width,
    height = zoom * (math.ceil(drawing.height) + 2 * margin),
    zoom = zoom,
    format = format,
    dpi = given.dpi,
  }, canvas.elements)
  if format == "svg" and has_large_pixels(drawing, zoom) then -- cairo leaves this out
    pieces[1] = pieces[1]:gsub("<svg ", '<svg style="image-rendering:pixelated" ', 1)
  end
  return table.concat(pieces)
end

return page
