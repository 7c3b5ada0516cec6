#!/usr/bin/env bash
# Builds the Python package's wheel, installs it in a fresh environment, and runs its checks. Its
# answers must be those of $MEXHUNT, the command.
#
# It needs Python 3.11 or later, with venv.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export MEXHUNT=${MEXHUNT:-$root/target/release/mexhunt}
export CARGO_TARGET_DIR=$root/target/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/venv"
export PATH=$work/venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1

cd "$root/python"
pip install --quiet --no-compile --requirement requirements-ci.txt
cargo fmt --check
cargo clippy --locked -- -D warnings
# Unoptimised, since the tests ask small questions.
maturin build --locked --profile dev --out "$work"
pip install --quiet "$work"/mexhunt-*.whl
cmp "$root/LICENSE" "$work"/venv/lib/*/site-packages/mexhunt-*.dist-info/licenses/LICENSE
ruff check
ruff format --check
mypy

# Elsewhere, so that the installed package is the one that is imported.
cp -r tests example.ipynb "$work"
cd "$work"
pytest --quiet -W error tests
jupyter execute example.ipynb
