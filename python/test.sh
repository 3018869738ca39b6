#!/bin/sh
# Installs the package from this checkout into target/venv, and runs its tests.
set -eu
cd "$(dirname "$0")/.."
[ -x target/venv/bin/pip ] || python3 -m venv target/venv
PATH="$PWD/target/venv/bin:$PATH"
MATURIN_PEP517_ARGS='--profile dev' pip install --quiet --disable-pip-version-check '.[test]'
pytest -q "$@"
