-- Times our side of a case in a process of its own, as peer.py does the other.
--   lua5.4 spec/bench/ours.lua CASE FOLDER
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local json = require "dkjson"
local tl = require "thermolua"

local MOST_REPEATS, ENOUGH_SECONDS = 15, 1.5

local name, folder = ...
local work = require("spec.bench.cases." .. name).start(folder)
collectgarbage()
bench.forget_peak_memory()
local before = bench.memory "VmRSS"
local answer, flops = work()
local peak = bench.memory "VmHWM"
tl.save(folder .. "/ours.npy", answer)

local times, spent = {}, 0
while #times < MOST_REPEATS and spent < ENOUGH_SECONDS do
  collectgarbage()
  local start = core.clock()
  work()
  times[#times + 1] = core.clock() - start
  spent = spent + times[#times]
end
print(
  json.encode { seconds = bench.median(times), peak = peak, added = peak - before, flops = flops }
)
