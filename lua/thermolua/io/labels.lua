-- Label images from files, which may hold numbered defects or a black and white mask.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local labels = require "thermolua.image.labels"
local load_array = require "thermolua.io.load"
local topic = require("thermolua.api").topic "recordings"
local types = require "thermolua.api.types"

local WHITES = { [1] = true, [255] = true, [65535] = true }
local FEWEST_GREYS = 8

---A mask is black and white, but for any grey fringe that a paint program gave its edges.
---@param defects tl.LabelledDefect[]
---@return boolean
local function is_mask(defects)
  local white, grey_px = defects[#defects], 0
  for index = 1, #defects - 1 do
    grey_px = grey_px + defects[index].area_px
  end
  return white ~= nil
    and WHITES[white.label] == true
    and (#defects == 1 or #defects > FEWEST_GREYS and grey_px < white.area_px)
end

---@param image tl.Tensor
---@param given { split?: boolean, invert?: boolean, ignore?: number }
---@return tl.Tensor
local function interpret(image, given)
  local ignored = given.ignore and image:lt(0):maximum(image:eq(given.ignore)) or image:lt(0)
  image = core.where(ignored, -1, image)
  local defects = core.labelled_defects(image)
  local mask = is_mask(defects)
  if not (given.split or given.invert or mask and given.split == nil) then
    return image
  end
  local marked = image:gt(mask and image:max() / 2 or 0)
  local rows, cols = table.unpack(image:shape())
  local corners = marked[1][1] + marked[1][cols] + marked[rows][1] + marked[rows][cols]
  if given.invert == nil and corners == 4 and marked:mean() > 0.5 then
    errors.raise "the mask is mostly white; give invert = true if black marks the defects, or false"
  end
  marked = given.invert and core.where(ignored, 0, marked:eq(0)) or marked
  return core.where(ignored, -1, given.split == false and marked or core.components(marked, true))
end

topic.define {
  name = "tl.read_labels",
  summary = "A label image from any file that tl.load reads.",
  details = "A mask of 0 and 1, 255 or 65535 is split into connected defects, numbered from the "
    .. "top. Any other image keeps its numbers.",
  arguments = { { "path", types.path, "the file" } },
  options = {
    { "split", types.boolean, "number the connected parts; by default only for a mask" },
    { "invert", types.boolean, "black marks the defects" },
    {
      "variable",
      types.string,
      "MATLAB, HDF5, NPZ: the array to take, if there are several images",
    },
    { "ignore", types.number(), "the value that marks pixels to leave out" },
  },
  returns = labels.RETURNS,
  example = 'print(tl.read_labels "labels.tif")',
  run = function(path, given)
    local image = load_array(path, { variable = given.variable }, true)
    local shape = image:shape()
    if #shape ~= 2 and not (#shape == 3 and shape[1] == 1) then
      errors.raise("%s: expected one image of labels, got the shape %s", path, errors.shape(shape))
    end
    local ok, found = pcall(interpret, (#shape == 3 and image[1] or image):to "float32", given)
    if not ok then
      errors.raise("%s: %s", path, found)
    end
    files.protect(found, { path })
    return found
  end,
}
