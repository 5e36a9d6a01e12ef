-- The report's sections on what is not damage: zones, features, and what the search covered.
local html = require "thermolua.report.html"
local pictures = require "thermolua.report.pictures"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public

local sections = {}

local MOST_FEATURES = 30

---@param found tl.Detection|tl.Inspection
---@return tl.Column
function sections.area_column(found)
  return found.pixel_mm and { key = "area_mm2", title = "Area (mm²)", decimals = 1 }
    or { key = "area_px", title = "Area (px)" }
end

---@param found tl.Detection
---@return string
local function zone_table(found)
  local rows = {}
  for index, zone in ipairs(found.zones) do
    rows[index] = {
      id = zone.id,
      thickness_mm = zone.thickness_mm or "not known",
      area_px = zone.area_px,
      area_mm2 = zone.area_mm2,
      share = 100 * zone.area_px / found.info.inspected_px,
    }
  end
  return tl.table({
    { key = "id", title = "Zone" },
    { key = "thickness_mm", title = "Thickness (mm)", decimals = 2 },
    sections.area_column(found),
    { key = "share", title = "Share (%)", decimals = 0 },
  }, rows):format "html"
end

---@param found tl.Detection
---@return string
function sections.zones(found)
  if #found.zones == 0 then
    return ""
  end
  local maps = pictures.millimetres(found)
  local absent = found.info.diffusivity and "no back wall shows, and no depth is resolved."
    or "they need the frame rate, and the diffusivity, the material or the thickness."
  local listing = html.wrap("div", { html.text("h3", "Sound structure"), zone_table(found) })
  return html.section("Depth and thickness", {
    maps[1] and html.pair(maps) or html.note("There are no maps in millimetres: " .. absent),
    html.pair { listing, #found.zones > 1 and pictures.zones(found) or nil },
  })
end

---@param found tl.Detection
---@return string
function sections.features(found)
  if #found.features == 0 then
    return ""
  end
  local rest = #found.features - MOST_FEATURES
  local listing = tl.table({
    { key = "id", title = "Feature" },
    { key = "kind", title = "Kind" },
    { key = "x", title = "x (px)", decimals = 1 },
    { key = "y", title = "y (px)", decimals = 1 },
    sections.area_column(found),
  }, table.move(found.features, 1, MOST_FEATURES, 1, {}))
  return html.section("Features", {
    html.note "Seen, and not taken for damage. The thermogram has their outlines and numbers.",
    html.pair { listing:format "html" },
    rest > 0 and html.note(("%d more are in result.json."):format(rest)) or nil,
  })
end

---@param found tl.Detection
---@return string
local function detectable_table(found)
  local unit = found.pixel_mm and "mm" or "px"
  local depths = { html.text("td", "Depth (mm)") }
  local sizes = { html.text("td", ("Smallest diameter (%s)"):format(unit)) }
  for index, row in ipairs(found.info.detectable) do
    local size = row["diameter_" .. unit]
    depths[index + 1] = html.text('td class="number"', text.number("%.2f", row.depth_mm))
    sizes[index + 1] = html.text('td class="number"', size and text.number("%.1f", size) or "none")
  end
  local listing = html.wrap("table", { html.wrap("tr", depths), html.wrap("tr", sizes) })
  return html.wrap('div class="wide"', listing)
end

---The two ends of the table of smallest defects, since a reach alone would promise too much.
---@param detectable tl.Detectable[]
---@return string
local function smallest_in_words(detectable)
  local function depth(row)
    return text.number("%.1f", row.depth_mm) .. " mm"
  end
  local function size(row)
    return text.number("%.1f", row.diameter_mm or row.diameter_px)
      .. (row.diameter_mm and " mm" or " px")
  end
  local last = 0
  while detectable[last + 1] and detectable[last + 1].diameter_px do
    last = last + 1
  end
  if last == 0 then
    return " A thin delamination may have been missed, whatever its size."
  end
  local first, deepest = detectable[1], detectable[last]
  local words = " A thin delamination would have shown from %s across at a depth of %s, "
    .. "and from %s across at %s; a deeper one may have been missed."
  return words:format(size(first), depth(first), size(deepest), depth(deepest))
end

---What the search covers, in two sentences.
---@param info table<string, any> a detection's
---@return string? words nil where the search had no model of the part
function sections.extent(info)
  if not info.inspected_share then
    return nil
  end
  local depth = info.reach_mm
      and ("with a reach of %s mm"):format(text.number("%.1f", info.reach_mm))
    or "to a depth that is not known in millimetres"
  -- The share is rounded down, so that 100% means all of it.
  local share = math.floor(100 * math.min(info.inspected_share, 1))
  return ("The search covers %d%% of the part, %s."):format(share, depth)
    .. (info.detectable and smallest_in_words(info.detectable) or "")
end

---@param found tl.Detection
---@return string
function sections.coverage(found)
  local info = found.info
  local area = ("%d of the frame's %d pixels"):format(info.inspected_px, found.labels:count())
  local reach = info.reach_mm
    and ("%s mm: how deep a wide gap would have shown, in a part that thick"):format(
      text.number("%.1f", info.reach_mm)
    )
  local parts = { html.facts { { "inspected", area }, { "reach", reach or "not known" } } }
  if info.detectable then
    parts[2] = detectable_table(found)
    parts[3] = html.note(
      "The smallest round delamination of 0.001 m²K/W (about 25 µm of air) that would have been "
        .. "found nine times in ten, on nine tenths of the part. It is calculated from this shot's "
        .. "noise, not measured on known defects. A tighter or smaller one may have been missed, "
        .. 'and at "none" one of any size.'
    )
  end
  return html.wrap('div class="whole"', html.section("What the search covers", parts))
end

return sections
