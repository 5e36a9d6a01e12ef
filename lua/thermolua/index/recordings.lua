-- The modules that declare the public names of one area: recordings.
require "thermolua.sequence"
require "thermolua.sequence.check"
require "thermolua.sequence.prepare"
require "thermolua.sequence.parts"
require "thermolua.sequence.curves"
require "thermolua.methods"
require "thermolua.images"
require "thermolua.metrics"
