-- Runs the named cases, or all. Each side is timed in a new process in each round, after one call
-- that warms it up and gives its answer and its peak memory.
--
-- cases/NAME.lua returns a table:
--   title, peer                 the work and the other side, in a few words
--   make(folder)                writes the input of both sides; smaller if bench.small
--   start(folder)               loads it and returns the function to time, which gives its answer
--                               as a tensor, and may give its FLOPs as a second result
--   judge(ours, theirs, folder) returns whether the answers agree, and a few words on how well
-- cases/NAME.py has start(folder), likewise, with a pathlib.Path and a NumPy array.
local bench = require "spec.bench.support"
local lfs = require "lfs"
local tl = require "thermolua"

local ROUNDS, PEAK = tonumber(os.getenv "BENCH_ROUNDS"), tonumber(os.getenv "BENCH_PEAK")

local function case_names()
  local all, known = {}, {}
  for file in lfs.dir "spec/bench/cases" do
    local name = file:match "^(.+)%.lua$"
    if name then
      all[#all + 1], known[name] = name, true
    end
  end
  table.sort(all)
  for _, name in ipairs(arg) do
    if not known[name] then
      io.stderr:write(("no case '%s'; there are %s\n"):format(name, table.concat(all, ", ")))
      os.exit(2)
    end
  end
  return #arg > 0 and arg or all
end

local function megabytes(side)
  return ("%.0f (+%.0f)"):format(side.peak / 1e6, side.added / 1e6)
end

local function run_case(name)
  local case, folder = require("spec.bench.cases." .. name), bench.folder .. "/" .. name
  assert(lfs.mkdir(folder))
  case.make(folder)
  local our_times, peer_times, ratios, ours, peer = {}, {}, {}, nil, nil
  for round = 1, ROUNDS do
    io.stderr:write(("%s, round %d of %d\n"):format(name, round, ROUNDS))
    peer = bench.measure { os.getenv "BENCH_PYTHON", "spec/bench/peer.py", name, folder }
    ours = bench.measure { "lua5.4", "spec/bench/ours.lua", name, folder }
    our_times[round], peer_times[round] = ours.seconds, peer.seconds
    ratios[round] = peer.seconds / ours.seconds
  end
  local agrees, how =
    case.judge(tl.load(folder .. "/ours.npy"), tl.load(folder .. "/peer.npy"), folder)
  local seconds = bench.median(our_times)
  local row = {
    case = name,
    peer_ms = 1e3 * bench.median(peer_times),
    our_ms = 1e3 * seconds,
    ratio = bench.median(ratios),
    peer_mb = megabytes(peer),
    our_mb = megabytes(ours),
    share = ours.flops and 100 * ours.flops / seconds / PEAK,
    answers = agrees and "agree" or "DIFFER",
  }
  return row, ("%s: %s, against %s; %s."):format(name, case.title, case.peer, how)
end

local rows, all_agree = {}, true
local notes = { "MB: the peak of the process, and in brackets what the work added to it." }
for index, name in ipairs(case_names()) do
  rows[index], notes[index + 1] = run_case(name)
  all_agree = all_agree and rows[index].answers == "agree"
end

local title = ("With %s; the measured peak is %.0f GFLOP/s in float32"):format(
  tl.simd(),
  PEAK / 1e9
)
print(tl.table({
  "case",
  { key = "peer_ms", title = "peer, ms", decimals = 1 },
  { key = "our_ms", title = "ours, ms", decimals = 1 },
  { key = "ratio", decimals = 1 },
  { key = "peer_mb", title = "peer, MB" },
  { key = "our_mb", title = "ours, MB" },
  { key = "share", title = "% of peak", decimals = 0 },
  "answers",
}, rows, { title = title, notes = notes }))
os.exit(all_agree)
