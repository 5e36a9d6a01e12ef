-- What is left of the surface's texture in the later spans. One share that lasts and one rate of
-- spreading do not describe a real surface: its fine grain may last while its blotches spread, and
-- the lens blurs both. So each octave of the first image is given, in each span, the weight that
-- the picture itself shows.
local core = require "thermolua.core"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local imprint = {}

-- The octaves end at this blur. Anything coarser has too few samples to be told from structure.
local COARSEST_PX = 8

---@param seen tl.Surface
---@return tl.Tensor [octaves, rows, cols] of the texture, in which marks have no part
local function octaves_of(seen)
  local plain = seen.part * (1 - core.dilate(seen.marks, 1))
  local finer, octaves, sigma_px = plain * (seen.first / seen.trend):log(), {}, 1
  local texture = finer
  while sigma_px <= COARSEST_PX do
    local coarser = pixels.blur(texture, sigma_px)
    octaves[#octaves + 1], finer, sigma_px = finer - coarser, coarser, 2 * sigma_px
  end
  return tl.stack(octaves)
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
  local terms = detail_of(octaves) * calm
  local normal = pixels.products(terms, terms)
  normal = normal + calm:sum() * margins.LEAST_NOISE ^ 2 * tl.eye(#terms)
  local weights = tl.linalg.solve(normal, pixels.products(terms, detail))
  return ratios / pixels.mix(weights:transpose(1, 2), octaves):exp()
end

return imprint
