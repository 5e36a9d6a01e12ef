---@meta _

---@class tl.Cell
---@field text string without blanks and quotes round it
---@field value? number NaN for "N/A" and its like
---@field mark? string the decimal mark
---@field doubtful_mark? string in place of `mark`, in a number like 1,234

---@class thermolua.core
---@field read_lines fun(path: string, most_bytes: integer): string each ends with a line feed
---@field split_cells fun(line: string, separator: string, decimal?: string): tl.Cell[]
