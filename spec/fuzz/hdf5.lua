local support = require "spec.support"

return { support.read "spec/reference/pythermondt.h5", support.read "spec/reference/arrays.h5" }
