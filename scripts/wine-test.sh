#!/usr/bin/env bash
# Builds the command for Windows, and has it stop, continue and lock a checkpoint under Wine. Its
# reports must be those of $MEXHUNT, the command for this machine.
#
# It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64, and Rust's target.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
native=${MEXHUNT:-$root/target/release/mexhunt}
cd "$root"
# A light optimisation builds sooner, and these runs are short.
RUSTFLAGS="-D warnings" cargo build --locked --target x86_64-pc-windows-gnu \
    --config profile.dev.opt-level=0 --config profile.dev.package.mexhunt.opt-level=1 \
    --config profile.dev.package.mexhunt.debug-assertions=false \
    --config profile.dev.package.mexhunt.overflow-checks=true

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all
trap 'wineserver --kill 2>/dev/null || true; wineserver --wait; rm -rf "$work"' EXIT
cd "$work"
# Rust's library asks Windows 10 for random bytes by a name that Wine 8 lacks, so it is forwarded.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >forward.def
x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,--entry=0 forward.def -o bcryptprimitives.dll
windows() { wine "$root/target/x86_64-pc-windows-gnu/debug/mexhunt.exe" --quiet "$@"; }
expect_status() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || { echo "status $status, not $1: ${*:2}" >&2 && exit 1; }
}

question=(octal solve kayles 0.167 --checkpoint saved --out windows.csv)
agrees_at() {
    windows "${question[@]}" --max-heap "$1"
    "$native" --quiet octal solve kayles 0.167 --max-heap "$1" | cmp - windows.csv
}
# The second run continues the first, replaces its report, and is long enough to write pages.
agrees_at 1M
agrees_at 3M

rm saved/units
expect_status 3 windows "${question[@]}" --max-heap 1T --time-limit 6s &
for _ in $(seq 1200); do if [[ -e saved/units ]]; then break; fi; sleep 0.1; done
expect_status 2 windows "${question[@]}" --max-heap 1T --time-limit 1s
wait $!
agrees_at 12M

expect_status 2 windows show windows.csv --out windows.csv
windows pure count --length 1..14 --checkpoint counted >counts.csv
"$native" pure count --length 1..14 --checkpoint counted | cmp - counts.csv
echo "Wine: a run stopped, kept its lock, continued, and gave this machine's reports"
