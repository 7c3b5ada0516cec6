#!/usr/bin/env bash
# Has a released binary write the files that tests/suite/compatibility.rs opens.
#
#   tests/released/make.sh BINARY VERSION     writes tests/released/VERSION.tar.gz
set -euo pipefail
mexhunt=$(realpath "$1") version=$2 here=$(realpath "$(dirname "$0")") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

formats=(csv table markdown jsonl) last='$'
if [[ $version == 0.1.0 ]]; then
    formats=(csv table markdown) last='/^# From 0.2.0/'
fi
sed -n "1,${last}p" "$here/questions.txt" | grep -v '^#' | while read -r name ways command; do
    read -ra words <<<"--quiet $command"
    for format in "${formats[@]}"; do
        "$mexhunt" "${words[@]}" --threads 1 --format "$format" >"$name.$format"
    done
    if [[ $ways == *s* ]]; then
        for shard in 0 1; do
            "$mexhunt" "${words[@]}" --shard "$shard/2" --checkpoint "$name.saved-$shard" \
                --out "$name.$shard.csv"
        done
    fi
    if [[ $ways == *c* ]]; then
        "$mexhunt" "${words[@]}" --checkpoint "$name.saved" >/dev/null
    fi
done
"$mexhunt" octal values 0.07 --min-heap 3 --max-heap 40 --format bfile >values.bfile

if [[ $version == 0.1.0 ]]; then
    # That version gave Grundy's game wrong values when it went on from heap 20.
    for command in solve histogram stats; do
        for bound in 20 3000; do
            "$mexhunt" --quiet octal "$command" grundy --max-heap "$bound" \
                --checkpoint "spoilt-$command" >"spoilt-$command.csv"
        done
    done
else
    # Runs that are stopped, and so leave a snapshot of each sort.
    stop() { "$mexhunt" --quiet "${@:3}" --time-limit "$2" --checkpoint "stopped-$1" >"stopped-$1.csv" || (($? == 3)); }
    stop hunt 0.2s octal hunt 0.007 0.77 --threads 1 --kernel portable
    stop code 0.1s heap solve 0.F6 --max-heap 1M
    stop set 0.1s heap solve 'S(22,51,84,113,135)' --max-heap 1G
    stop octal 0.1s heap solve 0.007 --max-heap 1G --kernel portable
    "$mexhunt" --quiet octal solve 0.007 --max-heap 40k >open.csv
    stop verify 0.1s verify open.csv --strict
    for name in census heap-solve pure-count nim-table; do
        "$mexhunt" verify "$name.csv" --checkpoint "$name.verified" >/dev/null
    done
fi

tar --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 -c -- * | gzip -9n >"$here/$version.tar.gz"
