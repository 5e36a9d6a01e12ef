---@meta _

---@alias tl.Box { x: number, y: number, width: number, height: number }
---@alias tl.ValueRange { count: integer, least: number, most: number, low: number, high: number }

---As in csrc/draw/drawing.h.
---@class tl.Element
---@field kind? "line"|"polygon"|"dots"|"text"|"picture"
---@field x? number
---@field y? number
---@field box? tl.Box
---@field color? integer
---@field opacity? number
---@field points? tl.Tensor
---@field width? number
---@field dashed? boolean
---@field text? string
---@field size? number
---@field bold? boolean
---@field upward? boolean
---@field pixels? tl.Tensor

---@class thermolua.core
---@field encode_page fun(page: { width: number, height: number, format: string, dpi: number }, elements: tl.Element[]): string[] the file, in pieces
---@field text_width fun(lettering: { text: string, size: number, bold?: boolean }): number
---@field value_range fun(t: tl.Tensor, tail: number): tl.ValueRange? nothing if no value is finite
---@field finite_values fun(t: tl.Tensor): tl.Tensor? a vector, or nothing if it would be empty
---@field resize_image fun(image: tl.Tensor, rows: integer, cols: integer): tl.Tensor
---@field colorize fun(image: tl.Tensor, colors: integer[], low: number, high: number): tl.Tensor
---@field trace_outlines fun(labels: tl.Tensor): tl.Tensor? nothing if no label is positive
