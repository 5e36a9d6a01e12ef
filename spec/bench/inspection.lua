-- The commands inspect and info at the sizes that cameras record. Each run has a process of its
-- own, which is this script with the command's words as its arguments.
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local json = require "dkjson"
local large = require "spec.bench.large"
local lfs = require "lfs"
local tl = require "thermolua"

local ROUNDS, CAP_KIB = tonumber(os.getenv "BENCH_ROUNDS"), 1000000000 // 1024
local OUT = bench.folder .. "/results"

if arg[1] then
  local output = assert(io.stdout)
  io.stdout = assert(io.open("/dev/null", "w")) -- luacheck: ignore 122
  assert(require "thermolua.command"(arg) == 0)
  output:write(json.encode { bytes = bench.memory "VmHWM", cpu = os.clock() })
  return
end

local rows = {}

-- Gives the defects, if the command is inspect.
local function measure(work, words, capped)
  local limit = ('ulimit -v %d && exec "$@"'):format(CAP_KIB)
  local line =
    { "sh", "-c", capped and limit or 'exec "$@"', "-", "lua5.4", arg[0], table.unpack(words) }
  local inspects = words[1] == "inspect"
  for _, word in ipairs(inspects and { "--material", "cfrp", "--out", OUT, "--overwrite" } or {}) do
    line[#line + 1] = word
  end
  local seconds, cpu, bytes = {}, {}, 0
  for round = 1, capped and 1 or ROUNDS do
    local start = core.clock()
    local found = bench.measure(line)
    seconds[round], cpu[round], bytes =
      core.clock() - start, found.cpu, math.max(bytes, found.bytes)
  end
  local defects = inspects and tl.read_inspection(OUT).defects or nil
  rows[#rows + 1] = {
    work = work .. (capped and ", under 1 GB" or ""),
    file = lfs.attributes(words[2], "size") / 1e6,
    first = seconds[1],
    seconds = bench.median(seconds),
    cpu = bench.median(cpu),
    peak = bytes / 1e6,
    found = defects and #defects,
  }
  return defects
end

local TIMES = bench.small and 1 or 4

local function plate(frames)
  local gap = { shape = "circle", x = 70, y = 60, size_mm = 12, depth_mm = 0.8 }
  local design = { frames = frames, fps = frames / 10, rows = 128, cols = 160, pixel_mm = 0.5 }
  design.defects, design.uneven_heating, design.cold_frames = { gap }, 0, frames // 50
  return large.mirrored(design, TIMES, TIMES)
end

local function size_of(frames)
  return ("%d frames of %d x %d"):format(frames, 160 * TIMES, 128 * TIMES)
end

local path = bench.folder .. "/recording.tif"
local long =
  { preset = "sound", rows = 16, cols = 16, frames = 10000, fps = 1000, progress = false }
tl.simulate(long):save(path)
assert(#measure("inspect, 10000 frames of 16 x 16", { "inspect", path }) == 0)

local count = bench.small and 100 or 1000
local tile, frames_between = plate(count)
tl.sequence(frames_between(1, count), { times = tile.times, pixel_mm = tile.pixel_mm }):save(path)
collectgarbage()
local held = measure("inspect, " .. size_of(count), { "inspect", path })
local streamed = measure("inspect, " .. size_of(count), { "inspect", path }, true)
assert(#held == TIMES ^ 2, "each tile has one defect")
for id, defect in ipairs(held) do
  for _, field in ipairs { "x", "y", "area_px", "score", "depth_mm" } do
    assert(defect[field] == streamed[id][field], "the streamed answer differs")
  end
end
os.remove(path)

count, path = bench.small and 200 or 6104, bench.folder .. "/recording.npy"
large.save_npy(path, count, select(2, plate(count)))
collectgarbage()
local flags = { path, "--fps", tostring(count / 10), "--pixel-mm", "0.5" }
measure("info, " .. size_of(count), { "info", table.unpack(flags) }, true)
streamed = measure("inspect, " .. size_of(count), { "inspect", table.unpack(flags) }, true)
assert(#streamed == TIMES ^ 2, "each tile has one defect")

print(tl.table(
  {
    "work",
    { key = "file", title = "file, MB", decimals = 0 },
    { key = "first", title = "first run, s", decimals = 1 },
    { key = "seconds", title = "median, s", decimals = 1 },
    { key = "cpu", title = "CPU, s", decimals = 1 },
    { key = "peak", title = "peak, MB", decimals = 0 },
    { key = "found", title = "defects", decimals = 0 },
  },
  rows,
  {
    notes = { "The plates are simulated. The cap is ulimit -v, and a capped command runs once." },
  }
))
