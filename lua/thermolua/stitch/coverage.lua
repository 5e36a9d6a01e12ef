-- What the shots cover together: no more than the weakest of them, and with the doubts of all.
local layout = require "thermolua.stitch.layout"
local record = require "thermolua.util.record"
local remarks = require "thermolua.util.remarks"
local text = require "thermolua.util.text"

local coverage = {}

---The least of the shots' values; nil unless each has one.
---@param whole tl.Layout
---@param name string
---@return number? least
---@return tl.Tile? tile that has it
function coverage.least(whole, name)
  local least
  for _, tile in ipairs(whole.tiles) do
    if not tile.found.info[name] then
      return nil
    end
    least = least and least.found.info[name] <= tile.found.info[name] and least or tile
  end
  return least.found.info[name], least
end

---A shot's smallest diameter at the first of its depths that is no less, or else at its last.
---@param rows tl.Detectable[]
---@param depth_mm number
---@return number diameter_mm infinite if none would have shown
local function diameter_at(rows, depth_mm)
  for index, row in ipairs(rows) do
    if row.depth_mm >= 0.97 * depth_mm or index == #rows then
      return row.diameter_mm or math.huge
    end
  end
  return math.huge
end

---@param whole tl.Layout
---@param weakest tl.Tile the one with the least reach, whose depths are listed
---@return tl.Detectable[]
local function detectable(whole, weakest)
  local list = {}
  for index, row in ipairs(weakest.found.info.detectable) do
    local mm = 0
    for _, tile in ipairs(whole.tiles) do
      mm = math.max(mm, diameter_at(tile.found.info.detectable, row.depth_mm))
    end
    list[index] = record { depth_mm = row.depth_mm }
    if mm < math.huge then
      list[index].diameter_mm, list[index].diameter_px = mm, mm / whole.pixel_mm
    end
  end
  return record(list)
end

---Each sentence once, with the shots that it is of.
---@param whole tl.Layout
---@param sentences_of fun(info: table): string[]
---@return string[]
local function by_shot(whole, sentences_of)
  local shots, list = {}, {}
  for id, tile in ipairs(whole.tiles) do
    shots[id] = { id = id, sentences = sentences_of(tile.found.info) }
  end
  local groups = remarks.group(shots, function(shot)
    return table.unpack(shot.sentences)
  end)
  for index, group in ipairs(groups) do
    local which = (#group.ids > 1 and "shots " or "shot ") .. table.concat(group.ids, ", ")
    list[index] = ("%s: %s"):format(which, group.text)
  end
  return list
end

---@param info table a shot's
---@return string[]
local function other_notes_of(info)
  local is_doubt, list = {}, {}
  for _, doubt in ipairs(info.doubts) do
    is_doubt[doubt] = true
  end
  for _, note in ipairs(info.notes) do
    list[#list + 1] = not is_doubt[note] and note or nil
  end
  return list
end

---@param list any[]
---@param more any[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---@param whole tl.Layout
---@param labels tl.Tensor the whole's
---@param seam_doubts string[]
---@return table info
function coverage.info(whole, labels, seam_doubts)
  local info = {
    doubts = by_shot(whole, function(own)
      return own.doubts
    end),
    notes = {},
    shots = {},
    origin_mm = record(whole.origin_mm),
  }
  append(info.doubts, seam_doubts)
  local gap_px = layout.gaps(whole):sum()
  if gap_px > 0 then
    info.doubts[#info.doubts + 1] = text.number("%.0f", math.ceil(gap_px * whole.pixel_mm ^ 2))
      .. " mm² between the shots are in none of them, and were not inspected; let the shots overlap"
  end
  append(info.notes, info.doubts)
  append(info.notes, by_shot(whole, other_notes_of))
  for id, tile in ipairs(whole.tiles) do
    info.shots[id] =
      record { x_mm = tile.x_mm, y_mm = tile.y_mm, area = tile.area, info = tile.found.info }
    info.notes[#info.notes + 1] = tile.moved_mm
      and ("shot %d was moved by %s mm in x and %s mm in y, to fit what the overlap shows"):format(
        id,
        text.number("%.1f", tile.moved_mm[1]),
        text.number("%.1f", tile.moved_mm[2])
      )
  end
  local reach_mm, weakest = coverage.least(whole, "reach_mm")
  local share = coverage.least(whole, "inspected_share")
  info.inspected_px, info.sound_px = math.floor(labels:ge(0):sum()), math.floor(labels:eq(0):sum())
  info.inspected_share = share and share * info.inspected_px / (info.inspected_px + gap_px)
  info.reach_mm, info.detectable = reach_mm, weakest and detectable(whole, weakest)
  info.diffusivity = coverage.least(whole, "diffusivity")
  info.scales_px = whole.tiles[1].found.info.scales_px
  return record(info)
end

return coverage
