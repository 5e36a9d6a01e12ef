-- What tl.changes returns: a list, which can also be printed, tabulated and drawn.
local Picture = require "thermolua.plot.picture"
local Canvas = require "thermolua.plot.canvas"
local colors = require "thermolua.plot.colors"
local core = require "thermolua.core"
local figures = require "thermolua.plot.figure"
local image_panel = require "thermolua.plot.image_panel"
local remarks = require "thermolua.util.remarks"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local topic = require("thermolua.api").topic "detection"
local types = require "thermolua.api.types"

---@class tl.Change
---@field id integer its place in the list, and its number in the picture
---@field status "new"|"grown"|"same"|"gone"|"unknown"
---@field x number its centre, in the later inspection's pixels
---@field y number
---@field before integer[] the earlier defects' ids; several if they have grown together
---@field after integer[] the later ones'
---@field growth_mm? number of a damage that both show
---@field length_before_mm? number
---@field length_mm? number
---@field area_before_mm2? number
---@field area_mm2? number
---@field remark? string why it is unknown, or what else bears on it

local result = {}

---In the order of the list, with their colours, which are of Okabe and Ito's set.
result.STATUSES = {
  { name = "new", color = 0xcc79a7 },
  { name = "grown", color = 0xd55e00 },
  { name = "unknown", color = 0xf0e442 },
  { name = "same", color = 0x56b4e9 },
  { name = "gone", color = 0x009e73 },
}

local SOUND, EARLIER_PART, KEY_LINE = 0xf4f4f4, 0xf5c9a3, 15

---@type tl.Column[]
local COLUMNS = {
  { key = "id" },
  { key = "status" },
  { key = "x", decimals = 1 },
  { key = "y", decimals = 1 },
  { key = "growth_mm", decimals = 1 },
  { key = "length_before_mm", decimals = 1 },
  { key = "length_mm", decimals = 1 },
  { key = "area_before_mm2", decimals = 0 },
  { key = "area_mm2", decimals = 0 },
}

