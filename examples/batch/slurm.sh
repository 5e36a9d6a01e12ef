#!/usr/bin/env bash
# Submits a batch's unfinished units as a Slurm job array, and a job that gathers the summary after
# them. For a finished job it submits nothing, and says nothing.
#   slurm.sh JOB [options of sbatch]
# The nodes must see the job's folder at the same path. The units' numbers must lie below the
# cluster's MaxArraySize, which is 1001 by default.
set -euo pipefail
job=${1:?name the file of the job}
shift
[[ $job == /* ]] || job=$PWD/$job

# From here on the summary shows what is still to do, and no outdated result.
thermolua batch "$job" --collect &>/dev/null && exit
# The units as ranges, such as 1-4,7-7.
units=$(thermolua batch "$job" --list | cut -f 1,2 | awk '
  $2 == "done" { next }
  !last { printf "%d-", $1 }
  last && $1 > last + 1 { printf "%d,%d-", last, $1 }
  { last = $1 }
  END { if (last) print last }')
[[ $units ]] || exec thermolua batch "$job" --collect

# Slurm hands these lines to sh, where single quotes keep every byte but a single quote.
batch="thermolua batch '$(LC_ALL=C sed "s/'/'\\\\''/g" <<<"$job")'"
unit="$batch --unit \$SLURM_ARRAY_TASK_ID"
# Under --wait, sbatch also fails if a unit does, and the summary must still follow.
array=$(sbatch --parsable "$@" --array "$units" --wrap "$unit") || [[ $array ]]
sbatch "$@" --dependency "afterany:${array%%;*}" --wrap "$batch --collect"
