-- Forms: a few named values, such as the criteria, given as a table or in a file.
-- Such a file comes from an editor or a spreadsheet. Whatever in it is not understood is an error,
-- since a limit that was passed over would accept a part.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local lfs = require "lfs"
local options = require "thermolua.api.options"
local types = require "thermolua.api.types"

local form = {}

local MOST_BYTES = 64 << 10

---@alias tl.FormEntry { name: string, value: any, where: string }

---@param path string
---@return string text in UTF-8, with "\n" at the end of each line
local function read_text(path)
  local file = lfs.attributes(path)
  if file and (file.mode ~= "file" or file.size > MOST_BYTES) then
    errors.raise("%s: expected a text file of at most %d KiB", path, MOST_BYTES >> 10)
  end
  local bytes = files.read_text(path)
  local encoding = (bytes:find "^\xFF\xFE" or bytes:find "^\xFE\xFF") and "UTF-16"
    or utf8.len(bytes) and "UTF-8"
    or "WINDOWS-1252"
  local decoded = core.to_utf8(bytes, encoding) or "\0"
  if decoded:find "[\0-\8]" then
    errors.raise("%s: expected text; save it as text or CSV in UTF-8", path)
  end
  return (decoded:gsub("^\u{FEFF}", ""):gsub("\u{A0}", " "):gsub("\r+\n?", "\n")) .. "\n"
end

---@param cell string
---@return string cell without the spaces and the quotes round it
local function bare(cell)
  cell = cell:match "%S.*" and cell:match("%S.*"):match "^.*%S" or ""
  return cell:find '^".*"$' and (cell:sub(2, -2):gsub('""', '"')) or cell
end

