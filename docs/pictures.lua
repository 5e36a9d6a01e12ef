-- Makes the README's picture: the detection map, beside a raw frame and three methods' images.
--   examples/shell lua5.4 docs/pictures.lua frames.tif labels.tif docs/cfrp-shapes.png
local tl = require "thermolua"

if #arg ~= 3 then
  io.stderr:write "Usage: pictures.lua RECORDING LABELS PICTURE\n"
  os.exit(2)
end
local seq, labels = tl.read(arg[1]):prepare(), tl.read_labels(arg[2])

local function title(name, snr)
  return ("%s: SNR %.2f"):format(name, snr)
end

-- The labels choose each method's image. Detection never sees them.
local images, names = {}, {}
local function add_best(name, stack)
  local best = tl.metrics.best(stack, labels).all
  images[#images + 1], names[#names + 1] = stack[best.image], title(name, best.value)
end

local gkpct = tl.gkpct(seq)
add_best("Raw frame", seq.frames)
add_best("PCT", tl.pct(seq).images)
add_best("GKPCT", gkpct.images)
add_best("GMLT", tl.gmlt(seq, { gan = gkpct.gan }).images)

local found = tl.detect(seq)
local snr = tl.metrics.snr(found.map, labels).all
local map = found:plot { title = title("tl.detect, without labels", snr), size = 350 }
local sheet = tl.plot.sheet(images, { names = names, columns = 2, size = 154 })
tl.plot.grid({ map, sheet }, { columns = 2 }):save(arg[3], { dpi = 72 })
