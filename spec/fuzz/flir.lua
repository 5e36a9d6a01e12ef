local build = require "spec.io.build"

local frame = { { 9000, 9100 }, { 9200, 9300 } }
return {
  build.fff(build.LOSSY_COUNTS, { payload = build.LOSSY_JPEG_LS, emissivity = 0.9 }) .. "\0\0",
  build.fff(frame, { payload = build.png_of_counts(frame, "<"), distance_m = 2 }),
  build.fff(frame) .. build.fff(frame, { milliseconds = 33, order = ">", extra = "FFF\0" }),
  build.fff({ { 0, 0, 0, 0 } }, {
    payload = build.jpeg_ls_zeros(4),
    planck = { r1 = 0, r2 = 0, b = 0, f = 0, o = 0 },
  }),
}
