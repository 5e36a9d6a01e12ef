-- How often the bounds that verdicts rest on hold the true size and spacing, on simulated parts.
--   examples/shell lua5.4 spec/bench/sizing.lua [FIRST_SEED LAST_SEED]
local core = require "thermolua.core"
local tl = require "thermolua"
local uncertainty = require "thermolua.report.verdict.uncertainty"

local PRESETS =
  { "flat", "impact", "drops", "stringer", "fasteners", "fixture", "honeycomb", "standard" }

local rows = {}
for place, name in ipairs { "length_mm", "area_mm2", "spacing_mm" } do
  rows[place] = { measure = name, within = 0, true_is_less = 0, true_is_more = 0 }
end

-- Each true defect's measures, by its label.
local function true_measures(labels, pixel_mm)
  local regions, by_label = core.measure_regions(labels), {}
  local gaps = #regions > 1 and core.nearest_regions(labels, tl.zeros { #regions })
  for place, region in ipairs(regions) do
    by_label[region.label] = {
      length_mm = region.length_px * pixel_mm,
      area_mm2 = region.area_px * pixel_mm ^ 2,
      spacing_mm = gaps and gaps[place][1] * pixel_mm,
    }
  end
  return by_label
end

local function count(preset, seed)
  local seq, truth = tl.simulate { preset = preset, seed = seed }
  local found = tl.detect(seq, { material = "cfrp", progress = false })
  local score = tl.metrics.score(found, truth.labels)
  local measures = true_measures(truth.labels, seq.pixel_mm)
  uncertainty.add_ranges(found, found.labels)
  for _, match in ipairs(score.defects) do
    local defect = match.found and found.defects[match.found]
    for _, row in ipairs(defect and not defect.at_border and rows or {}) do
      local range, value = defect[row.measure .. "_range"], measures[match.label][row.measure]
      -- A spacing can be compared only where the neighbours are the true ones.
      if range and (row.measure ~= "spacing_mm" or score.misses + score.false_alarms == 0) then
        local key = value < range[1] and "true_is_less" or value > range[2] and "true_is_more"
        row[key or "within"] = row[key or "within"] + 1
        if key then
          local line = "%s, seed %d: %s is %.1f, not %.1f to %.1f"
          print(line:format(preset, seed, row.measure, value, range[1], range[2]))
        end
      end
    end
  end
end

for seed = tonumber(arg[1] or 11), tonumber(arg[2] or 18) do
  for _, preset in ipairs(PRESETS) do
    count(preset, seed)
  end
end
print(tl.table({ "measure", "within", "true_is_less", "true_is_more" }, rows))
