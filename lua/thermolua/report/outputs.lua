-- The files of an inspection, which tl.inspect and tl.review both write as one set.
local files = require "thermolua.util.files"
local inspection = require "thermolua.report.inspection"
local results = require "thermolua.util.results"
local tl = require("thermolua.api").public

local outputs = {}

outputs.NAMES = {
  "report.html",
  "review.html",
  "defects.csv",
  "map.png",
  "map.tif",
  "indications.tif",
  "depth_mm.tif",
  "thickness_mm.tif",
  "result.json",
}

---@param folder string
---@param recording string its fingerprint
---@param overwrite? boolean
---@return tl.ResultSet
function outputs.set(folder, recording, overwrite)
  return {
    folder = folder,
    names = outputs.NAMES,
    format = inspection.FORMAT,
    recordings = { recording },
    overwrite = overwrite,
    reviewed = true,
  }
end

---defects.csv: the columns of a detection's table, and then what an inspection adds.
---@param record tl.Inspection
---@param found tl.Detection
---@return string
function outputs.listing(record, found)
  local columns = { table.unpack(found:table().columns) }
  for _, key in ipairs { "x_mm", "y_mm", "spacing_mm", "review", "verdict" } do
    columns[#columns + 1] = { key = key }
  end
  return tl.table(columns, record.defects):format "csv"
end

---@param set tl.ResultSet
---@param contents table<string, string> by the file's name
---@param images? table<string, tl.Tensor> likewise
---@return string? earlier the folder to which earlier results were moved
function outputs.write(set, contents, images)
  return results.write(set, function(draft_of)
    for name, content in pairs(contents) do
      files.write_text(draft_of(files.join(set.folder, name)), content)
    end
    for name, image in pairs(images or {}) do
      tl.save(draft_of(files.join(set.folder, name)), image)
    end
  end)
end

return outputs
