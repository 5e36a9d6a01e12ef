-- The figure of a result, and saving a result.
local Result = require "thermolua.result"
local api = require "thermolua.api"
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

---@param result tl.Result
---@param given table<string, any>
---@return tl.Figure
function results.figure(result, given)
  local stack = types.check(types.stack, result.images, "the result's images")
  local chosen = given.images or results.selection(#stack)
  local list, names = {}, {}
  for place, index in ipairs(chosen) do
    list[place] = stack[types.check(types.integer(1, #stack), index, "each of images")]
    names[place] = result.names[index] or tostring(index)
  end
  local style = options.pick(images.OPTIONS, given)
  local own_labels = rawget(result, "labels")
  if own_labels then
    style.labels, style.numbered = given.labels or own_labels, given.numbered ~= false
    style.unit = given.unit or "noise units"
  end
  local part = not given.images
    and #chosen < #stack
    and (" (%d of %d images)"):format(#list, #stack)
  style.title = given.title or title_of(result) .. (part or "")
  if #list == 1 then
    style.title = given.title or #stack > 1 and style.title .. ", " .. names[1] or style.title
    style.pixel_mm = result.pixel_mm
    return images.image(list[1], style)
  end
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
