-- How well seq:prepare finds the heating of simulated recordings: the table in docs/validation.md.
--   examples/shell lua5.4 spec/bench/heating.lua [first seed] [recordings of each kind]
package.path = "./?.lua;" .. package.path
local heated = require "spec.prepare.heated"

local first, count = math.tointeger(arg[1] or 1001), math.tointeger(arg[2] or 200)

-- The median and the 95th percentile.
local function spread(errors, format, factor)
  table.sort(errors)
  local middle, high = errors[(#errors + 1) // 2], errors[math.ceil(0.95 * #errors)]
  return middle and (format .. ", " .. format):format(middle * factor, high * factor) or ""
end

-- In turns.
local function phase_error(found, truth, time)
  local function turns(wave)
    return wave.hz * (time - wave.start_s) + wave.phase / (2 * math.pi)
  end
  return math.abs((turns(found) - turns(truth) + 0.5) % 1 - 0.5)
end

print(
  "| Heating | Kind right | Duration or frequency within 3% | Its error | Start, in frames "
    .. "| Phase halfway |"
)
print "|---|---|---|---|---|---|"
for _, kind in ipairs { "flash", "pulse", "step", "periodic", "none" } do
  local right, close, errors, starts, phases = 0, 0, {}, {}, {}
  for seed = first, first + count - 1 do
    local truth, part, shot = heated.draw(kind, seed)
    local found = heated.recording(truth, part, shot):prepare().excitation
    if found.kind == kind then
      local name = truth.hz and "hz" or truth.duration_s and "duration_s"
      local share = name and math.abs(found[name] / truth[name] - 1)
      right, close = right + 1, close + (share and share <= 0.03 and 1 or 0)
      errors[#errors + 1] = share
      starts[#starts + 1] = truth.start_s and math.abs(found.start_s - truth.start_s) * shot.fps
      phases[#phases + 1] = truth.hz and phase_error(found, truth, shot.frames / shot.fps / 2)
    end
  end
  local cells = {
    kind,
    ("%d of %d"):format(right, count),
    #errors > 0 and ("%d of %d"):format(close, count) or "",
    spread(errors, "%.2f%%", 100),
    spread(starts, "%.2f", 1),
    spread(phases, "%.1f°", 360),
  }
  print("| " .. table.concat(cells, " | ") .. " |")
end
