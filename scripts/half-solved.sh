#!/usr/bin/env bash
# Prints the header of a hunt's report, and its rows of the distinct games that have both a periodic row and an open one.
set -euo pipefail
awk -F, 'NR == 1 { print; next }
    { rows[$10 ""] = rows[$10 ""] $0 "\n"; has[$10, $4] }
    END { for (game in rows) if ((game, "periodic") in has && (game, "open") in has) printf "%s", rows[game] }' "$1"
