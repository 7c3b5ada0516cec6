#!/usr/bin/env bash
# Confirms the pure periods of each length with the SAT solver CaDiCaL.
set -euo pipefail

usage() {
    cat <<'USAGE'
usage: scripts/pure-cross-check.sh [--proofs] [--counterexamples] [LENGTH...]

For each length (default: 1 to 11) it checks that the formula of `mexhunt pure cnf` accepts every
period that `mexhunt pure list` prints, and no other sequence. It does so for all periods, and then
for the counterexamples.

  --counterexamples  check only the counterexamples
  --proofs           have each refutation's DRAT proof checked by `rate` (cargo install rate)

MEXHUNT names the binary to check (default: target/release/mexhunt).
Exit status: 0 confirmed, 1 a disagreement, 2 bad arguments or a missing tool.
USAGE
}

stop() {
    echo "$2" >&2
    exit "$1"
}

mexhunt=${MEXHUNT:-$(dirname "$0")/../target/release/mexhunt}
proofs=false
subjects=(periods counterexamples)
lengths=()
for argument; do
    case $argument in
        --proofs) proofs=true ;;
        --counterexamples) subjects=(counterexamples) ;;
        -h | --help) usage && exit ;;
        [1-9] | [1-5][0-9] | 6[0-4]) lengths+=("$argument") ;;
        *) stop 2 "error: $argument is neither an option nor a length from 1 to 64" ;;
    esac
done
((${#lengths[@]})) || lengths=({1..11})

command -v "$mexhunt" >/dev/null || stop 2 "error: no $mexhunt: run cargo build --release"
command -v cadical >/dev/null || stop 2 "error: no cadical: install the package of that name"
! $proofs || command -v rate >/dev/null || stop 2 "error: no rate: run cargo install rate"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Writes the formula, with the clauses on stdin added, to query.cnf.
add_clauses() {
    cat >"$work/added"
    awk -v added="$(wc -l <"$work/added")" '$1 == "c" { next } $1 == "p" { $4 += added } 1' \
        "$work/formula.cnf" "$work/added" >"$work/query.cnf"
}

# Prints CaDiCaL's status for query.cnf: 10 if satisfiable, 20 if not.
solve() {
    local status=0
    cadical -q -n "$work/query.cnf" "$@" >/dev/null || status=$?
    echo "$status"
}

# Turns each sequence on stdin into the variables that say "a_j = v".
to_variables() {
    local largest
    largest=$(sed -n 's/^c values 0 to //p' "$work/formula.cnf")
    awk -v values=$((largest + 1)) '{ for (j = 1; j <= NF; j++) $j += (j - 1) * values + 1 } 1'
}

confirm() {
    local length=$1 subject=$2 flags=(--length "$1") proof=() variables
    [[ $subject == periods ]] || flags+=(--counterexamples)
    ! $proofs || proof=("$work/proof.drat")

    "$mexhunt" pure cnf "${flags[@]}" >"$work/formula.cnf"
    "$mexhunt" pure list "${flags[@]}" --quiet | tail -n +2 | cut -d, -f2 | to_variables >"$work/listed"

    while read -ra variables; do
        printf '%s 0\n' "${variables[@]}" | add_clauses
        [[ $(solve) == 10 ]] || stop 1 "length $length: CaDiCaL rejects one of the listed $subject"
    done <"$work/listed"

    sed -E 's/[0-9]+/-&/g; s/$/ 0/' "$work/listed" | add_clauses
    [[ $(solve "${proof[@]}") == 20 ]] ||
        stop 1 "length $length: CaDiCaL does not confirm that the list of $subject is complete"
    if $proofs; then
        rate --skip-unit-deletions "$work/query.cnf" "${proof[@]}" >"$work/verdict" || true
        grep -qx 's VERIFIED' "$work/verdict" || stop 1 "length $length: the proof is not accepted"
    fi
    echo "length $length: $(wc -l <"$work/listed") $subject and no more${proof[*]:+, proof checked}"
}

for length in "${lengths[@]}"; do
    for subject in "${subjects[@]}"; do
        confirm "$length" "$subject"
    done
done
