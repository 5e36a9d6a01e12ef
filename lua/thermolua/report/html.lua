-- Pieces of HTML. Each takes plain text and escapes it, unless its parameter is called `markup`.
local core = require "thermolua.core"
local style = require "thermolua.report.style"
local text = require "thermolua.util.text"

local html = {}

---@param tag string with any attributes, as in 'p class="note"'
---@param markup string|string[]
---@return string
function html.wrap(tag, markup)
  local content = type(markup) == "table" and "\n" .. table.concat(markup, "\n") .. "\n" or markup
  return ("<%s>%s</%s>"):format(tag, content, tag:match "^%w+")
end

---@param tag string
---@param words string
---@return string
function html.text(tag, words)
  return html.wrap(tag, text.html(words))
end

---@param words string
---@return string
function html.note(words)
  return html.text('p class="note"', words)
end

---Names and their values, in two columns.
---@param rows { [1]: string, [2]: string }[]
---@param class? string of another layout in the style sheet
---@return string
function html.facts(rows, class)
  local lines = {}
  for index, row in ipairs(rows) do
    lines[index] = html.wrap("div", html.text("dt", row[1]) .. html.text("dd", row[2]))
  end
  return html.wrap(class and ('dl class="%s"'):format(class) or "dl", lines)
end

---Blocks side by side, in two columns where there is room.
---@param markup string[]
---@return string
function html.pair(markup)
  return html.wrap('div class="pair"', markup)
end

---A patch of colour and what it stands for.
---@param color integer 0xRRGGBB
---@param words string
---@return string
function html.swatch(color, words)
  return html.wrap(('span class="swatch" style="background: #%06x"'):format(color), "")
    .. text.html(words)
end

local URL_ESCAPES = { ["%"] = "%25", ["#"] = "%23", ["'"] = "%27", ["&"] = "%26", ["\n"] = "%0A" }

local RESOLUTIONS_DPI = { 192, 144, 108, 81 }
local CSS_PIXELS_PER_POINT = 96 / 72

---A figure as an image of its own, since the SVGs that cairo writes all use the same ids. One that
---would be too large as SVG becomes the finest PNG that is not.
---@param figure tl.Figure
---@param description string for those who cannot see it
---@param most_bytes integer
---@return string
function html.figure(figure, description, most_bytes)
  local svg = figure:encode "svg"
  local source = "svg+xml," .. svg:gsub("[%%#'&\n]", URL_ESCAPES)
  local least_per_dot = 0 -- A PNG shrinks no faster than its dots, so some need not be tried.
  for index, dpi in ipairs(RESOLUTIONS_DPI) do
    local may_fit = least_per_dot * dpi ^ 2 <= most_bytes or index == #RESOLUTIONS_DPI
    if #source > most_bytes and may_fit then
      source = "png;base64," .. core.base64(figure:encode("png", { dpi = dpi }))
      least_per_dot = #source / dpi ^ 2
    end
  end
  local width = math.ceil(CSS_PIXELS_PER_POINT * tonumber(svg:match ' width="(%d+)'))
  local tag = "<img alt='%s' width='%d' src='data:image/%s'>"
  return tag:format(text.html(description), width, source)
end

---@param heading string
---@param markup string[]
---@return string
function html.section(heading, markup)
  return html.wrap("section", { html.text("h2", heading), table.concat(markup, "\n") })
end

local HEAD = [[
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src %s; style-src 'unsafe-inline'">]]

---A rule that sets words at the foot of each printed sheet. Every character is escaped.
---@param words string
---@return string
local function running_foot(words)
  local escaped = text.cut(words, 90):gsub(utf8.charpattern, function(character)
    return ("\\%06x"):format(utf8.codepoint(character))
  end)
  return ('@page { @bottom-left { content: "%s"; font: 8pt sans-serif; } }'):format(escaped)
end

---A whole page, which runs no scripts and loads nothing but images.
---@param title string
---@param markup string[] its body
---@param image_sources string where images may come from, as a content security policy lists them
---@return string
function html.page(title, markup, image_sources)
  local head = {
    HEAD:format(image_sources),
    html.text("title", title),
    html.wrap("style", style .. running_foot(title)),
  }
  local parts = { html.wrap("head", head), html.wrap("body", markup) }
  return "<!DOCTYPE html>\n" .. html.wrap('html lang="en"', parts) .. "\n"
end

return html
