local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

describe("a file that is not read", function()
  it("is refused by name, with what to do", function()
    local kinds = {
      { "\xFF\xD8\xFF\xE1", "a.tif", "JPEG picture", "export the temperatures" },
      { "BM\6\0\0\0", "a", "BMP picture", "export the temperatures" },
      { "RIFF\0\0\0\0AVI LIST", "a", "video (AVI)", "export the temperatures" },
      { "\0\0\0\24ftypmp42", "a", "MP4", "export the temperatures" },
      { "PK\3\4", "a.XLSX", "spreadsheet", "CSV" },
      { "PK\3\4", "a.npz", "NPZ", "unzip" },
      { "\0\1", "a.irg", "InfiRay", "export" },
      { build.npy("|u1", { 16, 16, 3 }, ("rgb"):rep(256)), "a.npy", "colour picture", "save" },
      { "AFF\0", "a.seq", "Agema", "export" },
      { "RIFF\0\0\0\0AVI LIST", "a.ravi", "Optris", "PIX Connect" },
      { "\0\1", "a.irb", "InfraTec", "IRBIS" },
      { "\0\1", "a.hcc", "Telops", "export" },
      { "\0\1", "a.ATS", "FLIR ATS", "export" },
      { "\0\1", "a.di", "edevis", "export" },
      { "", "a.tif", "empty" },
    }
    for _, kind in ipairs(kinds) do
      local path = check.file(kind[1], kind[2])
      support.assert_raises(function()
        tl.read(path)
      end, path, table.unpack(kind, 3))
    end
  end)

  it("may be missing, or a pipe that nobody writes to", function()
    local path = support.folder() .. "/pipe"
    support.assert_raises(function()
      tl.read(path)
    end, path, "No such file")
    assert.equal(0, support.run({ "mkfifo", path }).status)
    support.assert_raises(function()
      tl.load(path)
    end, "expected a file")
  end)

  it("may claim terabytes, and is refused before any memory is taken #slow", function()
    local small, million = build.frames(1, 2, 2), 1000000
    local huge_page = { [256] = million, [257] = million }
    local huge_deflated = { [256] = million, [257] = million, [259] = 8 }
    local claims = {
      build.npy("<f8", { million, million, 1000 }, "data"),
      build.npy("<f8", { 1 << 62, 1 << 62, 4 }, "data", true),
      build.npy("|u1", { 1 << 42, 2, 2 }, "data"),
      build.tiff { build.page(small[1], "<I2", huge_page) },
      build.tiff { build.page(small[1], "<I2", huge_deflated) },
      build.imagej(small, 1 << 40),
      build.png({ cols = million, rows = million, bits = 16 }, { "data" }),
      build.ptw(small, { 0 }, 0xFFFFFFFF),
      build.patch(build.fff(small[1]), 160 + 2476 + 2, "\255\255\255\255"),
      build.mat { build.mat_cube("x", small, { million, million, 1000 }) },
      build.mat({ build.mat_cube("x", small, { 1000, 1000, million }) }, true),
    }
    local lines = {}
    for index, bytes in ipairs(claims) do
      lines[index] = ("print(select(2, pcall(tl.read, %q)))"):format(check.file(bytes))
    end
    local ran =
      support.run_lua(table.concat(lines, "\n"), "ulimit -v 1000000; OPENBLAS_NUM_THREADS=1")
    local refusals = 0
    for line in ran.stdout:gmatch "[^\n]+" do
      assert(line:find "claims" or line:find "cut short" or line:find "matio", line)
      refusals = refusals + 1
    end
    assert.same({ 0, #claims }, { ran.status, refusals })
  end)
end)