---A spreadsheet's row, without the empty cells at its end.
---@param line string
---@param separator string
---@return string[]
local function cells_of(line, separator)
  local cells, cell = {}, ""
  for piece in (line .. separator):gmatch("(.-)" .. separator) do
    cell = cell .. piece
    if cell:find '^%s*"' and select(2, cell:gsub('"', "")) % 2 == 1 then
      cell = cell .. separator
    else
      cells[#cells + 1], cell = bare(cell), ""
    end
  end
  cells[#cells + 1] = bare(cell)
  while cells[#cells] == "" do
    cells[#cells] = nil
  end
  return cells
end

---"Max. length (mm)" and "--max-length-mm" give "max_length_mm".
---@param name string
---@return string
local function key_of(name)
  return (name:lower():gsub("²", "2"):gsub("[^%w\128-\255]+", "_"):gsub("^_", ""):gsub("_$", ""))
end

---That of a spreadsheet's file is the first that follows a field's name.
---@param source string
---@param known table<string, tl.Parameter>
---@return string?
local function separator_of(source, known)
  for line in source:gmatch "(.-)\n" do
    local name, separator = line:match "^%s*([^=,;\t]*)([,;\t])[^=]"
    if name and known[key_of(name)] and not name:find "^#" and not line:find "^[^:]*:%s" then
      return separator
    end
  end
end

---@param source string
---@param known table<string, tl.Parameter>
---@return { cells: string[], where: string }[] rows without empty lines and comments
local function rows_of(source, known)
  local rows, number, separator = {}, 0, separator_of(source, known)
  for line in source:gmatch "(.-)\n" do
    number = number + 1
    local name, value = line:match "^([^=:]*)[=:](.*)$"
    local cells = separator and cells_of(line, separator)
      or name and { bare(name), bare(value) }
      or cells_of(line, "\n")
    if cells[1] and not cells[1]:find "^#" and not line:find "^sep=.$" then
      rows[#rows + 1] = { cells = cells, where = ("line %d"):format(number) }
    end
  end
  return rows
end

---Each row is a name and its value, or else one row has the names and the next the values. A title
---or a heading may come first, if it can hold no value and names no field.
---@param source string
---@param known table<string, tl.Parameter>
---@return tl.FormEntry[]
local function entries_of_lines(source, known)
  local rows, entries = rows_of(source, known), {}
  local function is_heading(cells)
    local key = key_of(cells[1])
    local names_column = key == "name" or key == "field" or key == "key"
    return not known[key] and (names_column or not cells[2] and not cells[1]:find "[%d=:]")
  end
  while rows[1] and is_heading(rows[1].cells) do
    table.remove(rows, 1)
  end
  local names = rows[1] and rows[1].cells or {}
  if known[key_of(names[2] or "")] then
    if #rows ~= 2 or #rows[2].cells > #names then
      errors.raise("%s: expected one row below these names, with a value for each", rows[1].where)
    end
    for place, name in ipairs(names) do
      entries[place] = { name = name, value = rows[2].cells[place] or "", where = rows[2].where }
    end
    return entries
  end
  for place, row in ipairs(rows) do
    if #row.cells > 2 then
      errors.raise("%s: expected a name and one value, got %d cells", row.where, #row.cells)
    end
    entries[place] = { name = row.cells[1], value = row.cells[2] or "", where = row.where }
  end
  return entries
end

---@param source string
---@return tl.FormEntry[]
local function entries_of_json(source)
  local fields, problem = json.decode(source)
  if not fields then
    errors.raise("not valid JSON: %s", problem)
  end
  local entries = {}
  for name, value in pairs(fields) do
    -- The parser would silently keep the last of two fields with one name.
    if select(2, source:gsub('"' .. name:gsub("%p", "%%%0") .. '"%s*:', "")) > 1 then
      errors.raise("'%s' is given twice", name)
    end
    entries[#entries + 1] = { name = name, value = value, where = ("its field '%s'"):format(name) }
  end
  return entries
end

---A number may have a decimal comma, and the unit that its name has.
---@param words string
---@param key string
---@return number|string number or the words, if they are none
local function number_of(words, key)
  local digits, unit = words:match "^([-+]?[%d.,]+)%s*(.*)$"
  if digits and digits:find "^[1-9]%d?%d?[.,]%d%d%d$" then
    errors.raise("%s may or may not be thousands; write it with fewer or more digits", digits)
  end
  local fits = digits and (unit == "" or key_of(unit) == key:match "[^_]*$")
  return fits and tonumber((digits:gsub(",", "."))) or tonumber(words) or words
end

---@param entry tl.FormEntry
---@param fields tl.Parameter[]
---@param known table<string, tl.Parameter>
---@param values table<string, any> gains the entry's, unless that is empty
local function take(entry, fields, known, values)
  local key, value = key_of(entry.name), entry.value
  if values[key] ~= nil then
    errors.raise("%s is given twice", key)
  elseif known[key] and value == "" then
    return
  elseif known[key] and known[key][2].annotation == "number" then
    value = type(value) == "string" and number_of(value, key) or value
  end
  values[key] = options.resolve(fields, { [key] = value })[key]
end

---Calls a function, and puts a place in front of its error.
---@param place string
---@param call function
---@param ... any
---@return any
local function at(place, call, ...)
  local ok, outcome = pcall(call, ...)
  if not ok then
    local is_cause = type(outcome) == "string" and not errors.is_interrupt(outcome)
    error(is_cause and ("%s: %s"):format(place, outcome) or outcome, 0)
  end
  return outcome
end

---The type of an option that takes a form.
---@param fields tl.Parameter[]
---@return tl.Type
function form.type(fields)
  return types.either(types.path, options.record(fields))
end

---@param fields tl.Parameter[]
---@param given? string|table<string, any> a file, or the values themselves
---@return table<string, any>?
function form.values(fields, given)
  if type(given) ~= "string" then
    return given
  end
  local source, known, values = read_text(given), {}, {}
  for _, field in ipairs(fields) do
    known[field[1]] = field
  end
  local entries =
    at(given, source:find "^%s*{" and entries_of_json or entries_of_lines, source, known)
  for _, entry in ipairs(entries) do
    at(given .. ": " .. entry.where, take, entry, fields, known, values)
  end
  if not next(values) then
    errors.raise("%s: expected lines such as '%s = ...', got none", given, fields[1][1])
  end
  return values
end

return form
