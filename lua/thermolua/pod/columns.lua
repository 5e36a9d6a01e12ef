-- Reads the named columns of a table of trials, as spreadsheets and people save it. What stands
-- above the headings is passed over, and so is a line of units. Below them, a row that cannot be
-- read is an error and is never left out, since it may be a miss.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local text = require "thermolua.util.text"

local columns = {}

local MOST_BYTES, MOST_TITLE_LINES = 4 << 20, 100
local SEPARATORS = { "\t", ";", "|", ",", " " }

-- stylua: ignore
local OUTCOMES = {
  hit = 1, yes = 1, y = 1, ["true"] = 1, found = 1, detected = 1,
  miss = 0, no = 0, n = 0, ["false"] = 0, missed = 0,
}

---@alias tl.Sheet { lines: string[], heading: integer, separator: string, places: integer[] }

---"size" names the column "Size", or failing that the one column like "Sizes" or "size (mm)".
---@param cells tl.Cell[]
---@param name string
---@return integer[] places
local function places_of(cells, name)
  local exact, near = {}, {}
  name = name:lower()
  for place, cell in ipairs(cells) do
    local heading = cell.text:lower():gsub("^#%s*", ""):gsub("\u{A0}", " ")
    local rest = heading:sub(1, #name) == name and heading:sub(#name + 1)
    exact[#exact + 1] = rest == "" and place or nil
    near[#near + 1] = rest and (rest == "s" or rest:find "^s?[ _/([]") and place or nil
  end
  return exact[1] and exact or near
end

---@param cells tl.Cell[]
---@param names string[]
---@return integer[]? places nil unless every name has a column of its own
local function all_places(cells, names)
  local places, taken = {}, {}
  for index, name in ipairs(names) do
    local found = places_of(cells, name)
    if not found[1] or taken[found[1]] then
      return nil
    end
    places[index], taken[found[1]] = found, true
  end
  for index, found in ipairs(places) do
    if found[2] then
      local cause = "columns %d and %d both fit the heading '%s'; give one's heading in full"
      errors.raise(cause, found[1], found[2], names[index])
    end
    places[index] = found[1]
  end
  return places
end

---Blanks are the last separator to try, since the words of a title may be the headings' too.
---@param lines string[]
---@param names string[]
---@return tl.Sheet
local function find_headings(lines, names)
  for _, separator in ipairs(SEPARATORS) do
    for number = math.min(#lines, MOST_TITLE_LINES), 1, -1 do
      local places = all_places(core.split_cells(lines[number], separator), names)
      if places then
        return { lines = lines, heading = number, separator = separator, places = places }
      end
    end
  end
  local cause =
    "no line has the headings '%s'; name the columns with --sizes, and --hits or --signals"
  error(cause:format(table.concat(names, "', '")), 0)
end

---@param cells tl.Cell[]
---@return boolean
local function has_values(cells)
  for _, cell in ipairs(cells) do
    if cell.value or cell.text:find "^%d" or OUTCOMES[cell.text:lower()] then
      return true
    end
  end
  return false
end

---@param sheet tl.Sheet
---@param decimal? string
---@return { line: integer, [integer]: tl.Cell }[] rows the wanted cells of each line that has any
local function rows_of(sheet, decimal)
  local rows, width = {}, #core.split_cells(sheet.lines[sheet.heading], sheet.separator)
  for number = sheet.heading + 1, #sheet.lines do
    local line = sheet.lines[number]:gsub("\26$", "")
    local cells, row = core.split_cells(line, sheet.separator, decimal), { line = number }
    for index, place in ipairs(sheet.places) do
      row[index] = cells[place] or { text = "" }
    end
    for place = width + 1, #cells do
      if cells[place].text ~= "" then
        errors.raise("line %d has %d cells, and the headings only %d", number, #cells, width)
      end
    end
    local is_empty = not line:find '[^%s,;|"]'
    local is_units = number == sheet.heading + 1 and not has_values(row)
    rows[#rows + 1] = not (is_empty or is_units) and row or nil
  end
  return rows[1] and rows or errors.raise("no row follows the headings in line %d", sheet.heading)
end

---The decimal mark that the cells show. Where commas part the cells, a point is a decimal one.
---@param sheet tl.Sheet
---@return string?
local function decimal_of(sheet)
  local sure, doubtful
  for _, row in ipairs(rows_of(sheet)) do
    for _, cell in ipairs(row) do
      local mark = cell.mark or sheet.separator == "," and cell.doubtful_mark == "." and "."
      if mark and sure and mark ~= sure then
        errors.raise(
          "line %d: %s has another decimal mark than the rows above",
          row.line,
          cell.text
        )
      end
      sure = sure or mark
      doubtful = doubtful or cell.doubtful_mark and { line = row.line, text = cell.text }
    end
  end
  if doubtful and not sure then
    local cause =
      'line %d: the mark in %s may be a decimal one or group thousands; give decimal = "."'
    errors.raise(cause .. ' or ","', doubtful.line, doubtful.text)
  end
  return sure or nil
end

---@param path string
---@param names string[] the headings, of which the first is the sizes'
---@param how { decimal?: string, outcomes?: boolean } whether the others hold hits and misses
---@return number[][] rows
---@return string heading of the sizes, as the file has it
local function read(path, names, how)
  local lines = {}
  for line in core.read_lines(path, MOST_BYTES):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = line
  end
  local sheet, rows = find_headings(lines, names), {}
  for index, row in ipairs(rows_of(sheet, how.decimal or decimal_of(sheet))) do
    rows[index] = {}
    for place, cell in ipairs(row) do
      local is_outcome = how.outcomes and place > 1
      local value = is_outcome and OUTCOMES[cell.text:lower()] or cell.value or 0 / 0
      local fits = is_outcome and (value == 0 or value == 1)
        or not is_outcome and math.abs(value) < math.huge and (place > 1 or value > 0)
      if not fits then
        local wanted = is_outcome and "1 or 0, or hit or miss"
          or place == 1 and "a positive number"
          or "a number (for no signal, write the floor)"
        local cause = "line %d: expected %s under '%s', got '%s'"
        errors.raise(cause, row.line, wanted, names[place], text.cut(cell.text, 40))
      end
      rows[index][place] = value
    end
  end
  return rows, core.split_cells(lines[sheet.heading], sheet.separator)[sheet.places[1]].text
end

---As `read`, with the file's name in front of any error.
---@param path string
---@param names string[]
---@param how { decimal?: string, outcomes?: boolean }
---@return number[][] rows
---@return string heading
function columns.read(path, names, how)
  local ok, rows, heading = pcall(read, path, names, how)
  if not ok then
    error(errors.is_interrupt(rows) and rows or ("%s: %s"):format(path, rows), 0)
  end
  return rows, text.line(heading)
end

return columns
