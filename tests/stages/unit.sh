# shellcheck shell=bash disable=SC2154
# The Check suites and the fuzz corpus, on the Release build.
need locales
[[ -d $work/de_DE.UTF-8 ]] || quietly localedef -i de_DE -f UTF-8 "$work/de_DE.UTF-8"
suite "geometry" "$build/bin/geometry-tests"
suite "inside ODE" env LOCPATH="$work" ODESAT_TEST_LOCALE=de_DE.UTF-8 "$build/bin/ode-tests"
for kind in hulls queries terrain distances; do check "the fuzz corpus of $kind" "$build/bin/fuzz-$kind" "$root"/tests/fuzz/corpus/$kind/*; done
