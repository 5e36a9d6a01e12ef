-- How time and memory grow, with default options and preparation. Each call has a process of its
-- own, which is this script with the arguments METHOD RECORDING.
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local json = require "dkjson"
local tl = require "thermolua"

local METHODS, FPS = { "pct", "kpct", "mlt", "tsr", "ppt", "detect" }, 30

local function measure_here(method, path)
  local idle = bench.memory "VmRSS"
  local seq = tl.sequence(tl.load(path), { fps = FPS })
  local start = core.clock()
  tl[method](seq, { progress = false })
  return { seconds = core.clock() - start, bytes = bench.memory "VmHWM" - idle }
end

-- Each method on a simulated plate of this size, with a flash. Also gives the recording's bytes.
local function measure_all(frames, rows, cols)
  if bench.small then
    frames, rows, cols = math.min(frames, 200), rows // 4, cols // 4
  end
  io.stderr:write(("%d frames of %d x %d\n"):format(frames, cols, rows))
  local path, found = bench.folder .. "/frames.npy", {}
  local design = { preset = "random", frames = frames, rows = rows, cols = cols, fps = FPS }
  design.pixel_mm, design.progress = 180 / cols, false
  tl.save(path, tl.simulate(design).frames)
  collectgarbage()
  for _, method in ipairs(METHODS) do
    found[method] = bench.measure { "lua5.4", "spec/bench/scale.lua", method, path }
  end
  return found, 4 * frames * rows * cols
end

if arg[1] then
  print(json.encode(measure_here(arg[1], arg[2])))
  return
end

local usual, tenfold = measure_all(90, 212, 308), measure_all(90, 670, 974)
local long, long_bytes = measure_all(2000, 512, 512)
local rows = {}
for index, method in ipairs(METHODS) do
  rows[index] = {
    method = method,
    usual = usual[method].seconds,
    time = tenfold[method].seconds / usual[method].seconds,
    memory = tenfold[method].bytes / usual[method].bytes,
    long = long[method].seconds,
    size = long[method].bytes / long_bytes,
  }
end
print(tl.table(
  {
    "method",
    { key = "usual", title = "A, s", decimals = 2 },
    { key = "time", title = "B / A, time", decimals = 1 },
    { key = "memory", title = "B / A, memory", decimals = 1 },
    { key = "long", title = "C, s", decimals = 1 },
    { key = "size", title = "C, memory / size", decimals = 2 },
  },
  rows,
  {
    notes = {
      "A: 90 frames of 308 x 212. B: ten times the pixels. C: 2,000 frames of 512 x 512.",
      "The plates are simulated. Memory is the peak, with the recording and its prepared copy.",
      bench.small and "With --small, sides are a quarter of that and C has 200 frames." or nil,
    },
  }
))
