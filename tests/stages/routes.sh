# shellcheck shell=bash disable=SC2154
# Real processes through every way in, on the system's ODE, on 0.16.6 and in single precision.
# Needs: libccd-dev
run=$build/bin/odesat-run
ours='^odesat odesat odesat$'

# compile OUTPUT ODE [COMMAND...]: stack.c against one of those, or against "system".
compile() {
  local flags=(-lode -lm)
  [[ $2 == system ]] || flags=(-I"$odes/$2/include" -L"$odes/$2/lib" "-Wl,-rpath,$odes/$2/lib" "${flags[@]}")
  quietly "${@:3}" -o "$work/$1" "${flags[@]}"
}

build_recent_ode
build_ode single 0.16.2 -DODE_DOUBLE_PRECISION=OFF
cmake_build "$root" "$work/odesat-single" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_PREFIX_PATH="$odes/single" -DODESAT_BUILD_TESTS=ON \
  -DODESAT_BUILD_TOOLS=OFF -DODESAT_STRICT=ON
# The geometry knows no precision, so the optimised one takes its place. That saves two minutes of simulations.
(cd "$build" && find plugin/CMakeFiles -regex '.*/odesat_\(geometry\|avx2\|neon\)\.dir/.*\.o' -exec cp --parents -t "$work/odesat-single" {} +)
quietly cmake --build "$work/odesat-single"
check "the ODE suite on 0.16.6" env LD_LIBRARY_PATH="$odes/recent/lib" LD_PRELOAD="$odes/recent/lib/libode.so" "$build/bin/ode-tests"
check "the ODE suite in single precision" "$work/odesat-single/bin/ode-tests"
quietly cc "$programs/loader.c" -o "$work/loader" -ldl
system_ode=$(cc -print-file-name=libode.so)

for ode in system recent single; do
  library=$odes/$ode/lib/libode.so odesat=$build/lib
  [[ $ode != system ]] || library=$system_ode
  [[ $ode != single ]] || odesat=$work/odesat-single/lib
  compile "$ode-plain" $ode cc "$programs/stack.c"
  compile "$ode-module.so" $ode cc -shared -fPIC "$programs/stack.c"
  check "$ode: left alone, the program gets stock" says '^stock stock stock$' "$work/$ode-plain"
  check "$ode: odesat-run, across dCloseODE and both inits" says "$ours" "$run" "$work/$ode-plain"
  check "$ode: LD_PRELOAD" says "$ours" env LD_PRELOAD="$build/lib/libodesat-preload.so" "$work/$ode-plain"
  check "$ode: a module of Python's" says "$ours" "$run" python3 -c "import ctypes; ctypes.CDLL('$work/$ode-module.so').run_stack()"
  if readelf -rW "$library" | grep dInitColliders >/dev/null; then
    check "$ode: dlopen with RTLD_LOCAL, and dlsym" says '^odesat$' "$run" "$work/loader" "$library"
  else
    skip "$ode: dlopen and dlsym, since this ODE binds its own calls (docs/using.md)"
  fi
  for language in c c++; do
    linked=(c++ -DINSTALL -I"$root/plugin/include" -x "$language" "$programs/stack.c" -x none)
    compile "$ode-shared" $ode "${linked[@]}" -L"$odesat" "-Wl,-rpath,$odesat" -lodesat
    check "$ode: libodesat.so from $language" says "$ours" "$work/$ode-shared"
    compile "$ode-static" $ode "${linked[@]}" "$odesat/libodesat.a" -lpthread
    check "$ode: libodesat.a from $language" says "$ours" "$work/$ode-static"
  done
done

count_ours() { [[ $("$@" | grep -cE "$ours") == 3 ]]; }
check "both precisions in one process, unloaded and loaded again" \
  count_ours "$run" "$work/loader" "$work/single-module.so" "$work/recent-module.so" "$work/single-module.so"

# Ubuntu links its libraries this way.
mkdir -p "$work/symbolic"
mapfile -t recent_objects < <(find "$odes/recent-build/CMakeFiles/ODE.dir" -name '*.o')
quietly c++ -shared "${recent_objects[@]}" -Wl,-Bsymbolic-functions,-soname,libode.so.8 -o "$work/symbolic/libode.so.8"
check "the program finds that ODE" says symbolic/libode env LD_LIBRARY_PATH="$work/symbolic" ldd "$work/recent-plain"
check "an ODE that binds its own calls: linked" says "$ours" env LD_LIBRARY_PATH="$work/symbolic" "$run" "$work/recent-plain"
check "an ODE that binds its own calls: a module" says "$ours" env LD_LIBRARY_PATH="$work/symbolic" "$run" "$work/loader" "$work/recent-module.so"

# A module that hides most of its ODE cannot be served, but it must still start.
echo '{ global: run_stack; dInitODE*; local: *; };' >"$work/hiding.map"
mapfile -t ode_objects < <(find "$odes/single-build/CMakeFiles/ODE.dir" -name '*.o')
quietly c++ -shared -fPIC -I"$odes/single/include" -x c "$programs/stack.c" -x none "${ode_objects[@]}" \
  -Wl,--version-script="$work/hiding.map" -o "$work/hiding.so"
check "a module that hides its ODE runs on stock" says '^stock stock stock$' "$run" "$work/loader" "$work/hiding.so"

