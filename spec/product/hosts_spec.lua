-- The library in processes that are not ours: under limits on memory, and in a host with threads.
local files = require "thermolua.util.files"
local support = require "spec.support"

local function compile(name, flags)
  local built = support.folder() .. "/" .. name
  local line =
    "unset LD_PRELOAD; cc $(make -s -C csrc source-flags) spec/product/hosts/%s.c %s -o %s"
  local ran = support.run(line:format(name, flags, support.quote(built)))
  assert(ran.status == 0, ran.stderr)
  return built
end

-- A sanitizer maps terabytes, so the specs of limits are tagged as slow, which it leaves out.
describe("under a limit on the address space #slow", function()
  local WORK = [[
    local held = {}
    while #held < %d and pcall(function() held[#held + 1] = tl.zeros { 1 << 21 } end) do end
    held[#held] = nil
    collectgarbage()
    tl.threads(8)
    local a = tl.zeros { 400, 400 } + 1
    print(a:matmul(a)[1][1], tl.threads())]]

  local function limited(limit, blocks, environment)
    local before = "ulimit %s000; %s timeout -s KILL 20"
    local ran = support.run_lua(WORK:format(blocks), before:format(limit, environment or ""))
    return ran.status, ran.stdout .. (ran.stderr:match "not enough memory" or "")
  end

  it("the library does not start where OpenBLAS has no room", function()
    assert.same({ 1, "not enough memory" }, { limited("-v 160", 0) })
    assert.same({ 1, "not enough memory" }, { limited("-d 100", 0) })
    local openmp = "LD_LIBRARY_PATH=$(echo /usr/lib/*/openblas-openmp)"
    assert.same({ 1, "not enough memory" }, { limited("-v 160", 0, openmp) })
  end)

  it("the command says so in one line", function()
    local ran = support.run "ulimit -v 160000; timeout -s KILL 20 thermolua --version"
    assert.matches("^thermolua: cannot start: not enough memory[^\n]*ulimit[^\n]*\n$", ran.stderr)
  end)

  it("a product works when tensors have taken all the rest", function()
    assert.same({ 0, "400.0\t1\n" }, { limited("-v 400", 99) })
  end)

  it("there are as many threads as a quarter of it has buffers for", function()
    assert.same({ 0, "400.0\t3\n" }, { limited("-v 2000", 0) })
  end)
end)

describe("loading the library", function()
  it("starts no thread, and leaves the environment as it was", function()
    local code = [[
      print(io.open("/proc/self/status"):read("a"):match "Threads:%s*(%d+)")
      print(os.getenv "OPENBLAS_NUM_THREADS")]]
    assert.equal("1\nnil\n", support.run_lua(code, "env -u OPENBLAS_NUM_THREADS").stdout)
    assert.equal("1\n2\n", support.run_lua(code, "OPENBLAS_NUM_THREADS=2").stdout)
  end)
end)

describe("the limit of a control group #slow", function()
  local shim

  setup(function()
    shim = compile("control_groups", "-shared -fPIC -ldl")
  end)

  for version, tree in pairs {
    {
      ["proc/self/cgroup"] = "5:cpu:/other\n4:memory:/job/step\n0::/\n",
      ["sys/fs/cgroup/memory/job/step/memory.limit_in_bytes"] = "9223372036854771712\n",
      ["sys/fs/cgroup/memory/job/memory.limit_in_bytes"] = "100000000\n",
      ["sys/fs/cgroup/memory/job/memory.stat"] = "rss 1\ntotal_rss_huge 2\ntotal_rss 60000000\n",
    },
    {
      ["proc/self/cgroup"] = "0::/job/step\n",
      ["sys/fs/cgroup/job/step/memory.max"] = "max\n",
      ["sys/fs/cgroup/job/memory.max"] = "100000000\n",
      ["sys/fs/cgroup/job/memory.stat"] = "active_anon 1\nanon 60000000\n",
    },
  } do
    it("is heeded in version " .. version, function()
      local root = support.folder()
      for path, content in pairs(tree) do
        files.write_text(root .. "/" .. path, content)
      end
      local before = ("GROUPS_ROOT=%s LD_PRELOAD=%s"):format(support.quote(root), shim)
      local ran = support.run_lua("tl.zeros { 10000000 }", before)
      assert.matches("not enough memory: this needs %d+ MB, and 40 MB are free\n", ran.stderr)
    end)
  end
end)

describe("two Lua states on two threads", function()
  local host

  setup(function()
    host = compile("two_states", "-pthread $(pkg-config --libs lua5.4 || echo -llua)")
  end)

  it("leave the host its handler of Ctrl-C", function()
    assert.equal("handler kept, heard 0, interrupted 0 0\n", support.run({ host }).stdout)
  end)

  it("both stop at Ctrl-C, of which the host hears once", function()
    assert.equal("handler kept, heard 1, interrupted 1 1\n", support.run({ host, "press" }).stdout)
  end)
end)
