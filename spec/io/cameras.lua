-- The files of the smaller camera formats, built byte by byte as in build.lua.
local build = require "spec.io.build"

local cameras = {}

local FPF_FORMATS = { i2 = 0, i4 = 1, f = 2, d = 3 }

-- date: { year, month, day, hour, minute, second, millisecond }
function cameras.fpf(frame, code, date, image_type)
  local header = build.record(892, "<", {
    [0] = { "z", "FPF Public Image Format" },
    [32] = { "I4", 2 },
    [36] = { "I4", 892 },
    [40] = { "I2", image_type or 0 },
    [42] = { "I2", FPF_FORMATS[code] },
    [44] = { "I2", #frame[1] },
    [46] = { "I2", #frame },
  })
  return build.patch(header, 0x248, build.pack("<I4", date or {})) .. build.pack("<" .. code, frame)
end

function cameras.sfmov(frames, name, code, more)
  local header = "HdSize auto\r\nxPixls %d\r\nyPixls %d\r\nNumDPs %d\r\nDaType %s\r\n%sDATA\r\n"
  return header:format(#frames[1][1], #frames[1], #frames, name, more or "")
    .. build.pack(code, frames)
end

-- Its Data Offset is wrong, as in real files.
function cameras.echotherm(frames)
  local lines = {
    "EchoTherm Raw Format 4.0",
    "Width=" .. #frames[1][1],
    "Height=" .. #frames[1],
    "Frames=" .. #frames,
    "Bits/Pixel=16",
    "Capture Frequency=62.5",
    "FlashFrame=2",
    "Data Offset=100",
    ("\0"):rep(9),
  }
  return table.concat(lines, "\r\n") .. build.pack("<I2", frames)
end

-- One frame. header: { offset, exponent, ticks of 100 ns, version }
function cameras.hcc(frame, header)
  local ticks = header.ticks or 0
  return build.record(256, "<", {
    [0] = { "c2", "TC" },
    [3] = { "B", header.version or 12 },
    [4] = { "I2", 256 },
    [12] = { "f", header.offset or 0 },
    [16] = { "b", header.exponent or 0 },
    [32] = { "I2", #frame[1] },
    [34] = { "I2", #frame },
    [44] = { "I4", 50000 },
    [100] = { "I4", 1700000000 + ticks // 10000000 },
    [104] = { "I4", ticks % 10000000 },
  }) .. build.pack("<I2", frame)
end

-- All the low bytes, and then the runs of the high ones.
local function irb_runs(pixels)
  local low, runs = "", ""
  for at = 1, #pixels, 2 do
    local high = pixels:sub(at + 1, at + 1)
    low = low .. pixels:sub(at, at)
    runs = runs:sub(-1) == high and runs:sub(1, -3) .. string.char(runs:byte(-2) + 1) .. high
      or runs .. "\1" .. high
  end
  return low .. runs
end

-- An image whose table gives 200 + high byte ^ 2 kelvin. image: { compression, seconds, ms }
function cameras.irb_image(frame, image)
  local levels, pixels = {}, build.pack("<I2", frame)
  for high = 0, 255 do
    levels[high + 1] = 200 + high ^ 2
  end
  local header = build.record(1728, "<", {
    [0] = { "I2", 2 },
    [2] = { "I2", image.compression or 0 },
    [4] = { "I2", #frame[1] },
    [6] = { "I2", #frame },
    [1624] = { "d", 45000.5 + (image.seconds or 0) / 86400 },
    [1632] = { "I4", image.ms or 0 },
  })
  return build.patch(header, 60, build.pack("<f", levels))
    .. (image.compression == 1 and irb_runs(pixels) or pixels)
end

local function irb_entry(kind, at, size)
  return string.pack("<I4I8I4I4c12", kind, 0, at, size, "")
end

-- With `linked`, a video: the directory has the first image, and each image a link to the next.
function cameras.irb(images, kind, linked)
  local count = linked and 2 or #images + 1
  local directory, body, at = "", "", 64 + 32 * count
  for index, image in ipairs(images) do
    directory = directory .. ((index == 1 or not linked) and irb_entry(1, at, #image) or "")
    body, at = body .. image, at + #image
    if linked then
      local following = images[index + 1] or ""
      directory = directory .. (index == 1 and irb_entry(4, at, 64) or "")
      at = at + 64
      body = body .. irb_entry(1, at, #following) .. irb_entry(4, at + #following, 64)
    end
  end
  local header = string.pack("<c5c20I4I4c31", "\xFFIRB", kind or "IRBIS 3", 64, count, "")
  return header .. string.pack("c" .. 32 * count, directory) .. body
end

return cameras
