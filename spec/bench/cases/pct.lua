local bench = require "spec.bench.support"
local tl = require "thermolua"

return {
  title = "PCT of 90 frames of 308 x 212",
  peer = "standardising in float32, then PCA by the covariance",
  make = function(folder)
    bench.save_plate(folder, 90, 212, 308)
  end,
  start = function(folder)
    local seq = bench.load_plate(folder)
    return function()
      return tl.pct(seq, { prepare = false, progress = false }).images
    end
  end,
  judge = bench.same_images,
}
