#!/usr/bin/env bash
# What spec/slurm/run checks, as the first process of its namespaces.
set -euo pipefail
here=$(dirname "$0")
recipe=$here/../../examples/batch/slurm.sh
source "$here/cluster.sh"
trap 'exit 130' INT TERM

fail() {
  tail -n 20 ./*.log ./*.out cluster/*.log 2>/dev/null >&2 || true
  echo "FAILED: $1" >&2
  exit 1
}

# check CLAIM COMMAND...
check() {
  "${@:2}" || fail "$1"
  echo "ok: $1"
}

queue_is_empty() { [[ $(squeue --noheader) == "" ]]; }

# submit JOB [options of sbatch]
# Sets the recipe's `status`, what it `said`, and how many `tasks` of its array ran.
submit() {
  rm -f slurm-*.out
  status=0
  said=$("$recipe" "$@" 2>&1) || status=$?
  echo "$said" >recipe.log
  await queue_is_empty
  tasks=$(find . -maxdepth 1 -name 'slurm-*_*.out' | wc -l)
}

start_cluster
sinfo --version
check "the daemons listen on loopback alone" \
  test "$(ss -Hltun | awk '{ print $5 }' | sort | xargs)" = "127.0.0.1:6817 127.0.0.1:6818"

folder="it's \"\$HOME\" & \`more\`"
mkdir "$folder"
job=$folder/Prüfung.lua
lua5.4 "$here/plates.lua" "$folder"
echo 'return { recordings = { "a.tif", "b.tif", "c.tif", "d.tif" }, out = "results",
  inspect = { material = "cfrp", criteria = { max_length_mm = 20 } } }' >"$job"

verdicts() { tail -n +2 "$folder/results/summary.csv" | cut -d , -f 5 | xargs; }

LC_ALL=C submit "$job"
check "each unit runs, from a path that sh would take apart" test "$tasks" = 4
check "the summary has every verdict" test "$(verdicts)" = "accept accept reject accept"
thermolua batch "$job" --out alone &>/dev/null
check "the index is that of one process" cmp alone/index.html "$folder/results/index.html"

submit "$job"
check "a finished job is a quiet success" test "$status,$said,$tasks" = "0,,0"

echo "no recording" | tee "$folder/a.tif" >"$folder/d.tif"
LC_ALL=C.UTF-8 submit "$job" --wait
check "only what changed runs again" test "$tasks" = 2
check "failed units fail the recipe under --wait" test "$status" = 1
check "the summary follows failed units" grep -q "2 failed to be" "$folder/results/index.html"
check "they have no verdict" test "$(verdicts)" = "none accept reject none"

lua5.4 "$here/plates.lua" "$folder"
echo 'return { recordings = { "a.tif", "c.tif" }, methods = { "pct", "kpct" }, out = "pct" }' >"$job"
submit "$job" --wait
thermolua batch "$job" --out alone-pct &>/dev/null
check "methods give the summary of one process" cmp alone-pct/summary.csv "$folder/pct/summary.csv"
check "the recipe then succeeds" test "$status,$tasks" = "0,4"
