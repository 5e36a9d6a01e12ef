-- The figure of a result, and saving a result.
local Detection = require "thermolua.detection.result"
local Result = require "thermolua.result"
local api = require "thermolua.api"
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local figures = require "thermolua.plot.figure"
local files = require "thermolua.files"
local images = require "thermolua.plot.images"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

local results = {}

local MOST_SHOWN, SELECTION = 12, 6

---@type tl.Parameter[]
results.OPTIONS = options.join(images.OPTIONS, {
  { "images", types.list(types.integer(1)), "which to draw; by default all, or 6 of more than 12" },
  { "numbered", types.boolean, "write each defect's number beside it; by default for a detection" },
  figures.COLUMNS,
})

---All of a few; of many, a selection that is densest at the start, where most happens: cooling is
---fastest there, and components are strongest.
---@param count integer
---@return integer[]
function results.selection(count)
  local chosen = { 1 }
  for place = 2, count > MOST_SHOWN and SELECTION or count do
    local index = count > MOST_SHOWN and 1 + (count - 1) * ((place - 1) / (SELECTION - 1)) ^ 2
    chosen[place] = math.max(chosen[place - 1] + 1, math.floor((index or 0) + 0.5))
  end
  return chosen
end

---"GKPCT of plate.tif"
---@param result tl.Result
---@return string
local function title_of(result)
  local paths = result.source and result.source.paths or {}
  local name = #paths == 1 and paths[1]:match "([^/]+)/*$"
  local method = result.method == "detect" and "Defects" or result.method:upper()
  return name and ("%s: %s"):format(method, name) or method
end

---A detection's map is drawn against its threshold, so that a sound plate looks quiet and a strong
---defect does not hide the weak ones.
---@param found tl.Detection
---@param style table<string, any> gains what the user did not choose
---@return tl.Tensor map not finite where nothing was inspected
local function style_detection(found, style)
  local values = core.value_range(found.map, 0.005) or { low = 0, most = 0 }
  local weakest = found.defects[#found.defects] or { score = 0 }
  local limit = math.max(5 * found.threshold, 3 * weakest.score)
  local top = math.max(1.5 * found.threshold, math.min(values.most, limit))
  style.range = style.range or { math.min(values.low, 0), top }
  style.labels, style.unit = style.labels or found.labels, style.unit or "noise units"
  style.numbered = style.numbered ~= false
  return found.map / (1 - found.labels:lt(0))
end

---@param result tl.Result
---@param given table<string, any>
---@return tl.Figure
function results.figure(result, given)
  local all_names = types.check(types.list(types.string), result.names, "the result's names")
  local list, names = {}, {}
  for place, index in ipairs(given.images or results.selection(#all_names)) do
    list[place], names[place] = result:image(index), all_names[index]
  end
  local style, title = options.pick(images.OPTIONS, given), title_of(result)
  if Detection.type.accept(result) then
    list = {
      style_detection(result --[[@as tl.Detection]], style),
    }
  end
  if #list == 1 then
    style.title = given.title == nil and title .. (#all_names > 1 and ", " .. names[1] or "")
      or given.title
    style.pixel_mm = result.pixel_mm
    return images.image(list[1], style)
  end
  local part = #list < #all_names and (" (%d of %d images)"):format(#list, #all_names) or ""
  style.title = given.title == nil and title .. part or given.title
  style.names, style.columns = names, given.columns
  return images.sheet(list, style)
end

Result.define {
  name = "plot",
  summary = "The result's images as a figure. A detection's defects are outlined and numbered.",
  options = results.OPTIONS,
  returns = figures.RETURNS,
  example = 'tl.pct(seq):plot({ images = { 2, 3 }, colormap = "jet" }):save "pct.svg"',
  run = results.figure,
}

local NUMBERS = types.choice("tif", "tiff", "npy")

Result.define {
  name = "save",
  summary = "Writes a figure (.png, .svg, .pdf), or all the images as numbers (.tif, .npy).",
  details = "The options shape a figure, and have no bearing on numbers.",
  arguments = { { "path", types.path, "its ending chooses the format" } },
  options = options.join(results.OPTIONS, { figures.DPI }),
  example = 'local r = tl.pct(seq)\nr:save("pct.png", { labels = labels })\nr:save "pct.tif"',
  run = function(result, path, given)
    local format = files.extension(path)
    if NUMBERS.accept(format) then
      api.public.save(path, result.images)
    elseif figures.FORMAT.accept(format) then
      results.figure(result, given):save(path, { dpi = given.dpi })
    else
      errors.raise(
        "%s: a result is saved as .png, .svg or .pdf, or as numbers in .tif or .npy",
        path
      )
    end
  end,
}

return results
