-- The ways to install the rock. None needs a network: the system has the Lua libraries.
local example = require "spec.support.example"
local support = require "spec.support"

local VERSION = require "thermolua.version" .. "-1"
local ROCKSPEC = ("thermolua-%s.rockspec"):format(VERSION)

-- Runs a line of shell that cannot see the checkout's module.
local function shell(folder, line, ...)
  local words = { ... }
  for index, word in ipairs(words) do
    words[index] = support.quote(word)
  end
  local clean = "unset LUA_PATH_5_4 LUA_CPATH_5_4; cd " .. support.quote(folder) .. " && "
  local ran = support.run(clean .. line:format(table.unpack(words)))
  assert(ran.status == 0, line .. "\n" .. ran.stdout .. ran.stderr)
  return ran.stdout
end

-- Without optimisation, since the build is most of these specs' time.
local function luarocks(folder, tree, action, file)
  shell(
    folder,
    "luarocks --lua-version=5.4 --tree %s %s --deps-mode=none %s CFLAGS=-fPIC",
    tree,
    action,
    file
  )
end

local function assert_works(tree)
  local folder = example.folder()
  local analyze = "%s analyze plate.tif --method gkpct --steps 5 --labels labels.tif --out results"
  assert.matches("snr +gkpct", shell(folder, analyze, tree .. "/bin/thermolua"))
  assert.same({ "gkpct.json", "gkpct.png", "gkpct.tif" }, support.list(folder .. "/results"))
  assert.matches(
    "---@meta",
    support.read(tree .. "/share/lua/5.4/thermolua/annotations.lua"),
    1,
    true
  )
end

describe("the rock #slow", function()
  local source, first_tree = support.folder() .. "/thermolua", support.folder()

  -- The working tree as a repository of its own, so that what is not yet committed counts too.
  lazy_setup(function()
    shell(".", "mkdir %s && cp -R csrc docs examples lua *.rockspec %s", source, source)
    shell(
      source,
      "git init -q && git add . && git -c user.name=spec -c user.email= commit -qm spec"
    )
    luarocks(source, first_tree, "make", ROCKSPEC)
  end)

  it("installs with luarocks make", function()
    assert_works(first_tree)
  end)

  it("installs from a packed rock", function()
    local folder, tree = support.folder(), support.folder()
    shell(folder, "luarocks --lua-version=5.4 --tree %s pack thermolua", first_tree)
    luarocks(folder, tree, "install", support.list(folder)[1])
    assert_works(tree)
  end)

  it("installs from a rock that was packed straight from the checkout", function()
    local tree = support.folder()
    luarocks(source, tree, "make", "--pack-binary-rock")
    luarocks(source, tree, "install", shell(source, "printf %%s *.rock"))
    assert_works(tree)
  end)

  it("installs from a git+file:// URL", function()
    local folder, tree = support.folder(), support.folder()
    shell(
      folder,
      "luarocks new_version %s %s %s",
      source .. "/" .. ROCKSPEC,
      VERSION,
      "git+file://" .. source
    )
    luarocks(folder, tree, "install", ROCKSPEC)
    assert_works(tree)
  end)
end)
