-- Frames that repeat the one before, as they do while a camera's shutter is closed.
local series = require "thermolua.sequence.series"

local repeats = {}

local MOST_STALE_SHARE = 0.1 -- of the frames; more than that is how a video is packed
local REPEAT_SHARE = 0.1 -- of the usual change between frames
local FEWEST_FROZEN = 3
local PROBES, FLICKERING_SHARE = 9, 0.001

---Without noise, equal frames are only a scene that stands still. Noise shows as pixels that go up
---and down again, which cooling and rounding do not bring about.
---@param frames tl.Frames
---@return boolean
local function has_noise(frames)
  local shares = {}
  for probe = 1, #frames > 2 and PROBES or 0 do
    local frame = 2 + (#frames - 2) * probe // (PROBES + 1)
    local steps = frames:take(1, { frame - 1, frame, frame + 1 }):diff(1)
    shares[probe] = (steps[1] * steps[2]):lt(0):mean()
  end
  return (series.median(shares) or 0) > FLICKERING_SHARE
end

---A repeat changes far less than is usual, and than the last frame that did change. A frame that
---spans only two rounding steps need not change at all.
---@param frames tl.Frames
---@param levels tl.Level[]
---@param quantum number
---@return integer[] repeated
---@return integer[] frozen three or more repeats in a row
function repeats.find(frames, levels, quantum)
  local changes, alike = {}, {}
  for _, level in ipairs(levels) do
    changes[#changes + 1] = level.change > 0 and level.change or nil
  end
  local usual = series.median(changes) or 0
  local recent = changes[1] or 0
  for frame = 2, #levels do
    local level = levels[frame]
    if level.change > REPEAT_SHARE * math.min(usual, recent) then
      recent = level.change
    elseif level.high - level.low > 1.5 * quantum and levels[frame - 1].readings > 0 then
      alike[#alike + 1] = frame
    end
  end
  local repeated, frozen = {}, {}
  local are_faults = #alike > 0 and (#changes == 0 or has_noise(frames))
  for _, run in ipairs(are_faults and series.runs(alike) or {}) do
    for frame = run.first, run.last do
      table.insert(run.last - run.first + 1 >= FEWEST_FROZEN and frozen or repeated, frame)
    end
  end
  return repeated, frozen
end

---Of the frames that repeat the one before in part, those that were torn.
---@param frames tl.Frames
---@param stale integer[]
---@param whole table<integer, true> the frames that repeat it all
---@return integer[]
function repeats.torn(frames, stale, whole)
  local torn = series.pick(
    stale,
    series.where(#stale, function(index)
      return not whole[stale[index]]
    end)
  )
  local are_few = #torn > 0 and #torn <= math.max(1, MOST_STALE_SHARE * #frames)
  return are_few and has_noise(frames) and torn or {}
end

return repeats
