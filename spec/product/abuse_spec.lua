-- Every public function and method, and every function of thermolua.core, meets bad arguments,
-- bad callbacks and failing allocations. Errors are fine; a crash, a hang or a leak is not.
-- THERMOLUA_ABUSE_ROUNDS, THERMOLUA_ABUSE_SEED and THERMOLUA_ABUSE_ONLY (a pattern of names) steer
-- a longer search.
local lfs = require "lfs"
local support = require "spec.support"

describe("the module survives", function()
  local library = support.folder() .. "/faults.so"

  lazy_setup(function()
    local built = support.run(
      "cc $(make -s -C csrc source-flags) -shared -fPIC -Wl,-z,nodelete "
        .. "spec/product/abuse/faults.c -o "
        .. support.quote(library)
    )
    assert.equal("", built.stderr)
  end)

  local function abuse(mode, rounds)
    local log = support.folder() .. "/log"
    rounds = os.getenv "THERMOLUA_ABUSE_ROUNDS" or rounds
    local seed, only = os.getenv "THERMOLUA_ABUSE_SEED" or 1, os.getenv "THERMOLUA_ABUSE_ONLY"
    local ran =
      support.run { "lua5.4", "spec/product/abuse/run.lua", library, log, mode, rounds, seed, only }
    assert(lfs.attributes(log), ran.stderr)
    local last_case = support.read(log):match "([^\n]*)\n$"
    local report = ("status %d at: %s\n%s"):format(ran.status, last_case, ran.stderr)
    assert(ran.status == 0 and last_case == "finished" and ran.stderr == "", report)
  end

  it("wrong types, wrong shapes and extreme numbers", function()
    abuse("arguments", 10)
  end)

  it("callbacks that raise, cancel, yield, re-enter or overwrite their inputs", function()
    abuse("callbacks", 1)
  end)

  it("allocations that fail", function()
    abuse("allocations", 4)
  end)
end)
