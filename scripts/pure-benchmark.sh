#!/usr/bin/env bash
# Times the pure-period search on one thread: against CaDiCaL, and with each technique off.
#
# usage: scripts/pure-benchmark.sh [SHORT_LENGTH [LONG_LENGTH]]
# CaDiCaL, and the search without exclusion, are so slow that they get the short length.
# MEXHUNT names the binary to time (default: target/release/mexhunt).
set -euo pipefail

mexhunt=${MEXHUNT:-$(dirname "$0")/../target/release/mexhunt}
short=${1:-12}
long=${2:-19}
for tool in "$mexhunt" cadical; do
    command -v "$tool" >/dev/null || { echo "error: $tool is missing" >&2 && exit 2; }
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints a label and the user CPU time of a command, whose output goes to $work/out.
measure() {
    local TIMEFORMAT="%3U s  $1"
    { time "${@:2}" >"$work/out" 2>&3; } 3>&2 2>&1
}

# CaDiCaL's status is 10 if there is a counterexample, and 20 if not.
solve() {
    cadical -q -n "$1" || [[ $? == [12]0 ]]
}

expect() {
    "${@:2}" || { echo "error: $1 changes the answer" >&2 && exit 1; }
}

# Times a length with every technique, and then without each of the named ones.
compare() {
    local list=("$mexhunt" pure list --length "$1" --threads 1 --quiet) technique
    echo "All periods of length $1"
    measure "every technique" "${list[@]}"
    mv "$work/out" "$work/expected"
    for technique in "${@:2}"; do
        measure "without $technique" "${list[@]}" --without "$technique"
        expect "--without $technique" cmp -s "$work/expected" "$work/out"
    done
}

echo "Is there a counterexample of length $short?"
"$mexhunt" pure cnf --length "$short" --counterexamples >"$work/formula.cnf"
measure mexhunt "$mexhunt" pure list --length "$short" --counterexamples --threads 1 --quiet
if grep -q fails "$work/out"; then answer=SATISFIABLE; else answer=UNSATISFIABLE; fi
measure CaDiCaL solve "$work/formula.cnf"
expect CaDiCaL grep -qx "s $answer" "$work/out"

compare "$short" exclusion
compare "$long" support counting hall witness multipliers relabelling large-first activity simd
