local build = require "spec.io.build"

local function array(name, descr, code, shape, values, fortran)
  return { name .. ".npy", build.npy(descr, shape, build.pack(code, values), fortran) }
end

local frames, indices = build.frames(3, 2, 4), { { 0, 1 }, { 1, 0 }, { 1, 1 }, { 0, 0 } }
local timed = {
  array("cube", "<u2", "<I2", { 3, 2, 4 }, frames),
  array("times", "<f8", "<d", { 4 }, { 0, 0.1, 0.2, 0.3 }),
  array("lamp", "|u1", "B", { 4 }, { 0, 1, 0, 0 }),
}
return {
  build.zip(timed),
  build.zip(timed, true),
  build.zip {
    array("Tdata", "|i1", "b", { 2, 2, 1, 2 }, indices, true),
    array("LookUpTable", "<f4", "<f", { 2 }, { 290, 291 }),
  },
  build.zip {
    array("arr_0", "<u2", "<I2", { 2, 4 }, frames[1]),
    array("arr_1", ">f4", ">f", { 2, 4 }, frames[2]),
  },
}
