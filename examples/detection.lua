-- How well tl.detect does, with its default options, on simulated plates that it was not tuned on.
--   lua5.4 detection.lua [PLATES]
local tl = require "thermolua"
local plates = math.tointeger(arg[1] or 40)

local FIRST_SEED = 1000 -- lower seeds were used while the defaults were chosen
local DIFFUSIVITY = 0.5 -- mm²/s, of the simulated CFRP

local function median(values)
  table.sort(values)
  return values[1] and (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

local function inspect(design, plate)
  design.seed, design.progress = FIRST_SEED + plate - 1, false
  local seq, truth = tl.simulate(design)
  local found = tl.detect(seq, { diffusivity = DIFFUSIVITY, progress = false })
  return tl.metrics.score(found, truth.labels), found, truth
end

-- A miss counts as an IoU of 0; a miss or an unresolved depth as a depth error of 100%.
local function summary_of(preset, count)
  local row = { preset = preset, plates = count, defects = 0, found = 0, false_alarms = 0 }
  local ious, depth_errors = {}, {}
  for plate = 1, count do
    local score, found, truth = inspect({ preset = preset }, plate)
    row.defects, row.found = row.defects + #score.defects, row.found + score.hits
    row.false_alarms = row.false_alarms + score.false_alarms
    for _, match in ipairs(score.defects) do
      local depth_mm = match.found and found.defects[match.found].depth_mm or 0
      ious[#ious + 1] = match.iou
      depth_errors[#ious] = 100 * math.abs(depth_mm / truth.defects[match.label].depth_mm - 1)
    end
  end
  row.iou, row.depth_error = median(ious), median(depth_errors)
  return row
end

local SIZES_MM, DEPTHS_MM = { 3, 5, 8, 12, 20 }, { 0.5, 1, 1.5, 2, 2.5, 3 }

-- Each plate holds one circle of every size, all at one depth.
local function falloff_row(resistance, depth_mm, count)
  local row, circles = { resistance = resistance, depth_mm = depth_mm }, {}
  for place, size_mm in ipairs(SIZES_MM) do
    local x, y = 27 * place - 3, place % 2 == 0 and 35 or 85
    circles[place] =
      { x = x, y = y, size_mm = size_mm, depth_mm = depth_mm, resistance = resistance }
    row[size_mm .. " mm"] = 0
  end
  for plate = 1, count do
    for place, match in ipairs(inspect({ defects = circles }, plate).defects) do
      local key = SIZES_MM[place] .. " mm"
      row[key] = row[key] + (match.found and 1 or 0)
    end
  end
  return row
end

local summaries =
  { summary_of("random", plates), summary_of("faint", plates), summary_of("sound", 5 * plates) }
print(tl.table({
  "preset",
  "plates",
  "defects",
  "found",
  { key = "false_alarms", title = "false indications" },
  { key = "iou", title = "median IoU", decimals = 2 },
  { key = "depth_error", title = "median depth error, %", decimals = 1 },
}, summaries, { title = "Simulated plates" }))

local repeats, rows = math.ceil(plates / 8), {}
for _, resistance in ipairs { 1e-3, 1e-4 } do
  for _, depth_mm in ipairs(DEPTHS_MM) do
    rows[#rows + 1] = falloff_row(resistance, depth_mm, repeats)
  end
end
local columns = { { key = "resistance", decimals = 4 }, { key = "depth_mm", decimals = 1 } }
for _, size_mm in ipairs(SIZES_MM) do
  columns[#columns + 1] = size_mm .. " mm"
end
print()
print(
  tl.table(
    columns,
    rows,
    { title = ("Simulated circles found, of %d, by diameter"):format(repeats) }
  )
)
