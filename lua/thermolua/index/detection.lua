-- The modules that declare the public names of one area: detection.
require "thermolua.detection"
require "thermolua.detection.score"
require "thermolua.detection.ranking"
