-- Whole commands, and how training uses two cores, on 90 simulated frames of 308 x 212; and a
-- thickness map of a long, large recording.
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local tl = require "thermolua"

local ROUNDS = tonumber(os.getenv "BENCH_ROUNDS")

local seq = bench.save_plate(bench.folder, 90, 212, 308)
seq:save(bench.folder .. "/plate.tif")

local function seconds_of(work, ...)
  local start = core.clock()
  work(...)
  return core.clock() - start
end

local function command(words)
  local line = 'cd "$BENCH_FOLDER" && thermolua %s plate.tif --out results >/dev/null 2>&1'
  assert(os.execute(line:format(words)))
end

for _, words in ipairs {
  "analyze --method gkpct",
  "analyze --method gmlt",
  "inspect --material cfrp",
} do
  local times = {}
  for round = 1, ROUNDS do
    times[round] = seconds_of(command, words)
  end
  print(("thermolua %s: %.2f s"):format(words, bench.median(times)))
end

-- A small sound plate, mirrored again and again in its edges, which no heat crosses. Each pixel
-- gets noise of its own.
local function large_recording(count, down, across)
  local side = 32
  local tile = tl.simulate {
    preset = "sound",
    thickness_mm = 2,
    frames = count,
    rows = side,
    cols = side,
    fps = 100,
    noise_k = 0,
    fixed_pattern_k = 0,
    stripes_k = 0,
    quantisation_k = 0,
    progress = false,
  }
  local function mirrored(times)
    local places = tl.arange(times * side) - 1
    return side + 0.5 - (places % (2 * side) - side + 0.5):abs()
  end
  local frames = tile.frames:take(3, mirrored(across)):take(2, mirrored(down))
  for index = 1, count do
    local frame = frames[index]
    frames[index] = frame + 0.02 * tl.randn(frame:shape(), { seed = index }):to "float32"
  end
  return tl.sequence(frames, { times = tile.times, pixel_mm = tile.pixel_mm })
end

do
  local large = bench.small and large_recording(1000, 2, 3) or large_recording(1000, 16, 20)
  local given, times, map = { material = "cfrp", progress = false }, {}, nil
  for round = 1, ROUNDS do
    collectgarbage()
    times[round] = seconds_of(function()
      map = tl.thickness_map(large, given).images[1]
    end)
  end
  local count, rows, cols = table.unpack(large.frames:shape())
  local line =
    "tl.thickness_map of %d frames of %d x %d, with preparation: %.2f s (2 mm reads %.2f)"
  print(line:format(count, cols, rows, bench.median(times), map:select(map:isfinite()):median()))
end
collectgarbage()

local _, rows, cols = table.unpack(seq.frames:shape())
local gan = tl.sngan.new { rows = rows, cols = cols }

local function train(threads)
  tl.threads(threads)
  return seconds_of(gan.train, gan, seq, { steps = 40, prepare = false, progress = false })
end

-- The neighbour spins until it is killed, or for a minute if this script fails.
local function train_beside_neighbour()
  local neighbour <close> = assert(io.popen "echo $$; exec timeout 60 sh -c 'while :; do :; done'")
  local process, seconds = neighbour:read "n", train(2)
  os.execute("kill " .. process)
  return seconds
end

local gains, slowdowns = {}, {}
for round = 1, 3 * ROUNDS do
  local one = train(1)
  gains[round], slowdowns[round] = one / train(2), train_beside_neighbour() / one
end
print(("Training on two threads is %.2f times as fast as on one"):format(bench.median(gains)))
print(
  ("Beside a busy process it takes %.2f times one thread's time"):format(bench.median(slowdowns))
)
