local console = require "thermolua.command.console"
local files = require "thermolua.util.files"
local tl = require "thermolua"
local types = require "thermolua.api.types"

---@type tl.Command
return {
  summary = "Apply the decisions that review.html saved, and rewrite the report.",
  details = "The report keeps the automatic result beside each change. Decisions for another "
    .. "recording are refused.",
  example = "thermolua review results/",
  arguments = {
    { "folder", types.path, "what thermolua inspect wrote" },
    {
      "decisions",
      types.path,
      "the saved file; by default the folder's review.json",
      optional = true,
    },
  },
  options = {},
  run = function(given)
    local record, earlier = tl.review(given.folder, given.decisions)
    console.say(record)
    local report = files.join(given.folder, "report.html")
    console.wrote(report .. ", and beside it defects.csv, result.json and review.json", earlier)
  end,
}