static_ode=("$(cc -print-file-name=libode.a)" -lccd -lstdc++ -lpthread -lm)
quietly cc -s -DINSTALL -I"$root/plugin/include" "$programs/stack.c" "$build/lib/libodesat.a" "${static_ode[@]}" -o "$work/all-static"
quietly cc "$programs/stack.c" "${static_ode[@]}" -o "$work/static-ode"
check "libode.a with libodesat.a, stripped" says "$ours" "$work/all-static"

# Stands in for a fork that has put a class of its own before the trimesh.
mkdir -p "$work/fork"
objcopy --redefine-sym dGeomGetClass=stock_class "$odes"/single-build/CMakeFiles/ODE.dir/ode/src/collision_kernel.cpp.o "$work/fork/kernel.o"
quietly c++ -shared -fPIC "$work/fork/kernel.o" "${ode_objects[@]/*collision_kernel.cpp.o/-lm}" -Wl,-soname,libode.so.0.16.2 -x c - \
  -o "$work/fork/libode.so.0.16.2" <<'C'
int stock_class(void *geom);
int dGeomGetClass(void *geom) { return stock_class(geom) + (stock_class(geom) >= 8); }
C
in_fork=(env LD_PRELOAD="$work/fork/libode.so.0.16.2")
check "a fork with other class numbers is refused" says 'not installed: .*numbers its geom classes' exits 1 "${in_fork[@]}" "$work/single-static"
check "a fork keeps its colliders under the launcher" says '^stock stock stock$' env LD_LIBRARY_PATH="$work/fork" "$run" "$work/single-plain"

compile mismatch single cc -DINSTALL -I"$root/plugin/include" "$programs/stack.c" "$build/lib/libodesat.a" -lpthread
check "a precision mismatch is refused" says 'built for double precision, but this ODE uses single' exits 1 "$work/mismatch"

# ---- the launcher ----

stdout_of() { "$@" 2>/dev/null; }
stderr_is_empty() {
  local errors
  errors=$("$@" 2>&1 >/dev/null) && [[ -z $errors ]]
}

# Prints how the launcher ended, as its parent sees it, after sending it a signal once the program is ready.
signalled() {
  python3 - "$run" "$@" <<'PYTHON'
import signal, subprocess, sys
launcher = subprocess.Popen([sys.argv[1], "sh", "-c", sys.argv[3]], stdout=subprocess.PIPE)
launcher.stdout.readline()
launcher.send_signal(getattr(signal, sys.argv[2]))
print("ended with", launcher.wait(30), launcher.stdout.read())
PYTHON
}

check "launcher: --help" says '^Usage: odesat-run' "$run" --help
check "launcher: --version" says '^odesat-run [0-9]' "$run" --version
check "launcher: keeps arguments" says '^\[a b\]\[\]\[--help\]$' stdout_of "$run" printf '[%s]' 'a b' '' --help
check "launcher: keeps the exit status" exits 42 "$run" sh -c 'exit 42'
check "launcher: keeps LD_PRELOAD" says '^libm.so.6:.*libodesat-preload.so$' env LD_PRELOAD=libm.so.6 "$run" printenv LD_PRELOAD
check "launcher: passes a signal on" says 'ended with 7' signalled SIGUSR1 'trap "exit 7" USR1; echo; while :; do sleep 0.05; done'
check "launcher: dies as the program dies" says 'ended with -15' signalled SIGTERM 'echo; exec sleep 60'
check "launcher: takes the program with it" says 'ended with -9' timeout 20 bash -c "$(declare -f signalled); run='$run'; signalled SIGKILL 'echo; exec sleep 60'"
check "launcher: names a missing program" says 'no-such-program: No such file' exits 127 "$run" no-such-program
check "launcher: silent when it worked, through a script" stderr_is_empty "$run" sh -c "'$work/system-plain'; true"
check "launcher: --verbose proves it" says '^odesat: active: convex-convex' "$run" --verbose "$work/system-plain"
check "launcher: explains a static ODE" says 'never became active.*statically' "$run" "$work/static-ode"
if readelf -rW "$odes/recent/lib/libode.so" | grep dInitColliders >/dev/null; then
  check "launcher: explains no convex pairs" says 'was installed, but it met none of the pairs.*No geom came near' "$run" "$work/loader" --no-pairs "$odes/recent/lib/libode.so"
fi
check "launcher: silent about a static program that links odesat" stderr_is_empty "$run" "$work/all-static"
check "launcher: ODESAT_DISABLE gives stock" says '^stock stock stock$' env ODESAT_DISABLE=1 "$run" "$work/system-plain"
check "a process without ODE is untouched" stderr_is_empty env LD_PRELOAD="$build/lib/libodesat-preload.so" ODESAT_STATS=1 ODESAT_CACHE=bad ls

mkdir -p "$work/a b/bin" "$work/a b/lib"
cp "$run" "$work/a b/bin/" && cp "$build/lib/libodesat-preload.so" "$work/a b/lib/"
check "launcher: works from a path with a space" says "$ours" "$work/a b/bin/odesat-run" sh -c "sleep 0.2; exec '$work/system-plain'"

check "--compare feeds odesat" says "$ours" "$run" --compare "$work/system-plain"
check "--compare=stock feeds stock" says '^stock stock stock$' "$run" --compare=stock "$work/system-plain"
check "--compare counts every call" says '^odesat: compared 1803 calls' "$run" --compare "$work/system-plain"
check "--compare gives the hulls of a miss" says 'points1 = \{-1, -1, -1,  1, -1, -1' "$run" --compare "$work/single-plain"
