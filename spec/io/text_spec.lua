local build = require "spec.io.build"
local check = require "spec.io.check"
local run_with_decimal_comma = require "spec.support.comma_locale"
local support = require "spec.support"
local tl = require "thermolua"

local function file(content)
  return support.write(support.folder() .. "/frame.csv", content)
end

local function frames_of(content, options)
  return tl.read(file(content), options).frames:totable()
end

local function refuses(content, ...)
  local path = file(content)
  support.assert_raises(function()
    tl.read(path)
  end, path, ...)
end

-- Asserts that the file gets a question which names the option.
local function asks(content, question)
  refuses(content, "give " .. question)
end

local function utf16(text, format)
  local units = {}
  for _, code in utf8.codes("\u{FEFF}" .. text) do
    units[#units + 1] = string.pack(format, code)
  end
  return table.concat(units)
end

local PLAIN = "20.25,21.5,22.75,1023.5\n20.5,-1.5,22.25,23\n20.75,21.25,22.5,24.5\n"
local FRAME =
  { { 20.25, 21.5, 22.75, 1023.5 }, { 20.5, -1.5, 22.25, 23 }, { 20.75, 21.25, 22.5, 24.5 } }
local EUROPEAN = PLAIN:gsub(",", ";"):gsub("%.", ",")

-- Each row gets what `label` makes of its number in front of it.
local function with_margin(text, label)
  local row = 0
  return (text:gsub("[^\n]+", function(line)
    row = row + 1
    return label(row) .. line
  end))
end

local function numbered(text, separator, first)
  return with_margin(text, function(row)
    return (row - 1 + first) .. separator
  end)
end

local function flir_tools(frame)
  return with_margin(PLAIN, function(row)
    return row == 1 and ("Frame %d,"):format(frame) or ","
  end)
end

describe("a text frame", function()
  for name, content in pairs {
    ["commas"] = PLAIN,
    ["semicolons"] = PLAIN:gsub(",", ";"),
    ["tabs"] = PLAIN:gsub(",", "\t"),
    ["bars"] = PLAIN:gsub(",", "|"),
    ["aligned columns"] = PLAIN:gsub("([^,\n]+),?", "   %1"),
    ["blanks after commas"] = PLAIN:gsub(",", ", "),
    ["decimal commas"] = EUROPEAN,
    ["decimal commas and tabs"] = EUROPEAN:gsub(";", "\t"),
    ["decimal commas and blanks"] = EUROPEAN:gsub(";", " "),
    ["decimal commas in quotes"] = EUROPEAN:gsub("[^;\n]+", '"%0"'):gsub(";", ","),
    ["quotes"] = PLAIN:gsub("[^,\n]+", '"%0"'),
    ["trailing separators"] = EUROPEAN:gsub("\n", ";\n"),
    ["a trailing separator on one row"] = PLAIN:gsub("\n", ",\n", 1),
    ["empty columns on both sides"] = PLAIN:gsub("[^\n]+", ",,%0,,"),
    ["CRLF and a BOM"] = "\u{FEFF}" .. PLAIN:gsub("\n", "\r\n"),
    ["CR"] = PLAIN:gsub("\n", "\r"),
    ["CR CR LF"] = PLAIN:gsub("\n", "\r\r\n"),
    ["no last line end"] = PLAIN:sub(1, -2),
    ["an empty line after each row"] = PLAIN:gsub("\n", "\n\n"),
    ["a stray empty row"] = PLAIN:gsub("\n", "\n,,,\n", 1),
    ["UTF-16LE"] = utf16("Température\r\n" .. EUROPEAN:gsub(";", "\t"), "<I2"),
    ["UTF-16BE"] = utf16(PLAIN, ">I2"),
    ["titles"] = "Plate 3, 2 lamps\n2024-01-05 12:00\nEmissivity,0.95\n\n" .. PLAIN,
    ["titles padded by a spreadsheet"] = "sep=;\nPlate 3;;;\nDistance;1,5;;\n;;;\n" .. EUROPEAN,
    ["its width and height on top"] = "4,3\n" .. PLAIN,
    ["its height and width on top"] = "Plate\n3 4\n" .. EUROPEAN,
    ["its size, padded by a spreadsheet"] = "4,3,,\n" .. PLAIN,
    ["its size and both numberings"] = "4,3\n,0,1,2,3\n" .. numbered(PLAIN, ",", 0),
    ["a commented header"] = "# 1 2 3 4\n" .. PLAIN:gsub(",", " "),
    ["a footer"] = PLAIN .. "\nExported 2024-01-05\nMax,1023.5\n\26",
    ["column names"] = "a,b,c,d\n" .. PLAIN,
    ["column numbers"] = "0,1,2,3\n" .. PLAIN,
    ["row numbers"] = numbered(PLAIN, ",", 1),
    ["both numberings, as pandas saves"] = ",0,1,2,3\n" .. numbered(PLAIN, ",", 0),
    ["positions along both edges"] = "mm,0.58,1.16,1.75,2.33\n" .. numbered(PLAIN, ".5,", 0),
    ["both, as pandas prints"] = "  0 1 2 3\n" .. numbered(PLAIN:gsub(",", " "), " ", 0),
    ["names and numbers, as R saves"] = '"","V1","V2","V3","V4"\n'
      .. numbered(PLAIN, ",", 1):gsub("%f[^\n\0]%d", '"%0"'),
    ["row names"] = with_margin(PLAIN, function(row)
      return ("r%d,"):format(row)
    end),
    ["exponents"] = PLAIN:gsub("20%.25", "2.025E+01"):gsub("%-1%.5", "-15e-1"),
    ["a typographic minus"] = PLAIN:gsub("%-", "\u{2212}"),
    ["thousands commas"] = PLAIN:gsub("1023%.5", '"1,023.5"'),
    ["thousands points"] = EUROPEAN:gsub("1023", "1.023"),
    ["thousands spaces"] = EUROPEAN:gsub("1023", "1\u{202F}023"),
    ["NEC/Avio's layout"] = "\x83\x74\x83\x40\tplate\r\nsize\t4\t3\r\n\r\n"
      .. "y/x\t100\t101\t102\t103\r\n"
      .. numbered(PLAIN:gsub(",", "\t"), "\t", 50),
    ["y/x over any numbers"] = "Y/X,9,7,4,0\n" .. numbered(PLAIN, ",", 50),
    ["FLIR Tools' layout"] = "File:,C:\\a.seq\n\nParameters:,Emissivity:,0.95\n,Distance:,1 m\n\n"
      .. flir_tools(1),
  } do
    it("reads the same with " .. name, function()
      assert.same({ FRAME }, frames_of(content))
    end)
  end

  it("takes empty cells and the names of missing values as NaN", function()
    local frame = tl.load(file "1.5,,NaN,2\n,n/a,-inf,3\n4,5,6,\n")
    assert.same({ { 1, 0, 0, 1 }, { 0, 0, 0, 1 }, { 1, 1, 1, 0 } }, frame:isfinite():totable())
    assert.equal(-math.huge, frame[2][3])
  end)

  it("keeps an empty column at either side if it has a number", function()
    local tables = {
      ",0,1,2\n0,1.5,2.5,\n1,3.5,4.5,\n2,5.5,6.5,\n",
      "0,1,2,3\n,2.5,3.5,\n,4.5,5.5,\n",
    }
    assert.same({ 1, 1, 0 }, tl.load(file(tables[1]))[1]:isfinite():totable())
    local both_sides = tl.load(file(tables[2]), { numbering = "top" })
    assert.same({ 0, 1, 1, 0 }, both_sides[1]:isfinite():totable())
  end)

  it("is no list of pixels", function()
    local list = ("0123456789"):gsub(".", "%0,0,21.5\n")
    refuses("x,y,T\n" .. list, "line 2", "list of x, y and value")
    assert.same({ 10, 3 }, tl.load(file(list)):shape())
  end)

  it("keeps data that merely count", function()
    assert.same({ { 1, 2, 3 }, { 4, 5, 6 } }, tl.load(file "1,2,3\n4,5,6\n"):totable())
    assert.same({ { 1, 5 }, { 2, 5 } }, tl.load(file "1,5\n2,5\n"):totable())
    local ramp = "0,1,2,3,4,5,6,7,8\n9,10,11,12,13,14,15,16,17\n"
    assert.equal(2, #frames_of(ramp)[1])
  end)

  it("names line and column of what it cannot read", function()
    refuses(PLAIN .. "1.5,2.5\n" .. PLAIN, "line 4, column 3", "expected 4 values", "got 2")
    refuses(PLAIN .. "1,2,3,4,5\n", "line 4, column 5", "got 5")
    refuses("1.5,2.5,3.5\n" .. PLAIN, "line 1, column 4")
    refuses("about " .. PLAIN, "line 1, column 1", '"about 20.25"')
    refuses((PLAIN:gsub("%-1%.5", "(1.5)")), "line 2, column 2", '"(1.5)"')
    refuses((PLAIN:gsub("24%.5", "1e999")), "line 3, column 4")
    refuses("20.25;21.5;22.75;1023.5\n" .. EUROPEAN, "line 2, column 1", "like 12.5")
    refuses("---,---,---,1.5,2.5,3.5\n" .. ("1.5,2.5,3.5,4.5,5.5,6.5\n"):rep(3), "line 1, column 1")
    refuses("20.25;21.5;22.75;1023.5\n" .. PLAIN, "line 1")
    refuses(EUROPEAN:gsub("\n", ";\n"):gsub("22,5;", "") .. "", "line 3, column 4")
    refuses("Read me\n", "expected a table of numbers", "Read me")
    refuses(utf16(PLAIN, "<I2") .. "\0\xD8a\0", "UTF-16")
  end)

  it("asks where a file can be read in two ways", function()
    refuses(
      (PLAIN:gsub("1023", "23"):gsub("%.", ","):gsub("23\n", "23,05\n")),
      "both separators and decimal"
    )
    assert.same({ { 20, 15, 21, 5 } }, tl.load(file "20,15,21,05\n", { decimal = "." }):totable())
    local blanks = "8 123,8 130\n8 121,8 131\n"
    asks(blanks, "separator")
    assert.same({ 8123, 8130 }, frames_of(blanks, { separator = "," })[1][1])
    assert.equal(3, #frames_of(blanks, { separator = "space" })[1][1])
    assert.same({ { 1.5 }, { 2.5 } }, tl.load(file "1,5\n2,5\n", { decimal = "," }):totable())
    support.assert_raises(function()
      tl.load(file("0,1,2,3\n" .. PLAIN))
    end, "numbering or data")
    assert.same(FRAME, tl.load(file("0,1,2,3\n" .. PLAIN), { numbering = "top" }):totable())
    assert.equal(4, #frames_of("0,1,2,3\n" .. PLAIN, { numbering = "none" })[1])
    refuses(",0,NaN,2,3\n" .. numbered(PLAIN, ",", 0), "line 1, column 1")
  end)

  it("asks about a first line of a few numbers that is not its size", function()
    for _, title in ipairs { "7,9\n", "7,9,,\n", "0.95,1.5,,\n", "4\n" } do
      asks(title .. PLAIN, "skip_lines = 1")
      assert.same({ FRAME }, frames_of(title .. PLAIN, { skip_lines = 1 }))
    end
    assert.equal(4, #frames_of("4,3,,\n" .. PLAIN, { numbering = "none" })[1])
    assert.equal("K", tl.read(file("Unit: K\n7,9\n" .. PLAIN), { skip_lines = 2 }).unit)
    refuses("4,5\n" .. PLAIN, "cut short")
  end)

  it("asks about marks that may group thousands", function()
    for _, row in ipairs {
      "21.123;21.130",
      "65.535;65.535",
      "21,123\t21,130",
      "21,123 21,130",
      '"21,123","21,125"',
      "16.383\t8.130",
      "16,383;8,130",
      "1.023 987",
      "Units = Counts\n21,123;21,130",
    } do
      local content, mark = row .. "\n" .. row:match "[^\n]*$", row:match "%d([.,])%d"
      asks(content, "decimal")
      local grouped = frames_of(content, { decimal = mark == "." and "," or "." })[1][1][1]
      assert.equal(tonumber((row:match("%d+[.,]%d+"):gsub("%p", ""))), grouped)
      assert.near(grouped / 1000, frames_of(content, { decimal = mark })[1][1][1], 1e-5)
    end
  end)

  it("takes a mark as a decimal one where it cannot group counts", function()
    for _, content in ipairs {
      "1.125,987",
      "1.125 1.250",
      "1.125\t16.384",
      "1,125;16,384",
      "1.125;65.536",
      "1.125;0.250",
      "1.125;1.250\n" .. ("1.125;1.250\n"):rep(10) .. "1.125;1.25",
      "1.125;" .. ("1.250;"):rep(30) .. "1.25",
      "Units = C\n1.125;1.250",
      "Bild 1;1,125;1,250\n;1,125;1,250",
    } do
      assert.equal(1.125, frames_of(content)[1][1][1], content)
    end
  end)

  it("heeds a mark however late it comes", function()
    local cold = ("987;990\n"):rep(20)
    refuses(cold .. "1.023;1.100\n", "line 21", "give decimal")
    refuses(cold .. "21,023;21,100\n", "line 21", "give decimal")
    assert.equal(1023, frames_of(cold .. "1.023;1.100\n", { decimal = "," })[1][21][1])
    refuses("999,5;1.024\n", "line 1, column 2", "give decimal")
    assert.equal(1024, frames_of("999,5;1.024\n", { decimal = "," })[1][1][2])
    assert.equal(999.5, frames_of(cold .. "999,5;998\n")[1][21][1])
    local stack = (("1.125;1.250\n"):rep(3) .. "\n"):rep(3) .. ("1.5;1.25\n"):rep(3)
    assert.equal(1.125, frames_of(stack, { frames = { 1, 1 } })[1][1][1])
  end)

  it("refuses a value that float32 cannot hold", function()
    local huge = PLAIN:gsub("%-1%.5", "-1e39")
    refuses(huge, "line 2, column 2", "float32", "-1e+39")
    assert.equal(-1e39, tl.load(file(huge))[2][2])
    assert.near(-1, frames_of(huge, { scale = 1e-39 })[1][2][2], 1e-6)
    assert.same({ { { 20.25 } } }, frames_of(huge, { crop = { width = 1, height = 1 } }))
    assert.equal(-math.huge, frames_of((PLAIN:gsub("%-1%.5", "-inf")))[1][2][2])
    support.assert_raises(function()
      frames_of(PLAIN, { scale = 1e36 })
    end, "line 1, column 4", "float32")
  end)

  it("is rounded as the C library rounds, in float64", function()
    math.randomseed(1)
    local words =
      { "0.1", "1e23", "9007199254740993", "4.9e-324", "-0", "0." .. ("0"):rep(30) .. "17" }
    for _ = 1, 20000 do
      local format = ("%%.%d%s"):format(math.random(0, 21), math.random(2) == 1 and "e" or "f")
      words[#words + 1] = format:format((math.random() - 0.5) * 10.0 ^ math.random(-12, 22))
    end
    for _ = 1, 1000 do -- runs of cells that are written alike
      local format = ("%%.%d%s"):format(math.random(0, 8), math.random(2) == 1 and "e" or "f")
      local scale = 10.0 ^ math.random(-3, 9)
      for _ = 1, 8 do
        words[#words + 1] = format:format(scale * math.random())
      end
    end
    local values = tl.load(file(table.concat(words, ";")))
    assert.equal("float64", values:dtype())
    for index, value in ipairs(values[1]:totable()) do
      assert(
        value == tonumber(words[index]:find "[.e]" and words[index] or words[index] .. ".0"),
        words[index]
      )
    end
  end)

  it("reads the same under a locale with a decimal comma", function()
    local path = file "0.1234567890123456789012345,20.25\n"
    local code = "local row = tl.load(%q)[1]\n"
      .. "io.write(tostring(row[1] == 0.1234567890123456789012345 and row[2] == 20.25))"
    local ran = run_with_decimal_comma(code:format(path))
    assert.equal("true", ran.stdout .. ran.stderr)
  end)

  it("reads lines and line ends that straddle its buffer", function()
    for _, ending in ipairs { "\r\n", "\r" } do
      local text = ("7.25," .. ("1.5,"):rep(8) .. "2" .. ending):rep(2000)
      for shift = 0, 40 do
        local frame = tl.load(file(("x"):rep(shift) .. ending .. text))
        assert.same({ 2000, 10 }, frame:shape())
        assert.equal(2000 * 21.25, frame:sum())
      end
      assert.equal(2000 * 21.25, tl.load(file(utf16(text, "<I2"))):sum())
    end
  end)
end)

describe("a text file of many frames", function()
  for name, content in pairs {
    ["empty lines"] = table.concat({ PLAIN, PLAIN, PLAIN }, "\n"),
    ["empty lines, and a stray one"] = table.concat(
      { PLAIN, PLAIN:gsub("\n", "\n\n", 1), PLAIN },
      "\n"
    ),
    ["titles"] = ("Frame 1\n" .. PLAIN):rep(3),
    ["FLIR Tools' labels"] = "File:,a.seq\n\n"
      .. flir_tools(1)
      .. flir_tools(2):gsub("\n", "\n\n", 1)
      .. flir_tools(3),
    ["those labels in any language"] = ("Fichier:;a.seq\n\n" .. flir_tools(1):rep(3))
      :gsub("Frame", "\u{41A}\u{430}\u{434}\u{440}")
      :gsub(",", ";")
      :gsub("%.(%d)", ",%1"),
    ["the size on top"] = "4,3\n" .. PLAIN:rep(3),
    ["the size before each"] = ("4,3\n" .. PLAIN):rep(3),
    ["repeated numbering"] = (",0,1,2,3\n" .. numbered(PLAIN, ",", 0)):rep(3),
    ["row numbers that start again"] = numbered(PLAIN, ",", 1):rep(3),
  } do
    it("is parted by " .. name, function()
      assert.same({ FRAME, FRAME, FRAME }, frames_of(content))
    end)
  end

  it("refuses frames of unequal height, and can leave out a short last one", function()
    refuses(
      table.concat({ PLAIN, PLAIN, PLAIN:match "\n(.*)", PLAIN }, "\n"),
      "line 9",
      "3 rows, got 2 in frame 3"
    )
    for _, tail in ipairs { PLAIN:sub(1, 10), PLAIN:sub(1, 30), PLAIN:match ".-\n" } do
      local content = table.concat({ PLAIN, PLAIN, tail }, "\n")
      refuses(content, "frame 3 is cut short")
      assert.same({ FRAME, FRAME }, frames_of(content, { whole_frames = true }))
    end
  end)

  it("asks what a lone empty line means, unless only a stray one fits", function()
    local function shape(content, options)
      return tl.read(file(content), options).frames:shape()
    end
    local cut, halved = PLAIN:rep(2) .. "\n" .. PLAIN, PLAIN .. "\n" .. PLAIN
    refuses(cut, "line 8", "give frame_rows = 6 or 9")
    asks(halved, "frame_rows = 3 or 6")
    assert.same({ 1, 6, 4 }, shape(cut, { frame_rows = 6, whole_frames = true }))
    assert.same({ 1, 6, 4 }, shape(halved, { frame_rows = 6 }))
    assert.same({ 2, 3, 4 }, shape(halved, { frame_rows = 3 }))
    assert.same({ 1, 9, 4 }, shape(PLAIN .. "\n" .. PLAIN:rep(2)))
    local folder = support.folder()
    support.write(folder .. "/1.csv", PLAIN:rep(3))
    support.write(folder .. "/2.csv", cut)
    assert.same({ 2, 9, 4 }, tl.read(folder).frames:shape())
  end)

  it("has a frame on each line, or one below the other, as frame_shape says", function()
    local frames, flat, stacked, timed = build.frames(9, 6, 12), {}, {}, {}
    for index, frame in ipairs(frames) do
      local rows = {}
      for row, values in ipairs(frame) do
        rows[row] = table.concat(values, ",")
      end
      flat[index], stacked[index] = table.concat(rows, ","), table.concat(rows, "\n")
      timed[index] = ("%g,%s"):format(index / 8, flat[index])
    end
    local shape = { 6, 12 }
    check.gives(frames, file(table.concat(flat, "\n")), { frame_shape = shape })
    check.gives(frames, file(table.concat(stacked, "\n")), { frame_shape = shape })
    local log = file(table.concat(timed, "\n"))
    check.gives(frames, log, { frame_shape = shape, numbering = "left" })
    for _, case in ipairs {
      { log, { frame_shape = shape }, 'give numbering = "left"' },
      { log, { frame_shape = shape, frame_rows = 6 }, "not both" },
      { check.file(build.npy("|u1", { 1, 2 }, "\1\2")), { frame_shape = shape }, "text only" },
    } do
      support.assert_raises(function()
        tl.read(case[1], case[2])
      end, case[3])
    end
  end)

  it("is never taken for one picture of an unlikely shape without a question", function()
    local function grid(rows, cols)
      return (("7"):rep(cols, ",") .. "\n"):rep(rows)
    end
    for _, size in ipairs { { 15, 64 }, { 64, 15 }, { 200, 768 }, { 1200, 4800 } } do
      asks(grid(size[1], size[2]), "frame_shape")
    end
    for _, size in ipairs { { 16, 64 }, { 1, 63 }, { 1024, 768 } } do
      assert.same({ 1, size[1], size[2] }, tl.read(file(grid(size[1], size[2]))).frames:shape())
    end
    local strip, folder = grid(2, 64), support.folder()
    assert.equal(2, #frames_of(strip, { frame_shape = { 2, 64 } })[1])
    assert.equal(2, #frames_of("64,2\n" .. strip)[1])
    assert.same({ 2, 64 }, tl.load(file(strip)):shape())
    support.write(folder .. "/1.csv", strip)
    support.write(folder .. "/2.csv", strip)
    assert.equal(1, #tl.read(folder, { frames = { 1, 1 } }))
  end)

  it("is parted by frame_rows where nothing stands between the frames", function()
    assert.same({ FRAME, FRAME, FRAME }, frames_of(PLAIN:rep(3), { frame_rows = 3 }))
    assert.same({ FRAME }, frames_of(PLAIN:rep(9), { frame_rows = 3, frames = { 2, 2 } }))
    local spaced = table.concat({ PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, PLAIN }, "\n")
    assert.equal(18, #frames_of(spaced, { frame_rows = 18, frames = { 1, 1 } })[1])
    support.assert_raises(function()
      frames_of(PLAIN:rep(3), { frame_rows = 4 })
    end, "frame 3 is cut short")
    support.assert_raises(function()
      frames_of(("Frame 1\n" .. PLAIN):rep(2), { frame_rows = 2 })
    end, "2 rows, got 1")
  end)

  it("gives a part without reading what follows it", function()
    local frames = {}
    for frame = 1, 9 do
      frames[frame] = PLAIN:gsub("%-1%.5", frame)
    end
    local content = table.concat(frames, "\n") .. "\n1\n2,3\n"
    local part = { frames = { 2, 4 }, step = 2, crop = { x = 2, y = 2, width = 1, height = 1 } }
    assert.same({ { { 2 } }, { { 4 } } }, frames_of(content, part))
  end)
end)

describe("text in any mixture of forms", function()
  local function one_of(...)
    return (select(math.random(select("#", ...)), ...))
  end

  -- A number as a spreadsheet shows it.
  local function spelt(value, form)
    local whole, fraction = ("%%.%df"):format(form.places):format(value):match "^(%d+)%.?(%d*)$"
    local text = whole:gsub("^(%d+)(%d%d%d)$", "%1" .. form.group .. "%2")
      .. (form.places > 0 and form.mark .. fraction or "")
    return text:find(form.separator, 1, true) and '"' .. text .. '"' or text
  end

  local function written(frames, form)
    local lines = { form.title }
    for index, frame in ipairs(frames) do
      lines[#lines + 1] = form.between
      for row, values in ipairs(frame) do
        local cells = { form.label and (row == 1 and "Bild " .. index or "") or nil }
        for _, value in ipairs(values) do
          cells[#cells + 1] = spelt(value, form)
        end
        lines[#lines + 1] = table.concat(cells, form.separator) .. form.trailing
      end
    end
    return table.concat(lines, form.ending) .. form.ending
  end

  it("gives the right values, at once or after a question about the mark", function()
    math.randomseed(2)
    for _ = 1, 300 do
      local form = { separator = one_of(",", ";", "\t", "|"), mark = one_of(".", ",") }
      form.places, form.ending = one_of(0, 1, 2, 3), one_of("\n", "\r\n")
      form.group = form.separator == "," and form.mark == "," and ""
        or one_of("", "", "'", form.mark == "." and "," or ".")
      form.title = one_of("", "Plate 3", "Emissivity" .. form.separator .. "0" .. form.mark .. "95")
      form.trailing, form.label = one_of("", form.separator), one_of(true, false, false)
      form.between = one_of("", "next frame")
      local level = form.places == 0 and one_of(990, 8100) or one_of(5, 21, 293, 990)
      form.label = form.label and form.places > 0
      local shape = { 3, math.random(3, 15), math.random(3, 30) }
      local frames = tl.rand(shape, { seed = math.random(1000000) }):to "float64" * 20 + level
      local content = written(frames:totable(), form)
      local read, seq = pcall(tl.read, file(content))
      if not read then
        assert.matches("give decimal", seq, 1, true)
        assert.is_true(form.places == 0 or form.places == 3, content)
        seq = tl.read(file(content), { decimal = form.mark })
      end
      assert.same(frames:shape(), seq.frames:shape(), content)
      local error = (seq.frames:to "float64" - frames):abs():max()
      assert.is_true(error < 0.6 * 10 ^ -form.places, content)
    end
  end)
end)

describe("a question about text, in the command", function()
  for _, case in ipairs {
    { "21.123;21.130\n", "--decimal", "," },
    { "8 123,8 130\n", "--separator", "space" },
    { "7,9\n" .. PLAIN, "--skip-lines", "1" },
    { PLAIN .. "\n" .. PLAIN, "--frame-rows", "3" },
    { ("7"):rep(64, ","), "--frame-shape", "8,8" },
  } do
    it("names " .. case[2] .. ", which answers it", function()
      local command = "thermolua info " .. support.quote(file(case[1]))
      assert.matches("give " .. case[2], support.run(command).stderr, 1, true)
      assert.equal(0, support.run(("%s %s %s"):format(command, case[2], case[3])).status)
    end)
  end
end)

describe("a text header", function()
  it("gives unit and times only where it has them", function()
    local bare = tl.read(file(PLAIN))
    assert.is_nil(bare.unit)
    assert.is_nil(bare.times)
    local folder = support.folder()
    local stamps = { "171:23:59:59.950000", "172:00:00:00.000000", "172:00:00:00.075000" }
    for frame, time in ipairs(stamps) do
      local header = ("Units = Temperature (C)\nTime = %s\nTimeSource = Unknown\n\n"):format(time)
      support.write(("%s/a_%d.csv"):format(folder, frame), header .. PLAIN)
    end
    local seq = tl.read(folder)
    assert.equal("C", seq.unit)
    support.assert_close({ 0, 0.05, 0.125 }, seq.times, 1e-9)
  end)

  it("of IRBIS is followed, and its statistics are not pixels", function()
    local header = "[Settings]\nImageWidth=4\nImageHeight=3\nTempUnit=\xB0C\n\n[Parameter]\n"
      .. "RecTime=12:00:01\n\n[MeasDefs]\n1\t2\t3\t4\n\n[Data]\n"
    local seq = tl.read(file(header .. EUROPEAN:gsub(";", "\t")))
    assert.same({ FRAME }, seq.frames:totable())
    assert.equal("C", seq.unit)
    assert.is_nil(seq.times)
    refuses(header .. EUROPEAN:match "\n(.*)", "cut short")
    refuses(header:gsub("Width=4", "Width=5") .. EUROPEAN, "ImageWidth")
  end)

  it("of IRBIS 3 gives the times in milliseconds", function()
    local folder = support.folder()
    for frame, ms in ipairs { "12960.00", "13000,00", "13080.50" } do
      local header = "[Settings]\n[Parameter]\nms=%s\nRecTime=09:00:12\n[Data]\n"
      support.write(("%s/a_%d.txt"):format(folder, frame), header:format(ms) .. PLAIN)
    end
    support.assert_close({ 0, 0.04, 0.1205 }, tl.read(folder).times, 1e-9)
  end)

  for _, sample in ipairs {
    { "flir-csv/CSVwith Hesder.csv", { 1, 288, 384 }, "C", 15.96, 35.31 },
    {
      "infratec-ascii/QF01_FreqSweep_reverse_Results_0008_Period0001_Amp.txt",
      { 1, 164, 1280 },
      "mK",
      0.01,
      229.03,
    },
  } do
    it("is read in the real " .. sample[1]:match "[^/]+", function()
      local path = support.data("formats/" .. sample[1])
      if not path then
        return pending "the sample data is absent"
      end
      local seq = tl.read(path)
      assert.same({ sample[2], sample[3] }, { seq.frames:shape(), seq.unit })
      assert.near(sample[4], seq.frames:min(), 0.006)
      assert.near(sample[5], seq.frames:max(), 0.006)
    end)
  end
end)
