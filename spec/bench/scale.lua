-- How time and memory grow, with default options and preparation. Each figure comes from a process
-- of its own, which runs scale_child.lua.
local bench = require "spec.bench.support"
local methods = require "thermolua.methods"
local tl = require "thermolua"

local SIZES = {
  usual = { frames = 90, rows = 212, cols = 308 },
  wide = { frames = 90, rows = 670, cols = 974 },
  long = { frames = 900, rows = 212, cols = 308 },
  large = { frames = 1000, rows = 512, cols = 640 },
}

-- The others' time is mostly that of the training, which does not depend on the number of frames.
local ON_EVERY_SIZE = { pct = true, kpct = true, mlt = true, tsr = true, ppt = true, detect = true }

local COMMANDS = {
  "analyze --method kpct --out results",
  "analyze --method gkpct --out results",
  "analyze --method tsr --labels labels.npy --out results",
  "compare --labels labels.npy",
  "compare --labels labels.npy --methods pct,tsr,contrast,dac,ppt,hos",
  "sweep --labels labels.npy --method gmlt --generated 20,80",
  "convert --prepare --out prepared.tif",
  "inspect --material cfrp --out inspected",
  "info",
}

-- Simulates a plate with defects, under a flash unless told otherwise.
local function save_plate(size, excitation)
  local design = { preset = "random", fps = 30, excitation = excitation, progress = false }
  design.frames = bench.small and size.frames // 3 or size.frames
  design.rows = bench.small and size.rows // 4 or size.rows
  design.cols = bench.small and size.cols // 4 or size.cols
  design.pixel_mm = 180 / design.cols
  io.stderr:write(("%d frames of %d x %d\n"):format(design.frames, design.cols, design.rows))
  local seq, truth = tl.simulate(design)
  seq:save(bench.folder .. "/plate.tif")
  tl.save(bench.folder .. "/labels.npy", truth.labels)
  return 4 * seq.frames:count()
end

local function measure(bytes, ...)
  collectgarbage()
  local found = bench.measure { "lua5.4", "spec/bench/scale_child.lua", ... }
  found.memory = found.peak / bytes
  return found
end

local function measure_methods(bytes, all)
  local found = {}
  for _, name in ipairs(methods.names) do
    if ON_EVERY_SIZE[name] or all and name ~= "lockin" then
      found[name] = measure(bytes, "method", name)
    end
  end
  return found
end

local usual = measure_methods(save_plate(SIZES.usual), true)
local wide = measure_methods(save_plate(SIZES.wide))
local long_bytes = save_plate(SIZES.long)
local long, commands = measure_methods(long_bytes, true), {}
for index, words in ipairs(COMMANDS) do
  commands[index] = measure(long_bytes, "command", words)
  commands[index].command = "thermolua " .. words
end
local WAVE = { kind = "periodic", hz = 2.5 }
usual.lockin = measure(save_plate(SIZES.usual, WAVE), "method", "lockin")
long.lockin = measure(save_plate(SIZES.long, WAVE), "method", "lockin")
local large_bytes = save_plate(SIZES.large)
local large, kernel = measure_methods(large_bytes), measure(large_bytes, "kernel")

local rows = {}
for index, name in ipairs(methods.names) do
  rows[index] = {
    method = name,
    usual = usual[name].seconds,
    wide = wide[name] and wide[name].seconds / usual[name].seconds,
    long = long[name].seconds / usual[name].seconds,
    long_memory = long[name].memory,
    large = large[name] and large[name].seconds,
    large_memory = large[name] and large[name].memory,
  }
end
local notes = {
  "A: 90 frames of 308 x 212. B: ten times the pixels. C: ten times the frames.",
  "D: 1,000 frames of 640 x 512. The plates are simulated.",
  "Memory is the peak of the whole process, over the recording's size in float32.",
  ("KPCT of D: on sampled rows of the true kernel, the largest residual is %.2f%%%s."):format(
    100 * kernel.residual,
    kernel.note and "; " .. kernel.note or ""
  ),
  bench.small and "With --small, sides are a quarter of that, and frames a third." or nil,
}
print(tl.table({
  "method",
  { key = "usual", title = "A, s", decimals = 3 },
  { key = "wide", title = "B / A", decimals = 1 },
  { key = "long", title = "C / A", decimals = 1 },
  { key = "long_memory", title = "C, memory", decimals = 2 },
  { key = "large", title = "D, s", decimals = 1 },
  { key = "large_memory", title = "D, memory", decimals = 2 },
}, rows, { notes = notes }))
print(tl.table({
  "command",
  { key = "seconds", title = "C, s", decimals = 1 },
  { key = "memory", title = "C, memory", decimals = 2 },
}, commands))
os.exit(kernel.residual <= 0.01)
