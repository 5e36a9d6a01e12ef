-- What is left of the surface's texture in the later spans. One share that lasts and one rate of
-- spreading do not describe a real surface: its fine grain may last while its blotches spread, and
-- the lens blurs both. So each octave of the first image is given, in each span, the weight that
-- the picture itself shows.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local imprint = {}

-- The blurs at which the octaves end. Anything coarser cannot be told from structure.
local OCTAVES_PX = { 1, 2, 4, 8 }
local COARSEST_PX = OCTAVES_PX[#OCTAVES_PX]

---@param seen tl.Surface
---@return tl.Tensor [octaves, rows, cols] of the texture, in which marks have no part
local function octaves_of(seen)
  local plain = seen.part * (1 - core.dilate(seen.marks, 1))
  local texture, octaves = plain * (seen.first / seen.trend):log(), {}
  local finer = texture
  for index, sigma_px in ipairs(OCTAVES_PX) do
    local coarser = pixels.blur(texture, sigma_px)
    octaves[index], finer = finer - coarser, coarser
  end
  return tl.stack(octaves)
end

---Least squares, in which a weight is held near 0 as far as what stays unexplained could have made
---it by chance. That is most so for a coarse octave, of which a frame holds few samples.
---@param terms tl.Tensor [octaves, rows, cols]
---@param detail tl.Tensor [spans, rows, cols]
---@param count number of the pixels that are not 0 in those
---@return tl.Tensor [spans, octaves]
local function weights_of(terms, detail, count)
  local normal, sums = pixels.products(terms, terms), pixels.products(detail, terms)
  local squares = (detail * detail):sum(3):sum(2)
  local ridge = tl.eye(#terms) * 4 * math.pi * (tl.tensor(OCTAVES_PX) / margins.ROUGH) ^ 2
  local weights = 0 * sums
  for span = 1, #detail do
    for _ = 1, 3 do -- Each round leaves less unexplained.
      local unexplained = math.max(squares[span] - (weights[span] * sums[span]):sum(), 0) / count
      local variance = unexplained + margins.LEAST_NOISE ^ 2
      weights[span] = tl.linalg.solve(normal + variance * ridge, sums[span])
    end
  end
  return weights
end

---@param ratios tl.Tensor [spans, rows, cols], the rises over what the surface predicts
---@param seen tl.Surface
---@param usable tl.Tensor the mask of where to measure
---@return tl.Tensor ratios without the imprint
function imprint.remove(ratios, seen, usable)
  local function detail_of(stack)
    return stack - pixels.blur(stack, COARSEST_PX, usable)
  end
  local octaves, detail = octaves_of(seen), detail_of(ratios:maximum(1e-3):log())
  -- Defects and the edges of structure are left out.
  local busy = pixels.blur((detail * detail):sum(1), COARSEST_PX / 2, usable)
  local calm = usable * busy:le(2 * pixels.spread(busy, usable))
  local weights = weights_of(detail_of(octaves) * calm, detail * calm, calm:sum())
  return ratios / pixels.mix(weights, octaves):exp()
end

return imprint
