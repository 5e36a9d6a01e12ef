local support = require "spec.support"
local tl = require "thermolua"

local seeds, path = {}, support.folder() .. "/seed.gan"
for index, recipe in ipairs { "timed", "gmlt" } do
  tl.sngan.new({ rows = 3, cols = 5, width = 1, recipe = recipe }):save(path)
  seeds[index] = support.read(path)
end
return seeds
