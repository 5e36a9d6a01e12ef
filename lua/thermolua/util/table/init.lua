-- Rows of plain data under named columns.
local errors = require "thermolua.api.errors"
local files = require "thermolua.util.files"
local json = require "thermolua.util.json"
local latex = require "thermolua.util.table.latex"
local layout = require "thermolua.util.table.layout"
local options = require "thermolua.api.options"
local topic = require("thermolua.api").topic "metrics"
local types = require "thermolua.api.types"
local version = require "thermolua.version"

---@alias tl.ColumnRole "name"|"part"|"group"|"better"|"options"|"warnings"

---@class tl.Column
---@field key string
---@field title? string
---@field decimals? integer
---@field spread? string
---@field remark? string
---@field better? "higher"|"lower"
---@field role? tl.ColumnRole

local FORMAT = { name = "thermolua table", version = 2 }

local COLUMN = options.record {
  { "key", types.string, "the field of each row, and the heading in CSV", required = true },
  { "title", types.string, "the heading for people" },
  { "decimals", types.integer(0, 15), "shown to people; CSV and JSON keep every digit" },
  { "spread", types.string, "a field that is shown after ± in the same cell" },
  { "remark", types.string, "a field that is shown in brackets in the same cell" },
  { "better", types.choice("higher", "lower"), "which figure LaTeX sets in bold" },
  {
    "role",
    types.choice("name", "part", "group", "better", "options", "warnings"),
    "what the column says of its row; docs/comparing.md explains each",
  },
}

local COLUMNS = types.list(types.either(types.string, COLUMN))

local CELL = types.where("a string, a number or a boolean", "any", function(value)
  return type(value) == "string" or type(value) == "number" or type(value) == "boolean"
end)

---@param item tl.Type
---@return tl.Type
local function list_or_empty(item)
  local list = types.list(item)
  return {
    label = list.label,
    annotation = list.annotation,
    accept = function(value)
      if types.table.accept(value) and next(value) == nil then
        return value
      end
      return list.accept(value)
    end,
  }
end

local ROWS = list_or_empty(types.where("a table", "table", function(value)
  return type(value) == "table"
end))
local NOTES = list_or_empty(types.string)

---The fields in the form that the layouts need, whatever a user has put there.
---@param data table
---@return tl.Table
local function checked(data)
  local columns, rows = types.check(COLUMNS, data.columns, "columns"), {}
  for place, column in ipairs(columns) do
    columns[place] = type(column) == "string" and { key = column } or column
  end
  if not layout.listed({ columns = columns })[1] then
    errors.raise "a table needs a column that is shown"
  end
  local keys = layout.keys(columns)
  for index, row in ipairs(types.check(ROWS, data.rows, "rows")) do
    rows[index] = {}
    for _, key in ipairs(keys) do
      local value = rawget(row, key)
      rows[index][key] = value and types.check(CELL, value, ("%s in row %d"):format(key, index))
    end
  end
  local title = data.title ~= nil and types.check(types.string, data.title, "title") or nil
  local notes = types.check(NOTES, data.notes or {}, "notes")
  local settings = data.settings ~= nil and types.check(types.table, data.settings, "settings")
  return {
    columns = columns,
    rows = rows,
    title = title,
    notes = notes,
    settings = settings and json.outline(settings) or nil,
    thermolua = types.check(types.string, data.thermolua or version, "thermolua"),
  }
end

local Table = topic.class {
  name = "tl.Table",
  variable = "tab",
  label = "a table of results",
  summary = "Rows of plain data under named columns. It prints aligned.",
  fields = {
    { "columns", "tl.Column[]", "each with a `key`, and perhaps a `title` and `decimals`" },
    { "rows", "table<string, any>[]", "each holds its values under the columns' keys" },
    { "title", "string?", "shown above" },
    { "notes", "string[]", "shown below" },
    { "settings", "table<string, any>?", "how it was made; every format saves them" },
    { "thermolua", "string?", "the version that made it" },
  },
  tostring = function(data)
    return layout.aligned(checked(data), true)
  end,
}

topic.define {
  name = "tl.table",
  summary = "A table of your own figures, to print or to save.",
  arguments = {
    { "columns", COLUMNS, "keys, or tables that also say how to show them" },
    { "rows", ROWS, "each holds its values under those keys" },
  },
  options = {
    { "title", types.string, "shown above" },
    { "notes", NOTES, "shown below" },
    { "settings", types.table, "how it was made, to be saved with it and the version" },
  },
  returns = { { "tl.Table", "the table" } },
  example = 'print(tl.table({ "id", { key = "snr", decimals = 2 } }, { { id = 1, snr = 1.5 } }))',
  run = function(columns, rows, given)
    given.columns, given.rows = columns, rows
    return Table.new(checked(given))
  end,
}

