---@meta _

---@class thermolua.core
---@field simulate fun(design: table, defects: table[], labels: tl.Tensor, heating: tl.Tensor, gain: tl.Tensor, offset: tl.Tensor, progress?: function|false): tl.Tensor
