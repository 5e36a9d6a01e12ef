---@meta _

---Checksums are SHA-256, as 64 hexadecimal digits.
---@class thermolua.core
---@field text_checksum fun(text: string): string
---@field file_checksum fun(path: string): string
---@field checksums_beside fun(paths: string[], work: function): string[] taken while that runs
