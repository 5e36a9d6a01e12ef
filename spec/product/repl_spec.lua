-- The stock interpreter on a pseudo-terminal, which util-linux's `script` provides.
local example = require "spec.support.example"
local support = require "spec.support"

local CONTROL_C, LONGEST_WAIT_SECONDS = "\3", 120

local function start_repl()
  local folder = example.folder()
  local screen = support.write(support.folder() .. "/screen", "")
  -- A sanitizer is for the interpreter alone: `script` has leaks of its own.
  local inside = 'stty cols 100 rows 40; LD_PRELOAD="$PRELOAD" exec lua5.4 -l tl=thermolua -i'
  local line = 'cd %s && PRELOAD="$LD_PRELOAD" LD_PRELOAD= '
    .. "TERM=xterm-256color LANG=C.UTF-8 NO_COLOR= SHELL=/bin/sh "
    .. "timeout 600 script -qefc %s /dev/null >%s 2>&1"
  local keys = assert(
    io.popen(line:format(support.quote(folder), support.quote(inside), support.quote(screen)), "w")
  )
  local repl, seen = {}, 0

  function repl.press(text)
    assert(keys:write(text):flush())
  end

  -- Waits for the pattern to appear, and gives the screen's new text up to it.
  function repl.expect(pattern)
    local deadline = os.time() + LONGEST_WAIT_SECONDS
    repeat
      local text = support.read(screen):sub(seen + 1)
      local _, last = text:find(pattern)
      if last then
        seen = seen + last
        return text:sub(1, last)
      end
      os.execute "sleep 0.02"
    until os.time() > deadline
    error(("no %q in: %s"):format(pattern, support.read(screen):sub(seen + 1)))
  end

  -- Types a line, and gives what appears before the next prompt.
  function repl.enter(text)
    repl.press(text .. "\n")
    repl.expect "\n"
    return repl.expect "%f[^\n\r\0lKh]> "
  end

  function repl.leave()
    repl.press "os.exit(7, true)\n"
    return select(3, keys:close())
  end

  repl.expect "> "
  repl.enter 'seq = tl.read "plate.tif"'
  return repl
end

describe("the REPL", function()
  local repl

  before_each(function()
    repl = start_repl()
  end)

  after_each(function()
    assert.equal(7, repl.leave())
  end)

  it("gives help, and prints objects as summaries", function()
    assert.matches("tl.help(tl.gkpct)", repl.enter "tl.help()", 1, true)
    assert.matches("generated = 80", repl.enter "tl.help(tl.gkpct)", 1, true)
    assert.matches("40 frames", repl.enter "seq")
  end)

  it("says what to type after a slip", function()
    assert.matches("did you mean 'pct'", repl.enter "tl.ptc(seq)")
    assert.matches("did you mean 'components'", repl.enter "tl.pct(seq, { componets = 2 })")
    assert.matches("with a colon", repl.enter "seq.prepare()")
    assert.matches("tl.sequence(", repl.enter "tl.pct(seq.frames)", 1, true)
  end)

  it("shows an image in colour", function()
    assert.matches("\27%[[34]8;", repl.enter "tl.pct(seq):show()")
  end)

  it("survives repeated Ctrl-C during training, with the model still usable", function()
    repl.enter "gan = tl.sngan.new { rows = 48, cols = 64 }"
    for _ = 1, 3 do
      repl.press "gan:train(seq, { steps = 1000000 })\n"
      repl.expect "%d+ %a+ left"
      for _ = 1, 3 do
        repl.press(CONTROL_C)
        os.execute "sleep 0.02"
      end
      repl.expect "interrupted!.-\n.-> "
    end
    repl.enter "gan:train(seq, { steps = 2 })"
    assert.matches("\t1%.0", repl.enter 'print("finite", gan:generate(3):isfinite():min())')
  end)
end)
