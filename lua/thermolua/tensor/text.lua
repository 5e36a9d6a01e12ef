-- A tensor as a few aligned lines, with the middle of long axes left out.
local errors = require "thermolua.api.errors"

local GAP = false ---stands for the indices left out

---@param length integer
---@param edge integer how many to keep at each end
---@return (integer|false)[]
local function shown_indices(length, edge)
  local indices = {}
  for index = 1, math.min(length, 2 * edge + 2) do
    indices[index] = index
  end
  if length > #indices then
    indices[edge + 1] = GAP
    for back = 0, edge - 1 do
      indices[2 * edge + 1 - back] = length - back
    end
    indices[2 * edge + 2] = nil
  end
  return indices
end

---@param number number
---@return string
local function cell(number)
  return number ~= number and "nan" or ("%.5g"):format(number)
end

---@param matrix tl.Tensor|tl.Tensor[]
---@param lines string[]
local function append_matrix(matrix, lines)
  local rows, width = {}, 0
  for r, row in ipairs(shown_indices(#matrix, 3)) do
    rows[r] = {}
    for c, col in ipairs(shown_indices(#matrix[1], 3)) do
      rows[r][c] = row and col and cell(matrix[row][col]) or "..."
      width = math.max(width, #rows[r][c])
    end
  end
  for _, cells in ipairs(rows) do
    for c, text in ipairs(cells) do
      cells[c] = (" "):rep(width + 2 - #text) .. text
    end
    lines[#lines + 1] = table.concat(cells)
  end
end

---Of a stack, the first and last matrices.
---@param t tl.Tensor
---@return string
return function(t)
  local shape = t:shape()
  local lines = { ("tensor %s %s"):format(errors.shape(shape), t:dtype()) }
  if #shape <= 2 then
    append_matrix(#shape == 1 and { t } or t, lines)
    return table.concat(lines, "\n")
  end
  local first, last, first_name, last_name = t, t, "", ""
  for axis = 1, #shape - 2 do
    first, first_name = first[1], first_name .. "[1]"
    last, last_name = last[shape[axis]], ("%s[%d]"):format(last_name, shape[axis])
  end
  lines[#lines + 1] = first_name
  append_matrix(first, lines)
  if last_name ~= first_name then
    lines[#lines + 1] = last_name
    append_matrix(last, lines)
  end
  return table.concat(lines, "\n")
end
