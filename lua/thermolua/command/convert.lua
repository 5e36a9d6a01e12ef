local console = require "thermolua.command.console"
local recording = require "thermolua.command.recording"
local text = require "thermolua.util.text"
local types = require "thermolua.api.types"

---@type tl.Command
return {
  summary = "Write a recording, or a part of it, as TIFF, NPY or MAT.",
  details = "It is cropped (--crop) and cut (--frames) first, then prepared, then binned.",
  example = "thermolua convert plate.tif --crop 5,5,40,30 --frames 1,20 --out part.tif",
  arguments = { recording.ARGUMENT },
  options = {
    { "out", recording.TARGET, "the file to write", required = true },
    { "prepare", types.boolean, "prepare it as the methods would", default = false },
    { "bin_pixels", types.integer(1), "average blocks of this side", default = 1 },
    { "bin_frames", types.integer(1), "average this many frames into one", default = 1 },
  },
  passes = { recording.PREPARING, recording.FLAGS },
  run = function(given)
    local seq = recording.prepared(given)
    if given.bin_pixels > 1 or given.bin_frames > 1 then
      seq = seq:bin { pixels = given.bin_pixels, frames = given.bin_frames }
    end
    seq:save(given.out)
    console.say(("Wrote %s, a %s"):format(text.line(given.out), seq))
  end,
}
