local bench = require "spec.bench.support"
local tl = require "thermolua"

return {
  title = "MLT of 90 frames of 308 x 212",
  peer = "Isomap, then PLSRegression",
  make = function(folder)
    -- On the specimen, MLT is noise, and the peer would be held up by iterations that never settle.
    bench.save_plate(folder, 90, 212, 308, "random")
  end,
  start = function(folder)
    local seq = bench.load_plate(folder)
    return function()
      return tl.mlt(seq, { prepare = false, progress = false }).images
    end
  end,
  judge = bench.same_images,
}
