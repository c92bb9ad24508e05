# shellcheck shell=bash disable=SC2154
# The patch series: builds each patched ODE, and runs ODE's own tests and a stack on it.
# Needs: patch
fingerprint() { (cd "$1" && find . -type f -print0 | sort -z | xargs -0 cksum | cksum); }

refuses_untouched() {
  local before
  before=$(fingerprint "$2")
  says "$1" exits 1 "$root/patches/apply" "$2" && [[ $(fingerprint "$2") == "$before" ]]
}

# One of ODE's tests wants the same contact twice, from the two triangles that a sphere touches at their shared edge.
misses_only_twins() {
  local output
  output=$("$1" 2>&1) || true
  echo "$output"
  grep -q '^FAILURE: 1 out of [0-9]* tests failed' <<<"$output" &&
    ! grep ' error: ' <<<"$output" | grep -qv 'test_collision_trimesh_sphere_exact: Expected 2 but was 1$'
}

for version in 0.16.2 0.16.6; do
  tree=$work/patched-$version
  rm -rf "$tree" && cp -Rp "$(ode_version $version)" "$tree"
  check "$version: the patches apply" "$root/patches/apply" "$tree"
  check "$version: a second time is refused" refuses_untouched 'already patched' "$tree"

  # One is static, as programs that vendor ODE have it, and the other is shared.
  shared=ON link=(-L"$tree-build" "-Wl,-rpath,$tree-build" -lode)
  [[ $version == 0.16.6 ]] || shared=OFF link=("$tree-build/libode.a" -lstdc++ -lpthread)
  cmake_build "$tree" "$tree-build" "${quick_ode[@]}" -DCMAKE_C_FLAGS=-O0 -DODE_WITH_ODESAT=ON -DBUILD_SHARED_LIBS=$shared \
    -DCMAKE_INSTALL_PREFIX="$tree-installed" -DCMAKE_INSTALL_LIBDIR=lib
  check "$version: ODE's own tests pass with the convex pairs" says '^Success: [0-9]+ tests passed' env ODESAT_PAIRS=convex "$tree-build/tests"
  check "$version: with all pairs, they miss only a twin contact" misses_only_twins "$tree-build/tests"
  quietly cc -I"$tree-build/include" -I"$tree/include" "$programs/stack.c" "${link[@]}" -lm -o "$tree-stack"
  check "$version: a stack stands, with no call" says '^odesat odesat odesat$' "$tree-stack"
  check "$version: odesat uses the getters" says 'arrays by getter' env ODESAT_VERBOSE=1 "$tree-stack"
  check "$version: ODESAT_DISABLE gives stock" says '^stock stock stock$' env ODESAT_DISABLE=1 "$tree-stack"
done
check "the ODE suite on a patched ODE, through its getters" \
  env CK_RUN_CASE=geoms LD_PRELOAD="$work/patched-0.16.6-build/libode.so" "$build/bin/ode-tests"

quietly cmake --install "$work/patched-0.16.2-build"
read -ra flags < <(PKG_CONFIG_PATH=$work/patched-0.16.2-installed/lib/pkgconfig pkg-config --static --cflags --libs ode)
quietly cc "$programs/stack.c" "${flags[@]}" -o "$work/by-ode-pc"
check "a patched static ODE links by its ode.pc" says '^odesat odesat odesat$' "$work/by-ode-pc"

rm -rf "$work/no-build-type"
quietly cmake -S "$work/patched-0.16.6" -B "$work/no-build-type" -DODE_WITH_ODESAT=ON -DODE_WITH_DEMOS=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
check "odesat is optimised even if ODE is not" says ' -O3 .*kernel\.c' grep odesat_scalar "$work/no-build-type/compile_commands.json"

tree=$work/unpatchable
rm -rf "$tree" && cp -R "$(ode_version 0.16.6)" "$tree"
sed -i 's/ODE_16BIT_INDICES/ODE_SHORT_INDICES/' "$tree/CMakeLists.txt"
check "a tree that the last patch does not fit is left untouched" refuses_untouched '0003.* does not fit' "$tree"
rm "$tree/CMakeLists.txt"
check "an ODE without CMake is sent to the list of files" refuses_untouched 'no CMake build.*plugin/embed' "$tree"
check "a folder that is not ODE is refused" refuses_untouched 'not an ODE source tree' "$programs"
