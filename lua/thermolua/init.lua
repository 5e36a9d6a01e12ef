-- thermolua finds hidden defects in composites from active thermography recordings.
-- Each module below declares its public names through thermolua.api, which gathers them.
-- Each requires what it needs, so their order does not matter.

-- LuaFileSystem makes a global of itself, and this library makes none.
local global_lfs = rawget(_G, "lfs")
require "lfs"
rawset(_G, "lfs", global_lfs)

-- Tensors and numerics
require "thermolua.tensor"
require "thermolua.tensor.math"
require "thermolua.tensor.order"
require "thermolua.tensor.random"
require "thermolua.numerics.linalg"
require "thermolua.numerics.graph"
require "thermolua.numerics.pca"
require "thermolua.numerics.kernel_pca"
require "thermolua.numerics.isomap"
require "thermolua.numerics.plsr"
require "thermolua.numerics.tsne"
require "thermolua.numerics.kde"

-- Neural networks
require "thermolua.nn.batch_norm"
require "thermolua.nn.custom"
require "thermolua.nn.linear"
require "thermolua.nn.plain"
require "thermolua.nn.storage"
require "thermolua.nn.training"
require "thermolua.gan.sngan"

-- Recordings
require "thermolua.io.read"
require "thermolua.io.labels"
require "thermolua.io.load"
require "thermolua.io.save"
require "thermolua.sequence"
require "thermolua.image.filters"
require "thermolua.image.masks"
require "thermolua.image.labels"
require "thermolua.simulate"

-- Methods
require "thermolua.methods.builtin"

-- Defects
require "thermolua.detect"
require "thermolua.model.depth"
require "thermolua.metrics"
require "thermolua.detect.score"
require "thermolua.stitch"

-- Figures and tables
require "thermolua.plot.images"
require "thermolua.plot.charts"
require "thermolua.plot.bars"
require "thermolua.util.table"

-- Help and threads
require "thermolua.help"
require "thermolua.util.system"

-- Reports and experiments
require "thermolua.report"
require "thermolua.changes"
require "thermolua.pod"
require "thermolua.experiment.comparison"
require "thermolua.experiment.paired"
require "thermolua.experiment.batch"
require "thermolua.experiment.own.method"

local api = require "thermolua.api"
api.load_delegates()
api.public.version = require "thermolua.version"
return api.public
