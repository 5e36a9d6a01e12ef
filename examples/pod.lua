-- From shots of a reference standard to a POD curve.
--   lua5.4 pod.lua                                  a simulated standard
--   lua5.4 pod.lua SHOT LABELS [SHOT LABELS ...]    your own; the shots must state their pixel size
-- LABELS is an image with k on flaw k. The curve holds for flaws like these, and each must be
-- given once: a second shot of the same flaws is no further trial.
local tl = require "thermolua"

local sizes, hits = {}, {}

local function add_trials(seq, labels)
  assert(seq.pixel_mm, "the shot has no pixel size; add it with thermolua convert --pixel-mm")
  local area_px = {}
  for _, flaw in ipairs(tl.image.regions(labels)) do
    area_px[flaw.label] = flaw.area_px
  end
  for _, flaw in ipairs(tl.metrics.score(tl.detect(seq), labels).defects) do
    sizes[#sizes + 1] = 2 * math.sqrt(area_px[flaw.label] / math.pi) * seq.pixel_mm
    hits[#hits + 1] = flaw.found ~= nil
  end
end

-- Ten plates with six tight delaminations each, 2 to 14 mm across and 0.5 to 2 mm deep.
local function simulated_plate(plate)
  local flaws, scatter = {}, tl.rand({ 6 }, { seed = plate })
  for place = 1, 6 do
    flaws[place] = {
      shape = "circle",
      x = 18 + 30 * ((place - 1) % 3),
      y = 17 + 30 * ((place - 1) // 3),
      size_mm = 2 * 7 ^ (((place - 1) * 10 + plate - 1) / 59),
      depth_mm = 0.5 + 1.5 * scatter[place],
      resistance = 1.5e-4,
    }
  end
  local seq, truth = tl.simulate {
    rows = 64,
    cols = 96,
    frames = 65,
    fps = 10,
    thickness_mm = 3,
    defects = flaws,
    seed = plate,
  }
  return seq, truth.labels
end

assert(#arg % 2 == 0, "expected each shot with its labels")
for index = 1, #arg, 2 do
  add_trials(tl.read(arg[index]), tl.read_labels(arg[index + 1]))
end
for plate = 1, #arg == 0 and 10 or 0 do
  add_trials(simulated_plate(plate))
end

local pod = tl.pod { sizes = sizes, hits = hits }
local title = #arg == 0 and "POD on a simulated standard" or "POD"
local path = #arg == 0 and "results/pod_simulated.png" or "results/pod_standard.png"
pod:plot({ title = title, x_label = "diameter (mm)" }):save(path)
print(("%s, in mm\n%s\nWrote %s"):format(title, pod, path))
