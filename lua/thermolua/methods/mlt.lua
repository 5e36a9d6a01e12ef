-- Manifold learning thermography: ISOMAP of the frames, regressed on the pixels.
local core = require "thermolua.core"
local isomap = require "thermolua.numerics.isomap"
local methods = require "thermolua.methods"
local normalized = require "thermolua.methods.normalized"
local options = require "thermolua.api.options"
local samples = require "thermolua.numerics.samples"
local types = require "thermolua.api.types"

local mlt = { PAPER = { neighbors = 5 } }

-- Generated frames are smooth in time, so a few latent components hold them, and later ones fit the
-- generator's artefacts. docs/validation.md has the evidence.
local LATENT_WITH_GENERATED = 3

-- With fewer frames, the steps along a clean cooling curve are as large as those of noise, so the
-- test below cannot tell them apart.
local FRAMES_TO_JUDGE_TIME = 16
local SCRAMBLED = "the frames' embedding does not follow time, so the images may be only noise; "
  .. "smooth or bin the frames first, or use gmlt"

---Whether the first coordinate's correlation from frame to frame is near 1, as along a cooling
---curve, and not near 0, as where noise has scrambled the graph.
---@param embedding tl.Tensor [frames, dimensions]
---@return boolean
local function follows_time(embedding)
  local place = embedding:slice(2, 1, 1)
  local steps = place:slice(1, 2, #place) - place:slice(1, 1, #place - 1)
  return 1 - (steps ^ 2):mean() / (2 * place:std() ^ 2) > 0.8
end

---Raises for options that so many frames cannot meet.
---@param given table<string, any>
---@param count integer
local function check_counts(given, count)
  for _, name in ipairs { "neighbors", "latent", "components" } do
    samples.limit(name, given[name], count - 1, count .. " frames")
  end
end

---Fills in `neighbors`. Generated frames lie nearer to one another than to any real frame, so with
---few neighbours they form a chain, and the embedding holds only the place along it. With as many
---neighbours as there are generated frames, each is joined to the others and to a real one.
---@param given table<string, any>
---@param count integer of all the frames
---@param generated integer
local function settle_neighbors(given, count, generated)
  local usual = math.max(isomap.USUAL_NEIGHBORS, generated)
  given.neighbors = given.neighbors or math.min(usual, count - 1)
end

methods.define {
  name = "mlt",
  summary = "Manifold learning thermography: the pixels' weights in an ISOMAP of the frames.",
  details = "`info` has the frames' `embedding`, its `eigenvalues`, and the `pieces` of the graph.",
  options = {
    normalized.COMPONENTS,
    {
      "neighbors",
      types.integer(1),
      ("of each frame; by default %d, "):format(isomap.USUAL_NEIGHBORS)
        .. "or one for each generated frame, or all of fewer others",
    },
    {
      "regression",
      types.choice("pls", "ols"),
      "partial least squares, or ordinary ones as in the earlier MLT",
      default = "pls",
    },
    {
      "latent",
      types.integer(1),
      "the latent components of PLS; by default as many as images, but with generated frames and "
        .. ("without paper at most %d"):format(LATENT_WITH_GENERATED),
    },
    options.bundle("paper", "as in the GMLT paper", mlt.PAPER),
  },
  takes_generated = true,
  example = "print(tl.mlt(seq, { components = 4 }))",
  check = function(seq, given, generated)
    check_counts(given, #seq + generated)
  end,
  run = function(seq, given, extras)
    local frames = normalized.frames(seq, "frame", extras.generated)
    local count = normalized.size(frames)
    local generated = extras.generated and #extras.generated or seq.generated or 0
    settle_neighbors(given, count, generated)
    check_counts(given, count)
    local wanted = normalized.wanted(given, count - 1, count)
    local gram = core.gram(frames, given.progress, extras.real_gram)
    local places, found, pieces = core.isomap_of_gram(gram, given.neighbors, wanted, given.progress)
    normalized.require_variation(frames, found[1], 1e-13)
    local eigenvalues, note = normalized.keep(given, found)
    local embedding, notes = places:slice(2, 1, #eigenvalues), isomap.notes(pieces)
    notes[#notes + 1] = note
    if generated == 0 and count >= FRAMES_TO_JUDGE_TIME and not follows_time(embedding) then
      notes[#notes + 1] = SCRAMBLED
    end
    local targets = embedding / embedding:std(1)
    local weights
    if given.regression == "pls" then
      local most = generated > 0 and not given.paper and LATENT_WITH_GENERATED or given.components
      local latent = given.latent or math.min(given.components, most)
      weights, given.latent = core.plsr_of_gram(gram, targets, latent)
    else
      weights, given.latent = core.ols_of_gram(gram, targets), nil
    end
    local images, signs = normalized.images(seq, weights, frames)
    return {
      images = images,
      names = methods.numbered("IV", given.components),
      info = {
        embedding = (embedding * signs):totable(),
        eigenvalues = eigenvalues:totable(),
        pieces = pieces,
        notes = notes,
      },
    }
  end,
}

return mlt
