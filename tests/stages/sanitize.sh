# shellcheck shell=bash disable=SC2154
# The suites under AddressSanitizer and UBSan, and the threads under ThreadSanitizer.

# sanitized NAME SANITIZERS TARGET
sanitized() {
  quietly cmake -S "$root" -B "$work/$1" -DCMAKE_BUILD_TYPE=None -DODESAT_BUILD_TESTS=ON -DODESAT_BUILD_TOOLS=OFF -DODESAT_ASSERTIONS=ON \
    -DCMAKE_C_FLAGS="-g1 -O1 -fsanitize=$2 -fno-sanitize-recover=all"
  quietly cmake --build "$work/$1" --parallel "$jobs" --target "$3"
}
sanitized asan address,undefined,float-cast-overflow all
geometry_suites "under ASan and UBSan" "" "$work/asan/bin/geometry-tests"
suite "inside ODE under ASan and UBSan" "$work/asan/bin/ode-tests"
for kind in hulls queries terrain distances; do
  check "the fuzz corpus of $kind under ASan and UBSan" "$work/asan/bin/fuzz-$kind" "$root"/tests/fuzz/corpus/$kind/*
done

# Older ThreadSanitizers cannot run with a newer kernel's address randomisation.
sanitized tsan thread ode-tests
suite "threads under TSan" env CK_RUN_CASE=threads TSAN_OPTIONS=halt_on_error=1 setarch -R "$work/tsan/bin/ode-tests"
suite "terrain under TSan" env CK_RUN_CASE=terrain TSAN_OPTIONS=halt_on_error=1 setarch -R "$work/tsan/bin/ode-tests"
suite "convex meshes under TSan" env CK_RUN_CASE=convex_meshes TSAN_OPTIONS=halt_on_error=1 setarch -R "$work/tsan/bin/ode-tests"
