-- The modules that declare the public names of one area: tools.
require "thermolua.table"
require "thermolua.help"
require "thermolua.comparison"
require "thermolua.batch"
