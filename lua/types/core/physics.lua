---@meta _

---@class thermolua.core
---@field simulate fun(design: table, defects: table[], labels: tl.Tensor, heating: tl.Tensor, gain: tl.Tensor, offset: tl.Tensor, progress?: function|false): tl.Tensor
---@field tsr_fit fun(rise: tl.Tensor, positions: tl.Tensor, degree: integer): tl.Tensor, table
---@field higher_moments fun(frames: tl.Tensor): tl.Tensor
---@field to_phase_and_amplitude fun(spectrum: tl.Tensor): tl.Tensor
---@field sound_curve fun(frames: tl.Tensor, labels?: tl.Tensor): tl.Tensor
---@field require_finite fun(t: tl.Tensor, name: string): tl.Tensor
