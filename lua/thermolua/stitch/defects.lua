-- The shots' defects as one list. Pieces that overlap or meet are one defect, which is measured
-- anew.
local Groups = require "thermolua.image.groups"
local core = require "thermolua.core"
local layout = require "thermolua.stitch.layout"
local pixels = require "thermolua.image.pixels"
local rectangle = require "thermolua.util.rectangle"

local defects = {}

-- Pieces meet if they come this close, since an outline may stop just short of its frame's edge.
local MEETING_PX = 3

-- Beyond this, what one shot outlines and another does not is no flare but a layer that one missed.
local FLARE_PX = 6

---@alias tl.Piece { defect: tl.Defect, tile: tl.Tile }

---One shot's labels, counted on from `before`, and the whole's, in a rectangle that has room for
---the neighbours that its pieces may meet.
---@param tile tl.Tile
---@param canvas tl.Tensor
---@param before integer
---@return tl.Tensor own
---@return tl.Tensor view of the canvas
local function with_margin(tile, canvas, before)
  local area = rectangle.widened(tile.area, MEETING_PX, canvas)
  local view = rectangle.view(canvas, area)
  local own, labels = pixels.constant(view, 0), layout.fitted(tile, tile.found.labels)
  local inner = { x = tile.area.x - area.x + 1, y = tile.area.y - area.y + 1 }
  inner.width, inner.height = tile.area.width, tile.area.height
  rectangle.view(own, inner):assign(labels:gt(0) * (labels + before))
  return own, view
end

---@param whole tl.Layout
---@return tl.Tensor labels k on piece k; where pieces overlap, the last
---@return tl.Piece[]
---@return tl.Groups
local function gather(whole)
  local canvas, pieces, groups = pixels.constant(whole.covered, 0), {}, Groups.new()
  for _, tile in ipairs(whole.tiles) do
    local own, view = with_margin(tile, canvas, #pieces)
    local meeting = own * core.dilate(view:gt(0), MEETING_PX)
    for _, region in ipairs(core.labelled_defects(meeting)) do
      groups:join(region.label, view, core.dilate(own:eq(region.label), MEETING_PX))
    end
    view:assign(view:maximum(own))
    for _, defect in ipairs(tile.found.defects) do
      pieces[#pieces + 1] = { defect = defect, tile = tile }
    end
  end
  return canvas, pieces, groups
end

---@param pieces tl.Piece[]
---@param groups tl.Groups
---@return tl.Piece[][] joined the strongest first, and so within each
---@return integer[] ids for each piece, its place among those
local function ranked(pieces, groups)
  local order, joined, places, ids = {}, {}, {}, {}
  for index in ipairs(pieces) do
    order[index] = index
  end
  local function strength(index)
    return pieces[index].defect.score / pieces[index].tile.found.threshold
  end
  table.sort(order, function(a, b)
    return strength(a) > strength(b) or (strength(a) == strength(b) and a < b)
  end)
  for _, index in ipairs(order) do
    local first = groups:first(index)
    places[first] = places[first] or #joined + 1
    ids[index], joined[places[first]] = places[first], joined[places[first]] or {}
    table.insert(joined[ids[index]], pieces[index])
  end
  return joined, ids
end

---The depth is that of the shallowest piece among those that show most of the defect: a sliver at a
---frame's edge has no core to fit, and of stacked layers the top one counts.
---@param pieces tl.Piece[]
---@return tl.Defect
local function best_depth(pieces)
  local largest, best = 0, nil
  for _, piece in ipairs(pieces) do
    largest = math.max(largest, piece.defect.area_mm2)
  end
  for _, piece in ipairs(pieces) do
    local own = piece.defect
    local is_better = not best or (own.depth_mm or math.huge) < (best.depth_mm or math.huge)
    best = own.area_mm2 >= largest / 2 and is_better and own or best
  end
  return best --[[@as tl.Defect]]
end

---@param region tl.Region
---@param pieces tl.Piece[]
---@param whole tl.Layout
---@param threshold number
---@return tl.Defect
local function described(region, pieces, whole, threshold)
  local defect = region --[[@as table]]
  local strongest, deepest, seen, is_cut = pieces[1], best_depth(pieces), {}, false
  defect.id, defect.label, defect.shots = region.label, nil, {}
  defect.score = strongest.defect.score * threshold / strongest.tile.found.threshold
  defect.scale_px, defect.kind = strongest.defect.scale_px, strongest.defect.kind
  for _, name in ipairs { "depth_mm", "depth_error_mm", "depth_reason", "curve" } do
    defect[name] = deepest[name]
  end
  for _, piece in ipairs(pieces) do
    local number = piece.tile.number
    defect.shots[#defect.shots + 1], seen[number] = not seen[number] and number or nil, true
    is_cut = is_cut or piece.defect.at_border
  end
  table.sort(defect.shots)
  -- What runs out of one frame and shows in no other has not been seen to end.
  defect.at_border = region.at_border or is_cut and #defect.shots == 1
  defect.area_mm2 = region.area_px * whole.pixel_mm ^ 2
  defect.length_mm, defect.width_mm =
    region.length_px * whole.pixel_mm, region.width_px * whole.pixel_mm
  return defect
end

---An outline flares near its frame's edge. So where two shots have found a defect and differ only a
---little on its outline, the one that has the place farther from its edge is believed.
---@param whole tl.Layout
---@param damage tl.Tensor the mask of what any shot calls so
---@return tl.Tensor mask of the flares
local function flares(whole, damage)
  local claims, distances = pixels.constant(damage, 0), pixels.constant(damage, 0)
  for _, tile in ipairs(whole.tiles) do
    local labels = layout.fitted(tile, tile.found.labels)
    local held, own = rectangle.view(claims, tile.area), rectangle.view(distances, tile.area)
    local claim = labels:ge(0) * layout.inwardness(tile.area)
    own:assign(core.where(claim:gt(held), (core.distance_transform(labels:gt(0))), own))
    held:assign(held:maximum(claim))
  end
  local disputed = damage * distances:gt(0)
  local narrow = disputed - core.flood(disputed, disputed * distances:gt(FLARE_PX), true)
  return core.flood(narrow, narrow * core.dilate(damage - disputed, 1), true)
end

---@param whole tl.Layout
---@param joined tl.Mosaic
---@return tl.Tensor labels
---@return tl.Defect[]
function defects.join(whole, joined)
  local canvas, pieces, groups = gather(whole)
  local members, ids = ranked(pieces, groups)
  local labels, shared = pixels.relabel(canvas, ids), {}
  for id, own in ipairs(members) do
    shared[id] = #own > 1 and 1 or 0
  end
  labels = labels * (1 - flares(whole, pixels.relabel(labels, shared)))
  -- Pieces that only meet leave a slit along the seam, which is closed.
  local slit = core.erode(core.dilate(labels:gt(0), MEETING_PX), MEETING_PX)
    * core.dilate(whole.seams, 1)
    * labels:eq(0)
  labels = core.where(joined.inspected, labels + slit * core.dilate(labels, MEETING_PX), -1)
  local list = {}
  for id, region in ipairs(core.measure_regions(labels)) do
    list[id] = described(region, members[id], whole, joined.threshold)
  end
  return labels, list
end

return defects
