-- Which of several regions are one: those that touch, directly or through others.

---@class tl.Groups
---@field private parents integer[]
local Groups = {}
Groups.__index = Groups

---@return tl.Groups groups in which each number stands alone
function Groups.new()
  return setmetatable({ parents = {} }, Groups)
end

---The lowest number of its group.
---@param number integer
---@return integer
function Groups:first(number)
  while self.parents[number] do
    number = self.parents[number]
  end
  return number
end

---Joins a number with every positive label under a mask.
---@param number integer
---@param labels tl.Tensor
---@param mask tl.Tensor
function Groups:join(number, labels, mask)
  local left = labels * mask
  while left:max() > 0 do
    local other = math.floor(left:max())
    local ours, theirs = self:first(number), self:first(other)
    self.parents[math.max(ours, theirs)] = ours ~= theirs and math.min(ours, theirs) or nil
    left = left * left:ne(other)
  end
end

return Groups
