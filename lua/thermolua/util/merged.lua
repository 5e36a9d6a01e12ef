---A new table with the fields of all the tables, of which any may be nil. A later one wins.
---@param ... table?
---@return table
return function(...)
  local merged = {}
  for index = 1, select("#", ...) do
    for key, value in pairs(select(index, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end
