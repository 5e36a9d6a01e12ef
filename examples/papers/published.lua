-- The figures that the two papers print: one run each, on specimens that are not public.
--   GMLT:  "Data-Augmented Manifold Learning Thermography for Defect Detection and Evaluation of
--          Polymer Composites"
--   GKPCT: "Enhanced Defect Detection in Carbon Fiber Reinforced Polymer Composites via Generative
--          Kernel Principal Component Thermography"
local tl = require "thermolua"

-- In the order of the simulated presets' labels.
local SPECIMEN_1 = { "1 diamond", "2 circle", "3 trapezoid" }
local SPECIMEN_2 = { "1 A1", "2 B1", "3 C1", "4 A2", "5 B2", "6 C2" }

-- Each line is as printed: the method, its figure for each defect, and that for all defects.
local function theirs(source, defects, decimals, lines)
  local columns, rows = { "method", { key = "all defects", decimals = decimals } }, {}
  for place, defect in ipairs(defects) do
    columns[place + 2] = { key = defect, decimals = decimals }
  end
  for index, line in ipairs(lines) do
    rows[index] = { method = line[1], ["all defects"] = line[#line] }
    for place, defect in ipairs(defects) do
      rows[index][defect] = line[place + 1]
    end
  end
  return tl.table(columns, rows, { title = ("Theirs (%s), on their own specimen"):format(source) })
end

return {
  gmlt_table1 = theirs("GMLT paper, Table 1: SNR", SPECIMEN_1, 2, {
    { "TSR", 0.64, 1.61, 1.39, 1.32 },
    { "PCT", 1.98, 2.01, 3.81, 1.78 },
    { "MLT", 2.33, 2.50, 4.21, 2.35 },
    { "GMLT", 2.64, 2.83, 4.19, 2.64 },
  }),
  gmlt_table2 = theirs("GMLT paper, Table 2: DBS", SPECIMEN_1, 2, {
    { "TSR", 0.30, 1.61, 2.07, 0.86 },
    { "PCT", 1.22, 2.29, 2.91, 1.01 },
    { "MLT", 1.63, 3.76, 3.37, 1.75 },
    { "GMLT", 2.18, 3.92, 3.78, 2.09 },
  }),
  gkpct_table1 = theirs("GKPCT paper, Table 1: SNR", SPECIMEN_1, 2, {
    { "raw", 1.50, 0.48, 1.14, 0.72 },
    { "PCT", 1.97, 2.04, 3.35, 1.67 },
    { "GPCT", 1.74, 2.56, 2.25, 1.35 },
    { "KPCT", 1.85, 2.22, 2.33, 2.00 },
    { "GKPCT", 1.91, 2.61, 3.64, 2.25 },
  }),
  gkpct_table2 = theirs("GKPCT paper, Table 2: SNR", SPECIMEN_2, 2, {
    { "raw", 0.83, 0.93, 1.09, 0.84, 0.90, 1.06, 0.17 },
    { "PCT", 1.67, 1.52, 1.33, 1.25, 1.27, 1.14, 0.67 },
    { "GPCT", 2.01, 1.82, 1.57, 1.32, 1.45, 1.22, 1.16 },
    { "KPCT", 2.17, 1.86, 1.46, 1.40, 1.53, 1.19, 1.22 },
    { "GKPCT", 1.94, 1.78, 1.54, 1.43, 1.56, 1.21, 1.27 },
  }),
  gkpct_table3 = theirs("GKPCT paper, Table 3: SNR in half images", SPECIMEN_2, 2, {
    { "PCT", 1.83, 1.74, 1.49, 1.18, 1.02, 0.96, 0.67 },
    { "GPCT", 2.08, 1.92, 1.68, 1.24, 1.29, 1.07, 1.16 },
    { "KPCT", 2.25, 1.99, 1.57, 1.35, 1.47, 1.13, 1.22 },
    { "GKPCT", 2.54, 2.18, 1.71, 1.46, 1.60, 1.28, 1.27 },
  }),
  gkpct_table4 = theirs("GKPCT paper, Table 4: LPSD", SPECIMEN_2, 4, {
    { "PCT", 0.0112, 0.0131, 0.0111, 0.0122, 0.0123, 0.0123, 0.0114 },
    { "KPCT", 0.1390, 0.1716, 0.1422, 0.1011, 0.0949, 0.0891, 0.1772 },
    { "GKPCT", 0.1561, 0.2081, 0.1731, 0.1279, 0.1324, 0.1035, 0.1973 },
  }),
}
