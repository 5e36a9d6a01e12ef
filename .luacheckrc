std = "lua54"
max_line_length = 100
exclude_files = { ".build" }
files["spec"] = { std = "+busted" }
-- Annotations have bodiless functions, and lines that cannot be broken.
files["lua/types"] = { ignore = { "212", "241", "631" } }
files["lua/thermolua/annotations.lua"] = { ignore = { "211", "212", "241", "411", "431", "631" } }
