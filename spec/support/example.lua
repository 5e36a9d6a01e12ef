-- The surroundings that the examples in the declarations and in the docs may count on.
local lfs = require "lfs"
local support = require "spec.support"
local tl = require "thermolua"

local example = {}

local PLATE = {
  frames = 40,
  rows = 48,
  cols = 64,
  defects = {
    { shape = "circle", x = 18, y = 17, size_mm = 12, depth_mm = 0.4 },
    { shape = "square", x = 45, y = 31, size_mm = 11, depth_mm = 0.6 },
  },
}

local plate

-- A small simulated plate with two defects, and its labels. Each call gives copies of its own.
function example.plate()
  if not plate then
    local seq, truth = tl.simulate(PLATE)
    plate = { seq = seq, labels = truth.labels }
  end
  local seq = plate.seq
  local known = { times = seq.times:clone(), unit = seq.unit, pixel_mm = seq.pixel_mm }
  return tl.sequence(seq.frames:clone(), known), plate.labels:clone()
end

-- A new folder that holds plate.tif and labels.tif.
function example.folder()
  local folder, seq, labels = support.folder(), example.plate()
  seq:save(folder .. "/plate.tif")
  tl.save(folder .. "/labels.tif", labels)
  return folder
end

-- Calls the function in another working folder.
function example.inside(folder, call, ...)
  local before = lfs.currentdir()
  assert(lfs.chdir(folder))
  local _ <close> = setmetatable({}, {
    __close = function()
      lfs.chdir(before)
    end,
  })
  return call(...)
end

-- What the function prints.
function example.capture(call, ...)
  local path, real_print, real_stdout = support.folder() .. "/printed", print, io.stdout
  local file <close> = assert(io.open(path, "w"))
  local function redirect(printer, stream)
    rawset(package.loaded._G, "print", printer)
    rawset(io, "stdout", stream)
    io.output(stream)
  end
  redirect(function(...)
    for index = 1, select("#", ...) do
      file:write(index > 1 and "\t" or "", tostring((select(index, ...))))
    end
    file:write "\n"
  end, file)
  local ok, problem = pcall(call, ...)
  redirect(real_print, real_stdout)
  if not ok then
    error(problem, 0)
  end
  file:flush()
  return support.read(path)
end

-- Runs Lua in a folder from example.folder, and gives what it printed.
function example.run(code, name, folder, globals)
  globals = setmetatable(globals or {}, { __index = package.loaded._G })
  globals.tl, globals.seq, globals.labels = tl, example.plate()
  return example.capture(example.inside, folder, assert(load(code, "=" .. name, "t", globals)))
end

return example
