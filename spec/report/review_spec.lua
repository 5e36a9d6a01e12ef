local core = require "thermolua.core"
local digest = require "thermolua.report.digest"
local example = require "spec.support.example"
local json = require "thermolua.util.json"
local support = require "spec.support"
local tl = require "thermolua"
local views = require "thermolua.report.review.views"

local function square(x, y, side)
  local left, top, right, bottom = x - 0.5, y - 0.5, x + side - 0.5, y + side - 0.5
  return {
    { x = left, y = top },
    { x = right, y = top },
    { x = right, y = bottom },
    { x = left, y = bottom },
  }
end

describe("tl.review", function()
  local original, automatic, folder

  setup(function()
    original = support.folder() .. "/out"
    automatic = tl.inspect(example.plate(), { out = original, criteria = { max_length_mm = 5 } })
  end)

  before_each(function()
    folder = support.folder() .. "/out"
    support.run { "cp", "-r", original, folder }
  end)

  local function review(...)
    local list = { ... }
    for _, decision in ipairs(list) do
      decision.reason = decision.reason or "because"
    end
    return tl.review(folder, { reviewer = "Level 2", decisions = list })
  end

  it("measures what is drawn, and keeps the automatic result beside each change", function()
    local reviewed = review(
      { action = "add", outline = square(40, 4, 4), reason = "<i>seen" },
      { id = 1, action = "dismiss" },
      { id = 2, action = "redraw", outline = square(30, 30, 6) }
    )
    local redrawn, added = table.unpack(reviewed.defects)
    assert.same(
      { 2, "redrawn", 36, 32.5 },
      { redrawn.id, redrawn.review, redrawn.area_px, redrawn.x }
    )
    assert.same({ 3, "added", 4 * reviewed.pixel_mm }, { added.id, added.review, added.length_mm })
    assert.near(math.sqrt(4 ^ 2 + 22 ^ 2) * reviewed.pixel_mm, added.spacing_mm, 1e-9)
    assert.same(automatic.defects, reviewed.automatic.defects)
    assert.same({ "reject", "inconclusive" }, { reviewed.automatic.verdict, reviewed.verdict })
    assert.same(reviewed, tl.read_inspection(folder))
    local page, evidence = support.read(folder .. "/report.html"), "<!%-%- sections.*"
    assert.matches(
      "dismissed</td><td>[%d. x]+ mm, reject</td><td>no indication.*&lt;i&gt;seen",
      page
    )
    assert.equal(support.read(original .. "/report.html"):match(evidence), page:match(evidence))
    assert.matches("\n2,[^\n]*redrawn[^\n]*\n3,[^\n]*added", support.read(folder .. "/defects.csv"))
  end)

  it("starts again from the automatic result, and moves the earlier review aside", function()
    local first = review({ id = 1, action = "dismiss" }, { id = 2, action = "dismiss" })
    assert.same({}, first.defects)
    local second, earlier = review { id = 2, action = "confirm" }
    assert.same({ "reject", 2 }, { second.verdict, #second.defects })
    assert.same(automatic.defects[1], second.defects[1])
    assert.same(first, tl.read_inspection(earlier))
    assert.same(second.defects, tl.review(folder).defects)
    assert.matches("No decision was made on 1 indication", support.read(folder .. "/report.html"))
  end)

  it("sees a drawn outline that leaves the frame, or covers another indication", function()
    local reviewed = review { action = "add", outline = square(-5, -5, 100) }
    assert.same({ true, 0 }, { reviewed.defects[3].at_border, reviewed.defects[1].spacing_mm })
  end)

  it("refuses decisions that cannot be applied, and changes nothing", function()
    for cause, list in pairs {
      ["there is no indication 3"] = { { id = 3, action = "dismiss" } },
      ["needs the indication's id"] = { { action = "confirm" } },
      ["no. 1 is taken"] = { { id = 1, action = "add", outline = square(4, 4, 4) } },
      ["3 or more corners"] = { { id = 1, action = "redraw" } },
      ["only redraw and add"] = { { id = 1, action = "confirm", outline = square(4, 4, 4) } },
      ["holds no pixel"] = { { id = 1, action = "redraw", outline = square(400, 4, 4) } },
      ["reason must be some words"] = { { id = 1, action = "dismiss", reason = " " } },
      ["has a decision already"] = {
        { id = 1, action = "dismiss" },
        { id = 1, action = "confirm" },
      },
    } do
      support.assert_raises(function()
        review(table.unpack(list))
      end, cause)
    end
    assert.same(automatic, tl.read_inspection(folder))
  end)

  it("refuses decisions for another recording, or another search of this one", function()
    review { id = 1, action = "dismiss" }
    for name, cause in pairs { recording = "another recording", indications = "another search" } do
      local fields = json.decode(support.read(folder .. "/review.json"))
      fields.fingerprints[name] = ("0"):rep(64)
      local path = support.write(support.folder() .. "/other.json", json.encode(fields))
      support.assert_raises(function()
        tl.review(original, path)
      end, "other.json", cause)
    end
  end)

  it("refuses results that were edited, or that an earlier release wrote", function()
    support.write(folder .. "/report.html", "edited")
    support.assert_raises(review, "have been changed")
    support.write(folder .. "/result.json", support.read "spec/stored/inspection-2.json")
    support.assert_raises(review, "no review page")
  end)
end)

describe("the review page's images", function()
  it("keep within their bytes at any noise, by a wider step", function()
    local image = tl.randn({ 100, 100 }, { seed = 1 })
    local function pack(most_bytes)
      local packed = core.pack_images(tl.stack { image, 2 * image:clamp(-9, 9), image }, most_bytes)
      assert.same(packed[1], packed[3])
      return packed[1]
    end
    local free, tight = pack(1 << 20), pack(3000)
    assert.near(0.5, free.step, 0.05)
    assert.is_true(#free.text > 3000 and #tight.text <= 3000 and tight.step > free.step)
    for _, value in ipairs { 0 / 0, 1 / 0, 3e38, 0 } do
      image[1], image[2] = value, -value
      assert.is_true(pack(0).step > 0)
    end
  end)

  it("are means over spans that hold every frame of a long recording", function()
    local seq =
      tl.sequence(tl.arange(4000):reshape { 4000, 1, 1 } * tl.ones { 1, 8, 8 }, { fps = 10 })
    for kind, lengths in pairs { none = { 14, 13 }, periodic = { 14, 13 }, flash = { 1, 23 } } do
      seq.excitation = { kind = kind }
      local view, first, last = views.recording(digest.of(seq)), 0, 0
      assert.equal(300, #view.images)
      for index, name in ipairs(view.names) do
        first, last = last + 1, tonumber(name:match "%d+$")
        assert.equal((first + last) / 2, view.images[index][1][1])
        assert.near((first + last - 2) / 20, view.times[index], 1e-9)
      end
      assert.same(lengths, { tonumber(view.names[1]:match "%d+$"), last - first + 1 })
      assert.equal(4000, last)
    end
  end)

  it("are as many as allowed in a barely longer recording, and even without times", function()
    local seq = tl.sequence(tl.zeros { 301, 2, 2 }, { fps = 10, lamp = tl.ones { 301 } })
    seq.excitation = { kind = "flash" }
    local made = digest.of(seq)
    assert.same({ 300 }, { #made.ends, made.seq.lamp })
    seq.times = nil
    assert.same({ 100, 200, 300 }, digest.span_ends(seq, 300, 3))
    assert.equal(49, #digest.span_ends(seq, 49, 49)) -- 1 / 49 * 49 is a little under 1.
  end)

  it("count in the recording's frames where there are no times", function()
    local seq = tl.sequence(tl.simulate({ rows = 12, cols = 12, frames = 900 }).frames)
    local out = support.folder()
    tl.inspect(seq, { out = out, prepare = false })
    local page = support.read(out .. "/review.html")
    assert.matches("phase 0.00111/frame", page, 1, true)
    assert.matches('"TSR 2nd".*"frames 682 to 684"', page)
  end)

  it("are fewer where frames are large, and the frames themselves where those are few", function()
    for shape, count in pairs {
      [{ 90, 30, 30 }] = 90,
      [{ 130, 200, 400 }] = 100,
      [{ 65, 300, 500 }] = 64,
    } do
      local made = digest.of(tl.sequence(tl.zeros(shape, "float32"), { fps = 10 }))
      assert.same({ count, count < shape[1] }, { #made.seq, made.note ~= nil })
    end
  end)
end)
