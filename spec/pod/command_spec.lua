local columns = require "thermolua.pod.columns"
local example = require "spec.support.example"
local json = require "thermolua.util.json"
local support = require "spec.support"

local function read(bytes, names, how)
  local path = support.write(support.folder() .. "/trials.csv", bytes)
  return columns.read(path, names or { "size", "hit" }, how or { outcomes = true })
end

describe("a table of trials", function()
  local plain = "size,hit\n1.5,0\n12,1\n"
  for name, bytes in pairs {
    ["is plain"] = plain,
    ["is a German spreadsheet's"] = "\u{FEFF}Size (mm);Hit;\r\n1,5;0;\r\n12;1;\r\n;;\r\n",
    ["has a title, units and other columns"] = "Size and hit, "
      .. "2026\n\nflaw,hit,size\n,,mm\nA,miss,1.5\nB,Hit,12",
    ["is in quotes"] = '"size","note","hit"\n"1,5","a, b",FALSE\n12,,TRUE\n',
    ["is typed"] = "size  hit\n 1.5   no\n\n12     yes\n",
    ["has tabs"] = "size\thits\n1.5\t0\n12\t1\n",
    ["is UTF-16"] = "\xFF\xFE" .. plain:gsub(".", "%0\0"),
  } do
    it("is read if it " .. name, function()
      assert.same({ { 1.5, 0 }, { 12, 1 } }, (read(bytes)))
    end)
  end

  it("takes the decimal mark that it is given, or that commas between cells leave", function()
    assert.same(
      { { 1250, 1 } },
      (read("size;hit\n1.250;1", nil, { decimal = ",", outcomes = true }))
    )
    assert.same({ { 1.25, 1 } }, (read "size,hit\n1.250,1"))
  end)

  for cause, bytes in pairs {
    ["line 3: expected 1 or 0"] = "size,hit\n2,1\n3,\n",
    ["line 2: expected a positive number under 'size', got 'n/a'"] = "size,hit\nn/a,1\n",
    ["line 2 has 3 cells"] = "size,hit\n1,1,0\n",
    ["may be a decimal one"] = "size;hit\n1,250;1\n",
    ["another decimal mark"] = "size;hit\n1,5;1\n2.5;1\n",
    ["both fit the heading 'size'"] = "size (mm),size (in),hit\n25,1,1\n",
    ["no line has the headings"] = "1,0\n2,1\n",
    ["no row follows"] = "size,hit\n",
    ["save it as CSV"] = "PK\3\4",
    ["under 4194304 bytes"] = ("1,0\n"):rep(1 << 20) .. "1,0\n",
  } do
    it("is refused with: " .. cause, function()
      support.assert_raises(function()
        read(bytes)
      end, "trials.csv: ", cause)
    end)
  end
end)

describe("thermolua pod #slow", function()
  it("fits repeated signals, and writes a set of results", function()
    local case, folder =
      json.decode(support.read "spec/reference/pod.json").cases[5], support.folder()
    local lines = { "size,A,B,C" }
    for index, size in ipairs(case.given.sizes) do
      lines[index + 1] = size .. "," .. table.concat(case.given.signals[index], ",")
    end
    support.write(folder .. "/t.csv", table.concat(lines, "\n"))
    local line = "thermolua pod t.csv --signals A,B,C --floor 7 --ceiling 14"
    assert.equal(2, example.inside(folder, support.run, line).status)
    assert.matches(
      "a90/95 = ",
      example.inside(folder, support.run, line .. " --threshold 9").stdout
    )
    assert.same(
      { ".thermolua-pod.json", "pod.json", "pod.png", "pod_curve.csv" },
      support.list(folder .. "/results")
    )
    support.assert_close(
      case.expected.a90_95,
      json.decode(support.read(folder .. "/results/pod.json")).a90_95,
      1e-6
    )
  end)

  it("has an example that goes from a simulated standard to a curve", function()
    local ran = example.inside(
      support.folder(),
      support.run,
      { "lua5.4", support.root .. "/examples/pod.lua" }
    )
    local a50, bound = ran.stdout:match "simulated.*60 flaws.*a50 = ([%d.]+).*a90/95 = ([%d.]+)"
    assert(a50, ran.stderr)
    assert.is_true(2 < tonumber(a50) and tonumber(a50) < tonumber(bound))
  end)
end)
