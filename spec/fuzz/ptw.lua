local build = require "spec.io.build"

return { build.ptw(build.frames(3, 2, 4), { 100, 103, 106 }) }
