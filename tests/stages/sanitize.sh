# shellcheck shell=bash disable=SC2154
# The suites and the fuzz corpus under AddressSanitizer and UBSan, built by Clang with warnings as errors.
# Needs: clang libclang-rt-dev
cmake_build "$root" "$build/sanitize" --preset sanitize
check "the suites and the corpus" ctest_in "$build/sanitize" -L unit

[[ -n ${ODESAT_TEST_FUZZ_SECONDS:-} ]] || return 0
cmake_build "$root" "$build/fuzz" --preset fuzz
for kind in hulls queries terrain meshes distances mesh_queries; do
  mkdir -p "$work/$kind"
  check "libFuzzer: $kind" "$build/fuzz/bin/fuzz-$kind" "$work/$kind" "$root/tests/fuzz/corpus/$kind" -max_len=120 -len_control=0 \
    -max_total_time="$ODESAT_TEST_FUZZ_SECONDS" -artifact_prefix="$work/$kind-"
done
