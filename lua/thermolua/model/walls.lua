-- Each pixel as a plate with nothing behind it: how far away its back wall seems to be.
local core = require "thermolua.core"
local layers = require "thermolua.model.layers"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local plate = require "thermolua.model.plate"
local tl = require("thermolua.api").public

local walls = {}

-- A wall is read off when it has added this share to the rise.
walls.CONTRAST = 0.15

-- Heat comes back from a reflector over about half of the time, so its picture is blurred by this
-- share of how far heat has spread in all.
walls.BLUR_SHARE = 0.6

-- The lengths in a table of curves go up by this factor.
local STEP = 1.03
walls.STEP = STEP

---@class tl.WallTable
---@field curves tl.Tensor [walls, spans], over the curve of a half-space; the thinnest first
---@field falling tl.Tensor the same, but not lower for a thin plate that has lost its heat
---@field thinnest number in root seconds

---@param timing tl.Timing
---@param sound tl.Layers
---@return tl.WallTable
function walls.tabulate(timing, sound)
  local deep, plates = plate.half_space(timing, sound), {}
  local thinnest = math.sqrt(timing.mean_ages[1]) / 2
  for entry = 0, math.ceil(math.log(deep.wall / thinnest, STEP)) do
    plates[entry + 1] = layers.with(deep, { wall = thinnest * STEP ^ entry })
  end
  local curves, shown = layers.ratios(timing, plates, deep), 2
  while shown < #curves and curves[shown]:max() > 1 + margins.LEAST_CONTRAST / 4 do
    shown = shown + 1
  end
  curves = curves:slice(1, 1, shown)
  local falling = curves:clone()
  for entry = shown - 1, 1, -1 do
    falling[entry] = falling[entry]:maximum(falling[entry + 1])
  end
  return { curves = curves, falling = falling, thinnest = thinnest }
end

---@param table tl.WallTable
---@param contrast tl.Tensor [spans, rows, cols], the logarithm of the rise over a half-space's
---@param noise tl.Tensor [spans], its standard deviations
---@return tl.Tensor wall in root seconds; the table's last where none shows
---@return tl.Tensor error relative
function walls.read(table, contrast, noise)
  local entries, errors =
    core.read_crossings(contrast:exp(), table.falling, noise, 1 + walls.CONTRAST)
  return table.thinnest * (entries * math.log(STEP)):exp(), errors * math.log(STEP)
end

---The furthest wall that would add this share to the rise in some span.
---@param table tl.WallTable
---@param contrast number|tl.Tensor or a share for each span
---@return number
function walls.reach(table, contrast)
  return table.thinnest * STEP ^ math.max(table.falling:ge(1 + contrast):max(2):sum() - 1, 0)
end

---@param table tl.WallTable
---@param wall tl.Tensor an image
---@return tl.Tensor [spans, rows, cols], the rise over a half-space's with no sideways flow
function walls.curves(table, wall)
  return core.table_curves((wall / table.thinnest):log() / math.log(STEP), table.curves)
end

---The contrast of a part whose walls are these. The rise is the heat over the capacity that it has
---reached, and it is that capacity which sideways flow evens out.
---@param table tl.WallTable
---@param wall tl.Tensor
---@param sigmas tl.Tensor [spans], how far heat has spread, in pixels
---@param part tl.Tensor
---@param first? integer the span to begin with
---@return tl.Tensor [spans, rows, cols]
function walls.predict(table, wall, sigmas, part, first)
  local capacity = 1 / walls.curves(table, wall):slice(1, first or 1, #sigmas)
  for span = 1, #capacity do
    local sigma_px = walls.BLUR_SHARE * sigmas[span + (first or 1) - 1]
    capacity[span] = tl.where(part, pixels.blur(capacity[span], sigma_px, part), capacity[span])
  end
  return -capacity:log()
end

return walls
