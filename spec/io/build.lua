-- Files built byte by byte, without the library's writers, for the specs and the fuzzers' seeds.
-- A frame is a list of rows. `code` is a letter of string.pack, such as "I2" or "f".
local build = {}

-- Frames whose every value tells its place: 100 frame + 10 row + col.
function build.frames(count, rows, cols)
  local frames = {}
  for frame = 1, count do
    frames[frame] = {}
    for row = 1, rows do
      frames[frame][row] = {}
      for col = 1, cols do
        frames[frame][row][col] = 100 * frame + 10 * row + col
      end
    end
  end
  return frames
end

-- The numbers of nested lists, in order.
function build.pack(code, values)
  if type(values) == "number" then
    return string.pack(code, values)
  end
  local parts = {}
  for index, value in ipairs(values) do
    parts[index] = build.pack(code, value)
  end
  return table.concat(parts)
end

function build.transposed(frame)
  local columns = {}
  for col = 1, #frame[1] do
    columns[col] = {}
    for row = 1, #frame do
      columns[col][row] = frame[row][col]
    end
  end
  return columns
end

-- The bytes with others in their place from `offset`, counted from 0.
function build.patch(bytes, offset, others)
  return bytes:sub(1, offset) .. others .. bytes:sub(offset + #others + 1)
end

-- `size` zeros with fields at their offsets: { [offset] = { code, value } }.
function build.record(size, order, fields)
  local bytes = ("\0"):rep(size)
  for offset, field in pairs(fields) do
    bytes = build.patch(bytes, offset, string.pack(order .. field[1], field[2]))
  end
  return bytes
end

-- A zlib stream of one stored block.
function build.zlib(bytes)
  local low, high = 1, 0
  for index = 1, #bytes do
    low = (low + bytes:byte(index)) % 65521
    high = (high + low) % 65521
  end
  local block = string.pack("<BI2I2", 1, #bytes, #bytes ~ 0xFFFF) .. bytes
  return "\x78\1" .. block .. string.pack(">I2I2", high, low)
end

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for byte in bytes:gmatch "." do
    crc = crc ~ byte:byte()
    for _ = 1, 8 do
      crc = crc >> 1 ~ (crc & 1) * 0xEDB88320
    end
  end
  return crc ~ 0xFFFFFFFF
end

function build.npy(descr, shape, data, fortran)
  local header = ("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"):format(
    descr,
    fortran and "True" or "False",
    table.concat(shape, ", ")
  )
  return "\x93NUMPY\1\0" .. string.pack("<s2", header) .. data
end

-- members: { { name, bytes }, ... }
function build.zip(members, deflated)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local name, bytes = member[1], member[2]
    local stored = deflated and build.zlib(bytes):sub(3, -5) or bytes
    local fields = string.pack("<I2xxI2xxxx", 20, deflated and 8 or 0)
      .. string.pack("<I4I4I4I2xx", crc32(bytes), #stored, #bytes, #name)
    directory = directory .. "PK\1\2\20\0" .. fields .. string.pack("<c10I4", "", #body) .. name
    body = body .. "PK\3\4" .. fields .. name .. stored
  end
  local sizes = string.pack("<I4I2I2I4I4I2", 0, #members, #members, #directory, #body, 0)
  return body .. directory .. "PK\5\6" .. sizes
end

-- TIFF ----------------------------------------------------------------------------------------

local SAMPLE_FORMATS = { I = 1, i = 2, f = 3, d = 3 }

-- A page of one strip. `tags` adds to or replaces its tags; a value is a number, a list or text.
function build.page(frame, code, tags)
  local page = {
    [256] = #frame[1],
    [257] = #frame,
    [258] = 8 * string.packsize(code),
    [262] = 1,
    [339] = SAMPLE_FORMATS[code:match "%a"],
    chunks = { build.pack(code, frame) },
  }
  for tag, value in pairs(tags or {}) do
    page[tag] = value
  end
  return page
end

local RATIONAL_TAGS = { [282] = true, [283] = true }

local TAGS = { 50674 } -- LERC's parameters
for tag = 340, 254, -1 do
  table.insert(TAGS, 1, tag)
end

-- The directory of a page that starts at `at`, with its long values and then its pixels.
local function tiff_page(page, at, layout, last)
  local order, word = layout.order, layout.big and 8 or 4
  local function lay_out(data_at)
    local fields, offsets, sizes = {}, {}, {}
    for index, chunk in ipairs(page.chunks) do
      offsets[index], sizes[index], data_at = data_at, page.chunk_size or #chunk, data_at + #chunk
    end
    local values = { [page[322] and 324 or 273] = offsets, [page[322] and 325 or 279] = sizes }
    for _, tag in ipairs(TAGS) do
      local value = page[tag] or values[tag]
      fields[#fields + 1] = value and { tag, type(value) == "number" and { value } or value }
    end
    local head = string.pack(order .. (layout.big and "I8" or "I2"), #fields)
    local tail, tail_at = "", at + #head + #fields * (4 + 2 * word) + word
    for _, field in ipairs(fields) do
      local tag, value = field[1], field[2]
      local is_text, is_rational = type(value) == "string", RATIONAL_TAGS[tag]
      local bytes = is_text and value .. "\0" or build.pack(order .. "I4", value)
      local kind, count = is_text and 2 or is_rational and 5 or 4, is_text and #bytes or #value
      head = head .. string.pack(order .. "I2I2I" .. word, tag, kind, is_rational and 1 or count)
      if #bytes > word then
        tail, bytes = tail .. bytes, string.pack(order .. "I" .. word, tail_at + #tail)
      end
      head = head .. string.pack("c" .. word, bytes)
    end
    return head .. string.pack(order .. "I" .. word, last and 0 or data_at) .. tail
  end
  return lay_out(at + #lay_out(0)) .. table.concat(page.chunks)
end

-- layout: { order = "<" or ">", big = true for BigTIFF }
function build.tiff(pages, layout)
  layout = { order = layout and layout.order or "<", big = layout and layout.big }
  local bytes = (layout.order == "<" and "II" or "MM")
    .. (
      layout.big and string.pack(layout.order .. "I2I2I2I8", 43, 8, 0, 16)
      or string.pack(layout.order .. "I2I4", 42, 8)
    )
  for index, page in ipairs(pages) do
    bytes = bytes .. tiff_page(page, #bytes, layout, index == #pages)
  end
  return bytes
end

-- One directory, and all the frames after it, as ImageJ writes a stack of over 4 GB.
function build.imagej(frames, count, more)
  local description = ("ImageJ=1.54f\nimages=%d\n%s"):format(count, more or "")
  local page = build.page(frames[1], ">I2", { [270] = description, [282] = { 2, 1 } })
  return build.tiff({ page }, { order = ">" }) .. build.pack(">I2", { table.unpack(frames, 2) })
end

-- The tags of a page that LERC packed with this bound: of one value, so that it is all header.
-- `wrap` packs that once more, and `wrapping` is TIFF's number for it.
function build.lerc(rows, cols, code, value, bound, wrap, wrapping)
  local kind = ({ I2 = 3, f = 6 })[code]
  local body = string.pack("<i4i4i4i4i4i4i4", rows, cols, 1, rows * cols, 8, 70, kind)
    .. string.pack("<dddi4", bound, value, value, 0)
  local low, high = 0xFFFF, 0xFFFF -- Fletcher's checksum
  for at = 1, #body, 2 do
    low = (low + string.unpack(">I2", body, at) - 1) % 0xFFFF + 1
    high = (high + low - 1) % 0xFFFF + 1
  end
  local blob = "Lerc2 " .. string.pack("<i4I2I2", 4, low, high) .. body
  return { [259] = 34887, [50674] = { 4, wrapping or 0 }, chunks = { wrap and wrap(blob) or blob } }
end

-- A Zstandard frame of one raw block of under 256 bytes.
function build.zstandard(bytes)
  return "\x28\xB5\x2F\xFD\x20" .. string.pack("<BI3", #bytes, #bytes << 3 | 1) .. bytes
end

-- PNG -----------------------------------------------------------------------------------------

function build.png_chunk(name, data)
  return string.pack(">I4", #data) .. name .. data .. string.pack(">I4", crc32(name .. data))
end

-- png: { cols, rows, bits, colour, interlaced, before = chunks }; lines: the bytes of each row
function build.png(png, lines)
  local interlace = png.interlaced and 1 or 0
  local header = string.pack(">I4I4BBxxB", png.cols, png.rows, png.bits, png.colour or 0, interlace)
  return "\x89PNG\r\n\x1A\n"
    .. build.png_chunk("IHDR", header)
    .. (png.before or "")
    .. build.png_chunk("IDAT", build.zlib("\0" .. table.concat(lines, "\0")))
    .. build.png_chunk("IEND", "")
end

-- 16-bit grey, with its bytes in the order "<" or, as PNG asks, ">".
function build.png_of_counts(frame, order)
  local lines = {}
  for index, row in ipairs(frame) do
    lines[index] = build.pack(order .. "I2", row)
  end
  return build.png({ cols = #frame[1], rows = #frame, bits = 16 }, lines)
end

-- MATLAB, version 5 ---------------------------------------------------------------------------

local function mat_element(kind, bytes)
  return string.pack("<I4s4", kind, bytes) .. ("\0"):rep(-#bytes % 8)
end

local function mat_array(class, dims, name, contents)
  local head = mat_element(6, string.pack("<I4I4", class, 0))
    .. mat_element(5, build.pack("<i4", dims))
    .. mat_element(1, name)
  return mat_element(14, head .. contents)
end

-- rows x cols x frames of uint16, or a matrix if there is one frame. `dims` may claim otherwise.
function build.mat_cube(name, frames, dims)
  local data = {}
  for index, frame in ipairs(frames) do
    data[index] = build.transposed(frame)
  end
  dims = dims or { #frames[1], #frames[1][1], #frames > 1 and #frames or nil }
  return mat_array(11, dims, name, mat_element(4, build.pack("<I2", data)))
end

function build.mat_vector(name, values)
  return mat_array(6, { 1, #values }, name, mat_element(9, build.pack("<d", values)))
end

function build.mat_cell(name, items)
  return mat_array(1, { 1, #items }, name, table.concat(items))
end

-- `values` holds the fields of the first element, then those of the second, and so on.
function build.mat_struct(name, fields, values)
  local names = string.pack(("c32"):rep(#fields), table.unpack(fields))
  local contents = string.pack("<I2I2I4", 5, 4, 32) .. mat_element(1, names) .. table.concat(values)
  return mat_array(2, { 1, #values // #fields }, name, contents)
end

function build.mat(variables, compressed)
  local bytes = ("%-99s%25s\0\1IM"):format("MATLAB 5.0 MAT-file", "")
  for _, variable in ipairs(variables) do
    bytes = bytes .. (compressed and string.pack("<I4s4", 15, build.zlib(variable)) or variable)
  end
  return bytes
end

-- FLIR ----------------------------------------------------------------------------------------

build.PLANCK = { r1 = 16384, r2 = 0.015625, b = 1400, f = 1, o = -1000 }

local function flir_camera(block, order)
  local planck, milliseconds = block.planck or build.PLANCK, block.milliseconds or 0
  return build.record(2476, order, {
    [0] = { "I2", 2 },
    [0x20] = { "f", block.emissivity or 1 },
    [0x24] = { "f", block.distance_m or 0 },
    [0x28] = { "f", 273.15 + (block.reflected_c or 20) },
    [0x2C] = { "f", 273.15 + (block.air_c or 20) },
    [0x30] = { "f", 273.15 + (block.window_c or 20) },
    [0x34] = { "f", block.window_transmission or 1 },
    [0x3C] = { "f", block.humidity or 0.5 },
    [0x58] = { "f", planck.r1 },
    [0x5C] = { "f", planck.b },
    [0x60] = { "f", planck.f },
    [0x70] = { "f", 0.0625 },
    [0x80] = { "f", 1 },
    [0x170] = { "z", block.lens or "FOL18" },
    [0x308] = { "i4", planck.o },
    [0x30C] = { "f", planck.r2 },
    [0x312] = { "I2", 60000 },
    [0x384] = { "I4", 1700000000 + milliseconds // 1000 },
    [0x388] = { "I4", milliseconds % 1000 },
    [0x464] = { "I2", 30 },
  })
end

-- One frame of a SEQ file.
-- block: { milliseconds, planck, lens, order, payload, extra = bytes of a third record,
-- extra_size = the length that it claims }, and settings by the names of tl.read's options
function build.fff(frame, block)
  block = block or {}
  local order, extra = block.order or "<", block.extra or ""
  local pixels = string.pack("c32", string.pack(order .. "I2I2I2", 2, #frame[1], #frame))
    .. (block.payload or build.pack(order .. "I2", frame))
  local camera, directory, at = flir_camera(block, order), "", 64 + 3 * 32
  local entries = { { 0x20, #camera }, { 1, #pixels }, { 0x22, block.extra_size or #extra } }
  for _, entry in ipairs(entries) do
    directory = directory
      .. string.pack("c32", string.pack(">I2I2I8I4I4", entry[1], 0, 0, at, entry[2]))
    at = at + entry[2]
  end
  local header = string.pack("c64", string.pack(">c4c16I4I4I4", "FFF", "spec", 100, 64, 3))
  return header .. directory .. camera .. pixels .. extra
end

-- A radiometric JPEG, with the block in pieces of `size` bytes.
function build.flir_jpeg(block, size)
  local segments, last =
    { "\xFF\xD8\xFF\xE1" .. string.pack(">I2z", 7, "Exif") }, (#block - 1) // size
  for index = 0, last do
    local piece = "FLIR\0\1"
      .. string.char(index, last)
      .. block:sub(index * size + 1, (index + 1) * size)
    segments[#segments + 1] = "\xFF\xE1" .. string.pack(">I2", #piece + 2) .. piece
  end
  return table.concat(segments) .. "\xFF\xDA" .. ("picture"):rep(3) .. "\xFF\xD9"
end

-- JPEG-LS of a row of 2^n zeros, for n from 0 to 2: in run mode, each is a single 1 bit.
function build.jpeg_ls_zeros(cols)
  return "\xFF\xD8"
    .. string.pack(">I2I2BI2I2BBBB", 0xFFF7, 11, 16, 1, cols, 1, 1, 0x11, 0)
    .. string.pack(">I2I2BBBBBB", 0xFFDA, 8, 1, 1, 0, 0, 0, 0)
    .. string.char(0xFF00 >> cols & 0xFF)
    .. "\xFF\xD9"
end

-- These counts, as CharLS packs them with NEAR = 9.
build.LOSSY_COUNTS = { { 12000, 12003, 12050, 12110 }, { 11990, 12021, 12047, 12500 } }
build.LOSSY_JPEG_LS = (
  "FFD8FFF7000B100002000401011100FFF8000D01FFFF002D007001530040"
  .. "FFDA000801010009000000000DF023960C481A80FFD9"
):gsub("..", function(digits)
  return string.char(tonumber(digits, 16))
end)

-- PTW -----------------------------------------------------------------------------------------

-- `hundredths` holds each frame's time of day. The header says 100 frames a second.
function build.ptw(frames, hundredths, claimed)
  local rows, cols = #frames[1], #frames[1][1]
  local bytes = build.record(512, "<", {
    [0] = { "z", "CED" },
    [11] = { "I4", 512 },
    [15] = { "I4", 200 },
    [23] = { "I4", rows * cols },
    [27] = { "I4", claimed or #frames },
    [377] = { "I2", cols },
    [379] = { "I2", rows },
    [381] = { "I2", 14 },
    [403] = { "f", 0.01 },
  })
  for index, frame in ipairs(frames) do
    local time = hundredths[index]
    local stamp = string.char(time // 6000 % 60, time // 360000 % 24, time % 100, time // 100 % 60)
    bytes = bytes .. build.record(200, "<", { [80] = { "c4", stamp } }) .. build.pack("<I2", frame)
  end
  return bytes
end

return build
