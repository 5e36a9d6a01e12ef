-- What the benchmarks share: their settings, child processes, memory, and checks of images.
local json = require "dkjson"
local tl = require "thermolua"

local bench = {
  folder = assert(os.getenv "BENCH_FOLDER", "run this through spec/bench/run"),
  small = os.getenv "BENCH_SIZE" == "small",
}

tl.threads(tonumber(os.getenv "BENCH_THREADS"))

-- Runs a list of words, and decodes the JSON that it prints.
function bench.measure(words)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  local pipe = assert(io.popen(table.concat(quoted, " ")))
  local printed = pipe:read "a"
  assert(pipe:close(), "failed: " .. table.concat(words, " "))
  return assert(json.decode(printed))
end

-- Bytes of this process: "VmRSS" now, or "VmHWM" at most.
function bench.memory(field)
  local status <close> = assert(io.open "/proc/self/status")
  return 1024 * tonumber(status:read("a"):match(field .. ":%s*(%d+)"))
end

function bench.forget_peak_memory()
  local file <close> = assert(io.open("/proc/self/clear_refs", "w"))
  assert(file:write "5")
end

function bench.median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

-- Simulates a preset, by default specimen1, at this size, and saves it as frames.npy.
function bench.save_plate(folder, frames, rows, cols, preset)
  local design = { frames = frames, rows = rows, cols = cols, cold_frames = 0 }
  design.preset = preset or "specimen1"
  if bench.small then
    design.rows, design.cols = rows // 3, cols // 3
  end
  design.pixel_mm, design.progress = 180 / design.cols, false
  local seq = tl.simulate(design)
  tl.save(folder .. "/frames.npy", seq.frames)
  return seq
end

function bench.load_plate(folder)
  return tl.sequence(tl.load(folder .. "/frames.npy"))
end

-- The size of the correlation, since a component's sign means nothing.
function bench.correlation(a, b)
  a, b = a:to "float64" - a:mean(), b:to "float64" - b:mean()
  return math.abs((a * b):mean() / (a:std() * b:std()))
end

-- A case's `judge` for stacks of images that should be the same but for sign and scale.
function bench.same_images(ours, theirs)
  local least = 1
  for index = 1, #ours do
    local found = bench.correlation(ours[index], theirs[index])
    least = found >= least and least or found
  end
  return least >= 0.999, ("images correlate at %.5f or more"):format(least)
end

-- The largest relative error of the eigenvalues that kernel components stand for.
function bench.eigenvalue_error(images, exact)
  local function variances(stack)
    return (stack:to "float64" ^ 2):sum(3):sum(2)
  end
  return (variances(images) / variances(exact) - 1):abs():max()
end

return bench
