-- A job for `thermolua batch`. Paths start from this file's folder.
return {
  recordings = {
    { path = "plate.tif", labels = "labels.tif" },
    { path = "plate.tif", name = "plate, first half", frames = { 1, 20 } },
  },
  methods = { "pct", "kpct", "detect" },
  options = { components = { 4, 6 } },
  seeds = 2,
  out = "results",
}
