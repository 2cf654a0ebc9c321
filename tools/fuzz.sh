#!/usr/bin/env bash
# tools/fuzz.sh [SECONDS [NAME...]] runs each libFuzzer target of tests/fuzz, by default for ten minutes.
# Copy an input that fails from build-fuzz/ to tests/fuzz/seeds/NAME/, where the tests replay it.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

seconds=${1:-600}
names=("${@:2}")
((${#names[@]} > 0)) || mapfile -t names < <(ls tests/fuzz/seeds)

install_packages "${build_packages[@]}" "${test_packages[@]}" "${fuzz_packages[@]}"
cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DKRIGE_FUZZ=ON
cmake --build build-fuzz --parallel "$(nproc)" --target "${names[@]/#/fuzz_}"
for name in "${names[@]}"; do
  mkdir -p "build-fuzz/corpus/$name"
  "build-fuzz/tests/fuzz_$name" -max_total_time="$seconds" -timeout=5 -artifact_prefix=build-fuzz/ \
    -dict="tests/fuzz/words/$name.dict" -max_len=1024 "build-fuzz/corpus/$name" "tests/fuzz/seeds/$name"
done
