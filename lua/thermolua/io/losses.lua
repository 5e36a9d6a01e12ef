-- What packing and float32 did to the values of a recording.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local reels = require "thermolua.sequence.reel"
local text = require "thermolua.util.text"

local losses = {}

local FLOAT32_STEP = 2 ^ -23 -- of a value, at most
local FEWEST_LEVELS = 4096 -- between the least value and the greatest, as a 12-bit sensor has

---Raises if the values are so far from zero that float32 has rounded away their differences.
---@param frames tl.Frames
---@param lost tl.ReadLosses
---@param path string
function losses.check_rounding(frames, lost, path)
  if not lost.rounded then
    return
  end
  local least, most = math.huge, -math.huge
  for batch in reels.batches(frames) do
    for frame = 1, #batch do
      local finite = batch[frame]:isfinite()
      least = math.min(least, core.where(finite, batch[frame], math.huge):min())
      most = math.max(most, core.where(finite, batch[frame], -math.huge):max())
    end
  end
  if most - least < FEWEST_LEVELS * FLOAT32_STEP * math.max(-least, most) then
    local cause = "%s: the values lie so close to %s that a recording's float32 would round away "
      .. "their differences; bring them near zero, as with offset = %s"
    errors.raise(cause, path, text.number("%.0f", least), text.number("%.0f", -least))
  end
end

---The most that lossy packing changed a value, now or before the recording was saved.
---@param parts tl.SourceFile[]
---@param lost tl.ReadLosses
---@param scale number that the values were multiplied by
---@param unit? string
---@param notes string[]
---@return number?
function losses.packing_error(parts, lost, scale, unit, notes)
  local earlier = 0
  for _, file in ipairs(parts) do
    earlier = math.max(earlier, file.packing_error or 0)
  end
  local bound = (earlier + lost.packing_error) * math.abs(scale)
  if lost.packing_error > 0 then
    local cure = parts[1].format == "FLIR" and "record SEQ, not CSQ" or "save it without loss"
    local amount = text.number("%.2g", bound)
      .. (unit and " " .. (unit == "C" and "K" or unit) or "")
    local note = "lossy packing changed values by up to %s, which can hide faint defects; %s"
    notes[#notes + 1] = note:format(amount, cure)
  end
  return bound > 0 and bound or nil
end

return losses
