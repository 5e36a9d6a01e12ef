-- Simulated recordings of a camera's size. A small plate is mirrored again and again in its edges,
-- which no heat crosses, and each pixel gets noise of its own.
local tl = require "thermolua"

local large = {}

local PIECE = 100 -- frames that are made at once

-- The plate, and a function that gives a run of the large frames.
function large.mirrored(design, down, across)
  for _, name in ipairs { "noise_k", "fixed_pattern_k", "stripes_k", "quantisation_k" } do
    design[name] = 0
  end
  design.thickness_mm, design.progress = 2, false
  local tile = tl.simulate(design)
  local function mirrored(side, times)
    local places = tl.arange(times * side) - 1
    return side + 0.5 - (places % (2 * side) - side + 0.5):abs()
  end
  local rows, cols = mirrored(design.rows, down), mirrored(design.cols, across)
  return tile,
    function(first, last)
      local frames = tile.frames:slice(1, first, last):take(3, cols):take(2, rows)
      for index, frame in ipairs(frames) do
        frames[index] = frame + 0.02 * tl.randn(frame:shape(), { seed = first - 1 + index })
      end
      return frames
    end
end

-- Writes such frames as one NPY file, without holding them all.
function large.save_npy(path, count, frames_between)
  local file <close> = assert(io.open(path, "wb"))
  for first = 1, count, PIECE do
    local frames = frames_between(first, math.min(first + PIECE - 1, count))
    if first == 1 then
      local _, rows, cols = table.unpack(frames:shape())
      local header = "{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, %d)}"
      header = header:format(count, rows, cols)
      assert(file:write(("<c8s2"):pack("\x93NUMPY\1", header .. (" "):rep(117 - #header) .. "\n")))
    end
    tl.save(path .. ".piece.npy", frames)
    local piece <close> = assert(io.open(path .. ".piece.npy", "rb"))
    assert(piece:seek("end", -4 * frames:count()))
    assert(file:write(piece:read "a"))
  end
  os.remove(path .. ".piece.npy")
end

return large
