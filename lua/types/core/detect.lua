---@meta _

---@class thermolua.core
---@field outline_indications fun(scores: tl.Tensor, channels: tl.Tensor[], envelopes: tl.Tensor, part: tl.Tensor, threshold: number): tl.Tensor, { score: number, scale: integer }[]
---@field score_residual fun(weighing: table): tl.Tensor, tl.Tensor, tl.Tensor as in csrc/detect/scores.h
