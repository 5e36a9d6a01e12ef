local json = require "thermolua.util.json"
local lfs = require "lfs"
local support = require "spec.support"
local tl = require "thermolua"

local OUTPUTS = {
  ".thermolua-result.json",
  "defects.csv",
  "depth_mm.tif",
  "indications.tif",
  "map.png",
  "map.tif",
  "report.html",
  "result.json",
  "review.html",
  "thickness_mm.tif",
}
local MARKUP = [[<img src=x onerror="document.title='run'">&amp; %s $(x) `x`]]

local function plate(defects)
  return tl.simulate {
    rows = 56,
    cols = 72,
    frames = defects and 45 or 100,
    defects = defects,
    preset = not defects and "sound" or nil,
  }
end

local seq, truth = plate {
  { shape = "circle", x = 22, y = 20, size_mm = 12, depth_mm = 0.5 },
  { shape = "square", x = 52, y = 38, size_mm = 10, depth_mm = 0.7 },
}

local function saved(recording, path)
  recording:save(path)
  return tl.read(path)
end

local function sha256sum(line)
  return support.run(line).stdout:sub(1, 64)
end

local function count(source, words)
  return select(2, source:gsub(words, ""))
end

describe("tl.inspect", function()
  local folder, path, inspection, found, page

  setup(function()
    folder = support.folder()
    path = folder .. "/" .. MARKUP .. "\xff.tif"
    local given = { out = folder .. "/out", labels = truth.labels, material = "cfrp" }
    given.metadata = { ["<b>part"] = "</dd><script>" }
    inspection, found = tl.inspect(saved(seq, path), given)
    page = support.read(folder .. "/out/report.html")
  end)

  it("writes the detection into nine files and their manifest", function()
    assert.same(OUTPUTS, support.list(folder .. "/out"))
    assert.same({ 2, 2 }, { #found.defects, inspection.score.hits })
    local listed = support.read(folder .. "/out/defects.csv")
    assert.matches(",kind,x_mm,y_mm,spacing_mm,review,verdict%s", listed)
    for line in found:table():format("csv"):gmatch "[^\r\n]+" do
      assert.matches(line .. ",", listed, 1, true)
    end
    assert.same(
      found.labels:flatten():totable(),
      tl.load(folder .. "/out/indications.tif"):flatten():totable()
    )
    local map = tl.load(folder .. "/out/map.tif")
    support.assert_close(found.map, map:reshape(found.map:shape()), 0)
    assert.equal(found.defects[2].depth_mm, inspection.defects[2].depth_mm)
    assert.same(found.defects[1].curve.defect:totable(), inspection.defects[1].curve.defect)
  end)

  it("records the version, the options and the input's checksum", function()
    assert.equal(sha256sum("sha256sum <" .. support.quote(path)), inspection.input.sha256)
    for _, words in ipairs { inspection.input.sha256, "thermolua " .. tl.version, ">cfrp<" } do
      assert.matches(words, page, 1, true)
    end
    for name in pairs(found.options) do
      assert.matches("<dt>" .. name .. "</dt>", page, 1, true)
    end
  end)

  it(
    "draws five pictures of the part, two of curves and four methods, and keeps text as text",
    function()
      assert.equal(5 + 2 + 4, count(page, "<img "))
      assert.not_matches("<script", page)
      assert.truthy(utf8.len(page))
    end
  )

  it("is read back, unless it is of a newer version or something else", function()
    assert.same(inspection, tl.read_inspection(folder .. "/out"))
    assert.matches("2 indications found", tostring(inspection))
    local format = { name = "thermolua inspection", version = 4 }
    for cause, content in pairs {
      ["of version 4"] = json.document(format, {}),
      ["its field 'zones'"] = json.document(
        { name = format.name, version = 2 },
        { defects = {}, info = {}, input = {}, options = {}, health = {} }
      ),
      ["not a thermolua inspection"] = "{}",
      ["its field 'defects'"] = json.document({ name = format.name, version = 1 }, {}),
    } do
      support.assert_raises(function()
        tl.read_inspection(support.write(folder .. "/other.json", content))
      end, "other.json", cause)
    end
  end)
end)

describe("tl.inspect on other recordings", function()
  local function report(recording)
    local folder = support.folder()
    local inspection = tl.inspect(recording, { out = folder })
    return support.read(folder .. "/report.html"), inspection, folder
  end

  it("says that a sound plate is sound, and that a simulated one is simulated", function()
    local page, inspection, folder = report((plate()))
    assert.same({}, inspection.defects)
    assert.matches('class="verdict sound".-No indication found', page)
    assert.matches("simulated, not measured", page)
    assert.not_matches("Curves in time", page)
    assert.equal(1, count(support.read(folder .. "/defects.csv"), "\n"))
  end)

  it("does not pass a part on frames that hold only noise", function()
    local page, inspection = report(tl.sequence(tl.randn { 20, 30, 30 }))
    assert.matches("inconclusive", tostring(inspection))
    assert.matches("Inconclusive: nothing found", page)
    assert.not_matches('class="verdict sound"', page)
    assert.matches("heating not seen in the frames", page)
  end)

  it("draws curves and sizes in pixels without a time base or a pixel size", function()
    local page = report(tl.sequence(seq.frames))
    assert.matches("Length (px)", page, 1, true)
    assert.matches("depth not resolved", page)
    assert.equal(2, count(page, "The course of indication"))
  end)

  it("draws the curves of a very long recording, and its methods on the means of spans", function()
    local long = tl.simulate {
      rows = 24,
      cols = 28,
      frames = 5200,
      fps = 1000,
      defects = { { shape = "circle", x = 14, y = 12, size_mm = 8, depth_mm = 0.5 } },
    }
    local out = support.folder()
    assert.equal(1, #tl.inspect(long, { out = out }).defects)
    local markup = support.read(out .. "/report.html")
    assert.matches("The course of indication 1", markup, 1, true)
    assert.same({ 4, 0 }, { count(markup, "on the means of 300 spans"), count(markup, "Not made") })
  end)

  it("takes the lock-in phase from every frame, since a span may be as long as a wave", function()
    local sine = { kind = "periodic", hz = 4 }
    local waves = tl.simulate { rows = 12, cols = 12, frames = 1500, fps = 20, excitation = sine }
    local out = support.folder()
    tl.inspect(waves, { out = out })
    assert.equal(0, count(support.read(out .. "/report.html"), "Not made"))
    assert.matches("The lock-in phase lag", support.read(out .. "/review.html"), 1, true)
  end)

  it("says which part of the frame its places count from", function()
    local page, inspection = report(seq:crop { x = 5, y = 3, width = 60, height = 50 })
    assert.matches("From x = 5, y = 3 of the full frame.", page, 1, true)
    assert.matches("\nx = 5\ny = 3$", tostring(inspection.window))
    assert.matches("\nid = 1\n", tostring(inspection.defects[1]))
  end)

  it("goes on without a method that cannot take the recording", function()
    assert.matches("Not made. tl.tsr", report(seq:prepare():range(10, 13)), 1, true)
  end)

  it("has one checksum for a folder of frames", function()
    local folder = support.folder()
    for frame = 1, 9 do
      tl.save(("%s/%d.tif"):format(folder, frame), seq.frames[20 + frame])
    end
    local _, inspection = report(tl.read(folder))
    local line = ("sha256sum %s/*.tif | cut -c1-64 | sha256sum"):format(support.quote(folder))
    assert.same({ 9, sha256sum(line) }, { #inspection.input.files, inspection.input.sha256 })
  end)
end)

describe("tl.inspect on real parts", function()
  local function report(design, given)
    design.rows, design.cols, design.frames = 48, 64, design.frames or 105
    design.fps = design.fps or 10
    local part = tl.simulate(design)
    given = given or {}
    given.out, given.material = support.folder(), "cfrp"
    local inspection, found = tl.inspect(part, given)
    return support.read(given.out .. "/report.html"), inspection, found, given.out, part
  end

  local function cell(format, value)
    return (">" .. format .. "</td>"):format(value)
  end

  it("shows the zones, the kinds and the maps in millimetres, and stores them", function()
    local page, inspection, found, folder = report { preset = "stringer" }
    assert.is_true(#found.zones > 1)
    assert.equal(#found.zones, count(page, 'class="swatch"'))
    for id, zone in ipairs(found.zones) do
      assert.same(zone, inspection.zones[id])
      assert.matches(cell("%.2f", zone.thickness_mm), page, 1, true)
    end
    assert.matches(">insulating<", page)
    for _, words in ipairs { "alt='Thermogram'", "alt='Depth'", "alt='Thickness'" } do
      assert.matches(words, page, 1, true)
    end
    for name, map in pairs { depth_mm = found.depth_map, thickness_mm = found.thickness_map } do
      local stored = tl.load(("%s/%s.tif"):format(folder, name)):reshape(map:shape())
      local known = map:isfinite()
      support.assert_close(known, stored:isfinite(), 0)
      support.assert_close(map:select(known), stored:select(known), 1e-6)
    end
  end)

  it("lists the features, and covers less than the whole of a clamped part", function()
    local page, inspection, found = report { preset = "fixture" }
    assert.same(found.features[1].outline, inspection.features[1].outline)
    assert.matches("<h2>Features</h2>.*>holder<", page)
    assert.matches("The outlines are features", page)
    assert.matches("covers %d%d%% of the part", page)
  end)

  it("says what an all-clear covers, and names the heating", function()
    local pulse = { kind = "pulse", duration_s = 2 }
    local page, inspection = report { preset = "flat", defects = {}, excitation = pulse }
    local info, top = inspection.info, page:match "<header>.-</header>"
    assert.equal("pulse", inspection.excitation.kind)
    assert.matches("heated by a pulse of 2.0%d? s.*verdict sound", top)
    assert.matches(
      ("100%% of the part, with a reach of %.1f mm"):format(info.reach_mm),
      top,
      1,
      true
    )
    assert.matches(("from %.1f mm across"):format(info.detectable[1].diameter_mm), top, 1, true)
    for _, row in ipairs(info.detectable) do
      assert.matches(cell("%.2f", row.depth_mm), page, 1, true)
    end
  end)

  it("says at the top what to change in a shot that is too short", function()
    local top =
      report({ preset = "flat", defects = {}, frames = 25, fps = 20 }):match "<header>.-</header>"
    assert.matches("verdict inconclusive.*<li>The shot reached only.*record for", top)
    assert.not_matches("The search covers", top)
  end)

  it("describes the images among its options, and has the checksum of a reference", function()
    local path, mask = support.folder() .. "/" .. MARKUP .. ".tif", tl.ones { 48, 64 }
    mask[1] = 0
    local design =
      { preset = "flat", thickness_mm = 2, rows = 48, cols = 64, frames = 105, fps = 10 }
    design.defects, design.shot = {}, 2
    local twin = saved(tl.simulate(design), path)
    design.defects, design.shot = nil, nil
    local page, inspection =
      report(design, { mask = mask, thickness_mm = 2 * mask, reference = twin })
    local used, sum = inspection.options, sha256sum("sha256sum <" .. support.quote(path))
    assert.same(
      { shape = { 48, 64 }, positive_px = 47 * 64, least = 2, most = 2 },
      used.thickness_mm
    )
    assert.same({ 47 * 64, sum }, { used.mask.positive_px, used.reference.sha256 })
    assert.matches("an image of 64 x 48 pixels.*" .. sum, page)
    assert.not_matches("<img src=x", page, 1, true)
  end)

  it("checks and prepares as seq:check and seq:prepare do", function()
    local _, inspection, _, _, part = report({ preset = "flat" }, { saturation = false })
    for stored, direct in pairs {
      [inspection.health] = part:check { saturation = false },
      [inspection.preparation] = part:prepare({ saturation = false }).prepared,
    } do
      assert.equal(json.encode(direct), json.encode(stored))
    end
  end)

  it("bins wide frames for the standard methods, and says so", function()
    local folder = support.folder()
    tl.inspect(tl.simulate { rows = 17, cols = 259, frames = 20, defects = {} }, { out = folder })
    assert.matches("tl.pct(seq:bin { pixels = 2 }", support.read(folder .. "/report.html"), 1, true)
  end)
end)

describe("a figure in the report", function()
  it("becomes a PNG of the same width where an SVG would be too large", function()
    local html = require "thermolua.report.html"
    local figure = tl.plot.image(tl.randn({ 300, 300 }, { seed = 1 }), { size = 100 })
    local drawn, small = html.figure(figure, "", 1 << 20), html.figure(figure, "", 100000)
    assert.matches("^<img alt='' width='%d+' src='data:image/svg", drawn)
    assert.equal(drawn:match "width='%d+'", small:match "width='%d+'")
    local path = support.write(support.folder() .. "/png", small:match ";base64,(.*)'>")
    assert.matches("^\x89PNG.*IEND", support.run({ "base64", "--decode", path }).stdout)
    assert.is_true(#drawn > 100000 and #small < 100100)
    assert.is_true(#html.figure(figure, "", 1) <= #small) -- If none fits, it is the coarsest.
  end)
end)

describe("tl.inspect checks before the work", function()
  local function refuses(cause, recording, given)
    given.progress = error
    support.assert_raises(function()
      tl.inspect(recording, given)
    end, cause)
  end

  it("that no output would replace an input or a folder", function()
    local folder = support.folder()
    refuses("this is an input", saved(seq, folder .. "/map.tif"), { out = folder })
    assert.same({ "map.tif" }, support.list(folder))
    folder = support.folder()
    lfs.mkdir(folder .. "/result.json")
    refuses("got a directory", seq, { out = folder })
    refuses("cannot make the folder", seq, { out = support.write(folder .. "/file", "") })
  end)

  it("that the labels fit", function()
    local folder = support.folder()
    refuses("[56, 72]", seq, { out = folder .. "/out", labels = tl.zeros { 2, 2 } })
    assert.same({}, support.list(folder))
  end)
end)

describe("thermolua inspect", function()
  it("prints the defects and the score, and records its flags", function()
    local folder = support.folder()
    seq:save(folder .. "/plate.tif")
    tl.save(folder .. "/labels.tif", truth.labels)
    local ran = support.run {
      "thermolua",
      "inspect",
      folder .. "/plate.tif",
      "--labels",
      folder .. "/labels.tif",
      "--pixel-mm",
      "0.5",
      "--false-alarms",
      "0.001",
      "--out",
      folder .. "/out",
    }
    assert.same({ 0, "" }, { ran.status, ran.stderr })
    assert.matches("2 found, 0 missed.*/out/report.html", ran.stdout)
    local inspection = tl.read_inspection(folder .. "/out")
    assert.same({ 0.5, 0.001 }, { inspection.metadata.pixel_mm, inspection.options.false_alarms })
    assert.equal(inspection.defects[1].area_px / 4, inspection.defects[1].area_mm2)
  end)
end)
