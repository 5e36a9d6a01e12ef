-- Files of many frames are joined end to end, since cameras split long recordings. Separate shots
-- must not be: the part would seem to be heated twice, and one place to turn into another.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local reels = require "thermolua.sequence.reel"
local tl = require("thermolua.api").public

local joints = {}

local SAMPLED_ROWS, SAMPLED_COLS = 8, 128

-- A heating raises the mean by at least this many of its usual steps from frame to frame, and a
-- second shot's is at least this share of the first one's.
local LEAST_STEPS, LEAST_SHARE = 10, 0.1

-- At a cut, the picture changes this many times as much as between the frames on either side.
local CUT = 3

---Whether the mean falls, and then climbs again by a like amount that ends beyond the joint.
---@param means number[]
---@param last integer the frame before the joint
---@param usual_step number
---@return number? climb
local function second_heating(means, last, usual_step)
  local peak, trough, climb = means[1], means[1], nil
  for frame, mean in ipairs(means) do
    local fall, rise = peak - trough, mean - trough
    local is_clear = math.min(fall, rise)
      > math.max(LEAST_STEPS * usual_step, LEAST_SHARE * math.max(fall, rise))
    climb = frame > last and is_clear and math.max(climb or 0, rise) or climb
    if frame <= last and mean > peak then
      peak, trough = mean, mean
    end
    trough = math.min(trough, mean)
  end
  return climb
end

---A wave climbs again too, but gently, and runs through the joint without a cut.
---@param sample tl.Tensor [frames, pixels] of two files
---@param last integer the first file's last frame
---@return boolean
local function starts_anew(sample, last)
  local means, changes = sample:mean(2), sample:diff(1):abs():mean(2)
  local steps = means:diff()
  local climb = second_heating(means:totable(), last, steps:abs():quantile(0.25))
  local is_cut = changes[last] > CUT * math.max(changes[last - 1], changes[last + 1])
  return climb ~= nil and (is_cut or steps:slice(1, last, #steps):max() > climb / 2)
end

---@param frames tl.Frames
---@return tl.Tensor sample [frames, pixels], of pixels on a grid
local function sample_of(frames)
  local _, rows, cols = table.unpack(frames:shape())
  local function spread(count, length)
    return ((tl.arange(count) - 0.5) * length / count):ceil()
  end
  local down, across = spread(SAMPLED_ROWS, rows), spread(math.min(SAMPLED_COLS, cols), cols)
  local sample = core.zeros({ #frames, #down, #across }, "float32")
  for batch, first in reels.batches(frames) do
    sample:slice(1, first, first + #batch - 1):assign(batch:take(2, down):take(3, across))
  end
  return sample:reshape { #frames, #down * #across }
end

---Raises if a file starts a shot of its own.
---@param frames tl.Frames as read
---@param parts tl.SourceFile[] the files that they came from
function joints.check(frames, parts)
  local first, all = 1, nil
  for index = 2, #parts do
    local before, after = parts[index - 1], parts[index]
    if before.count > 2 and after.count > 2 then
      all = all or sample_of(frames)
      local sample = all:slice(1, first, first + before.count + after.count - 1)
      sample = core.where(sample:isfinite():min(1), sample, 0):to "float64"
      if starts_anew(sample, before.count) then
        errors.raise(
          "%s is another shot than %s, since the heating starts anew in it; inspect "
            .. "each by itself, "
            .. "or lay them side by side with stitch. To join them in time anyway, "
            .. 'give pattern = "*"',
          after.path,
          before.path
        )
      end
    end
    first = first + before.count
  end
end

return joints
