# shellcheck shell=bash disable=SC2154
# Format and static analysis. The builds of "tests/run all" have warnings as errors, with GCC and with Clang.
# Needs: clang clang-format clang-tidy shellcheck node-typescript
mapfile -t sources < <(find "$root"/{plugin,tests,demos} -name '*.[ch]' -o -name '*.inl' -o -name '*.cpp' -o -name '*.js')
check "clang-format" clang-format --dry-run --Werror "${sources[@]}"
check "shellcheck" shellcheck -x .ci/run tests/run tests/stages/{run,*.sh} demos/{run,ode-demo,setup.sh} patches/apply

shared_scripts=("$root"/plugin/compare/web/{elements,view}.js)
type_check() { tsc --noEmit --allowJs --checkJs --strict --target es2022 "${shared_scripts[@]}" "$@"; }
check "tsc: the report's page" type_check "$root/plugin/compare/web/report.js"
check "tsc: odesat-ab's page" type_check "$root"/demos/ab/web/*.js

quietly env CC=clang cmake -S "$root" -B "$work/commands" -DCMAKE_BUILD_TYPE=Debug -DODESAT_BUILD_TESTS=ON -DODESAT_WITH_JOLT=OFF

# The files in embed only include the others.
tidy() { printf '%s\n' "${sources[@]}" | grep '\.c$' | grep -v /plugin/embed/ | xargs -d '\n' -P "$jobs" -n 1 clang-tidy --quiet -p "$work/commands" 2>&1 | { ! grep -A 3 -E '(error|warning):'; }; }
check "clang-tidy" tidy
