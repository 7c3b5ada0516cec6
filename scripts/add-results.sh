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
# A game that is solved under some of its codes is hunted under the others, until they have their rows too.
"$scripts/half-solved.sh" "$work/best.csv" >"$work/half.csv"
if (($(wc -l <"$work/half.csv") > 1)); then
    "$mexhunt" --quiet octal hunt --games "$work/half.csv" --time-limit 24h --out "$work/half.csv"
    "$mexhunt" --quiet merge --best "$work/best.csv" "$work/half.csv" --out "$work/best.csv"
fi
for table in "$tables"/games-?.csv; do
    awk -F, 'NR == FNR { codes[$1 ""]; next } ($1 "") in codes' "$table" "$work/best.csv" >"$work/table.csv"
    "$mexhunt" --quiet show "$work/table.csv" --out "$table"
done
"$scripts/deep-periods.sh" >"$work/deep-periods.csv"
"$mexhunt" --quiet show "$work/deep-periods.csv" --out "$tables/deep-periods.csv"
