-- Public sample files against what other programs read from them.
local support = require "spec.support"
local tl = require "thermolua"

describe("the sample files", function()
  local root = support.data "formats"
  if not root then
    return pending "the sample data is absent"
  end

  local function read(name, options)
    return tl.read(root .. "/" .. name, options)
  end

  -- Why a sample is refused, by a part of its name.
  local REFUSED = {
    ["^BigTIFF"] = "colour picture",
    miniswhite = "white as zero",
    LabelIds = "text",
    testcomplex = "complex",
    testsparse = "sparse",
    teststring = "text",
  }

  local function check_row(folder, name, variable, shape, _, least, most, sum)
    local function load()
      local options = (folder:find "^mat" or name:find "npz$") and { variable = variable } or {}
      return tl.load(("%s/%s/%s"):format(root, folder, name), options)
    end
    for part, cause in pairs(REFUSED) do
      if (name .. " " .. (variable or "")):find(part) then
        return support.assert_raises(load, cause)
      end
    end
    if not tonumber(sum or "") or sum == "nan" then
      return -- containers, and what the other programs could not read
    end
    local t, count, expected_count = load(), 1, 1
    for _, extent in ipairs(t:shape()) do
      count = count * extent
    end
    for extent in shape:gmatch "%d+" do
      expected_count = expected_count * extent
    end
    assert.same({ name, expected_count, least + 0, most + 0 }, { name, count, t:min(), t:max() })
    support.assert_close(sum + 0, t:sum(), 1e-12, name)
  end

  for _, folder in ipairs { "tiff", "tiff-imagej", "npy", "mat", "mat73" } do
    it("give the known answers in " .. folder, function()
      local rows = support.read(("%s/%s/EXPECTED.tsv"):format(root, folder))
      for row in rows:gmatch "\n([^\n]+)" do
        local cells = {}
        for cell in row:gmatch "[^\t]+" do
          cells[#cells + 1] = cell
        end
        check_row(folder, table.unpack(cells))
      end
    end)
  end

  it("have MATLAB's axes in their places", function()
    local cube = tl.load(root .. "/mat/test3dmatrix_7.4_GLNX86.mat") -- reshape(1:24, [2 3 4])
    assert.same({ { 7, 9, 11 }, { 8, 10, 12 } }, cube[2]:totable())
    assert.same({ 1000, 100, 100 }, read("mat73/source1.mat").frames:shape())
  end)

  it("give FLIR's known temperatures", function()
    local black_body = { emissivity = 1, distance_m = 0 }
    assert.near(11.1395, read("flir-fff/frame_000000.fff", black_body).frames[1][1][1], 1e-4)
    assert.near(24.3373, read("flir-fff/frame_000000_le.fff", black_body).frames[1][1][1], 1e-4)
    assert.equal(2641, read("flir-fff/frame_000000.fff", { counts = true }).frames[1][1][1])
    local csq = read "flir-csq/SampleCSQ.csq"
    assert.same({ { 8, 768, 1024 }, "C", 0.1 }, { csq.frames:shape(), csq.unit, csq.times[4] })
    assert.near(0.16, csq.packing_error, 0.01)
  end)

  it("give the known counts of radiometric JPEGs, and IRB's known temperatures", function()
    local function check_values(expected, name, options)
      local frame = read(name, options).frames[1]
      support.assert_close(expected, tl.tensor { frame:min(), frame:max(), frame[1][1] }, 1e-6)
    end
    check_values({ 17993, 18341, 18066 }, "flir-jpeg/FLIR8565.jpg", { counts = true })
    check_values({ 17917, 20218, 18090 }, "flir-csq/IR_2412.jpg", { counts = true })
    check_values({ 296.5852, 311.3182, 298.0023 }, "infratec-irb/AA011400.irb")
  end)

  it("give pyThermoNDT's known temperatures, times and lamp", function()
    local seq =
      read("../finite-element/Simulation_Data1.hdf5", { crop = { width = 9, height = 9 } })
    assert.same({ "K", 6 }, { seq.unit, seq.lamp:sum() })
    assert.near(301.4245, seq.frames[11][1][1], 1e-4)
    assert.near(3.8055, seq.times[1000], 1e-4)
  end)

  it("give PTW's known counts and times", function()
    local seq = read "ptw/PyradiSampleLWIR.ptw"
    assert.same({ { 100, 68, 75 }, 5793 }, { seq.frames:shape(), seq.frames[1][1][1] })
    assert.near(0.03, seq.times[2], 1e-4)
    assert.equal(5192, read("ptw/LWIR-BBref-150C-150us.ptw").frames[1][1][1])
  end)
end)
