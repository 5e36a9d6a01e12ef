---@meta _

---As in csrc/draw/packing.h.
---@alias tl.PackedImage { low: number, step: number, text: string }

---@class thermolua.core
---@field pack_images fun(images: tl.Tensor, most_bytes: integer, step?: number): tl.PackedImage[] so many bytes for each; by default the step follows the noise
---@field nearest_regions fun(labels: tl.Tensor, margins: tl.Tensor): tl.Tensor as in csrc/detect/gaps.h, by rising label
---@field base64 fun(bytes: string): string
---@field to_utf8 fun(bytes: string, encoding: string): string? nothing if they are not of that encoding
