-- Reports of progress: making one from Lua, and the default listener, a bar with the time left.
local core = require "thermolua.core"
local errors = require "thermolua.api.errors"

local progress = {}

local QUIET_SECONDS, REDRAW_SECONDS, BAR_CELLS = 0.3, 0.1, 24

---Tells the option `progress` how far the work is, and raises if it declines to go on.
---@param listener? function|false
---@param done integer
---@param total integer
---@param stage string
function progress.report(listener, done, total, stage)
  if listener and listener(done, total, stage) == false then
    errors.raise "cancelled by the progress function"
  end
end

---@param seconds number
---@return string
local function duration(seconds)
  local whole = math.ceil(seconds)
  return whole < 90 and ("%d s"):format(whole) or ("%d min"):format((whole + 30) // 60)
end

---A bar, or false where standard error is not a terminal.
---@return (fun(done: integer, total: integer, stage: string))|false report
---@return fun()? erase to be called when the work ends, however it ends
function progress.bar()
  local columns = core.terminal_size(io.stderr)
  if not columns then
    return false
  end
  local next_draw, drawn = core.clock() + QUIET_SECONDS, false
  local current ---@type { stage: string, since: number, first: integer, done: integer }?

  local function report(done, total, stage)
    local now = core.clock()
    if not current or stage ~= current.stage or done < current.done then
      current = { stage = stage, since = now, first = done, done = done }
    end
    current.done = done
    if now < next_draw or done == current.first then
      return
    end
    next_draw, drawn = now + REDRAW_SECONDS, true
    local filled = math.min(BAR_CELLS, BAR_CELLS * done // math.max(total, 1))
    local left = (now - current.since) / (done - current.first) * math.max(total - done, 0)
    local bar = ("#"):rep(filled) .. ("-"):rep(BAR_CELLS - filled)
    local line = ("%s [%s] %d/%d, %s left"):format(stage, bar, done, total, duration(left))
    io.stderr:write("\r", line:sub(1, columns - 1), "\27[K")
  end

  return report, function()
    if drawn then
      io.stderr:write "\r\27[K"
    end
  end
end

return progress
