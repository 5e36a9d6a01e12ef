-- Whole commands, and how training uses two cores, on 90 simulated frames of 308 x 212.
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
