-- The sound part, as the shot itself shows it. Structure is long: a ply drop, a flange or a bay
-- reaches across much of the view. Damage is compact, or it drains. So the sound part is what is
-- left of each span when what drains has been bridged and what is compact has been levelled.
local core = require "thermolua.core"
local images = require "thermolua.image.stacks"
local margins = require "thermolua.model.margins"
local pixels = require "thermolua.image.pixels"
local shots = require "thermolua.model.shot"
local straight = require "thermolua.detect.straight"
local tl = require("thermolua.api").public
local walls = require "thermolua.model.walls"

local structure = {}

-- Structure is at least this share of the part's shorter side long.
local LENGTH_SHARE = 1 / 3

-- Along straight structure it is this many times as long, so that a disbond is levelled with its
-- halo. A longer line would not fit along an edge that the lens has bent.
local ALONG = 1.5

-- An even part varies as a polynomial of this degree.
structure.DEGREE = 4

---@class tl.SoundPart
---@field contrast tl.Tensor [spans, rows, cols]; for an even part, a first guess
---@field doubt tl.Tensor its standard deviations, the shot's own included
---@field base? tl.Tensor|number of an even part: what it is, but for a smooth surface
---@field candidates tl.Tensor the mask of what may be sound; it may be empty
---@field wall tl.Tensor in root seconds
---@field crowded? boolean whether it is known to look as if it were full of small flaws

---Levels compact peaks and pits. A thin region that is long but enclosed is thinning, not
---structure, so a peak stays only if it also holds an anchor.
---@param part tl.Tensor
---@param pad_ups? tl.Tensor the mask of pits that stay however compact they are
---@return fun(stack: tl.Tensor, anchors?: tl.Tensor): tl.Tensor level
---@return tl.Tensor rim the mask of the part's outer edge, which anchors by default
---@return number length in pixels
function structure.leveller(part, pad_ups)
  local body = core.fill_holes(part)
  local length = LENGTH_SHARE * math.min(body:max(1):sum(), body:max(2):sum())
  local beyond = pixels.beyond_frame(part, tl.tensor { 1 })[1]
  local rim = part * (1 - core.erode(body, 1.5)):maximum(beyond:gt(0.1))
  return function(stack, anchors)
    local pits = -core.open_by_extent(stack, part, length, anchors or rim)
    local long = core.open_by_extent(pits, part, length)
    if pad_ups and pad_ups:any() then
      return -long:maximum(core.open_by_extent(pits, part, 0, pad_ups))
    end
    return -long
  end,
    rim,
    length
end

---A first guess at a part that has no structure: a gentle surface through its most ordinary pixels.
---They are first sought where nothing compact stands out, so not even a crowd of defects sets it.
---@param stack tl.Tensor
---@param part tl.Tensor
---@return tl.Tensor
function structure.even(stack, part)
  local mean = images.stacked(stack:mean(1))
  local rest = mean - structure.leveller(part)(mean)
  for degree = 0, 2 do
    local ordinary = pixels.lowest(pixels.blur(rest:abs():sum(1), 2, part), part, 0.4)
    rest = core.remove_surface(stack, ordinary, { degree = degree, stripes = degree == 2 })
  end
  return stack - rest
end

---The thicknesses that count as structure. A bay may be enclosed by ribs or cut short by the
---frame, but it is as thin as the skin that shows elsewhere, and no thinner.
---@param thinness tl.Tensor minus the logarithm of the wall
---@param part tl.Tensor
---@param clear tl.Tensor
---@param pad_ups tl.Tensor
---@return tl.Tensor wall
---@return tl.Tensor anchors
local function zone_walls(thinness, part, clear, pad_ups)
  local level, rim = structure.leveller(part, pad_ups)
  local stack = images.stacked(thinness)
  local skin = pixels.quantile(level(stack)[1], clear, 0.97)
  local plateau = pixels.range(thinness, 3):lt(margins.FINE)
  local anchors = rim:maximum(plateau * (thinness - skin):abs():lt(margins.FINE))
  local cut_short = core.open_by_extent(stack, part, 0, rim)[1]:minimum(skin)
  return 1 / level(stack, anchors)[1]:maximum(cut_short):exp(), anchors
end

