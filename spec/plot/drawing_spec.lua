local core = require "thermolua.core"
local support = require "spec.support"
local tl = require "thermolua"

local NAN, INF = 0 / 0, math.huge
local GREY = { 0x000000, 0xffffff }

describe("value_range", function()
  it("gives the extremes and the quantiles of the finite values", function()
    local values = { NAN, INF, -INF }
    for value = 1, 100 do
      values[#values + 1] = value * 37 % 101
    end
    local expected = { count = 100, least = 1, most = 100, low = 7.1875, high = 93.8125 }
    assert.same(expected, core.value_range(tl.tensor(values), 1 / 16))
    assert.is_nil(core.value_range(tl.tensor { NAN, INF }, 0))
  end)

  it("estimates the quantiles of many values, beyond float32's precision", function()
    local found = core.value_range(tl.randn { 400, 400 } + 1e12, 0.025)
    assert.near(-1.96, found.low - 1e12, 0.06)
    assert.near(1.96, found.high - 1e12, 0.06)
  end)
end)

describe("resize_image", function()
  it("averages the finite pixels, without overflow", function()
    local image = tl.tensor { { 1, 3, 1e308, NAN }, { 5, 7, 1e308, INF } }
    assert.same({ { 4, 1e308 } }, core.resize_image(image, 1, 2):totable())
    assert.equal(0, core.resize_image(image, 1, 4):isfinite()[1][4])
  end)

  it("enlarges by repeating", function()
    local larger = core.resize_image(tl.tensor { { 1, 2 } }, 2, 4)
    assert.same({ { 1, 1, 2, 2 }, { 1, 1, 2, 2 } }, larger:totable())
  end)
end)

describe("colorize", function()
  it("interpolates between the stops, and holds the ends", function()
    local shades = core.colorize(tl.tensor { { -9, 0, 51, 255, 999 } }, GREY, 0, 255)
    assert.same({ { 0, 0, 0x333333, 0xffffff, 0xffffff } }, shades:totable())
  end)

  it("spans every double, and marks what is not finite", function()
    local shades = core.colorize(tl.tensor { { 0, NAN, INF } }, GREY, -1.7e308, 1.7e308)
    assert.equal(0x808080, shades[1][1])
    assert.same({ { 1, 0, 0 } }, shades:isfinite():totable())
  end)

  it("matches matplotlib's maps between our stops", function()
    local maps = require("thermolua.plot.colors").MAPS
    for name, expected in pairs { viridis = 0x27808e, inferno = 0x801f6c, jet = 0x00d4ff } do
      local level = ({ viridis = 110, inferno = 90, jet = 85 })[name]
      local found = math.floor(core.colorize(tl.tensor { { level } }, maps[name], 0, 255)[1][1])
      for shift = 0, 16, 8 do
        assert.near(expected >> shift & 0xff, found >> shift & 0xff, 2)
      end
    end
  end)
end)

describe("trace_outlines", function()
  local function path(labels)
    local words = {}
    for index, point in ipairs(core.trace_outlines(tl.tensor(labels)):totable()) do
      words[index] = point[1] ~= point[1] and "|" or ("%d,%d"):format(point[1], point[2])
    end
    return table.concat(words, " ")
  end

  it("follows the edges of pixels, at the border and between neighbours too", function()
    assert.equal("3,0 3,1 1,1 1,0 3,0 |", path { { 0, 1, 1 }, { 0, 0, -1 } })
    assert.equal("1,0 1,1 0,1 0,0 1,0 | 2,0 2,1 1,1 1,0 2,0 |", path { { 1, 2 } })
    assert.is_nil(core.trace_outlines(tl.tensor { { 0, -1 } }))
  end)
end)

describe("encode_page", function()
  local function encode(element, format)
    for key, value in pairs { x = 0, y = 0, color = 0, opacity = 1, width = 1, size = 9 } do
      element[key] = element[key] or value
    end
    local page = { width = 40, height = 30, format = format or "png", dpi = 72 }
    return table.concat(core.encode_page(page, { element }))
  end

  it("keeps the slope of a line whose end is far outside", function()
    local function line(reach)
      return encode { kind = "line", points = tl.tensor { { 0, 0 }, { 2 * reach, reach } } }
    end
    assert.equal(line(100), line(1e300))
    assert.not_equal(line(100), line(1))
  end)

  it("draws nothing of a line that passes its clip by", function()
    local function clipped(points)
      local box = { x = 10, y = 10, width = 10, height = 10 }
      return encode { kind = "line", points = tl.tensor(points), box = box }
    end
    local blank = clipped { { NAN, NAN } }
    assert.equal(blank, clipped { { -100, 15 }, { 15, -100 }, { 200, 12 }, { 12, 200 } })
    assert.not_equal(blank, clipped { { -100, 15 }, { 200, 12 } })
  end)

  it("takes any coordinates in every format", function()
    local wild = tl.tensor { { 1, 1 }, { 1e308, -1e308 }, { -1e308, 5 }, { NAN, 2 }, { 3, INF } }
    for format, magic in pairs { png = "\x89PNG", svg = "<?xm", pdf = "%PDF" } do
      for _, kind in ipairs { "line", "polygon", "dots" } do
        assert.equal(magic, encode({ kind = kind, points = wild, dashed = true }, format):sub(1, 4))
      end
    end
  end)

  it("writes the rows of a PNG as they are, whether they repeat or not", function()
    local greys = (256 * tl.rand({ 20, 40 }, { seed = 1 })):floor()
    greys = greys:take(1, (tl.arange(30) / 1.5):ceil())
    greys[2][7] = 255 - greys[2][7]
    local box = { x = 0, y = 0, width = 40, height = 30 }
    local picture = { kind = "picture", pixels = greys * 0x010101, box = box }
    local path = support.write(support.folder() .. "/grey.png", encode(picture))
    assert.same(greys:totable(), tl.load(path):totable())
    -- An SVG holds the picture in the same way, but for the resolution.
    local png = support.read(path)
    local bare = png:sub(1, 33) .. png:sub(55)
    assert.matches(core.base64(bare), encode(picture, "svg"), 1, true)
  end)

  it("leaks nothing when a picture follows what cairo refused", function()
    local page, box = { width = 9, height = 9, format = "png", dpi = 72 }, { x = 0, y = 0 }
    box.width, box.height = 5, 5
    local elements = {
      { kind = "text", text = "\xff", size = 9, x = 0, y = 0, color = 0, opacity = 1 },
      {
        kind = "picture",
        pixels = tl.zeros { 2, 2 },
        box = box,
        x = 0,
        y = 0,
        color = 0,
        opacity = 1,
      },
    }
    support.assert_raises(function()
      core.encode_page(page, elements)
    end, "UTF-8")
  end)

  it("refuses what cairo cannot take, and draws again afterwards", function()
    for cause, element in pairs {
      ["UTF-8"] = { kind = "text", text = "\xff" },
      ["none of them 0"] = { kind = "text", text = "a\0" },
      ["rows of x and y"] = { kind = "line", points = tl.zeros { 2, 3 } },
      ["pixels must be a tensor"] = {
        kind = "picture",
        box = { x = 0, y = 0, width = 1, height = 1 },
      },
      ["x must be a number"] = { kind = "text", text = "a", x = NAN },
    } do
      support.assert_raises(function()
        encode(element, "pdf")
      end, cause)
    end
    assert.not_equal(
      encode { kind = "text", text = "", y = 9 },
      encode { kind = "text", text = "a", y = 9 }
    )
  end)
end)
