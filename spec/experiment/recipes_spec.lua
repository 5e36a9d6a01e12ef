-- The scripts of examples/batch. spec/slurm/run tries the one for Slurm on a real cluster.
local example = require "spec.support.example"
local lfs = require "lfs"
local support = require "spec.support"

-- As Slurm does, it runs the wrapped line under sh, once for each index of an array.
local SBATCH = [[
#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    --array) array=$2; echo "$2" >>arrays; shift ;;
    --wrap) line=$2; shift ;;
    --wait) wait=1 ;;
  esac
  shift
done
status=0
for range in $(echo "${array-0-0}" | tr , ' '); do
  for index in $(seq "${range%-*}" "${range#*-}"); do
    SLURM_ARRAY_TASK_ID=$index sh -c "$line" >>slurm.out 2>&1 || status=$wait
  done
done
echo '17;cluster'
exit $status]]

-- It stands in for the command, to note which file each unit is given, and has units 2 and 5 done.
local THERMOLUA = [[
#!/bin/sh
for word; do [ -f "$word" ] && job=$word; done
case $* in
  *--list*) printf '1\tto do\n2\tdone\n3\tfailed\n4\tto do\n5\tdone\n' ;;
  *--unit*) cat <"$job" >>units ;;
  *--collect*) [ -f units ] && cat <"$job" >collected ;;
esac]]

local NAMES = {
  "Prüfung.lua",
  "Pr\xFCfung.lua",
  [[it's "$HOME" `a` \ & {} *.lua]],
  "-two\nlines\t.lua",
}

describe("the recipe", function()
  local folder

  before_each(function()
    folder = example.folder()
    lfs.mkdir(folder .. "/bin")
    support.write(folder .. "/bin/sbatch", SBATCH)
  end)

  local function run(recipe, job, before, after)
    local line = 'chmod +x bin/*; PATH="$PWD/bin:$PATH" PARALLEL_HOME=. %s %s %s %s'
    local script = support.quote(("%s/examples/batch/%s.sh"):format(support.root, recipe))
    line = line:format(before or "", script, support.quote(job), after or "")
    return example.inside(folder, support.run, line)
  end

  local function write_job(recordings)
    local source = '{ recordings = { %s }, methods = { "raw" }, read = { frames = { 4, 9 } }, '
      .. 'out = "results" }'
    support.write(folder .. "/-Prüfung.lua", source:format(recordings))
    return "-Prüfung.lua"
  end

  for _, recipe in ipairs { "slurm", "parallel" } do
    it(recipe .. ".sh hands any job name to the unfinished units, in any locale #slow", function()
      support.write(folder .. "/bin/thermolua", THERMOLUA)
      for place, name in ipairs(NAMES) do
        support.write(folder .. "/" .. name, place)
        for _, locale in ipairs { "C", "C.UTF-8" } do
          os.remove(folder .. "/units")
          local ran = run(recipe, name, "LC_ALL=" .. locale)
          assert.same({ 0, "" }, { ran.status, ran.stderr })
          assert.equal(tostring(place):rep(3), support.read(folder .. "/units"))
          assert.equal(tostring(place), support.read(folder .. "/collected"))
        end
      end
    end)

    it(recipe .. ".sh finishes a job, and then succeeds quietly #slow", function()
      local job = write_job '"plate.tif"'
      assert.equal(0, run(recipe, job).status)
      assert.matches("\nplate.tif,raw,done", support.read(folder .. "/results/summary.csv"))
      assert.same({ status = 0, stdout = "", stderr = "" }, run(recipe, job))
    end)

    it(recipe .. ".sh names a mistake in the job, and starts nothing", function()
      local ran = run(recipe, write_job "")
      assert.equal(1, ran.status)
      assert.matches("^thermolua: [^\n]*recordings[^\n]*\n$", ran.stderr)
      assert.is_nil(lfs.attributes(folder .. "/arrays"))
    end)
  end

  it("slurm.sh gathers the summary although it waited for a unit that failed #slow", function()
    assert.equal(1, run("slurm", write_job '"plate.tif", "gone.tif"', "", "--wait").status)
    assert.matches("1 unit done, 1 failed", support.read(folder .. "/slurm.out"))
  end)
end)
