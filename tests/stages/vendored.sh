# shellcheck shell=bash disable=SC2154
# Projects with a copy of ODE and a build of their own: the plain list of files, and the patch route under CMake 4.
# Needs: clang patch
embed=("$root"/plugin/embed/*.c)
expected="^$(result_of_scenes)$"
case $(uname -m) in
x86_64) best=$(grep -q avx2 /proc/cpuinfo && echo avx2 || echo sse2) ;;
aarch64) best=neon ;;
*) best=scalar ;;
esac

# The second line has flags that would change the bits, were they not undone. Both compile at once, to save time.
quietly cc -c -DINSTALL -I"$root/plugin/include" "$programs/scenes.c" -o "$work/scenes.o"
rm -f "$work"/listed-*
cc "$work/scenes.o" "${embed[@]}" -o "$work/listed-plain" -lode -lm &
mkdir -p "$work/objects" && (cd "$work/objects" && cc -c -std=c99 -Os -ffast-math -march=native "${embed[@]}") &&
  cc "$work/scenes.o" "$work"/objects/*.o -o "$work/listed-fast-math" -lode -lm
wait
for kind in plain fast-math; do
  check "a $kind cc line gives the same bits" says "$expected" "$work/listed-$kind"
  check "a $kind cc line gives $best" says "precision, $best," env ODESAT_VERBOSE=1 "$work/listed-$kind"
done
quietly clang "$work/scenes.o" "${embed[@]}" -o "$work/listed-clang" -lode -lm
check "a plain clang line gives the same bits" says "$expected" "$work/listed-clang"
check "no two files of the list share a static variable" cc -fsyntax-only -Wall -Wextra -Wredundant-decls -Werror "${embed[0]%/*}/odesat.c"

cmake4=$work/cmake4/bin/cmake
if cmake --version | grep -q 'version [4-9]'; then
  cmake4=cmake
elif [[ ! -x $cmake4 ]] && command -v micromamba >/dev/null; then
  quietly micromamba create --yes --prefix "$work/cmake4" --channel conda-forge 'cmake>=4'
fi
for version in 0.16.2 0.16.6; do
  if ! command -v "$cmake4" >/dev/null; then
    skip "$version under CMake 4, which needs that or micromamba"
    continue
  fi
  tree=$work/for-cmake4
  rm -rf "$tree" && cp -Rp "$(ode_version $version)" "$tree" && quietly "$root/patches/apply" "$tree"
  check "$version: CMake 4 accepts the patched tree" "$cmake4" -S "$tree" -B "$tree/ode-build" -DODE_WITH_ODESAT=ON -DODE_WITH_DEMOS=OFF
done
