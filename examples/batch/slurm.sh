#!/usr/bin/env bash
# Submits a batch's units as a Slurm job array, and a job that gathers the summary after them.
#   slurm.sh JOB [options of sbatch]
# The nodes must see the job's folder at the same path. An array's largest index must lie below the
# cluster's MaxArraySize, which is 1001 by default.
set -euo pipefail
job=$(printf %q "$1")
count=$(thermolua batch "$1" --list | wc -l)
shift
array=$(sbatch --parsable "$@" --array "1-$count" \
  --wrap "thermolua batch $job --unit \$SLURM_ARRAY_TASK_ID")
sbatch "$@" --dependency "afterany:${array%%;*}" --wrap "thermolua batch $job --collect"
