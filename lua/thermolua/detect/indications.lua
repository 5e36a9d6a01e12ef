-- From the evidence at every scale to outlined indications, the strongest first.
local core = require "thermolua.core"
local pixels = require "thermolua.image.pixels"
local tl = require("thermolua.api").public

local indications = {}

---@class tl.Indication: tl.Region
---@field score number
---@field scale_px number
---@field kind? string

---@class tl.Indications
---@field labels tl.Tensor 0 sound, k indication k, -1 not inspected
---@field list tl.Indication[]

---@param found tl.Evidence
---@param part tl.Tensor
---@param envelopes? tl.Tensor
---@return tl.Indications
function indications.outline(found, part, envelopes)
  local finest, scores, channels = found.scales[1], {}, {}
  for index, scale in ipairs(found.scales) do
    -- One threshold serves every scale: each map is brought to the units of the finest.
    scores[index], channels[index] =
      scale.map * (finest.threshold / scale.threshold), scale.channels
  end
  local labels, peaks = core.outline_indications(
    tl.stack(scores),
    channels,
    envelopes or part * 0,
    part,
    finest.threshold
  )
  local list = core.measure_regions(labels) --[=[@as tl.Indication[]]=]
  for _, region in ipairs(list) do
    local peak = peaks[region.label]
    region.score, region.scale_px = peak.score, found.scales[peak.scale].sigma_px
  end
  return { labels = labels, list = list }
end

---Each pixel of an indication gets a new label.
---@param found tl.Indications
---@param new table<integer, integer> by the old one; 0 where there is none
---@return tl.Tensor
function indications.relabel(found, new)
  local each = {}
  for _, region in ipairs(found.list) do
    each[region.label] = new[region.label] or 0
  end
  return pixels.relabel(found.labels, each)
end

return indications
