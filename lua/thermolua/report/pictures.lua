-- The report's pictures of the part. All are of one size, so that they can be held against each
-- other, and each stands in a card with its heading and its caption.
local Picture = require "thermolua.plot.picture"
local core = require "thermolua.core"
local figures = require "thermolua.plot.figure"
local html = require "thermolua.report.html"
local image_panel = require "thermolua.plot.image_panel"
local pixels = require "thermolua.image.pixels"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local wording = require "thermolua.sequence.wording"

local pictures = {}

local SIZE = 252 -- points, so that two fit side by side
local MOST_BYTES = 380000 -- of each; the report as a whole stays under 5 MB

-- More numbers than this would hide the picture.
local MOST_NUMBERS = 60

-- The thermogram is taken this far into the recording: late enough for shallow damage to show, and
-- early enough for the surface's marks.
local THERMOGRAM_SHARE = 0.2

---@param heading string
---@param figure tl.Figure
---@param caption string
---@return string
local function card(heading, figure, caption)
  return html.wrap(
    "div",
    { html.text("h3", heading), html.figure(figure, heading, MOST_BYTES), html.note(caption) }
  )
end

---@param found tl.Detection
---@param image tl.Tensor
---@param style table<string, any> options of tl.plot.image
---@return tl.Figure
local function figure_of(found, image, style)
  style.size, style.pixel_mm = SIZE, found.pixel_mm
  return tl.plot.image(image, style)
end

---@param found tl.Detection
---@param record tl.Inspection
---@return string
function pictures.map(found, record)
  local caption = "Each pixel's distance from the sound part, in units of its noise."
    .. (found.labels:min() < 0 and " Grey pixels were not inspected." or "")
    .. (record.review and " The outlines are those after the review." or "")
  return card(
    "Map of indications",
    found:plot { title = false, size = SIZE, numbered = #record.defects <= MOST_NUMBERS },
    caption
  )
end

---@param found tl.Detection
---@param known tl.Tensor labels to outline in place of the indications
---@return string
function pictures.known(found, known)
  local figure = found:plot { title = false, size = SIZE, labels = known }
  return card("Known defects", figure, "The map, with the known defects outlined and numbered.")
end

---The largest features are painted first, so that they hide none that lies within them.
---@param found tl.Detection
---@return tl.Tensor labels k within the outline of feature k
local function feature_labels(found)
  local labels, features = pixels.constant(found.labels, 0), { table.unpack(found.features) }
  table.sort(features, function(a, b)
    return a.area_px > b.area_px or (a.area_px == b.area_px and a.id < b.id)
  end)
  for _, feature in ipairs(features) do
    local corners = {}
    for index, corner in ipairs(feature.outline) do
      corners[index] = { corner.x, corner.y }
    end
    core.paint_polygon(labels, core.from_table(corners, "float64"), feature.id)
  end
  return labels
end

---@param work tl.InspectionWork
---@return string
function pictures.thermogram(work)
  local seq, found = work.seq, work.found
  local frame = math.ceil(THERMOGRAM_SHARE * #seq.frames)
  local rises = seq.prepared ~= nil and seq.prepared.cold_frames > 0
  local figure = figure_of(found, seq.frames[frame], {
    colormap = "inferno",
    unit = (rises and "rise" or "value")
      .. (seq.unit and (" (%s)"):format(wording.unit(seq.unit)) or ""),
    labels = found.features[1] and feature_labels(found),
    numbered = #found.features <= MOST_NUMBERS,
  })
  local caption = ("One frame, %s%s.%s"):format(
    seq.times and ("at %s s"):format(text.number("%.3g", seq.times[frame])) or "number " .. frame,
    rises and ", less the cold frames" or "",
    found.features[1] and " The outlines are features, which are not damage." or ""
  )
  return card("Thermogram", figure, caption)
end

---Both maps share a scale that starts at the surface, so that a colour means one depth, and a
---uniform part looks uniform.
---@param found tl.Detection
---@return string[] cards none if neither map has a value
function pictures.millimetres(found)
  local deepest = 0
  for _, map in ipairs { found.depth_map, found.thickness_map } do
    local values = core.value_range(map, 0.02)
    deepest = math.max(deepest, values and values.high or 0)
  end
  local function draw(map, unit, labels)
    local range = { 0, 1.1 * deepest }
    return figure_of(
      found,
      map,
      { unit = unit, range = range, labels = labels, numbered = #found.defects <= MOST_NUMBERS }
    )
  end
  return deepest == 0 and {}
    or {
      card(
        "Depth",
        draw(found.depth_map, "depth (mm)", found.labels),
        "To the first reflector: the damage within an outline, and elsewhere the back wall. "
          .. "Grey is not resolved."
      ),
      card(
        "Thickness",
        draw(found.thickness_map, "thickness (mm)"),
        "From each pixel's cooling, so that damage reads as thin. In grey no back wall shows."
      ),
    }
end

---Zones are kinds, not amounts, so they get a key in place of a colour bar.
---@param found tl.Detection with two zones or more
---@return string
function pictures.zones(found)
  local labels, count, key = found.zone_labels, #found.zones, {}
  local look = { colormap = "viridis", range = { 0.5, count + 0.5 }, percentile = 0 }
  local picture = Picture.new({ core.where(labels:gt(0), labels, 0 / 0) }, look)
  local style = { size = SIZE, axes = true, shared = true, pixel_mm = found.pixel_mm }
  local swatches = Picture.new({ tl.arange(count):reshape { 1, count } }, look):pixels()[1]
  for id, color in ipairs(swatches) do
    key[id] = html.swatch(math.floor(color), "Zone " .. id)
  end
  return html.wrap("div", {
    html.text("h3", "Zones"),
    html.figure(figures.new(image_panel(picture, style)), "Zones", MOST_BYTES),
    html.wrap('p class="note"', table.concat(key, ", ") .. ". Hold them against the drawing."),
  })
end

return pictures
