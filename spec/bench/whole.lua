-- Whole commands, and how training uses two cores, on 90 simulated frames of 308 x 212; and a
-- thickness map of a long, large recording.
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local large = require "spec.bench.large"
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

do
  local design = { preset = "sound", frames = 1000, rows = 32, cols = 32, fps = 100 }
  local tile, frames_between =
    large.mirrored(design, bench.small and 2 or 16, bench.small and 3 or 20)
  local long =
    tl.sequence(frames_between(1, #tile), { times = tile.times, pixel_mm = tile.pixel_mm })
  local given, times, map = { material = "cfrp", progress = false }, {}, nil
  for round = 1, ROUNDS do
    collectgarbage()
    times[round] = seconds_of(function()
      map = tl.thickness_map(long, given).images[1]
    end)
  end
  local count, rows, cols = table.unpack(long.frames:shape())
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
