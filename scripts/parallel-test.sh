#!/usr/bin/env bash
# Runs cluster/parallel.sh to its end, and interrupts it while its shards are slow to save.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export MEXHUNT=${MEXHUNT:-$root/target/release/mexhunt}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$root/cluster/parallel.sh" parts 5 pure list --length 1..16 >merged.csv
"$MEXHUNT" pure list --length 1..16 | cmp - merged.csv

"$root/cluster/parallel.sh" hunted 2 octal hunt --digits 2 --time-limit 0.3s --quiet >hunted.csv
[[ $(wc -l <hunted.csv) == 65 && $(<hunted.csv) == *0.77,0.77,0,periodic,12,71,* ]] ||
    { echo "the shards of a hunt lack rows" >&2 && exit 1; }

# Each report has a false row. The shards share the work on each count, and take whole games.
"$MEXHUNT" pure count --length 9..11 | sed 's/^11,,51,/11,,50,/' >counts.csv
"$MEXHUNT" octal solve 0.77 0.07 --max-heap 200 | sed 's/,34,53,/,34,54,/' >periods.csv
for report in counts periods; do
    status=0
    "$root/cluster/parallel.sh" "$report" 3 verify "$report.csv" --strict --quiet >verdicts.csv || status=$?
    [[ $status == 1 ]] || { echo "a false row gave status $status" >&2 && exit 1; }
    { "$MEXHUNT" verify "$report.csv" --strict --quiet --format csv || true; } | cmp - verdicts.csv
done

# It stands for the program, and lists the arguments that a shard is given.
cat >listing <<'SHARD'
#!/usr/bin/env bash
if [[ $1 != merge ]]; then printf '%s\n' "$@"; fi
SHARD
chmod +x listing
words=('{2}' 'S{}' '{#}' '{= 1 =}' '{/.}' ::: :::: "it's \$HOME; \\ & *" '' $'two\nlines')
MEXHUNT=$work/listing "$root/cluster/parallel.sh" 'a {1}' 1 "${words[@]}" >listed
./listing "${words[@]}" --shard 0/1 --threads 1 --checkpoint 'a {1}/checkpoint-0' --out 'a {1}/part-0.csv' |
    diff - listed

# It stands for a shard whose save takes two seconds.
cat >slow <<'SHARD'
#!/usr/bin/env bash
trap 'sleep 2; touch saved; exit 3' TERM
touch started
for _ in $(seq 600); do sleep 0.1; done
SHARD
chmod +x slow
# With job control the script has a process group of its own, which Ctrl-C would signal.
# If this test runs in the background, it inherits an ignored INT, which a shell cannot trap.
set -m
MEXHUNT=$work/slow env --default-signal=INT "$root/cluster/parallel.sh" \
    slow-parts 1 pure count --length 64 &
script=$!
for _ in $(seq 300); do if [[ -e started ]]; then break; fi; sleep 0.1; done
kill -INT -- "-$script"
status=0
wait "$script" || status=$?
[[ $status == 130 && -e saved ]] || { echo "Ctrl-C gave status $status, or cut the save short" >&2 && exit 1; }
echo "GNU parallel: the shards merge into the unsharded report, arguments stay text, and Ctrl-C lets them save"
