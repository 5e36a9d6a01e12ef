-- What tl.detect returns.
local Result = require "thermolua.result"
local topic = require("thermolua.api").topic "detection"

---@class tl.Defect
---@field id integer its value in `labels`, and its place in the list
---@field x number the column of its centre
---@field y number the row of its centre
---@field area_px integer
---@field area_mm2? number millimetres are there when the pixel size is known
---@field length_px number its extent along its long axis
---@field width_px number its extent across that axis
---@field length_mm? number
---@field width_mm? number
---@field angle number of the long axis, in degrees from the x axis toward the y axis; -90 to 90
---@field outline { x: number, y: number }[] the corners of a polygon along its pixels' edges
---@field score number its strength in units of the sound area's noise; above the threshold
---@field at_border boolean it touches the edge of the frame or of the mask, and may go on beyond
---@field depth_mm? number
---@field depth_error_mm? number one standard deviation
---@field depth_reason? string why the depth is not resolved
---@field curve? tl.DefectCurve absent where detection started from a method's images

---Mean values in each frame, as vectors.
---@class tl.DefectCurve
---@field times? tl.Tensor seconds
---@field defect tl.Tensor over the defect's core
---@field sound tl.Tensor over a sound ring round it

return topic.class {
  name = "tl.Detection",
  variable = "found",
  label = "a detection",
  summary = "The defects found in a recording, and the map that shows them.",
  parent = Result,
  fields = {
    { "map", "tl.Tensor", "[rows, cols], in units of the sound area's noise; also images[1]" },
    { "labels", "tl.Tensor", "[rows, cols]: 0 sound, k defect k, -1 not inspected" },
    { "threshold", "number", "the score that the false-alarm rate demands" },
    { "defects", "tl.Defect[]", "the strongest first" },
  },
}
