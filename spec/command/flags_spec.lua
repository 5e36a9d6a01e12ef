local example = require "spec.support.example"
local flags = require "thermolua.command.flags"
local parser = require "thermolua.command.parser"
local source = require "spec.product.source"
local support = require "spec.support"
local tl = require "thermolua"

local function options_of(name)
  local command, declared = parser.command(name), {}
  for _, group in ipairs { { "", command.options }, table.unpack(command.passes or {}) } do
    table.move(group[2], 1, #group[2], #declared + 1, declared)
  end
  return declared
end

-- The text of each string in these files, without the comments round it.
local function messages(paths)
  local found = {}
  for _, path in ipairs(paths) do
    local code = support.read(path):gsub("/%*.-%*/", ""):gsub("\n%s*%-%-[^\n]*", "\n")
    code = code:gsub('"%s*"', ""):gsub('"%s*%.%.%s*"', ""):gsub('\\"', "\1")
    for _, words in code:gmatch "([\"'])([^\n]-)%1" do
      found[#found + 1] = { path = path, text = words:gsub("\1", '"') }
    end
  end
  return found
end

describe("a message of the command", function()
  it("spells options and their values as they are typed", function()
    for message, expected in pairs {
      ['give decimal = "," or "."'] = 'give --decimal "," or "."',
      ["give raw_shape = { 24, 32 } and raw_type."] = "give --raw-shape 24,32 and --raw-type.",
      ["cut short; whole_frames = true takes 3"] = "cut short; --whole-frames takes 3",
      ["give flash = false, or fps = 2.5."] = "give --no-flash, or --fps 2.5.",
      ["give scale = -1"] = "give --scale -1",
      ["give scale and offset"] = "give --scale and --offset",
      ["give fps or times, not both"] = "give --fps or times, not both",
      ["pixel_mm.tif: at x = 3"] = "pixel_mm.tif: at x = 3",
    } do
      assert.equal(expected, flags.respell(message, options_of "inspect"))
    end
  end)

  it("names only flags that exist", function()
    local root, subcommands = parser.new()
    local all = {}
    local function flags_of(grammar, known)
      for _, option in ipairs(grammar._options) do
        for _, alias in ipairs(option._aliases) do
          known[alias], all[alias] = true, true
        end
      end
      return known
    end
    local known = {}
    for name, grammar in pairs(subcommands) do
      known[name] = flags_of(grammar, flags_of(root, {}))
    end
    local paths = source.files("csrc", "%.c$")
    for _, path in ipairs(source.lua_files()) do
      paths[#paths + 1] = not path:find "annotations" and path or nil
    end
    local wrong = {}
    local function check(words, existing, path)
      for flag in words:gmatch "%f[%w-]%-%-%l[%l%d-]*" do
        wrong[#wrong + 1] = not existing[flag] and path .. ": " .. flag or nil
      end
    end
    local declared = options_of "analyze"
    for _, message in ipairs(messages(paths)) do
      check(message.text, all, message.path)
      if message.text:find "give " and not message.text:find "%-%-" then
        check(flags.respell(message.text, declared), known.analyze, message.path)
      end
    end
    assert.same({}, wrong)
  end)

  it("names a flag that settles labels which are mostly white, and takes such a mask", function()
    local folder, _, labels = example.folder(), example.plate()
    local function command(words)
      return example.inside(folder, support.run, "thermolua " .. words)
    end
    tl.save(folder .. "/white.tif", 255 * labels:eq(0))
    local words = "analyze plate.tif --labels white.tif"
    assert.matches("give %-%-invert%-labels .*, or %-%-no%-invert%-labels\n", command(words).stderr)
    assert.equal(
      command("analyze plate.tif --labels labels.tif").stdout,
      command(words .. " --invert-labels").stdout
    )
    tl.save(folder .. "/soft.tif", 0.5 * labels:eq(0))
    for _, mask in ipairs { "white.tif", "soft.tif" } do
      assert.equal("", command("inspect plate.tif --mask " .. mask).stderr)
      local stored = tl.read_inspection(folder .. "/results")
      assert.equal(labels:eq(0):sum(), stored.options.mask.positive_px)
    end
  end)
end)
