---@meta _

---The first two paint in place. split_mask numbers the connected positive parts, and keeps
---negative pixels negative.
---@class thermolua.core
---@field paint_circle fun(image: tl.Tensor, x: number, y: number, radius: number, label: number)
---@field paint_polygon fun(image: tl.Tensor, corners: tl.Tensor, label: number)
---@field split_mask fun(mask: tl.Tensor): tl.Tensor
