local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

local ROWS = "1.5,2.5\n3.5,4.5\n"

-- The times in frame periods, which are whole numbers.
local function places(seq, fps)
  local list = {}
  for index, time in ipairs(seq.times:totable()) do
    list[index] = math.floor(time * fps + 0.5)
    assert.near(list[index], time * fps, 1e-9)
  end
  return list
end

describe("the names of files", function()
  local function read(stems, fps)
    local folder = support.folder()
    for stem in stems:gmatch "%S+" do
      support.write(("%s/ir_%s.csv"):format(folder, stem), ROWS)
    end
    return tl.read(folder, { fps = fps })
  end

  for _, case in ipairs {
    { "20240102_101458 20240102_101459 20240102_101500 20240102_101501", 1 },
    { "20240102105958 20240102105959 20240102110000 20240102110001", 1 },
    { "2024-01-02-23-59-58 2024-01-02-23-59-59 2024-01-03-00-00-00 2024-01-03-00-00-01", 1 },
    { "240102_101440 240102_101450 240102_101500 240102_101510", 0.1 },
    { "101459800 101459900 101500000 101500100", 10 },
    { "201059800 201059900 201100000 201100100", 10 },
    { "1058 1059 1100 1101", 1 / 60 },
    { "101440 101441 101442 101444", 0.75 },
    { "1704190480 1704190481 1704190482 1704190484", 0.75 },
    { "1704190480000 1704190480033 1704190480067 1704190480100", 30 },
    { "000000 000050 000100 000150", 20 },
    { "0.1s 0.15s 0.2s 0.25s", 20 },
  } do
    it("show no loss in " .. case[1], function()
      local seq = read(case[1], case[2])
      assert.same({ { 0, 1, 2, 3 }, {} }, { places(seq, case[2]), seq.notes })
    end)
  end

  for _, case in ipairs {
    { "2_10 2_20 2_50", 2, { 0, 1, 4 }, "missing: 30-40" },
    { "1 3 5 6", 2, { 0, 2, 4, 5 }, "missing: 2, 4" },
    { "101458 101459 101501 101502", 1, { 0, 1, 3, 4 }, "1 before ir_101501.csv" },
    { "10-14-58 10-14-59 10-15-02 10-15-03", 1, { 0, 1, 4, 5 }, "2 before ir_10-15-02.csv" },
    { "1 2 3 99", 2, { 0, 1, 2, 3 }, "missing: 4-98)" },
    { "10 13 120 230 345", 2, { 0, 1, 2, 3, 4 }, "numbered unevenly" },
  } do
    it("show the gaps in " .. case[1], function()
      local seq = read(case[1], case[2])
      assert.same(case[3], places(seq, case[2]))
      check.noted(seq, case[4])
    end)
  end

  it("give no times without a frame rate", function()
    assert.is_nil(read("101458 101459 101500").times)
  end)
end)

describe("a frame rate given for a recording with stamps", function()
  -- Frames at these places, stamped by a clock with so many decimals.
  local function stamped(at, fps, decimals, options)
    local frames = {}
    for index, place in ipairs(at) do
      frames[index] = ("Time = 12:00:%%.%df\n"):format(decimals):format(place / fps) .. ROWS
    end
    return check.read(table.concat(frames), options)
  end

  local LOSSY = { 0, 1, 2, 3, 6, 7, 8, 9, 11, 12, 13, 14, 15 }

  it("allows for the frames that they show to be lost", function()
    for _, case in ipairs { { 30, 3, 30 }, { 30, 3, 10 }, { 400, 3, 400 }, { 2000, 6, 2000 } } do
      local seq = stamped(LOSSY, case[1], case[2], { fps = case[3] })
      assert.same(LOSSY, places(seq, case[3]))
      check.noted(seq, "lost frames (2 before frame 5, 1 before frame 9)")
    end
    local part = stamped(LOSSY, 30, 3, { fps = 30, frames = { 2 }, step = 2 })
    assert.same({ 1, 3, 7, 9, 12, 14 }, places(part, 30))
  end)

  it("takes the steps of a millisecond clock for no loss", function()
    local all = (tl.arange(40) - 1):totable()
    for _, fps in ipairs { 29.97, 400, 800 } do
      local seq = stamped(all, fps, 3, { fps = fps })
      assert.same({ all, {} }, { places(seq, fps), seq.notes })
    end
  end)

  it("says so if it replaces uneven stamps", function()
    local seq = stamped({ 0, 1, 2.9, 3, 4 }, 30, 3, { fps = 30 })
    assert.same({ 0, 1, 2, 3, 4 }, places(seq, 30))
    check.noted(seq, "uneven")
  end)
end)
