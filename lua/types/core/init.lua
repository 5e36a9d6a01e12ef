---@meta thermolua.core
-- The C half of the library. Each file in this folder describes one topic of csrc/bind.

---@class thermolua.core
local core = {}

---@param count? integer
---@return integer
function core.threads(count) end

---@return string
function core.simd() end

---Seconds on a clock that never goes back.
---@return number
function core.clock() end

---Nothing, unless the file is a terminal.
---@param file file*
---@return integer? columns
---@return integer? rows
function core.terminal_size(file) end

---Makes an empty file, and fails if there is one.
---@param path string
---@return true?, string?
function core.create_file(path) end

---@param path string
---@return true?, string?
function core.sync_file(path) end

return core
