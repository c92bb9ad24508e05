# shellcheck shell=bash disable=SC2154
# libFuzzer: the corpus, and then ODESAT_TEST_FUZZ_SECONDS of new inputs for each target (none by default).
need clang libclang-rt-dev
CC=clang quietly cmake -S "$root" -B "$work/fuzz" -DCMAKE_BUILD_TYPE=None -DODESAT_BUILD_TESTS=ON -DODESAT_GEOMETRY_ONLY=ON -DODESAT_FUZZ=ON -DODESAT_ASSERTIONS=ON \
  -DCMAKE_C_FLAGS="-g1 -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp"
quietly cmake --build "$work/fuzz" --parallel "$jobs" --target fuzz-hulls fuzz-queries fuzz-terrain fuzz-distances
limit=-runs=0
[[ -z ${ODESAT_TEST_FUZZ_SECONDS:-} ]] || limit=-max_total_time=$ODESAT_TEST_FUZZ_SECONDS
for kind in hulls queries terrain distances; do
  mkdir -p "$work/fuzz/$kind"
  check "libFuzzer: $kind" "$work/fuzz/bin/fuzz-$kind" "$work/fuzz/$kind" "$root/tests/fuzz/corpus/$kind" -max_len=120 -len_control=0 "$limit" \
    -artifact_prefix="$work/fuzz/$kind-"
done
