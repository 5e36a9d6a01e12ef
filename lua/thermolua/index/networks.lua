-- The modules that declare the public names of one area: networks.
require "thermolua.nn.linear"
require "thermolua.nn.norms"
require "thermolua.nn.plain"
require "thermolua.nn.training"
require "thermolua.generation.sngan"
require "thermolua.methods.generative"
