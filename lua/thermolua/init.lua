-- thermolua finds hidden defects in composites from flash thermography recordings.
-- Each module below declares its public names through thermolua.api, which gathers them.

-- LuaFileSystem makes a global of itself, and this library makes none.
local global_lfs = rawget(_G, "lfs")
require "lfs"
rawset(_G, "lfs", global_lfs)

require "thermolua.tensor"
require "thermolua.tensor.math"
require "thermolua.system"
require "thermolua.index.recordings"
require "thermolua.index.formats"
require "thermolua.index.numerics"
require "thermolua.index.kernel"
require "thermolua.index.networks"
require "thermolua.index.physics"
require "thermolua.index.detection"
require "thermolua.index.plots"
require "thermolua.index.tools"

local tl = require("thermolua.api").public
tl.version = require "thermolua.version"
return tl
