-- The modules that declare the public names of one area: detection.
require "thermolua.detection.result"
