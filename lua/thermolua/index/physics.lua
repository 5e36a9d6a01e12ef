-- The modules that declare the public names of one area: physics.
require "thermolua.simulate"