---A disbond that runs all along a flange is bridged from the skin beside it, and yet ends cooler
---than that. Damage only holds heat back, so it lies over the thickest zone that it borders on.
---@param shot tl.Shot
---@param damaged tl.Tensor the mask of the damage that is as long as structure
---@param contrast tl.Tensor of the sound part, as bridged
---@param wall tl.Tensor likewise
---@return tl.Tensor contrast
---@return tl.Tensor wall
local function under_disbonds(shot, damaged, contrast, wall)
  local last, sigma_px = shot.contrast[#contrast], shot.sigmas[#contrast]
  local cooler = damaged * (contrast[#contrast] - last):gt(margins.CLEAR * margins.LEAST_CONTRAST)
  local disbonds = core.flood(damaged, core.erode(cooler, sigma_px / 2), true)
  local border = shot.part * core.dilate(disbonds, sigma_px) * (1 - damaged)
  if not border:any() then
    return contrast, wall
  end
  local thickest = pixels.lowest(last, border, 1 / 4)
  return core.where(disbonds, pixels.each(core.frame_spreads(shot.contrast, thickest)), contrast),
    core.where(disbonds, pixels.spread(shot.wall, thickest), wall)
end

---An edge is placed to a small share of its blur, which is that of the heat and of the pixels.
---@param shot tl.Shot
---@param contrast tl.Tensor of the sound part
---@return tl.Tensor doubt of its shape
local function doubt_at_edges(shot, contrast)
  local slopes = pixels.slope(contrast)
  for span, sigma_px in ipairs(shot.sigmas) do
    slopes[span] = pixels.blur(slopes[span], sigma_px / 2, shot.part)
  end
  return slopes * pixels.each(margins.FINE * (shot.sigmas + margins.GRAIN_PX))
end

---@param shot tl.Shot
---@param damaged tl.Tensor the mask of what is known not to be sound
---@param pad_ups tl.Tensor the mask of their middles
---@return tl.SoundPart
function structure.find(shot, damaged, pad_ups)
  local part, count = shot.part, #shot.contrast
  local clear = shots.clear_of(shot, part, damaged)
  -- The cool spots of a row of fasteners would else make the flange between them seem warm.
  local known = pixels.or_else(clear * shot.sure, pixels.or_else(clear, part))
  local level, _, length = structure.leveller(part, pad_ups)
  local both = tl.concat { images.stacked(-shot.wall:log()), shot.contrast }
  local bridged, doubt = core.bridge_holes(both, known)

  local late = level(bridged:slice(1, count + 1, count + 1))
  local uneven = core.remove_surface(late, known, { degree = 2, stripes = false })[1]
  local extremes = pixels.blur(uneven, 2, known):select(known)
  if
    extremes:quantile(0.995) - extremes:quantile(0.005)
    < 2 * margins.LEAST_CONTRAST + shot.noise.deviations[count]
  then
    return {
      contrast = structure.even(bridged:slice(1, 2, count + 1), part),
      doubt = shot.doubt,
      base = 0,
      candidates = clear,
      wall = pixels.constant(part, (pixels.spread(shot.wall, known))),
    }
  end

  local beside = shot.sure * (1 - core.dilate(damaged, shot.sigmas[count] / 2))
  local angle = straight.direction(shot.contrast[count], beside)
  if angle then
    bridged, doubt = core.bridge_holes(both, known, angle)
    bridged = straight.level(shot, bridged, angle, ALONG * length)
  end
  local wall, anchors = zone_walls(bridged[1], part, known, pad_ups)
  local contrast = level(bridged:slice(1, 2, count + 1), anchors)
  -- Levelling cuts the tops off the grain too, which would leave all of the residual a little warm.
  -- That is measured where it cut off least, since damage may cover most of the part.
  local cut_off = shot.contrast - contrast
  local quiet = pixels.lowest(pixels.blur(cut_off:abs():sum(1), 2 * margins.GRAIN_PX), known, 1 / 2)
  contrast = contrast + pixels.each(core.frame_spreads(cut_off, quiet))
  -- Round damage the bridge is a guess, but one thing is sure: a halo is not cool.
  contrast = core.where(1 - clear - damaged, contrast:minimum(shot.contrast), contrast)
  local long_damage = core.open_by_extent(images.stacked(damaged), part, length)[1]
  contrast, wall = under_disbonds(shot, long_damage, contrast, wall)
  local expected = walls.predict(shot.table, wall, shot.sigmas, part)
  local levelling = images.map((expected - level(expected, anchors)):abs(), core.dilate, 3)
  local variance = shot.doubt ^ 2
    + (doubt:slice(1, 2, count + 1) * (1 - damaged) / 2) ^ 2
    + doubt_at_edges(shot, contrast) ^ 2
    + (pixels.blur(levelling, 2) / 2) ^ 2
  return { contrast = contrast, doubt = variance:sqrt(), candidates = clear, wall = wall }
end

return structure
