local build = require "spec.io.build"

local palette = build.png_chunk("PLTE", "\0\0\0\9\9\9")
return {
  build.png({ cols = 2, rows = 2, bits = 16 }, { "\1\2\3\4", "\5\6\7\8" }),
  build.png({ cols = 1, rows = 2, bits = 8, colour = 6 }, { "\1\1\1\255", "\2\2\2\255" }),
  build.png({ cols = 8, rows = 1, bits = 1, colour = 3, before = palette }, { "\xA5" }),
  build.png({ cols = 2, rows = 2, bits = 8, interlaced = true }, { "\1", "\2", "\3\4" }),
}
