-- The modules that declare the public names of one area: kernel.
require "thermolua.numerics.kernel_pca"
require "thermolua.methods.kpct"
