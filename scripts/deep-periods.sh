#!/usr/bin/env bash
# Prints results/octal/deep-periods.csv: the stored periods that are costly to prove again.
set -euo pipefail
cd "$(dirname "$0")/../results/octal"
awk -F, 'NR == 1 || $4 == "periodic" && $5 + $6 > 32768' games-6.csv solved-7.csv | cut -d, -f1-9
