#!/usr/bin/env bash
# Folds censuses and hunts into the tables of results/octal. Each table keeps its codes, and takes the deepest row of each.
#
#   scripts/add-results.sh tonight.csv...
set -euo pipefail
scripts=$(dirname "$0")
tables=$scripts/../results/octal
mexhunt=${MEXHUNT:-$scripts/../target/release/mexhunt}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$mexhunt" --quiet merge --best "$tables"/games-?.csv "$@" --out "$work/best.csv"
for table in "$tables"/games-?.csv; do
    awk -F, 'NR == FNR { codes[$1 ""]; next } ($1 "") in codes' "$table" "$work/best.csv" >"$work/table.csv"
    "$mexhunt" --quiet show "$work/table.csv" --out "$table"
done
"$scripts/deep-periods.sh" >"$work/deep-periods.csv"
# A costly period settles the other codes of its game only once it is compiled in.
cmp -s "$work/deep-periods.csv" "$tables/deep-periods.csv" ||
    echo "there are new deep periods: build mexhunt again, and run this once more" >&2
"$mexhunt" --quiet show "$work/deep-periods.csv" --out "$tables/deep-periods.csv"
