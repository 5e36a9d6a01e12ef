return dofile "spec/fuzz/mat.lua"
