-- The architecture's rules, read off the source.
local catalog = require "thermolua.api.catalog"
local lfs = require "lfs"
local source = require "spec.product.source"
local support = require "spec.support"

-- The layers of C that each may include, besides itself and base.
local BELOW = {
  base = "",
  linalg = "",
  graph = "linalg",
  nn = "linalg",
  sequence = "",
  image = "sequence linalg",
  learn = "graph linalg",
  gan = "nn learn graph linalg",
  io = "",
  draw = "image",
  metrics = "image linalg",
  model = "image linalg",
  prepare = "model image sequence linalg",
  methods = "prepare model learn image graph linalg",
  detect = "prepare model learn image graph linalg",
  simulate = "model image linalg",
  bind = "linalg graph sequence image nn learn gan io draw metrics model prepare methods detect "
    .. "simulate",
}

-- The layers of Lua, lowest first. A module may use its own layer and any below. Result is plain
-- data that the metrics and the plots take, so it stands below the methods that make it.
local LUA_LAYERS = {
  "core version",
  "api util",
  "tensor",
  "numerics",
  "nn",
  "image",
  "sequence methods.result model.excitation",
  "io",
  "metrics",
  "model",
  "prepare",
  "simulate",
  "gan",
  "methods",
  "detect",
  "stitch",
  "plot",
  "report",
  "stitch.report changes pod",
  "experiment help",
  "init",
  "command",
  "help.reference help.generated",
}

-- The layers that may include each library's headers.
local OWNERS = {
  ["^cblas"] = "linalg",
  ["^lapack"] = "linalg",
  ["^openblas"] = "linalg",
  ["^tiff"] = "io",
  ["^png"] = "io draw",
  ["^matio"] = "io",
  ["^hdf5"] = "io",
  ["^zip"] = "io",
  ["^expat"] = "io",
  ["^zstd"] = "io",
  ["^charls"] = "io",
  ["^cairo"] = "draw",
  ["^lua"] = "bind",
  ["^lauxlib"] = "bind",
  ["^pthread"] = "base",
  ["^omp"] = "nobody",
}

-- What `judge` finds wrong with each C file, given its layer and its code without comments.
local function faults(judge)
  local found = {}
  for _, path in ipairs(source.files("csrc", "%.[ch]$")) do
    local code = support.read(path):gsub("/%*.-%*/", "")
    judge(path:match "^csrc/(%w+)/", code, function(fault)
      found[#found + 1] = path .. ": " .. fault
    end)
  end
  return found
end

-- A module's place in LUA_LAYERS, by its own name or else by its folder's.
local function lua_layer(module)
  local name = module:match "^thermolua%.(.*)" or "init"
  for _, key in ipairs { name, name:match "^[^.]*" } do
    for place, layer in ipairs(LUA_LAYERS) do
      if (" " .. layer .. " "):find(" " .. key .. " ", 1, true) then
        return place
      end
    end
  end
  error(module .. " is in no layer")
end

-- The modules that some Lua code requires, and those that declare the `tl` functions it names.
local function modules_used(code)
  local used = {}
  for module in code:gmatch 'require ?%(?"(thermolua[%w_.]*)"' do
    used[#used + 1] = module
  end
  code = code:gsub("%-%-[^\n]*", ""):gsub("%[%[.-%]%]", ""):gsub("([\"'])[^\n]-%1", "")
  for name in code:gsub("api%.public", "tl"):gmatch "%f[%w]tl%.[%w_.]+" do
    local entry = catalog.find(name)
    local path = entry and debug.getinfo(entry.run, "S").source:match "lua/thermolua/.*"
    used[#used + 1] = path and source.module_name(path)
  end
  return used
end

describe("the folders", function()
  it("hold at most 36 source files each", function()
    local counts = {}
    for _, top in ipairs { "csrc", "lua", "spec" } do
      for _, path in ipairs(source.files(top, "")) do
        local folder = path:match "^(.*)/"
        counts[folder] = (counts[folder] or 0) + 1
        assert(counts[folder] <= 36, folder)
      end
    end
  end)

  it("hold every Lua module but the library's entry, version and annotations", function()
    local loose = {}
    for _, name in ipairs(support.list "lua/thermolua") do
      loose[#loose + 1] = lfs.attributes("lua/thermolua/" .. name, "mode") == "file" and name or nil
    end
    assert.same({ "annotations.lua", "init.lua", "version.lua" }, loose)
  end)
end)

describe("the C source", function()
  it("has headers that compile together in one file", function()
    -- The sanitizer's runtime, if it is preloaded, would report the compiler's own leaks.
    local script = [[unset LD_PRELOAD
      printf '#include "%s"\n' "$@" |
      cc -fsyntax-only -Werror -Icsrc $(make -s -C csrc source-flags) -x c -]]
    local ran = support.run { "sh", "-c", script, "sh", table.unpack(source.files("csrc", "%.h$")) }
    assert.same({ 0, "" }, { ran.status, ran.stderr })
  end)

  it("includes only its own layer and those below", function()
    assert.same(
      {},
      faults(function(layer, code, report)
        local allowed = (" base %s %s "):format(layer, assert(BELOW[layer], layer))
        for header in code:gmatch '#%s*include%s*"(.-)"' do
          if not allowed:find(" " .. header:match "^[^/]*" .. " ", 1, true) then
            report(header)
          end
        end
      end)
    )
  end)

  it("uses each library in one layer", function()
    assert.same(
      {},
      faults(function(layer, code, report)
        for header in code:gmatch "#%s*include%s*<(.-)>" do
          for pattern, owner in pairs(OWNERS) do
            if header:find(pattern) and not owner:find(layer, 1, true) then
              report(header)
            end
          end
        end
      end)
    )
  end)

  it("takes its memory from the arena, and never ends the process", function()
    assert.same(
      {},
      faults(function(layer, code, report)
        for name in code:gmatch "[^%w_.>]([%w_]+)%(" do
          local allocates = name == "malloc" or name == "calloc" or name == "realloc"
          if allocates and layer ~= "base" or name == "exit" or name == "abort" then
            report(name)
          end
        end
      end)
    )
  end)

  it("exports one symbol", function()
    local library = package.searchpath("thermolua.core", package.cpath)
    local listed = support.run { "nm", "--dynamic", "--defined-only", "--just-symbols", library }
    assert.equal("luaopen_thermolua_core\n", listed.stdout)
  end)
end)

describe("the Lua source", function()
  it("uses only its own layer and those below", function()
    require "thermolua"
    local upward = {}
    for _, path in ipairs(source.lua_files()) do
      for _, module in ipairs(modules_used(support.read(path))) do
        if lua_layer(module) > lua_layer(source.module_name(path)) then
          upward[#upward + 1] = path .. ": " .. module
        end
      end
    end
    assert.same({}, upward)
  end)

  it("sets no globals", function()
    local ran = support.run {
      "lua5.4",
      "-e",
      [[local known = {}
      for name in pairs(_G) do known[name] = true end
      require "thermolua.help.generated"()
      for name in pairs(_G) do assert(known[name], name) end]],
    }
    assert.equal("", ran.stderr)
  end)

  it("keeps the command out of the library", function()
    local ran = support.run_lua [[
      for name in pairs(package.loaded) do
        assert(name ~= "argparse" and not name:find "^thermolua%.command", name)
      end]]
    assert.equal("", ran.stderr)
  end)
end)
