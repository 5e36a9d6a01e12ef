---@meta thermolua.core
-- The C half of the library. Each file in this folder describes one topic of csrc/bind.

---@class thermolua.core
local core = {}

---@param count? integer
---@return integer
function core.threads(count) end

---@return string
function core.simd() end

---The bytes that can be had without swapping, within the process's limits.
---@return integer
function core.free_memory() end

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

---Runs the function to its end. Ctrl-C waits until then.
---@param step fun()
function core.uninterrupted(step) end

---Runs the function as core.uninterrupted does, once no other thread or process is doing so for
---the same folder. The wait can be interrupted.
---@param folder string
---@param step fun()
function core.with_folder_locked(folder, step) end

---The SHA-256 of an image's pixels as float32.
---@param image tl.Tensor
---@return string
function core.image_checksum(image) end

---Makes SIGTERM and SIGHUP act as Ctrl-C, and a closed pipe or a file that is too large an error.
function core.catch_endings() end

---The number of the SIGTERM or SIGHUP that was caught, if any.
---@return integer?
function core.ending_signal() end

---Runs the function in a child process, so that nothing that it changes is changed here. The
---outcome has what it returned or what it raised, and neither if it ran out of time.
---@param work fun(): string
---@param seconds integer of processor time
---@param bytes integer of further memory
---@return { text?: string, problem?: string } outcome
function core.confined(work, seconds, bytes) end

return core
