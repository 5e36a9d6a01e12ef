-- Every public function and method, and every function of thermolua.core, meets bad arguments,
-- bad callbacks and failing allocations. Errors are fine; a crash, a hang or a leak is not.
-- THERMOLUA_ABUSE_ROUNDS, THERMOLUA_ABUSE_SEED and THERMOLUA_ABUSE_ONLY (a pattern of names) steer
-- a longer search.
local support = require "spec.support"

describe("the module", function()
  it("survives bad arguments, bad callbacks and allocations that fail", function()
    local library, log =
      support.folder() .. "/faults.so", support.write(support.folder() .. "/log", "\n")
    local compile = "unset LD_PRELOAD; " -- or the sanitizer reports on the compiler
      .. "cc $(make -s -C csrc source-flags) -shared -fPIC -Wl,-z,nodelete %s -o %s"
    local built = support.run(compile:format("spec/product/abuse/faults.c", support.quote(library)))
    assert.equal("", built.stderr)
    local ran = support.run {
      "lua5.4",
      "spec/product/abuse/run.lua",
      library,
      log,
      os.getenv "THERMOLUA_ABUSE_ROUNDS" or 10,
      os.getenv "THERMOLUA_ABUSE_SEED" or 1,
      os.getenv "THERMOLUA_ABUSE_ONLY",
    }
    local last_case = support.read(log):sub(-1000):match "([^\n]*)\n$"
    local report = ("status %d at: %s\n%s"):format(ran.status, last_case, ran.stderr)
    assert(ran.status == 0 and last_case == "finished" and ran.stderr == "", report)
  end)
end)
