#!/usr/bin/env bash
# Spreads a batch's units with GNU parallel, one thread each, and then gathers the summary.
#   parallel.sh JOB [options of parallel]
# For other machines, which must see the job's folder at the same path:
#   parallel.sh job.lua --sshloginfile hosts --workdir "$PWD"
set -uo pipefail
job=$1
shift
thermolua batch "$job" --list | awk -F '\t' '$2 != "done" { print $1 }' |
  parallel "$@" thermolua batch {1} --threads 1 --unit {2} ::: "$job" :::: -
thermolua batch "$job" --collect
