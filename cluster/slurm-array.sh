#!/usr/bin/env bash
# One shard of a mexhunt command in each task of a Slurm job array.
#
#   sbatch --array=0-99 --time=8:00:00 --cpus-per-task=4 cluster/slurm-array.sh \
#       FOLDER 100 pure count --length 24
#   mexhunt merge FOLDER/part-*.csv --out counts.csv
#
# The arguments are a folder that every node can reach, the number of shards, and the command.
# A task that is requeued, preempted or submitted again continues from its checkpoint. Shortly
# before its time runs out, it saves. It then requeues itself if mexhunt asks to be run again, by
# leaving the file `unfinished` in the checkpoint.
#
# Slurm's MaxArraySize limits the index of a task, by default to 1000. For more shards, submit
# several arrays, each with the number of its first shard:
#
#   MEXHUNT_FIRST_SHARD=1000 sbatch --array=0-999 cluster/slurm-array.sh FOLDER 2000 ...
#
#SBATCH --job-name=mexhunt
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-LAST slurm-array.sh FOLDER SHARDS COMMAND..." >&2
    exit 2
fi
folder=$1 shards=$2 shard=$((10#${MEXHUNT_FIRST_SHARD:-0} + SLURM_ARRAY_TASK_ID))
shift 2
mkdir -p "$folder"
checkpoint=$folder/checkpoint-$shard
# A run that fails before it opens the checkpoint would leave the request of the one before.
rm -f "$checkpoint/unfinished"

"${MEXHUNT:-mexhunt}" "$@" --shard "$shard/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --checkpoint "$checkpoint" --out "$folder/part-$shard.csv" &
search=$!

# TERM means that Slurm is ending the task: it was cancelled, or Slurm itself will requeue it.
is_ended=false
trap 'kill -TERM "$search" 2>/dev/null || true' USR1
trap 'is_ended=true; kill -TERM "$search" 2>/dev/null || true' TERM

# A signal ends `wait` early, while the search is still saving.
while kill -0 "$search" 2>/dev/null; do
    wait "$search" || true
done
status=0
wait "$search" || status=$?

if [[ -e $checkpoint/unfinished ]] && ! $is_ended; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
