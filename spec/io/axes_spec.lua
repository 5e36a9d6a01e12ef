local build = require "spec.io.build"
local check = require "spec.io.check"
local support = require "spec.support"
local tl = require "thermolua"

-- The stack with its frames along this axis.
local function with_frames_along(stack, axis)
  return axis == 1 and stack
    or axis == 2 and stack:transpose(1, 2)
    or stack:transpose(1, 2):transpose(2, 3)
end

local function npy(t, fortran, shape)
  local values = (fortran and t:transpose(1, 3) or t):totable()
  return build.npy("<f4", shape or t:shape(), build.pack("<f", values), fortran)
end

local function saved(t, ending)
  local path = support.folder() .. "/array." .. ending
  tl.save(path, t)
  return path
end

-- tl.save puts a tensor's first axis third in MATLAB; this keeps the shape as it is printed.
local function saved_as_printed(t, ending)
  return saved(ending == "mat" and t:transpose(2, 3):transpose(1, 2) or t, ending)
end

describe("frame_axis", function()
  local frames = build.frames(4, 3, 19)

  it("takes the frames along any axis, in any format of arrays", function()
    for axis = 1, 3 do
      local array, options = with_frames_along(tl.tensor(frames), axis), { frame_axis = axis }
      check.gives(frames, check.file(npy(array)), options)
      check.gives(frames, check.file(npy(array, true)), options)
      check.gives(frames, check.file(build.zip({ { "a.npy", npy(array) } }, true)), options)
      check.gives(frames, saved_as_printed(array, "mat"), options)
      check.gives(frames, saved_as_printed(array, "tif"), options)
    end
  end)

  it("is not needed for a channel of one, wherever it lies", function()
    local stack = tl.tensor(frames)
    for _, shape in ipairs { { 4, 3, 19, 1 }, { 4, 1, 3, 19 }, { 1, 4, 3, 19, 1 } } do
      check.gives(frames, check.file(npy(stack, false, shape)))
      assert.same(shape, tl.load(check.file(npy(stack, false, shape))):shape())
    end
    local last = check.file(npy(with_frames_along(stack, 3), false, { 3, 19, 1, 4 }))
    check.gives(frames, last, { frame_axis = 4 })
    local picture = build.frames(1, 16, 17)
    check.gives(picture, check.file(npy(tl.tensor(picture), false, { 16, 17, 1 })))
  end)

  it("is refused where it cannot apply", function()
    local function refused(bytes, axis, words)
      support.assert_raises(function()
        check.read(bytes, { frame_axis = axis })
      end, words)
    end
    refused(npy(tl.tensor(frames)), 4, "cannot lie along frame_axis = 4")
    refused(build.ptw(frames, { 0, 1, 2, 3 }), 3, "frame_axis does not apply to PTW")
  end)
end)

describe("time on another axis", function()
  local COUNT, ROWS, COLS = 24, 16, 20
  local noise = tl.randn({ COUNT, ROWS, COLS }, { seed = 1 }) * 0.02
  local since = (tl.arange(COUNT) - 4):clamp(0, COUNT):reshape { COUNT, 1, 1 }
  local x = tl.arange(COLS)
  local band = x:gt(7) * x:lt(13)
  local flash = since:gt(0) * 5 / since:clamp(1, COUNT):sqrt()

  local function asks(stack, ending, axis)
    local path = saved_as_printed(with_frames_along(stack, axis), ending)
    support.assert_raises(function()
      tl.read(path)
    end, ("give frame_axis = %d for %d frames"):format(axis, #stack))
    assert.same(stack:shape(), tl.read(path, { frame_axis = axis }).frames:shape())
  end

  it("is asked about under any heating", function()
    local recordings = {
      flash + noise,
      flash * (1 + (x / 3):sin() / 50) + 0 * noise, -- a simulation with no noise
      flash + (x / 3):sin() + noise, -- on a part of uneven temperature
      since:sqrt() * band + noise, -- a step, on a part that fills little of the picture
      (since / 2):sin() * 0.3 + 5 * band + noise, -- a wave, on a part that is warmer than the rest
      tl.randn({ ROWS, COLS }, { seed = 2 }) + noise, -- only the sensor's pattern shows
      tl.where(noise:gt(0.06), 1e4, tl.where(noise:lt(-0.06), 0 / 0, flash + noise)),
    }
    for _, stack in ipairs(recordings) do
      asks(stack, "npy", 2)
      asks(stack, "npy", 3)
      asks(stack, "tif", 3)
      asks(stack, "mat", 1)
      assert.same(stack:shape(), tl.read(saved(stack, "npy")).frames:shape())
    end
  end)

  it("is asked about where a picture would be a few pixels wide", function()
    asks(tl.zeros { 5, 64, 64 }, "npy", 3)
  end)

  it("is not suspected of noise, edges, a slope, or stripes on a patterned part", function()
    local stripes = (x / 2):sin() * 0.5 + tl.randn({ ROWS, COLS }, { seed = 2 }) * 0.5
    for _, scene in ipairs { 0, band, x / 10, stripes } do
      assert.equal(COUNT, #tl.read(saved(noise + scene, "npy")))
    end
    for seed = 1, 8 do
      assert.equal(9, #tl.read(saved(tl.randn({ 9, 9, 9 }, { seed = seed }), "npy")))
    end
    assert.equal(COUNT, #tl.read(saved(noise * (0 / 0), "npy")))
  end)

  it("is not suspected of what seq:save wrote with its metadata", function()
    for _, ending in ipairs { "tif", "mat" } do
      local path = support.folder() .. "/saved." .. ending
      tl.sequence(with_frames_along(flash + noise, 3)):save(path)
      assert.equal(ROWS, #tl.read(path))
    end
  end)
end)
