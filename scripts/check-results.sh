#!/usr/bin/env bash
# Makes again each file that results/README.md calls quick, and compares the bytes.
set -euo pipefail
cd "$(dirname "$0")/../results"
mexhunt=${MEXHUNT:-../target/release/mexhunt}

checked=0
while IFS='|' read -r _ file command cost _; do
    [[ ${cost// /} == quick ]] || continue
    read -ra words <<<"${command//\`/}"
    "$mexhunt" --quiet "${words[@]:1}" </dev/null | cmp - "${file//[\` ]/}"
    checked=$((checked + 1))
done <README.md

# The tables of octal games depend on the clock, so they are only kept from contradicting anything.
census=$("$mexhunt" --quiet octal census --digits 3 --lead 0,4 --max-heap 16384)
"$mexhunt" --quiet merge --best - octal/*-?.csv <<<"$census" >/dev/null
best=$("$mexhunt" --quiet merge --best octal/games-*.csv)
../scripts/half-solved.sh - <<<"$best" | awk 'NR > 1 { print; exit 1 }'
# Each table has the deepest row of each of its codes.
for table in octal/games-*.csv; do
    awk -F, 'NR == FNR { codes[$1 ""]; next } ($1 "") in codes' "$table" - <<<"$best" |
        "$mexhunt" --quiet merge --best - | cmp - "$table"
done
../scripts/deep-periods.sh | cmp - octal/deep-periods.csv
# A refresh refuses a snapshot that is not that of its row, and has nothing else to do.
snapshots=$(mktemp -d)
trap 'rm -rf "$snapshots"' EXIT
cp octal/snapshots/* "$snapshots"
"$mexhunt" --quiet octal snapshots --games octal/games-*.csv --min-time 1000h --out "$snapshots"
diff -r octal/snapshots "$snapshots"
(($(cat octal/snapshots/* | wc -c) < 20000000)) || { echo "the snapshots have outgrown 20 MB" >&2 && exit 1; }
# The census does not depend on the clock. Its first nine columns have the same checksum and size in every release.
[[ $(cut -d, -f1-9 <<<"$census" | cksum) == "1377446928 45351" ]] || { echo "the census has other bytes" >&2 && exit 1; }
echo "$checked stored results are up to date"
((checked > 0))
