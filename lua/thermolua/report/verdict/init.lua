-- Holds the indications and the shot against the criteria. Only what is beyond a limit for all its
-- uncertainty is rejected, and only what is within every limit for all of it is accepted.
local criteria = require "thermolua.report.verdict.criteria"
local identity = require "thermolua.report.identity"
local text = require "thermolua.util.text"
local uncertainty = require "thermolua.report.verdict.uncertainty"

---@alias tl.Verdict "accept"|"reject"|"inconclusive"

---@class tl.JudgedDefect: tl.Defect
---@field x_mm? number of its centre from the datum, to the right
---@field y_mm? number downward
---@field length_mm_range? tl.Range
---@field area_mm2_range? tl.Range
---@field spacing_mm? number from its edge to that of the nearest other indication
---@field spacing_mm_range? tl.Range
---@field nearest? integer that indication's id
---@field verdict? tl.Verdict
---@field reasons? string[] why it is not accepted
---@field review? "confirmed"|"redrawn"|"added"

---@param value number
---@return string
local function figure(value)
  return text.number("%.1f", value)
end

---@param defect tl.JudgedDefect
---@param limit tl.Limit
---@param value number of the limit
---@return tl.Verdict? verdict nil if it is clearly within
---@return string? reason
local function against(defect, limit, value)
  local least, most = table.unpack(defect[limit.measure .. "_range"])
  local fails, may_fail = least > value, most > value
  if limit.is_least then
    fails, may_fail = most < value, least < value
  end
  if not may_fail then
    return nil
  end
  local side = limit.is_least and "under" or "over"
  local relation = fails and ("is %s"):format(side) or ("may be %s"):format(side)
  return fails and "reject" or "inconclusive",
    ("its %s of %s to %s %s %s the limit of %s %s"):format(
      limit.noun,
      figure(least),
      figure(most),
      limit.unit,
      relation,
      text.exact(value),
      limit.unit
    )
end

---@param defect tl.JudgedDefect
---@param record tl.Inspection
---@param is_doubted boolean whether the shot is
---@return tl.Verdict
---@return string[] reasons
local function judge_defect(defect, record, is_doubted)
  local reasons = { reject = {}, inconclusive = {} }
  for _, limit in ipairs(criteria.LIMITS) do
    local value = record.criteria[limit.key]
    if value and defect[limit.measure .. "_range"] then
      local verdict, reason = against(defect, limit, value)
      table.insert(reasons[verdict] or {}, reason)
    end
  end
  if reasons.reject[1] then
    return "reject", reasons.reject
  end
  local open = reasons.inconclusive
  open[#open + 1] = defect.at_border and "it may go on beyond what was inspected" or nil
  open[#open + 1] = is_doubted and "the shot leaves its size in doubt" or nil
  return open[1] and "inconclusive" or "accept", open
end

---A limit means nothing if a defect just over it would not have shown, halfway through the part.
---@param record tl.Inspection with a pixel size
---@return string?
local function too_fine(record)
  local rows, given = record.info.detectable or {}, record.criteria --[[@as tl.Criteria]]
  local middle = rows[(#rows + 1) // 2]
  local by_area = 2 * math.sqrt((given.max_area_mm2 or math.huge) / math.pi)
  local allowed = math.min(given.max_length_mm or math.huge, by_area)
  if not middle or allowed >= (middle.diameter_mm or math.huge) then
    return nil
  end
  return ("a delamination over the limits may have been missed: at a depth of %s mm, %s"):format(
    figure(middle.depth_mm),
    middle.diameter_mm and ("one shows only from %s mm across"):format(figure(middle.diameter_mm))
      or "a thin one does not show at any size"
  )
end

---@param record tl.Inspection
---@return string[] doubts of the shot's sizes and of its all-clear
local function doubts_of(record)
  local doubts = { table.unpack(record.info.doubts) }
  doubts[#doubts + 1] = not record.pixel_mm
      and "the limits are in millimetres, and the size of a pixel is not known; give pixel_mm"
    or nil
  return doubts
end

local MOST_NAMED = 5

---@param defects tl.JudgedDefect[]
---@param verdict tl.Verdict
---@return string[] reasons of the first few defects with that verdict, and a count of the rest
local function reasons_for(defects, verdict)
  local reasons, count = {}, 0
  for _, defect in ipairs(defects) do
    if defect.verdict == verdict then
      count = count + 1
      local own = ("no. %d: %s"):format(defect.id, table.concat(defect.reasons, "; "))
      reasons[#reasons + 1] = count <= MOST_NAMED and own or nil
    end
  end
  reasons[#reasons + 1] = count > MOST_NAMED and ("and %d more"):format(count - MOST_NAMED) or nil
  return reasons
end

---Fills in each defect's place from the datum and its bounds and, if there are criteria, its
---verdict and the part's.
---@param record tl.Inspection
---@param labels tl.Tensor of its defects
return function(record, labels)
  identity.locate(record)
  if record.pixel_mm then
    uncertainty.add_ranges(record, labels)
  end
  if not record.criteria then
    return
  end
  local doubts = doubts_of(record)
  for _, defect in ipairs(record.defects) do
    defect.verdict, defect.reasons = judge_defect(defect, record, doubts[1] ~= nil)
  end
  doubts[#doubts + 1] = record.pixel_mm and too_fine(record) or nil
  local rejected, open =
    reasons_for(record.defects, "reject"), reasons_for(record.defects, "inconclusive")
  table.move(open, 1, #open, #doubts + 1, doubts)
  record.verdict = rejected[1] and "reject" or doubts[1] and "inconclusive" or "accept"
  record.reasons = rejected[1] and rejected or doubts
end
