-- The modules that declare the public names of one area: plots.
require "thermolua.plot.images"
require "thermolua.plot.results"
