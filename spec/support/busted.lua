-- Debian's own `busted` command starts Lua 5.1.
require "busted.runner" { standalone = false }
