local criteria = require "thermolua.report.verdict.criteria"
local identity = require "thermolua.report.identity"
local support = require "spec.support"

local function file(content)
  return support.write(support.folder() .. "/form.txt", content)
end

describe("a file of criteria", function()
  local plain = "max_length_mm = 25.5\nmax_area_mm2 = 300\n"
  for kind, content in pairs {
    ["plain"] = plain,
    ["with comments, units and CR LF"] = "# QS 4\r\nMax. length (mm):\t25.5 mm\r\n"
      .. "\r\nMax area (mm²): 300 mm²",
    ["with a decimal comma and a title"] = "\u{FEFF}Limits;;\nname;value;\n"
      .. "max_length_mm;25,5;\n;;\nmax_area_mm2;300;\n",
    ["quoted"] = 'sep=,\n"max_length_mm","25,5"\r"max_area_mm2","300"\r"min_spacing_mm",""',
    ["in two rows"] = "max_length_mm\tmax_area_mm2\tmin_spacing_mm\n25.5\t300\t\n",
    ["in UTF-16"] = "\xFF\xFE" .. plain:gsub(".", "%0\0"),
    ["in JSON"] = '{ "max_length_mm": 25.5, "max_area_mm2": "300" }',
  } do
    it("is read " .. kind, function()
      assert.same({ max_length_mm = 25.5, max_area_mm2 = 300 }, criteria.resolve(file(content)))
    end)
  end

  it("passes over nothing that may be a limit", function()
    for cause, content in pairs {
      ["line 3: unknown option 'max_spacing_mm'"] = plain .. "max spacing mm = 5",
      ["line 1: unknown option 'min_spacing_mm_5'"] = "min_spacing_mm 5\n" .. plain,
      ["line 3: max_length_mm is given twice"] = plain .. plain,
      ['got "1 in"'] = "max_length_mm = 1 in",
      ["1,200 may or may not be thousands"] = "max_area_mm2 = 1,200",
      ["line 1: expected a name and one value, got 3 cells"] = "max_length_mm,25,5",
      ["one row below these names"] = "max_length_mm,max_area_mm2\n25,300\n80,900",
      ["of at least 0"] = "max_length_mm = -3",
      ["got none"] = "# nothing\n",
      ["save it as text"] = "PK\3\4\0\0",
      ["not valid JSON"] = '{ "max_length_mm": ',
      ["'max_length_mm' is given twice"] = '{ "max_length_mm": 25, "max_length_mm": 80 }',
      ["at most 64 KiB"] = plain:rep(2000),
    } do
      support.assert_raises(function()
        criteria.resolve(file(content))
      end, "form.txt", cause)
    end
  end)
end)

describe("a file of identity", function()
  it("keeps its words as they are, from Windows too", function()
    local content =
      'date,serial,place,equipment\n12:30,0042,K\xF6ln \x96 hall 2; bay 3,"flash, 6"" ""A"""\n'
    assert.same({
      serial = "0042",
      place = "Köln – hall 2; bay 3",
      equipment = 'flash, 6" "A"',
      date = "12:30",
    }, identity.resolve(file(content)))
  end)
end)
