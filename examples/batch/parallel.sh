#!/usr/bin/env bash
# Spreads a batch's unfinished units with GNU parallel, one thread each, and then gathers the
# summary. The exit status is 0 if every unit is done. Of a finished job it says nothing.
#   parallel.sh JOB [options of parallel]
# For other machines, which must see the job's folder at the same path:
#   parallel.sh job.lua --sshloginfile hosts --workdir "$PWD"
set -euo pipefail
job=${1:?name the file of the job}
shift

# From here on the summary shows what is still to do, and no outdated result.
thermolua batch --collect -- "$job" &>/dev/null && exit
units=$(thermolua batch --list -- "$job" | cut -f 1,2 | awk '$2 != "done" { print $1 }')

# With --null no character of the job's name can split it. The summary tells of failed units.
[[ -z $units ]] || tr '\n' '\0' <<<"$units" |
  parallel "$@" --null thermolua batch --threads 1 --unit {2} -- {1} ::: "$job" :::: - || true
thermolua batch --collect -- "$job"
