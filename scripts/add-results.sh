#!/usr/bin/env bash
# Folds censuses and hunts into the tables of results/octal. Each table keeps its codes, and takes the deepest row of each.
# Solved games that need 7 digits are added to solved-7.csv.
#
#   scripts/add-results.sh tonight.csv...
set -euo pipefail
scripts=$(dirname "$0")
tables=$scripts/../results/octal
mexhunt=${MEXHUNT:-$scripts/../target/release/mexhunt}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$mexhunt" --quiet merge --best "$tables"/*-?.csv "$@" --out "$work/best.csv"
# A game that is solved under some of its codes is hunted under the others, until they have their rows too.
"$scripts/half-solved.sh" "$work/best.csv" >"$work/half.csv"
if (($(wc -l <"$work/half.csv") > 1)); then
    "$mexhunt" --quiet octal hunt --games "$work/half.csv" --time-limit 24h --out "$work/half.csv"
    "$mexhunt" --quiet merge --best "$work/best.csv" "$work/half.csv" --out "$work/best.csv"
fi
for table in "$tables"/games-?.csv; do
    awk -F, 'NR == FNR { codes[$1 ""]; next } ($1 "") in codes' "$table" "$work/best.csv" >"$work/table.csv"
    "$mexhunt" --quiet merge --best "$work/table.csv" --out "$table"
done
awk -F, 'FNR == 1 { pass++ }
    pass == 1 { shorter[$1 ""] }
    pass == 2 && FNR > 1 && ($1 "") in shorter { listed[$10 ""] }
    pass == 3 && (FNR == 1 || $1 ~ /^[04]\.[0-7]+$/ && length($1) == 9 && $4 == "periodic" && !(($10 "") in listed)) { listed[$10 ""]; print }
    ' "$tables/games-6.csv" "$work/best.csv" "$work/best.csv" >"$work/table.csv"
"$mexhunt" --quiet show "$work/table.csv" --out "$tables/solved-7.csv"
"$scripts/deep-periods.sh" >"$work/deep-periods.csv"
if ! cmp --silent "$work/deep-periods.csv" "$tables/deep-periods.csv"; then
    "$mexhunt" --quiet show "$work/deep-periods.csv" --out "$tables/deep-periods.csv"
    echo "there are new deep periods, which are compiled in: build mexhunt again" >&2
fi
