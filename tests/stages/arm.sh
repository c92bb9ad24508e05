# shellcheck shell=bash disable=SC2154
# The geometry with NEON, cross-compiled and emulated, against Debian's arm64 Qhull.
# Needs on x86_64: gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
if [[ $(uname -m) != x86_64 ]] || ! grep -q '^ID=debian' /etc/os-release; then
  skip "NEON under qemu needs Debian on x86-64"
  return 0
fi
sysroot=$work/arm64/root
if [[ ! -d $sysroot ]]; then
  mkdir -p "$work/arm64"
  echo "deb [arch=arm64] $(ode_origin) main" >"$work/arm64/sources.list"
  arm_apt=(private_apt "$work/arm64" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null)
  quietly "${arm_apt[@]}" update
  quietly "${arm_apt[@]}" download libqhull-dev check libsubunit-dev
  for package in "$work"/arm64/*.deb; do dpkg-deb -x "$package" "$sysroot"; done
  find "$sysroot" -name '*.so' -delete # the static libraries need nothing more
fi
cmake_build "$root" "$build/arm" --preset arm -DCMAKE_FIND_ROOT_PATH="$sysroot"

x86_hash=$(CK_RUN_CASE=backends "$build/bin/geometry-tests" | grep -o 'result hash [0-9a-f]*')
check "NEON gives the same bits as x86" says "^$x86_hash from neon" env CK_RUN_CASE=backends qemu-aarch64 -cpu cortex-a72 "$build/arm/bin/geometry-tests"
# These would take a quarter of an hour here, and the hash shows that their kernels give the same bits.
export ODESAT_TEST_SPARSE=1
check "the geometry with NEON" ctest_in "$build/arm" -R '^geometry' -E '\.(rounds|terrain|terrain_sides|spheres_on_meshes|rays_on_fields|two_meshes|distances|backends)$'
