-- Runs what the README and the docs show, and follows their links.
local example = require "spec.support.example"
local lfs = require "lfs"
local support = require "spec.support"

-- The pages written by hand. The reference holds the declarations' examples, which run elsewhere.
local function pages(path, found)
  if lfs.attributes(path, "mode") == "directory" and path ~= "docs/reference" then
    for _, name in ipairs(support.list(path)) do
      pages(path .. "/" .. name, found)
    end
  elseif path:find "%.md$" and lfs.attributes(path) then
    found[#found + 1] = path
  end
  return found
end

-- A page as one program, so that a block sees the locals of those before it. Its Lua blocks stay
-- on their own lines, and each command becomes a call of `shell`.
local function program(page)
  local lines, language = {}, nil
  for line in page:gsub("\\\n%s*([^\n]*)", "%1\n"):gmatch "([^\n]*)\n?" do
    local fence, code = line:match "^%s*```(%a*)", ""
    if fence then
      language, code = not language and fence or nil, ";"
    elseif language == "lua" then
      code = line
    elseif language == "sh" and line:find "^%s*thermolua " then
      code = ("shell(%q)"):format(line)
    end
    lines[#lines + 1] = code
  end
  return table.concat(lines, "\n")
end

local function shell(line)
  local ran = support.run(line)
  assert(ran.status == 0, ("%s\nexit status %d: %s"):format(line, ran.status, ran.stderr))
end

for _, path in ipairs(pages("docs", pages("README.md", {}))) do
  describe(path, function()
    local page = support.read(path)

    it("shows Lua and commands that run #slow", function()
      example.run(program(page), path, example.folder(), { shell = shell })
    end)

    it("links to files that exist", function()
      for target in page:gsub("```.-```", ""):gsub("`.-`", ""):gmatch "%]%(([^)#]+)" do
        local file = (path:match "^.*/" or "") .. target
        assert(target:find "^%a+:" or lfs.attributes(file), file .. " is missing")
      end
    end)
  end)
end
