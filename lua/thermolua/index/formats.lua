-- The modules that declare the public names of one area: formats.
require "thermolua.io.read"
require "thermolua.io.load"
require "thermolua.io.save"
