-- The ways to install the rock. None needs a network: the system has the Lua libraries.
local example = require "spec.support.example"
local support = require "spec.support"

local VERSION = require "thermolua.version" .. "-1"
local ROCKSPEC = ("thermolua-%s.rockspec"):format(VERSION)
local INSTALL = "luarocks --lua-version=5.4 install --deps-mode=none --local "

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

-- Runs shell in the folder as a new user, and gives that user's tree of rocks. The rock is built
-- without optimisation, since the build is most of these specs' time.
local function as_new_user(folder, lines)
  local home = support.folder()
  local config = support.write(home .. "/config.lua", 'variables = { CFLAGS = "-fPIC" }')
  local enter = "set -e; export USER=someone HOME=%s LUAROCKS_CONFIG=%s\neval %s"
  shell(folder, enter, home, config, lines)
  return home .. "/.luarocks"
end

-- The README's block of commands that holds these words.
local function readme(words)
  for block in support.read("README.md"):gmatch "```text\n(.-)```" do
    if block:find(words, 1, true) then
      return block
    end
  end
  error("the README shows no " .. words)
end

local function assert_works(tree)
  local folder = example.folder()
  local analyze = "%s analyze plate.tif --method gkpct --steps 5 --labels labels.tif --out results"
  assert.matches("snr +gkpct", shell(folder, analyze, tree .. "/bin/thermolua"))
  assert.same(
    { ".thermolua-gkpct.json", "gkpct.json", "gkpct.png", "gkpct.tif" },
    support.list(folder .. "/results")
  )
  assert.matches(
    "---@meta",
    support.read(tree .. "/share/lua/5.4/thermolua/annotations.lua"),
    1,
    true
  )
end

describe("the rock #slow", function()
  local repository, checkout, first_tree = support.folder(), nil, nil

  -- The working tree as a repository of its own, so that what is not yet committed counts too.
  lazy_setup(function()
    shell(".", "cp -R csrc docs examples lua *.rockspec %s", repository)
    shell(
      repository,
      "git init -q && git add . && git -c user.name=spec -c user.email= commit -qm spec"
    )
    local folder, url = support.folder(), support.quote("file://" .. repository)
    first_tree = as_new_user(folder, ("URL=%s\n%s"):format(url, readme "git clone"))
    checkout = folder .. "/thermolua"
  end)

  it("installs from a git URL, as the README says", function()
    assert_works(first_tree)
  end)

  it("installs from a checkout, as the README says", function()
    local commands = readme "eval" .. "thermolua --version; lua5.4 -l thermolua -v"
    assert_works(as_new_user(checkout, commands))
  end)

  it("is packed and installed, as the README says", function()
    assert_works(as_new_user(checkout, readme "--pack-binary-rock"))
  end)

  it("is packed from a tree where it is installed", function()
    local folder = support.folder()
    shell(folder, "luarocks --lua-version=5.4 --tree %s pack thermolua", first_tree)
    assert_works(as_new_user(folder, INSTALL .. "*.rock"))
  end)

  it("installs from a rockspec that names a git+file:// URL", function()
    local folder, rockspec = support.folder(), repository .. "/" .. ROCKSPEC
    shell(folder, "luarocks new_version %s %s %s", rockspec, VERSION, "git+file://" .. repository)
    assert_works(as_new_user(folder, INSTALL .. ROCKSPEC))
  end)

  it("installs examples that run with the installed module", function()
    local examples = ("%s/lib/luarocks/rocks-5.4/thermolua/%s/examples"):format(first_tree, VERSION)
    local folder = example.folder()
    local function found(line)
      return shell(folder, "%s/shell " .. line, examples):sub(1, #first_tree)
    end
    assert.equal(first_tree, found "sh -c 'command -v thermolua'")
    assert.equal(first_tree, found [[lua5.4 -e 'print(select(2, require "thermolua.core"))']])
    assert.matches("results/report.html", shell(folder, "%s/quickstart plate.tif", examples))
    assert.is_true(#support.read(folder .. "/results/report.html") > 1000)
  end)
end)
