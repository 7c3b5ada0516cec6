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
if ! [[ $shards =~ ^[1-9][0-9]{0,6}$ ]]; then
    echo "parallel.sh: $shards is not a number of shards" >&2
    exit 2
fi
mkdir -p "$folder"

# Each word in the quotes of any POSIX shell.
quoted() {
    local word quote="'\\''"
    for word; do printf "'%s' " "${word//\'/"$quote"}"; done
}

# A shard of `verify` that ends with 1 or 3 has written its verdicts, and so must not halt the others.
before=exec after=
if [[ " $* " == *" verify "* ]]; then
    before='trap : TERM;' after='|| case $? in 1 | 3) ;; *) exit 2 ;; esac'
fi

# The commands are GNU parallel's input. Among its arguments, it would give a meaning to {2} or :::.
commands() {
    for ((shard = 0; shard < shards; shard++)); do
        printf '%s ' "$before"
        quoted "$mexhunt" "$@" --shard "$shard/$shards" --threads 1 \
            --checkpoint "$folder/checkpoint-$shard" --out "$folder/part-$shard.csv"
        printf '%s\0' "$after"
    done
}

# On a signal, GNU parallel would kill the shards within a second. This gives them a day to save.
commands "$@" | parallel --null --line-buffer --halt soon,fail=1 --termseq TERM,86400000,KILL,25 &
runner=$!

stopped_by=
stop() {
    stopped_by=$1
    kill -TERM "$runner" 2>/dev/null || true
}
trap 'stop INT' INT
trap 'stop TERM' TERM HUP

# A signal ends `wait` early, while the shards are still saving.
while kill -0 "$runner" 2>/dev/null; do
    wait "$runner" || true
done
trap - INT TERM HUP
if [[ $stopped_by ]]; then
    echo "stopped by a signal; the checkpoints of the shards are in $folder" >&2
    # A shell leaves its loop after Ctrl-C only if the signal itself ended the command.
    if [[ $stopped_by == INT ]]; then kill -INT $$; fi
    exit 3
fi
wait "$runner"
"$mexhunt" merge "$folder"/part-*.csv
