-- review.html: the files of the folder `browser` and an inspection's images, as one offline page.
-- browser/data.js describes the data that the page gets.
local colors = require "thermolua.plot.colors"
local core = require "thermolua.core"
local criteria = require "thermolua.report.verdict.criteria"
local decisions = require "thermolua.report.review.decisions"
local files = require "thermolua.util.files"
local heading = require "thermolua.report.heading"
local identity = require "thermolua.report.identity"
local images = require "thermolua.image.stacks"
local json = require "thermolua.util.json"
local merged = require "thermolua.util.merged"
local options = require "thermolua.api.options"
local text = require "thermolua.util.text"
local tl = require("thermolua.api").public
local views = require "thermolua.report.review.views"

local page = {}

local SOURCES = files.absolute(files.folder_of(debug.getinfo(1, "S").source:sub(2))) .. "browser/"
local SCRIPTS = { "data", "decisions", "viewer", "chart", "player", "panel", "main" }

-- The images share this many bytes, and a larger one is reduced to this many pixels.
local MOST_BYTES, MOST_PIXELS = 21e6, 640 * 512

local SHOWN = {}
for name in
  ([[id x y x_mm y_mm length_px width_px length_mm width_mm area_mm2 depth_mm score kind
  verdict reasons]]):gmatch "%S+"
do
  SHOWN[#SHOWN + 1] = { name }
end

---A page opened from a file cannot import modules, so they are joined, each after those it uses.
---@return string
local function script()
  local parts = {}
  for index, name in ipairs(SCRIPTS) do
    local source = "\n" .. files.read_text(SOURCES .. name .. ".js")
    parts[index] = source:gsub("\nimport [^;]*;", ""):gsub("\nexport ", "\n")
  end
  return table.concat(parts)
end

---@param id string
---@param value any
---@return string element in which no text can end the script
local function data_element(id, value)
  local content = json.encode(value):gsub("<", "\\u003c")
  return ('<script type="application/json" id="%s">%s</script>'):format(id, content)
end

---@param stack tl.Tensor
---@param elements string[] gains one for each image
---@param most_bytes integer of each
---@param step? number
---@return table[] planes
local function pack(stack, elements, most_bytes, step)
  local planes, _, rows, cols = {}, table.unpack(stack:shape())
  for index, packed in ipairs(core.pack_images(stack, most_bytes, step)) do
    local id = "plane-" .. #elements + 1
    elements[#elements + 1] = ('<script type="text/plain" id="%s">%s</script>'):format(
      id,
      packed.text
    )
    planes[index] = { id = id, rows = rows, cols = cols, low = packed.low, step = packed.step }
  end
  return planes
end

---@param stack tl.Tensor
---@return tl.Tensor
local function reduced(stack)
  local _, rows, cols = table.unpack(stack:shape())
  local side, smaller = math.ceil(math.sqrt(rows * cols / MOST_PIXELS)), {}
  if side == 1 then
    return stack
  end
  for index, image in ipairs(stack) do
    smaller[index] = core.resize_image(image, math.ceil(rows / side), math.ceil(cols / side))
  end
  return tl.stack(smaller)
end

---Puts planes in the place of each view's images.
---@param list table[] tl.View
---@param elements string[]
local function pack_views(list, elements)
  local count = 0
  for _, view in ipairs(list) do
    count = count + #view.images
  end
  for _, view in ipairs(list) do
    -- A map in fixed units may be far smoother than what can be told apart in it.
    local step = view.range and (view.range[2] - view.range[1]) / 500
    view.planes = pack(reduced(view.images), elements, math.floor(MOST_BYTES / count), step)
    for index, plane in ipairs(view.planes) do
      plane.name = view.names[index]
    end
    view.images, view.names = nil, nil
    view.colors, view.missing = colors.MAPS[view.colormap], colors.missing(view.colormap)
  end
end

---The mean course of each zone's sound pixels. Without zones, all sound pixels are one.
---@param stack tl.Tensor
---@param found tl.Detection
---@return tl.Tensor zones
---@return table<string, tl.Tensor> curves by zone
local function sound_curves(stack, found)
  local zones, curves = #found.zones > 0 and found.zone_labels or found.labels:ge(0), {}
  for zone = 1, math.max(#found.zones, 1) do
    local sound = zones:eq(zone) * found.labels:eq(0)
    curves[tostring(zone)] = sound:any() and core.sound_curve(stack, 1 - sound) or nil
  end
  return zones, curves
end

---What the page shows of the recording, which takes most of the time to make.
---@class tl.ReviewPictures
---@field fields table<string, any> of the page's data
---@field elements string[] that hold the images

---@param work tl.InspectionWork
---@return tl.ReviewPictures
function page.pictures(work)
  local list, elements = { views.recording(work.digest), table.unpack(views.derived(work)) }, {}
  pack_views(list, elements)
  local zones, curves = sound_curves(work.digest.seq.frames, work.found)
  local prepared, heating = work.seq.prepared, work.seq.excitation
  local fields = {
    views = list,
    labels = pack(images.stacked(work.found.labels), elements, 1 << 30, 1)[1],
    zones = pack(images.stacked(zones), elements, 1 << 30, 1)[1],
    sound = curves,
    timed = work.seq.times ~= nil,
    rises = prepared ~= nil and prepared.cold_frames > 0,
    periodic = heating ~= nil and heating.kind == "periodic",
  }
  return { fields = fields, elements = elements }
end

---@param record tl.Inspection
---@param pictures tl.ReviewPictures
---@return string
function page.new(record, pictures)
  local defects = {}
  for index, defect in ipairs(record.defects) do
    defects[index] = options.pick(SHOWN, defect)
  end
  local data = merged(pictures.fields, {
    format = decisions.FORMAT,
    fingerprints = record.fingerprints,
    title = heading.title(record),
    inspector = record.identity and record.identity.inspector,
    criteria = record.criteria and criteria.describe(record.criteria),
    verdict = record.verdict,
    doubts = record.verdict == "inconclusive" and record.reasons or {},
    notes = record.info.notes,
    pixel_mm = record.pixel_mm,
    datum = identity.datum(record),
    defects = defects,
  })
  local slots = {
    title = text.html(data.title),
    style = "<style>\n" .. files.read_text(SOURCES .. "page.css") .. "</style>",
    data = data_element("applied", false)
      .. data_element("data", data)
      .. table.concat(pictures.elements, "\n"),
    script = '<script type="module">' .. script() .. "</script>",
  }
  return (files.read_text(SOURCES .. "page.html"):gsub("<!%-%- (%l+) %-%->", slots))
end

---The page with the decisions that were applied, so that it shows them on any machine.
---@param markup string
---@param review tl.Review
---@return string
function page.with_review(markup, review)
  return (
    markup:gsub('<script type="application/json" id="applied">.-</script>', function()
      return data_element("applied", review)
    end, 1)
  )
end

return page
