-- Finds the name that a user meant.
local spelling = {}

local LONGEST_NAME = 64

---Edits between two words, a swap of neighbours counting as one (Damerau's restricted distance).
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    rows[i] = { [0] = i }
    for j = 1, #b do
      if i == 0 then
        rows[i][j] = j
      else
        local replace = rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
        rows[i][j] = math.min(replace, rows[i - 1][j] + 1, rows[i][j - 1] + 1)
        if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
          rows[i][j] = math.min(rows[i][j], rows[i - 2][j - 2] + 1)
        end
      end
    end
  end
  return rows[#a][#b]
end

---@param word string
---@param names string[]
---@return string? nearest nil only if there are no names
---@return boolean close whether the word looks like a slip for it
function spelling.nearest(word, names)
  word = word:sub(1, LONGEST_NAME):lower()
  local nearest, least, edits_to_nearest = nil, math.huge, math.huge
  for _, name in ipairs(names) do
    local edits = distance(word, name:lower())
    -- "n_components" and "pixel" mean "components" and "pixel_mm", however many edits away.
    local contained = math.min(#word, #name) > 2
      and (name:find(word, 1, true) or word:find(name, 1, true))
    local cost = contained and math.min(edits, 1 + edits / LONGEST_NAME) or edits
    if cost < least or (cost == least and name < nearest) then
      nearest, least, edits_to_nearest = name, cost, edits
    end
  end
  return nearest, edits_to_nearest <= (#word + 1) // 4
end

---An __index function for a table of names. A near miss of a valid name raises an error that
---suggests it. Any other unknown key gives nil, so that a program can still test for a feature.
---@param prefix string how users write the table, such as "tl."
---@param names fun(): string[] the valid keys, some of which may hold nil
---@return fun(self: any, key: any): nil
function spelling.guard(prefix, names)
  return function(_, key)
    if type(key) ~= "string" or key:find "^_" then
      return nil
    end
    local valid = names()
    for _, name in ipairs(valid) do
      if name == key then
        return nil -- the search below takes half a millisecond
      end
    end
    local nearest, close = spelling.nearest(key, valid)
    if close then
      error(("%s%s does not exist; did you mean '%s'?"):format(prefix, key, nearest), 0)
    end
  end
end

return spelling
