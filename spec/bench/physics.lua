-- The simulator and depth in docs/validation.md. From the project's root:
--   examples/shell lua5.4 spec/bench/physics.lua
local closed_forms = require "spec.simulate.closed_forms"
local exact = require "spec.model.exact"
local tl = require "thermolua"

local FIRST_SEED, PLATES, SPECIMEN_SEEDS = 1001, 30, 9

local function quantile(values, fraction)
  table.sort(values)
  return values[math.ceil(#values * fraction)]
end

local function conduction()
  local resistance = 0
  for _, depth_mm in ipairs { 0.1, 0.5, 1, 2 } do
    for _, value in ipairs { 1e-4, 1e-3, 1 } do
      local case = { depth_mm = depth_mm, resistance = value }
      local defect = { depth_mm = depth_mm, resistance = value }
      resistance = math.max(resistance, exact.one_pixel_error({}, defect, case))
    end
  end
  for _, check in ipairs {
    { "half-space", exact.one_pixel_error({}, nil, { depth_mm = 100 }) },
    { "1 mm plate", exact.one_pixel_error({ thickness_mm = 1 }, nil, { depth_mm = 1 }) },
    { "buried resistance", resistance },
    { "square defect", exact.square_defect_error() },
    { "energy", exact.energy_error() },
  } do
    print(("%-48s largest error %.2g%%"):format(check[1], 100 * check[2]))
  end
  for _, case in ipairs(closed_forms.CASES) do
    print(("%-48s largest error %.2g%%"):format(case[1], 100 * closed_forms.error_of(case)))
  end
end

local LOCKIN_PERIODS = { 2, 2.6, 4, 8 }

local function on_own_clock(seq)
  return tl.sequence(seq.frames, { times = seq.times - seq.times[1] })
end

-- What is made of a recording whose clock starts with the lamp, after five cold frames.
local LOCKIN_CASES = {
  {
    "The frequency and the start given",
    function(seq)
      return seq:prepare { excitation = { kind = "periodic", hz = 0.1, start_s = 0 } }
    end,
  },
  {
    "Both found, on a clock that starts with the lamp",
    function(seq)
      return seq
    end,
  },
  { "On a clock that does not", on_own_clock },
  {
    "And with 4 in 10 frames lost at random",
    function(seq)
      local kept = tl.rand({ #seq }):lt(0.6):nonzero()
      return on_own_clock(
        tl.sequence(seq.frames:take(1, kept), { times = seq.times:take(1, kept) })
      )
    end,
  },
  {
    "Or with no cold frames, from 0.1 s after the start",
    function(seq)
      return on_own_clock(seq:range(6))
    end,
  },
  {
    "Or from 1.3 s after it",
    function(seq)
      return on_own_clock(seq:range(18))
    end,
  },
}

-- The worst of four slabs and three seeds, in degrees from the settled phase.
local function lockin_error(periods, change)
  local worst = 0
  for _, thickness_mm in ipairs { 1, 2, 4, 40 } do
    local design = { rows = 20, cols = 24, fps = 10, thickness_mm = thickness_mm, heat_loss = 10 }
    design.frames, design.excitation =
      5 + math.floor(100 * periods), { kind = "periodic", hz = 0.1 }
    local response = closed_forms.slab_response(thickness_mm, 10, 0.2 * math.pi)
    for seed = FIRST_SEED, FIRST_SEED + 2 do
      design.seed = seed
      local lag = tl.lockin(change((tl.simulate(design)))).phase:mean()
      worst = math.max(worst, math.abs(math.deg(lag + math.atan(response.im, response.re))))
    end
  end
  return worst
end

local function standard_methods()
  print("| Lock-in, periods | " .. table.concat(LOCKIN_PERIODS, " | ") .. " |")
  for _, case in ipairs(LOCKIN_CASES) do
    local cells = { case[1] }
    for _, periods in ipairs(LOCKIN_PERIODS) do
      cells[#cells + 1] = ("%.2f°"):format(lockin_error(periods, case[2]))
    end
    print("| " .. table.concat(cells, " | ") .. " |")
  end
  for _, thickness_mm in ipairs { 20, 2, 1 } do
    local seq = tl.simulate { rows = 40, cols = 50, thickness_mm = thickness_mm, heat_loss = 10 }
    local cut = tl.sequence(seq.frames:slice(1, 6, #seq), { fps = 30 })
    local change = (tl.tsr(cut):derivative(1) - tl.tsr(seq):derivative(1)):mean(2):mean(2)
    local line = "TSR, %g mm: without cold frames or the flash's time, slopes change by up to %.3f"
    print(line:format(thickness_mm, change:abs():max()))
  end
end

local function difficulty(preset)
  local scores = { raw = {}, PCT = {} }
  for index = 1, SPECIMEN_SEEDS do
    local seq, truth = tl.simulate { preset = preset, seed = FIRST_SEED + index - 1 }
    scores.raw[index] = tl.metrics.best(seq.frames, truth.labels).all.value
    scores.PCT[index] = tl.metrics.best(tl.pct(seq), truth.labels).all.value
  end
  for _, name in ipairs { "raw", "PCT" } do
    local values, line = scores[name], "%s %s: median %.2f, from %.2f to %.2f"
    print(line:format(preset, name, quantile(values, 0.5), values[1], values[#values]))
  end
end

-- With the true outlines and diffusivity. An unresolved depth counts as an error of 100%.
local function depths(name, design)
  local misses, resolved, covered = {}, 0, 0
  for seed = FIRST_SEED, FIRST_SEED + PLATES - 1 do
    design.seed = seed
    local seq, truth = tl.simulate(design)
    for label, found in ipairs(tl.depth(seq, truth.labels, { diffusivity = truth.diffusivity })) do
      local expected = truth.defects[label].depth_mm
      local miss = math.abs((found.depth_mm or 0) - expected)
      misses[#misses + 1] = miss / expected
      resolved = resolved + (found.depth_mm and 1 or 0)
      covered = covered + (found.depth_mm and miss <= 2 * found.depth_error_mm and 1 or 0)
    end
  end
  local line =
    "%-16s resolved %d of %d, median error %.1f%%, 90th percentile %.1f%%, within 2 sd %d"
  local median, high = 100 * quantile(misses, 0.5), 100 * quantile(misses, 0.9)
  print(line:format(name, resolved, #misses, median, high, covered))
end

conduction()
standard_methods()
difficulty "specimen1"
difficulty "specimen2"
depths("random", { preset = "random" })
depths("no cold frames", { preset = "random", cold_frames = 0 })
depths("2.5 mm thick", { preset = "random", thickness_mm = 2.5 })
depths("faint", { preset = "faint" })
