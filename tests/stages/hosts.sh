# shellcheck shell=bash disable=SC2154
# What works on stock must work with us: real processes that have libraries, handlers, threads and forks of their own.
run=$build/bin/odesat-run
with_odesat=(-DINSTALL -I"$root/plugin/include" "$programs/host.c" "$build/lib/libodesat.a" -lode -lpthread -lm)
quietly cc "$programs/host.c" -o "$work/host" -lode -lpthread
quietly cc "${with_odesat[@]}" -o "$work/host-linked"
for job in handlers fork close partners; do
  check "$job, preloaded" "$run" "$work/host" $job
  check "$job, linked" "$work/host-linked" $job
done
check "fork, under --compare" "$run" --compare "$work/host" fork
for partner in sphere capsule cylinder ray; do
  check "--compare counts a $partner" says "convex-$partner +1 " "$run" --compare "$work/host" partners
done
check "--compare gives a ray's case" says '^    ray = \{10\}' "$run" --compare "$work/host" partners

quietly cc "$programs/boulders.c" -o "$work/boulders" -lode -lm
check "a thousand big hulls take under 250 MB, and give it back" "$run" "$work/boulders"

quietly cc -shared -fPIC "${with_odesat[@]}" -o "$work/host.so"
quietly cc "$programs/unloader.c" -o "$work/unloader" -lode -lpthread -ldl
check "a module closes ODE and is unloaded before its thread ends" "$work/unloader" "$work/host.so"
check "a module leaves ODE open and is unloaded" "$work/unloader" "$work/host.so" open

quietly cc "$programs/uses_qhull.c" -o "$work/uses-qhull" -lqhull
quietly cc -shared -fPIC "$programs/uses_qhull.c" -o "$work/uses-qhull.so" -lqhull
quietly cc "$programs/loader.c" -o "$work/loader" -ldl
check "a program that links Qhull" "$run" "$work/uses-qhull"
check "a module that links Qhull" "$run" "$work/loader" "$work/uses-qhull.so"

# only PATTERN COMMAND...: the command succeeds and prints something, and every line of that matches.
only() {
  local output
  output=$("${@:2}") && [[ -n $output ]] && ! grep -vE -- "$1" <<<"$output"
}
symbols() { nm --format=just-symbols "$@" | grep -vE '^$|:$'; }
libraries_of() { readelf -d "$1" | grep NEEDED; }
of_libc='@GLIBC_|^_ITM_|^__gmon_start__$'
check "libodesat.so exports only odesat_*" only '^odesat_' symbols -D --defined-only "$build/lib/libodesat.so"
check "libodesat.a defines only odesat_* and ods_*" only '^(odesat|ods)_' symbols -g --defined-only "$build/lib/libodesat.a"
check "the preloaded library exports only what it stands in for" only '^(dInitODE2?|dCloseODE|dWorld(Quick)?Step|_Z1[45]d(Init|Finit)Collidersv)$' \
  symbols -D --defined-only "$build/lib/libodesat-preload.so"
check "libodesat.so imports only from ODE and the C library" only "$of_libc|^d[A-Z]" symbols -D -u "$build/lib/libodesat.so"
check "the preloaded library imports only from the C library" only "$of_libc" symbols -D -u "$build/lib/libodesat-preload.so"
check "libodesat.so loads only ODE and the C library" only '\[(lib(ode|c|m|pthread)\.so|ld-linux)' libraries_of "$build/lib/libodesat.so"
check "the preloaded library loads only the C library" only '\[(lib(c|m|dl|pthread)\.so|ld-linux)' libraries_of "$build/lib/libodesat-preload.so"

for case in continue-job continue-program close-pipes; do check "launcher: $case" python3 "$programs/job_control.py" "$run" $case; done
