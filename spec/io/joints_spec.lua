local support = require "spec.support"
local tl = require "thermolua"

local function shot(design, number)
  local plate = { rows = 8, cols = 10, frames = 60, fps = 10, thickness_mm = 2, shot = number }
  for name, value in pairs(design) do
    plate[name] = value
  end
  return tl.simulate(plate).frames
end

local function saved(...)
  local folder, paths = support.folder(), {}
  for index, frames in ipairs { ... } do
    paths[index] = ("%s/shot%d.tif"):format(folder, index)
    tl.save(paths[index], frames)
  end
  return paths
end

describe("files of many frames", function()
  for name, design in pairs {
    ["a flash"] = {},
    ["a flash without cold frames"] = { cold_frames = 0 },
    ["a flash that has cooled away"] = { thickness_mm = 0.3, heat_loss = 500 },
    ["a pulse"] = { excitation = { kind = "pulse", duration_s = 1 } },
    ["a step"] = { excitation = "step" },
    ["a wave"] = { excitation = { kind = "periodic", hz = 0.5 } },
    ["a square wave"] = { excitation = { kind = "periodic", hz = 0.5, square = true } },
  } do
    local first = shot(design, 1)

    it("are not joined if they are two shots of " .. name, function()
      local paths = saved(first, shot(design, 2))
      support.assert_raises(function()
        tl.read(paths)
      end, "shot2.tif is another shot", "stitch")
      assert.equal(120, #tl.read(paths, { pattern = "*" }))
    end)

    it("are joined wherever they split one shot of " .. name, function()
      for last = 3, 39, 2 do
        local paths =
          saved(first:slice(1, 1, last), first:slice(1, last + 1, 45), first:slice(1, 46, 60))
        assert.equal(60, #tl.read(paths))
      end
    end)
  end
end)
