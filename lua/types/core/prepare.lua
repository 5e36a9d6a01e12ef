---@meta _

---Of one frame's finite values; see csrc/prepare/readings.h.
---@class tl.Level
---@field readings integer
---@field mean number
---@field low number
---@field high number
---@field at_high integer
---@field at_next integer
---@field at_ceiling integer
---@field change number

---@alias tl.Fault "missing"|"dead"|"offset"|"blinking"|"counter"
---@alias tl.FaultyPixel { x: integer, y: integer, fault: tl.Fault }

---@alias tl.TemplateKind "line"|"cubic"|"settling"|"lamp"|"part"|"signed"|"slab"|"echoes"

---See csrc/prepare/templates.h.
---@alias tl.Template { kind: tl.TemplateKind, plain?: boolean, steady?: boolean, first_s: number, span_s: number, interval_s: number, jumps: number[] }

---bad_pixels is an image of 0, with NaN at the pixels to leave out.
---@class thermolua.core
---@field frame_levels fun(frames: tl.Frames, bad_pixels: tl.Tensor, ceiling?: number): tl.Level[]
---@field pixel_faults fun(frames: tl.Frames, used: integer[]): tl.Tensor, table<tl.Fault, integer>, tl.FaultyPixel[], tl.Tensor
---@field find_quantum fun(frames: tl.Frames): number
---@field torn_frames fun(frames: tl.Frames, used: integer[], quantum: number): integer[], integer[]
---@field measure_motion fun(frames: tl.Frames, reference: tl.Tensor, firsts: integer[], lasts: integer[], measured: tl.Tensor): tl.Tensor
---@field cold_picture fun(frames: tl.Frames, cold: integer[]): tl.Tensor
---@field wide_holes fun(frames: tl.Frames, used: integer[], offset: tl.Tensor): tl.Tensor
---@field repair_frames fun(frames: tl.Tensor, offset: tl.Tensor) in place
---@field fit_heating fun(model: tl.Template, heating: tl.Excitation, bounds: tl.Bounds, points: tl.Tensor, times: tl.Tensor): tl.Tensor, table<string, number>
---@field bin_frames fun(frames: tl.Tensor, length: integer, side: integer): tl.Tensor
---@field bin_labels fun(labels: tl.Tensor, side: integer): tl.Tensor
