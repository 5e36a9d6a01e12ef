-- An empty list is an all-clear only as far as the shot could see.
local crowding = require "thermolua.detect.crowding"
local made_up = require "spec.detect.made_up"
local parts = require "spec.detect.parts"
local sequences = require "thermolua.sequence"
local tl = require "thermolua"

local box, disc = parts.box, parts.disc

local sound = parts.shared(function()
  local seq = parts.shoot {}
  return seq, parts.detect(seq)
end)

describe("a result is inconclusive", function()
  it("short of the nominal thickness, and the time that it advises is enough", function()
    local found = parts.inspect({ thickness_mm = 4, frames = 25 }, { thickness_mm = 4 })
    parts.assert_inconclusive(found, "reached only 2%.%d mm of the nominal 4 mm")
    assert.matches("inconclusive: nothing found", tostring(found))
    local seconds = tonumber(found.info.notes[1]:match "record for (%d+) s or more")
    assert.is_true(seconds < 12)
    local longer = { thickness_mm = 4, frames = 5 + 10 * seconds }
    parts.assert_passes((parts.inspect(longer, { thickness_mm = 4 })))
  end)

  it("if a shot is short for any laminate, and the back wall does not show", function()
    local seq = parts.shoot { thickness_mm = 5, fps = 30, frames = 25 }
    local found = parts.detect(seq)
    parts.assert_inconclusive(found, "only 1%.%d mm, and the back wall does not show; record for")
    assert.is_nil(found.zones[1].thickness_mm)
    parts.assert_inconclusive(tl.detect(seq), "record for longer, or give the diffusivity")
  end)

  it("if nothing says how deep a long shot of a thick part reached #slow", function()
    local seq = parts.shoot { thickness_mm = 10 }
    parts.assert_passes(tl.detect(seq))
    parts.assert_inconclusive(tl.detect(seq, { thickness_mm = 10 }), "give the diffusivity")
    parts.assert_inconclusive(tl.detect(tl.sequence(seq.frames)), "give fps")
  end)

  it("if the part may be delaminated all over", function()
    local found = parts.inspect { defects = { disc(1, 400, { resistance = 2e-3 }) } }
    parts.assert_inconclusive(found, "zone 1 has more material behind.*give thickness_mm")
  end)

  it("if small flaws lie all over the part, unless a sound twin looks the same", function()
    local flaws = parts.image(function(x, y)
      return x % 9 < 3 and y % 9 < 3
    end)
    local design = { defects = { { mask = flaws, depth_mm = 0.8 } } }
    local seq = parts.shoot(design)
    parts.assert_inconclusive(parts.detect(seq), "uneven all over.*porosity")
    design.shot = 2
    parts.assert_passes(parts.detect(seq, { reference = parts.shoot(design) }))
  end)

  it("if lossy packing hides what the heat has reached", function()
    local found = parts.detect(sequences.derive(sound(), { packing_error = 0.5 }))
    parts.assert_inconclusive(found, "noise or rounding hides")
  end)

  it("if the camera is too slow for the part", function()
    local seq = parts.shoot { material = "steel", thickness_mm = 1.5, frames = 30 }
    parts.assert_inconclusive(tl.detect(seq), "record faster")
  end)

  it("if rounding hides what the heat has reached", function()
    local found = parts.detect(parts.changed(sound(), function(frames)
      return frames:round()
    end))
    parts.assert_inconclusive(found, "noise or rounding hides.*export the values more finely")
  end)

  it("if the part does not cool as an opaque plate", function()
    local found = parts.detect(parts.changed(sound(), function(frames)
      local wave = 1 + 0.1 * (3 * tl.arange(#frames):log()):sin():reshape { #frames, 1, 1 }
      return 23 + (frames - 23) * wave
    end))
    parts.assert_inconclusive(found, "cooling is %d+%% from that of any opaque plate; check")
  end)

  it("if most of the part was never measured, unless a mask leaves that out", function()
    local seen = box(41, 1, 24, 48)
    local seq = parts.changed(sound(), function(frames)
      return tl.where(seen, frames, 0 / 0)
    end)
    local found, masked = parts.detect(seq), parts.detect(seq, { mask = seen })
    parts.assert_inconclusive(found, "only 3%d%% of the part could be inspected; mend")
    assert.near(24 / 64, found.info.inspected_share, 0.02)
    parts.assert_passes(masked)
    assert.same({ 1, {} }, { masked.info.inspected_share, masked.info.notes })
  end)

  it("if the shutter closed just after the flash", function()
    local found = parts.detect(parts.changed(sound(), function(frames)
      frames:slice(1, 10, 20):assign(frames[9]:clone())
    end))
    parts.assert_inconclusive(found, "shutter closed too soon.*automatic correction off")
  end)

  it("only if nothing was found; the note stays", function()
    local design = { thickness_mm = 6, defects = { disc(1, 12) } }
    local found = parts.inspect(design, { thickness_mm = 6 })
    assert.same({ 1, false }, { #found.defects, found.info.inconclusive })
    assert.matches("reached only", found.info.notes[1])
    assert.same({ found.info.notes[1] }, found.info.doubts)
  end)
end)

describe("a grain", function()
  -- A quiet shot, with a grain of these sizes in one span and in the last.
  local function is_crowd(span, size, last_size, noise)
    local shot, grain = made_up.explained(), tl.randn({ 48, 64 }):to "float32"
    local contrast = 0 * shot.contrast
    contrast[span], contrast[#contrast] = size * grain, last_size * grain
    local fields = { contrast = contrast, noise = { deviations = tl.tensor { 0, noise } } }
    return crowding.shows(made_up.shot_with(fields), made_up.WHOLE)
  end

  it("is taken for flaws if it comes before the back wall and fades", function()
    assert.is_true(is_crowd(6, 0.02, 0.007, 0))
    assert.is_false(is_crowd(6, 0.02, 0.014, 0))
    assert.is_false(is_crowd(#made_up.explained().contrast - 1, 0.02, 0, 0))
  end)

  it("is not if it is hardly above the noise, or as faint as a weave's", function()
    assert.is_false(is_crowd(6, 0.02, 0, 0.014))
    assert.same({ false, true }, { is_crowd(6, 0.004, 0, 0), is_crowd(6, 0.007, 0, 0) })
  end)
end)

describe("reach_mm #slow", function()
  local thick = parts.shared(function()
    return (parts.inspect { thickness_mm = 10 })
  end)

  it("is a depth above which a wide gap shows, and well below which none does", function()
    local function with_gap(share)
      local gap = disc(share * thick().info.reach_mm, 36, { material = "air" })
      return parts.inspect { thickness_mm = 10, defects = { gap } }
    end
    assert.equal(1, #with_gap(0.8).defects)
    assert.equal(0, #with_gap(1.4).defects)
  end)

  it("goes with the root of the time, and falls with noise", function()
    local reach_mm = thick().info.reach_mm
    assert.near(reach_mm / 2, parts.inspect({ thickness_mm = 10, frames = 20 }).info.reach_mm, 0.3)
    assert.is_true(parts.inspect({ thickness_mm = 10, noise_k = 1 }).info.reach_mm < 0.9 * reach_mm)
  end)
end)

describe("info.detectable", function()
  it("lists depths down to the back wall, and sizes that grow with depth", function()
    local list = select(2, sound()).info.detectable
    assert.equal(7, #list)
    for step, entry in ipairs(list) do
      assert.near(step / 4, entry.depth_mm, 0.05)
      assert.is_true(step == 1 or entry.diameter_mm >= list[step - 1].diameter_mm)
    end
  end)

  for _, step in ipairs { 4, 6 } do
    it(
      ("is true %d eighths down: that size is found, a far smaller not #slow"):format(step),
      function()
        local entry = select(2, sound()).info.detectable[step]
        local function found_at(share)
          return parts.inspect {
            seed = 2,
            defects = { disc(entry.depth_mm, share * entry.diameter_mm) },
          }
        end
        assert.equal(1, found_at(1).labels[24][32])
        assert.equal(0, #found_at(0.3).defects)
      end
    )
  end
end)
