#!/usr/bin/env bash
# Runs the tests under the address and undefined-behaviour sanitizers. Arguments go to CTest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_packages "${build_packages[@]}" "${test_packages[@]}"
cmake -S . -B build-sanitize -G Ninja -DKRIGE_SANITIZE=ON
cmake --build build-sanitize --parallel "$(nproc)"
ctest --test-dir build-sanitize --output-on-failure --parallel "$(nproc)" "$@"
