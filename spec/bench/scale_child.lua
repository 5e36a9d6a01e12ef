-- One measurement for scale.lua, on the plate that it saved.
--   lua5.4 spec/bench/scale_child.lua method NAME | command WORDS | kernel
local bench = require "spec.bench.support"
local core = require "thermolua.core"
local json = require "dkjson"
local lfs = require "lfs"
local tl = require "thermolua"

local MOST_REPEATS, ENOUGH_SECONDS = 7, 3
local SAMPLED_ROWS, PIXELS_AT_ONCE = 1024, 4096

local FEW_STEPS = bench.small and 10 or nil
local NEEDED = { thickness_map = { material = "cfrp" }, diffusivity_map = { thickness_mm = 2 } }

local MEASURES = {}

-- The memory is that of the first call, with its images built. The time is the median call's.
function MEASURES.method(name)
  local seq, given = tl.read "plate.tif", NEEDED[name] or {}
  given.progress, given.steps = false, name:find "^g" and FEW_STEPS or nil
  local times, spent, peak = {}, 0, nil
  while #times < MOST_REPEATS and spent < ENOUGH_SECONDS do
    collectgarbage()
    local start = core.clock()
    local result = tl[name](seq, given)
    times[#times + 1] = core.clock() - start
    peak = peak or result.images and bench.memory "VmHWM"
    spent = spent + times[#times]
  end
  return { seconds = bench.median(times), peak = peak }
end

function MEASURES.command(line)
  local words = {}
  if FEW_STEPS and (line:find "method g" or line:find "^compare %S+ %S+$") then
    line = line .. " --steps " .. FEW_STEPS
  end
  for word in line:gmatch "%S+" do
    words[#words + 1] = word
  end
  table.insert(words, 2, "plate.tif")
  local stdout, start = io.stdout, core.clock()
  io.stdout = assert(io.open("/dev/null", "w")) -- luacheck: ignore 122
  assert(require "thermolua.command"(words) == 0)
  io.stdout = stdout -- luacheck: ignore 122
  return { seconds = core.clock() - start, peak = bench.memory "VmHWM" }
end

-- Checks KPCT by its definition, with plain tensor arithmetic in float64 and none of its own code.
-- The residual |H K u - λ u| / λ bounds the relative error of λ.
function MEASURES.kernel()
  local seq = tl.read("plate.tif"):prepare()
  local found = tl.kpct(seq, { progress = false })
  local count = seq.frames[1]:count()
  local frames, images = seq.frames:reshape { #seq, count }, found.images:to "float64"
  images = images:reshape({ #images, count }):transpose()
  local least = frames:min(2):to("float64"):reshape { #seq, 1 }
  local range = frames:max(2):reshape { #seq, 1 } - least
  local function curves(pixels)
    local scaled = (pixels - least) / range
    return scaled - scaled:mean(1)
  end
  local places = (tl.arange(SAMPLED_ROWS) * (math.sqrt(5) - 1) / 2 % 1 * count):floor() + 1
  local rows = curves(frames:take(2, places)):transpose()
  local row_squares, products = (rows ^ 2):sum(2):reshape { SAMPLED_ROWS, 1 }, 0
  for first = 1, count, PIXELS_AT_ONCE do
    local last = math.min(first + PIXELS_AT_ONCE - 1, count)
    local others = curves(frames:slice(2, first, last))
    local distances = row_squares + (others ^ 2):sum(1) - 2 * rows:matmul(others)
    products = products
      + (distances / -found.options.tau):exp():matmul(images:slice(1, first, last))
  end
  local values = tl.tensor(found.info.eigenvalues)
  local errors = products - images:take(1, places) * values
  local residual = (errors:std(1) / images:std(1) / values):max()
  return { residual = residual, note = found.info.notes[1], peak = bench.memory "VmHWM" }
end

assert(lfs.chdir(bench.folder))
print(json.encode(MEASURES[arg[1]](arg[2])))
