-- Runs Lua in a new interpreter whose C locale has a decimal comma. Few machines have such a
-- locale installed, so it is built here.
local support = require "spec.support"

return function(code)
  local folder = support.folder()
  local numeric = 'decimal_point ","\nthousands_sep "."\ngrouping 3'
  support.write(folder .. "/source", "LC_NUMERIC\n" .. numeric .. "\nEND LC_NUMERIC\n")
  support.run { "localedef", "-c", "-i", folder .. "/source", folder .. "/comma" }
  local enter = 'assert(os.setlocale("comma", "numeric") and tostring(0.5) == "0,5")\n'
  -- glibc's setlocale leaks its copy of LOCPATH.
  local environment = "ASAN_OPTIONS=detect_leaks=0 LOCPATH=" .. support.quote(folder)
  return support.run_lua(enter .. code, environment)
end
