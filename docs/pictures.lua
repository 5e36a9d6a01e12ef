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
local gkpct, images, names = tl.gkpct(seq), {}, {}
for index, entry in ipairs {
  { "Raw frame", seq.frames },
  { "PCT", tl.pct(seq).images },
  { "GKPCT", gkpct.images },
  { "GMLT", tl.gmlt(seq, { gan = gkpct.gan }).images },
} do
  local name, stack = table.unpack(entry)
  local best = tl.metrics.best(stack, labels).all
  images[index], names[index] = stack[best.image], title(name, best.value)
end

local found = tl.detect(seq)
local snr = tl.metrics.snr(found.map, labels).all
local map = found:plot { title = title("tl.detect, without labels", snr), size = 360 }
local sheet = tl.plot.sheet(images, { names = names, columns = 2, size = 168 })
tl.plot.grid({ map, sheet }, { columns = 2 }):save(arg[3], { dpi = 72 })