topic.define {
  name = "tl.read_table",
  summary = "Opens a table that was saved as JSON, such as a comparison or a batch's summary.",
  arguments = { { "path", types.path, "the file" } },
  returns = { { "tl.Table", "the table; a figure that was not finite is nil" } },
  example = 'tl.table({ "x" }, { { x = 1 } }):save "table.json"\nprint(tl.read_table "table.json")',
  run = function(path)
    local stored, problem = json.parse(files.read_text(path), FORMAT, path)
    if not stored then
      error(problem, 0)
    end
    stored.thermolua = stored.thermolua or "0.1.0" -- the only release that did not write it
    local ok, data = pcall(checked, stored)
    return ok and Table.new(data) or errors.raise("%s: %s", path, data)
  end,
}

---@type table<string, fun(data: tl.Table): string>
local WRITERS = {
  csv = layout.csv,
  md = layout.markdown,
  html = layout.html,
  tex = latex,
  txt = function(data)
    return layout.aligned(data) .. "\n"
  end,
  json = function(data)
    return json.document(FORMAT, data)
  end,
}

local tables = {
  Table = Table,
  FORMAT = types.choice("txt", "csv", "md", "json", "html", "tex"),
  JSON = FORMAT,
}

---The format that a file's name asks for. Call it before long work.
---@param path string
---@return string
function tables.format_of(path)
  local format = files.extension(path)
  if not WRITERS[format] then
    errors.raise("%s: a table is saved as .csv, .md, .json, .html, .tex or .txt", path)
  end
  return format
end

Table.define {
  name = "where",
  summary = "The rows that hold the given values.",
  arguments = { { "values", types.table, "by the columns' keys" } },
  returns = { { "tl.Table", "a new table" } },
  example = 'print(tl.table({ "x" }, { { x = 1 }, { x = 2 } }):where { x = 2 })',
  run = function(data, values)
    local selection, rows = checked(data), {}
    local keys = types.choice(table.unpack(layout.keys(selection.columns)))
    for key in pairs(values) do
      types.check(keys, key, "each key")
    end
    for _, row in ipairs(selection.rows) do
      local matches = true
      for key, value in pairs(values) do
        matches = matches and row[key] == value
      end
      rows[#rows + 1] = matches and row or nil
    end
    selection.rows = rows
    return Table.new(selection)
  end,
}

Table.define {
  name = "pick",
  summary = "Some of the columns, in the order given, as for a table in a paper.",
  details = "A column keeps its spread, and loses its remark unless that is named too. The rows' "
    .. "options and warnings are kept.",
  arguments = { { "keys", types.list(types.string), "of the columns" } },
  returns = { { "tl.Table", "a new table" } },
  example = 'print(tl.table({ "x", "y" }, { { x = 1, y = 2 } }):pick { "y" })',
  run = function(data, keys)
    local selection, named, by_key, columns = checked(data), {}, {}, {}
    local known = types.choice(table.unpack(layout.keys(selection.columns)))
    for _, column in ipairs(selection.columns) do
      by_key[column.key] = column
    end
    for _, key in ipairs(keys) do
      columns[#columns + 1] = not named[key] and by_key[key] or nil
      named[types.check(known, key, "each key")] = true
    end
    for _, column in ipairs(selection.columns) do
      column.remark = named[column.remark] and column.remark or nil
      columns[#columns + 1] = layout.UNLISTED[column.role] and not named[column.key] and column
        or nil
    end
    selection.columns = columns
    return Table.new(checked(selection))
  end,
}

Table.define {
  name = "format",
  summary = "The table as text: aligned, CSV, Markdown, JSON, or a fragment of HTML or LaTeX.",
  details = "In CSV, text that a spreadsheet would run as a formula starts with an apostrophe.",
  arguments = { { "format", tables.FORMAT, "named as the file's ending is", default = "txt" } },
  returns = { { "string", "the text" } },
  example = 'print(tl.table({ "x" }, { { x = 1 } }):format "md")',
  run = function(data, format)
    return WRITERS[format](checked(data))
  end,
}

Table.define {
  name = "save",
  summary = "Writes the table as .csv, .md, .json, .html, .tex or .txt.",
  arguments = { { "path", types.path, "its ending chooses the format" } },
  example = 'tl.table({ "x" }, { { x = 1 } }):save "table.csv"',
  run = function(data, path)
    files.write_text(path, data:format(tables.format_of(path)))
  end,
}

return tables
