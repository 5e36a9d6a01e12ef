-- Our side of both cases of KPCT. tau is twice the median squared distance, a sixteenth of the
-- default and so harder for landmarks. Both sides are handed it, and we still find that median.
local bench = require "spec.bench.support"
local tl = require "thermolua"

local kpct_case = {}

function kpct_case.run(seq, folder, solver)
  local tau = tl.load(folder .. "/tau.npy")[1]
  return tl.kpct(seq, { tau = tau, solver = solver, prepare = false, progress = false })
end

function kpct_case.make(folder, frames, rows, cols)
  local seq = bench.save_plate(folder, frames, rows, cols)
  local usual = tl.kpct(seq, { prepare = false, progress = false }).options.tau
  tl.save(folder .. "/tau.npy", tl.tensor { usual / 16 })
  return seq
end

-- The FLOPs are those of the last fit and its scores alone.
function kpct_case.start(folder)
  local seq = bench.load_plate(folder)
  local frames, rows, cols = table.unpack(seq.frames:shape())
  return function()
    local result = kpct_case.run(seq, folder)
    local rank = result.info.landmarks
    return result.images, rank and rows * cols * (rank * (4 * frames + rank) + (rank + frames) ^ 2)
  end
end

-- The least correlation among the components whose eigenvalue is 5% clear of its neighbours'.
-- The last one's lower neighbour is not known, so it is left out.
function kpct_case.clear_correlation(images, exact)
  local values, least = (exact:to "float64" ^ 2):sum(3):sum(2), 1
  for c = 1, #exact - 1 do
    if (c == 1 or values[c - 1] >= 1.05 * values[c]) and values[c + 1] <= 0.95 * values[c] then
      least = math.min(least, bench.correlation(images[c], exact[c]))
    end
  end
  return least
end

return kpct_case
