# shellcheck shell=bash disable=SC2154
# Format, static analysis, and warnings as errors.
need clang clang-format clang-tidy shellcheck
mapfile -t sources < <(find "$root"/{plugin,tests,demos} -name '*.[ch]' -o -name '*.inl' -o -name '*.cpp' -o -name '*.js')
check "clang-format" clang-format --dry-run --Werror "${sources[@]}"
check "shellcheck" env -C "$root" shellcheck -x .ci/run tests/run tests/stages/*.sh demos/{run,ode-demo,setup.sh} patches/apply

for compiler in gcc clang; do
  quietly env CC=$compiler cmake -S "$root" -B "$work/strict-$compiler" -DCMAKE_BUILD_TYPE=Debug -DODESAT_STRICT=ON -DODESAT_BUILD_TESTS=ON \
    -DODESAT_WITH_JOLT=OFF
  check "$compiler -Wall -Wextra -Wconversion -Werror" cmake --build "$work/strict-$compiler" --parallel "$jobs"
done

tidy() { printf '%s\n' "${sources[@]}" | grep '\.c$' | xargs -d '\n' -P "$jobs" -n 1 clang-tidy --quiet -p "$work/strict-clang" 2>&1 | { ! grep -A 3 -E '(error|warning):'; }; }
check "clang-tidy" tidy
