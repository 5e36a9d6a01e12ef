-- The evidence for KPCT's default tau: the best all-defect SNR of six images, against tau as a
-- multiple of the median squared distance.
--   examples/shell lua5.4 spec/bench/kpct_tau.lua [RECORDING LABELS]
local tl = require "thermolua"

local DEFAULT_FACTOR, FACTORS = 2, { 1, 2, 4, 8, 32 }

local columns, rows, mean = { "recording" }, {}, { recording = "geometric mean" }
for index, factor in ipairs(FACTORS) do
  columns[index + 1] = { key = "x" .. factor, title = factor .. " x", decimals = 2 }
end

local function add(name, seq, labels)
  seq = seq:prepare()
  local median, row = tl.kpct(seq).options.tau / DEFAULT_FACTOR, { recording = name }
  for _, factor in ipairs(FACTORS) do
    row["x" .. factor] = tl.metrics.best(tl.kpct(seq, { tau = factor * median }), labels).all.value
  end
  rows[#rows + 1] = row
end

local function add_plate(preset, seed)
  local seq, truth = tl.simulate { preset = preset, seed = seed }
  add(("%s, seed %d (simulated)"):format(preset, seed), seq, truth.labels)
end

if arg[1] then
  add(arg[1], tl.read(arg[1]), tl.read_labels(arg[2]))
end
add_plate("specimen1", 1)
add_plate("specimen2", 1)
for seed = 1, 6 do
  add_plate("random", seed)
end

for _, factor in ipairs(FACTORS) do
  local key = "x" .. factor
  mean[key] = 1
  for _, row in ipairs(rows) do
    mean[key] = mean[key] * row[key] ^ (1 / #rows)
  end
end
rows[#rows + 1] = mean
print(tl.table(columns, rows))
