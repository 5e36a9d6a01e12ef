-- The modules that declare the public names of one area: plots.
require "thermolua.plot.images"
require "thermolua.plot.results"
require "thermolua.plot.charts"
require "thermolua.plot.curves"
require "thermolua.plot.stacks"
require "thermolua.terminal.show"
require "thermolua.report"
