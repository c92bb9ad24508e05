# shellcheck shell=bash disable=SC2154
# Windows: ODE and odesat cross-built with MinGW-w64, and run under Wine by each route.
# Needs on x86_64: g++-mingw-w64-x86-64-win32 wine64 patch
if [[ $(uname -m) != x86_64 ]]; then
  skip "Wine needs x86-64"
  return 0
fi
mingw=x86_64-w64-mingw32
for_windows=(-DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_C_COMPILER=$mingw-gcc-win32" "-DCMAKE_CXX_COMPILER=$mingw-g++-win32")
windows=$work/windows
wine_folder=$(dirname "$(dpkg -L wine64 | grep -m 1 '/wine64$')")
rm -rf "$windows" && mkdir -p "$windows/programs"

# wine PROGRAM [ARGUMENT]...: it finds only the DLLs beside it.
wine() { WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' "$wine_folder/wine64" "$windows/programs/$1" "${@:2}" 2>&1 | tr -d '\r'; }

# compile_for_windows OUTPUT [ARGUMENT]...
compile_for_windows() {
  quietly "$mingw-gcc-win32" -I"$odes/windows-ode/include" -I"$windows/odesat/include" "$programs/scenes.c" "${@:2}" \
    -L"$odes/windows-ode/lib" -lode_double -o "$windows/programs/$1"
}

# These ODEs are not optimised, so their solver would call MinGW's sqrt, which rounds twice. This one is as on Linux.
quietly "$mingw-gcc-win32" -O1 -fno-math-errno -c -x c - -o "$work/sqrt.obj" <<<'double sqrt(double x) { return __builtin_sqrt(x); }'
build_ode windows-ode 0.16.6 "${for_windows[@]}" -DCMAKE_SHARED_LINKER_FLAGS="-static '$work/sqrt.obj'"
cmake_build "$root" "$work/windows-build" "${for_windows[@]}" -DCMAKE_PREFIX_PATH="$odes/windows-ode" -DODESAT_STRICT=ON
quietly cmake --install "$work/windows-build" --prefix "$windows/odesat"
cp "$odes/windows-ode/bin/libode_double.dll" "$windows/odesat/bin/odesat.dll" "$windows/programs/"

compile_for_windows plain.exe
compile_for_windows shared.exe -DINSTALL "$windows/odesat/lib/libodesat.dll.a"
compile_for_windows static.exe -DINSTALL "$windows/odesat/lib/libodesat.a"
# As with MSVC, this import library comes from the .def file alone.
quietly "$mingw-dlltool" --input-def "$windows/odesat/lib/odesat.def" --dllname odesat.dll --output-lib "$windows/odesat.lib"
compile_for_windows from-def.exe -DINSTALL "$windows/odesat.lib"

expected="^$(result_of_scenes)$"
no_leak='^a thread holds [1-9][0-9]{2,} bytes, and 100 ended threads left 0$'
check "left alone, the program gets stock" says '^odesat did not answer$' exits 1 wine plain.exe threads
for route in shared static from-def; do
  check "$route: the same bits as on Linux" says "$expected" wine $route.exe
  check "$route: ended threads leave nothing" says "$no_leak" wine $route.exe threads
done
for simd in scalar sse2; do
  with_simd() { ODESAT_SIMD=$simd wine shared.exe; }
  check "$simd gives the same bits" says "$expected" with_simd
done

check "the plain list of files compiles" "$mingw-gcc-win32" -fsyntax-only -Wall -Werror -I"$odes/windows-ode/include" "$root"/plugin/embed/*.c

cp -Rp "$(ode_version 0.16.6)" "$windows/patched"
quietly "$root/patches/apply" "$windows/patched"
cmake_build "$windows/patched" "$windows/patched-build" "${for_windows[@]}" "${quick_ode[@]}" -DODE_WITH_ODESAT=ON \
  -DCMAKE_C_FLAGS=-O0  -DODE_WITH_TESTS=OFF -DCMAKE_SHARED_LINKER_FLAGS="'$work/sqrt.obj'"
rm "$windows/programs/odesat.dll" && cp "$windows/patched-build/libode_double.dll" "$windows/programs/"
check "a patched DLL under an unmodified program: the same bits" says "$expected" wine plain.exe
check "a patched DLL: ended threads leave nothing" says "$no_leak" wine plain.exe threads
check "a patched DLL exports odesat's functions" says ' odesat_cast$' "$mingw-objdump" -p "$windows/programs/libode_double.dll"
WINEPREFIX=$work/wine "$wine_folder/wineserver" -k || true
