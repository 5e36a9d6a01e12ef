local core = require "thermolua.core"
local topic = require("thermolua.api").topic "system"
local types = require "thermolua.api.types"

topic.define {
  name = "tl.threads",
  summary = "Reads or sets the number of threads. It starts at the number of usable processors.",
  details = "Under `ulimit -v` there are no more than the limit has room for.",
  arguments = { { "count", types.integer(1, 256), "the new number", optional = true } },
  returns = { { "integer", "the number now in force" } },
  example = "print(tl.threads())",
  run = core.threads,
}

topic.define {
  name = "tl.simd",
  summary = "The vector instructions in use. The variable THERMOLUA_SIMD forces a lesser set.",
  returns = { { '"avx512"|"avx2"|"portable"', "the set's name" } },
  example = "print(tl.simd())",
  run = core.simd,
}