---"1 new, 2 same"
---@param changes tl.Changes
---@return string
local function headline(changes)
  local parts = {}
  for _, status in ipairs(result.STATUSES) do
    local count = 0
    for _, change in ipairs(changes) do
      count = count + (change.status == status.name and 1 or 0)
    end
    parts[#parts + 1] = count > 0 and ("%d %s"):format(count, status.name) or nil
  end
  return parts[1] and table.concat(parts, ", ") or "no indication in either inspection"
end

---@param changes tl.Changes
---@return string
local function summary(changes)
  local lines = { "CHANGES: " .. headline(changes) }
  lines[2] = #changes > 0 and tostring(tl.table(COLUMNS, { table.unpack(changes) })) or nil
  for _, remark in
    ipairs(remarks.group(changes, function(change)
      return change.remark
    end))
  do
    lines[#lines + 1] =
      text.wrap(("%s: %s"):format(table.concat(remark.ids, ", "), remark.text), 96, "  ")
  end
  for _, note in ipairs(changes.notes) do
    lines[#lines + 1] = text.wrap("note: " .. text.line(note), 96, "  ")
  end
  return table.concat(lines, "\n")
end

local Changes = topic.class {
  name = "tl.Changes",
  variable = "changes",
  label = "a list of changes",
  summary = "A list with one tl.Change for each damage, whose `status` says what became of it.",
  fields = {
    { "notes", "string[]", "what bears on the whole comparison" },
    {
      "alignment",
      "{ x_mm: number, y_mm: number, turn: number, pairs: integer }",
      "how far the part had moved and turned (in degrees), and how many things showed that",
    },
    { "tolerance_mm", "number", "the growth above which a damage counts as grown" },
    {
      "labels",
      "tl.Tensor",
      "in the later pixels: k on change k, then or now; -1 not inspected now",
    },
    { "labels_before", "tl.Tensor", "likewise, of the earlier damage alone" },
    { "pixel_mm", "number", "of those pixels" },
  },
  tostring = summary,
}
result.Changes = Changes

Changes.define {
  name = "table",
  summary = "The changes as a table, to print or to save.",
  returns = { { "tl.Table", "one row for each" } },
  example = 'tl.changes(tl.detect(seq), tl.detect(seq)):table():save "changes.csv"',
  run = function(changes)
    local rows, columns = {}, { table.unpack(COLUMNS) }
    for index, change in ipairs(changes) do
      rows[index] = {
        before = table.concat(change.before, " "),
        after = table.concat(change.after, " "),
        remark = change.remark,
      }
      for _, column in ipairs(COLUMNS) do
        rows[index][column.key] = change[column.key]
      end
    end
    return tl.table(table.move({ "before", "after", "remark" }, 1, 3, #columns + 1, columns), rows)
  end,
}

---Each pixel's colour, as 0xRRGGBB; NaN where nothing was inspected.
---@param changes tl.Changes
---@return tl.Tensor
local function painted(changes)
  local by_name, now, before = {}, { 0 / 0, SOUND }, { 0, 0 }
  for _, status in ipairs(result.STATUSES) do
    by_name[status.name] = status.color
  end
  for id, change in ipairs(changes) do
    now[id + 2], before[id + 2] = by_name[change.status], change.status == "grown" and 1 or 0
  end
  local function looked_up(list, labels)
    return tl.tensor(list):take(1, (labels + 2):flatten()):reshape(labels:shape())
  end
  return core.where(
    looked_up(before, changes.labels_before),
    EARLIER_PART,
    looked_up(now, changes.labels)
  )
end

---A drawing with the key to the colours on its right.
---@param drawing tl.Drawing
---@return tl.Drawing
local function with_key(drawing)
  local entries = { table.unpack(result.STATUSES) }
  table.insert(entries, 3, { name = "as it was before", color = EARLIER_PART })
  entries[#entries + 1] = { name = "not inspected", color = colors.missing() }
  local canvas, left, style, widest = Canvas.new(), drawing.width + 12, { size = 8.5 }, 0
  canvas:paste(drawing.elements, 0, 0)
  for index, entry in ipairs(entries) do
    local y = 14 + index * KEY_LINE
    canvas:fill(Canvas.corners { x = left, y = y - 4.5, width = 9, height = 9 }, entry.color)
    canvas:text(entry.name, left + 13, y, style)
    widest = math.max(widest, Canvas.measure(entry.name, style))
  end
  return {
    width = left + 13 + widest,
    height = math.max(drawing.height, 24 + #entries * KEY_LINE),
    side = drawing.side,
    elements = canvas.elements,
    preview = drawing.preview,
    scaled = function(factor)
      return with_key(drawing.scaled(factor))
    end,
  }
end

Changes.define {
  name = "plot",
  summary = "The later inspection's frame, with each damage numbered and coloured by its status.",
  options = {
    figures.TITLE,
    { "size", types.number(48, 2000), "the picture's longer side in points" },
  },
  returns = figures.RETURNS,
  example = 'tl.changes(tl.detect(seq), tl.detect(seq)):plot():save "changes.png"',
  run = function(changes, given)
    local packed, channels = painted(changes), {}
    for index, unit in ipairs { 0x10000, 0x100, 1 } do
      channels[index] = (packed / unit):floor() - (packed / unit / 256):floor() * 256
    end
    local look = { range = { 0, 255 }, percentile = 0, labels = changes.labels }
    local picture = Picture.new(channels, look, Picture.overlay_of(changes.labels))
    local title = given.title == nil and "Changes: " .. headline(changes) or given.title or nil
    local style = {
      title = title,
      size = given.size,
      axes = true,
      numbered = true,
      pixel_mm = changes.pixel_mm,
    }
    return figures.new(with_key(image_panel(picture, style)), title)
  end,
}

return result
