-- What the command says. Lua's print hides a failure to write, so everything goes through here.
local flags = require "thermolua.command.flags"
local text = require "thermolua.util.text"

local console = {}

---The options that the running subcommand has flags for.
---@type tl.Parameter[]
console.options = {}

local EPIPE, AS_BY_SIGPIPE = 32, 141

---Why standard output first could not be written. The work goes on, so that its files are saved.
---@type { cause: string, code: integer }?
local failure

---Writes to standard output as it is.
---@param words string
function console.write(words)
  local written, cause, code = io.stdout:write(words)
  if written then
    written, cause, code = io.stdout:flush()
  end
  failure = failure or not written and { cause = cause, code = code } or nil
end

---A line or more for people, in which options are named as flags.
---@param value any
function console.say(value)
  console.write(flags.respell(tostring(value), console.options) .. "\n")
end

---One line on standard error.
---@param message string
function console.warn(message)
  io.stderr:write("thermolua: ", text.line(message), "\n")
end

---The exit status, if standard output has failed, which this then reports. A reader such as `head`
---that has seen enough is no cause for a complaint.
---@return integer?
function console.failure_status()
  if not failure or failure.code == EPIPE then
    return failure and AS_BY_SIGPIPE
  end
  console.warn("cannot write to standard output: " .. failure.cause)
  return 1
end

---@param line string
---@param as_warning? boolean
local function inform(line, as_warning)
  if as_warning then
    console.warn(line)
  else
    console.write(line .. "\n")
  end
end

---@param earlier? string the folder to which earlier results were moved, if they were
---@param as_warning? boolean on standard error, since standard output is for a program
function console.moved(earlier, as_warning)
  if earlier then
    inform("Moved the earlier results to " .. text.line(earlier), as_warning)
  end
end

---@param what string the files that were written
---@param earlier? string
function console.wrote(what, earlier)
  console.moved(earlier)
  console.write(("Wrote %s\n"):format(text.line(what)))
end

---What the reader and preparation had to say of a recording.
---@param notes string[] the reader's
---@param steps? string[] of preparation
---@param as_warnings? boolean
function console.notes(notes, steps, as_warnings)
  for _, list in ipairs { notes, steps } do
    for _, note in ipairs(list) do
      inform("The recording: " .. flags.respell(text.line(note), console.options), as_warnings)
    end
  end
end

return console
