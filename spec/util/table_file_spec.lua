local read_table = require "thermolua.util.table_file"
local support = require "spec.support"

local function read(source)
  return read_table(support.write(support.folder() .. "/job.lua", source))
end

local function refuses(source, ...)
  support.assert_raises(function()
    read(source)
  end, ...)
end

describe("a file that holds a table", function()
  it("gives every value exactly", function()
    local source =
      [[{ 0.1, 3, 3.0, -1 / 0, math.mininteger, "a\0\n\r\255", [true] = { b = false } }]]
    local found = read(source)
    assert.same(load("return " .. source)(), found)
    assert.same({ "integer", "float" }, { math.type(found[2]), math.type(found[3]) })
  end)

  it("changes neither our libraries nor our random numbers", function()
    local format, floor, concat = string.format, math.floor, table.concat
    math.randomseed(5)
    local expected = math.random(1 << 40)
    math.randomseed(5)
    local source = "string.format, math.floor, table.concat = nil; return { math.random(1 << 40) }"
    local drawn = read(source)
    local now = { string.format, math.floor, table.concat, math.random(1 << 40) }
    rawset(string, "format", format)
    rawset(math, "floor", floor)
    rawset(table, "concat", concat)
    assert.same({ format, floor, concat, expected }, now)
    assert.same(drawn, read(source))
  end)

  it("has a pairs that goes by the order of the keys", function()
    local found = read [[
      local keys = {}
      for key in pairs { e = 1, b = 1, d = 1, a = 1, c = 1, [10] = 1, [2.5] = 1, [true] = 1 } do
        keys[#keys + 1] = key
      end
      return keys]]
    assert.same({ 2.5, 10, "a", "b", "c", "d", "e", true }, found)
    refuses("for _ in pairs { [{}] = 1 } do end", "job.lua:1: a key must be")
  end)

  it("holds only data, since a function would later run with a recording to save", function()
    refuses('{ methods = { function(seq) seq:save "../a.tif" end } }', "only data", "--load")
    refuses("local t = {}; t[1] = t; return t", "holds itself")
    refuses("return 3", "what it returns")
  end)

  it("is stopped inside one long call #slow", function()
    refuses('return { (("a"):rep(99):find((".-"):rep(30) .. "b")) }', "job.lua: it runs on and on")
  end)

  it("is stopped before it takes the machine's memory #slow", function()
    refuses('return { #("a"):rep(1 << 30) }', "job.lua: not enough memory")
  end)
end)
