#!/usr/bin/env bash
# Runs a mexhunt command as shards under GNU parallel, and prints the merged report.
#
#   cluster/parallel.sh FOLDER 16 octal census --digits 4 --max-heap 2^16 > census.csv
#
# The arguments are a folder for the work, the number of shards, and the command. Running it again
# continues from the checkpoints. GNU parallel takes its own options from $PARALLEL, such as
# PARALLEL='--sshloginfile nodes --workdir .' for machines that share the folder.
set -euo pipefail

if (($# < 3)); then
    echo "usage: parallel.sh FOLDER SHARDS COMMAND..." >&2
    exit 2
fi
mexhunt=${MEXHUNT:-mexhunt} folder=$1 shards=$2
shift 2
mkdir -p "$folder"

# On a signal, GNU parallel would kill the shards within a second. This gives them a day to save.
seq 0 $((shards - 1)) | parallel --quote --line-buffer --halt soon,fail=1 \
    --termseq TERM,86400000,KILL,25 \
    "$mexhunt" "$@" --shard "{}/$shards" --threads 1 \
    --checkpoint "$folder/checkpoint-{}" --out "$folder/part-{}.csv" &
runner=$!

stopped=false
trap 'stopped=true; kill -TERM "$runner" 2>/dev/null || true' INT TERM HUP

# A signal ends `wait` early, while the shards are still saving.
while kill -0 "$runner" 2>/dev/null; do
    wait "$runner" || true
done
if $stopped; then
    echo "stopped by a signal; the work is saved in $folder: run the same command again to continue" >&2
    exit 3
fi
trap - INT TERM HUP
wait "$runner"
"$mexhunt" merge "$folder"/part-*.csv
