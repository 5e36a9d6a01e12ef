local build = require "spec.io.build"

local seeds = {}
for index, block in ipairs(dofile "spec/fuzz/flir.lua") do
  seeds[index] = build.flir_jpeg(block, 500 * index)
end
return seeds
