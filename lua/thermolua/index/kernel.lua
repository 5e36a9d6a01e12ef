-- The modules that declare the public names of one area: kernel.
require "thermolua.learn.kernel_pca"
require "thermolua.methods.kpct"
