---@meta _

---@class tl.DefectCurves
---@field label integer
---@field radius number in pixels, of the largest disc inside it
---@field core_px integer
---@field core tl.Tensor
---@field ring? tl.Tensor

---See csrc/model.
---@class thermolua.core
---@field span_weights fun(excitation: tl.Excitation, times: tl.Tensor, ends: tl.Tensor): tl.Tensor, tl.Tensor
---@field respond fun(weights: tl.Tensor, ages: tl.Tensor, plates: tl.Layers[]): tl.Tensor
---@field fit_layers fun(weights: tl.Tensor, ages: tl.Tensor, measured: tl.Tensor, start: tl.Layers, priors: table<string, tl.Prior>): tl.Layers, table<string, number>, number
---@field spread_heat fun(heat: tl.Tensor, sigmas: tl.Tensor, body: tl.Tensor, trend?: tl.Tensor): tl.Tensor
---@field read_crossings fun(curves: tl.Tensor, table: tl.Tensor, noise: tl.Tensor, level: number): tl.Tensor, tl.Tensor
---@field match_onsets fun(curves: tl.Tensor, table: tl.Tensor, noise: tl.Tensor, level: number, mask: tl.Tensor): tl.Tensor
---@field table_curves fun(entries: tl.Tensor, table: tl.Tensor): tl.Tensor
---@field defect_curves fun(frames: tl.Frames, labels: tl.Tensor, strength?: tl.Tensor): tl.DefectCurves[]
