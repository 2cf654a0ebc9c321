#!/usr/bin/env bash
# Checks the whole tree with clang-format, ruff, mypy and clang-tidy. Arguments limit clang-tidy to those folders.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"
# Debian 12 has no ruff.
PATH=$PATH:$PWD/build/ruff/bin
command -v ruff >/dev/null || micromamba create -q -y -p "$PWD/build/ruff" -c conda-forge 'ruff=0.16'

find libkrige tools tests \( -name '*.[ch]pp' -o -name '*.js' \) -print0 | xargs -0 clang-format --dry-run --Werror
ruff format --check tools tests
ruff check tools tests
mypy tools
cmake -S . -B build -G Ninja -DKRIGE_TESTS=ON -DKRIGE_PYTHON_MODULE=ON >/dev/null
/usr/bin/python3 tools/tidy.py build "$@"
