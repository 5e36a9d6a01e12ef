-- The modules that declare the public names of one area: physics.
require "thermolua.methods.tsr"
require "thermolua.methods.ppt"
require "thermolua.methods.contrast"
require "thermolua.methods.hos"
require "thermolua.simulate"
require "thermolua.depth"
