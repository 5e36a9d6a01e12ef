local bench = require "spec.bench.support"
local lfs = require "lfs"
local tl = require "thermolua"

local FRAMES, SIDE = bench.small and 20 or 200, 512
local STACK_MB = 4 * FRAMES * SIDE * SIDE / 1e6

return {
  title = ("reading %d CSV frames of 512 x 512, a stack of %.0f MB"):format(FRAMES, STACK_MB),
  peer = "numpy.loadtxt into one float32 stack",
  make = function(folder)
    local line = ("%.3f"):rep(SIDE, ",") .. "\n" -- as cameras export temperatures
    assert(lfs.mkdir(folder .. "/frames"))
    for frame = 1, FRAMES do
      local file <close> = assert(io.open(("%s/frames/%04d.csv"):format(folder, frame), "w"))
      for _, row in ipairs((tl.randn({ SIDE, SIDE }, { seed = frame }) + 25):totable()) do
        assert(file:write(line:format(table.unpack(row))))
      end
    end
  end,
  start = function(folder)
    return function()
      return tl.read(folder .. "/frames", { progress = false }).frames
    end
  end,
  judge = function(ours, theirs)
    local largest = (ours - theirs):abs():max()
    return largest == 0, ("the values differ by at most %g"):format(largest)
  end,
}
