#!/usr/bin/env bash
# Runs the tests under the address and undefined-behaviour sanitizers. Arguments go to CTest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

install_packages "${build_packages[@]}" "${test_packages[@]}"
cmake -S . -B build-sanitize -G Ninja -DKRIGE_SANITIZE=ON -DKRIGE_PYTHON_MODULE=ON
cmake --build build-sanitize --parallel "$(nproc)"
# A fault must not end in status 1, which many tests expect of a refusal.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export PYTEST_ADDOPTS=--capture=sys  # Or a fault's report is lost with the process.
export LD_LIBRARY_PATH=$PWD/build-sanitize  # The sanitizer's dlopen passes over the program's own search path.
ctest --test-dir build-sanitize --output-on-failure --parallel "$(nproc)" "$@"
