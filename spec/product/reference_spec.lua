-- Every public name is declared, documented, and has an example that runs.
local api = require "thermolua.api"
local example = require "spec.support.example"
local generated = require "thermolua.help.generated"
local support = require "spec.support"
local tl = require "thermolua"

-- Each function that a user can reach, by its full name, from the real tables.
local function reachable()
  local found = {}
  local function walk(prefix, members)
    for key, value in next, members do
      if type(value) == "function" then
        found[prefix .. key] = value
      elseif type(value) == "table" then
        walk(prefix .. key .. ".", value)
      else
        assert.equal("tl.version", prefix .. key)
      end
    end
  end
  walk("tl.", tl)
  for _, class in ipairs(api.classes) do
    walk(class.variable .. ":", class.methods)
  end
  return found
end

describe("the reference", function()
  local contents = generated()

  it("has an entry for every public name, made from that function's declaration", function()
    local declared, pages = {}, ""
    for _, entry in ipairs(api.functions) do
      assert(not declared[entry.name], entry.name .. " is declared twice")
      declared[entry.name] = entry.call
    end
    for path in pairs(contents) do
      pages = pages .. (path:find "^docs/reference/" and support.read(path) or "")
    end
    for name, value in pairs(reachable()) do
      assert(declared[name] == value, name .. " has no declaration")
      assert(pages:find("## " .. name .. "\n", 1, true), name .. " is not in the reference")
    end
  end)

  it("gives each class a name and a variable of its own", function()
    local seen = {}
    for _, class in ipairs(api.classes) do
      for _, word in ipairs { class.name, class.variable } do
        assert(not seen[word], word .. " stands for two classes")
        seen[word] = true
      end
    end
  end)

  it("is up to date, as are the annotations", function()
    for path, content in pairs(contents) do
      assert(support.read(path) == content, path .. " is out of date; run docs/generate")
    end
    for _, name in ipairs(support.list "docs/reference") do
      assert(contents["docs/reference/" .. name], name .. " is left over in docs/reference")
    end
  end)
end)

describe("the example of", function()
  for _, entry in ipairs(api.functions) do
    it(entry.name, function()
      assert.matches(entry.name:match "[%w_]+$", entry.example, 1, true)
      example.run(entry.example, entry.name, example.folder())
    end)
  end
end)
