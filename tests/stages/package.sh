# shellcheck shell=bash disable=SC2154
# The .deb, and an outside program built three ways.
# Needs: dpkg-dev file git
ours='^odesat odesat odesat$'
unpacked=$work/unpacked
rm -rf "$unpacked" "$work/deb" "$work/outside-package"
quietly cpack --config "$build/CPackConfig.cmake" -B "$work/deb"
quietly dpkg-deb -x "$work"/deb/*.deb "$unpacked"
libraries=$(dirname "$(find "$unpacked" -name libodesat.a)")

check "the shared library is versioned" says 'SONAME.*libodesat\.so\.0' readelf -d "$libraries/libodesat.so"
has_no_qhull() { dpkg-deb -f "$work"/deb/*.deb Depends >"$work/depends" && ! grep -i qhull "$work/depends" "$libraries"/{pkgconfig,cmake/odesat}/*; }
check "the package does not need Qhull" has_no_qhull
check "the package depends on ODE" says 'libode' dpkg-deb -f "$work"/deb/*.deb Depends
for tool in odesat-run odesat-ab odesat-bench; do check "$tool is packaged" says "^$tool [0-9]" "$unpacked/usr/bin/$tool" --version; done

quietly cc "$programs/stack.c" -o "$work/plain" -lode -lm
check "the installed launcher finds its library" says "$ours" "$unpacked/usr/bin/odesat-run" "$work/plain"

cmake_build "$programs/outside" "$work/outside-package" -DCMAKE_PREFIX_PATH="$unpacked/usr"
check "find_package, shared" says "$ours" "$work/outside-package/shared"
check "find_package, static" says "$ours" "$work/outside-package/static"

read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs odesat)
quietly cc -DINSTALL "$programs/stack.c" "${flags[@]}" -lm -o "$work/outside-pkg-config"
check "pkg-config" says "$ours" env LD_LIBRARY_PATH="$libraries" "$work/outside-pkg-config"

# A repository of the files as they are now, whether or not this is a checkout.
repository=$work/repository
rm -rf "$repository" "$work/outside-fetch" && mkdir "$repository"
cp -R "$root"/{CMakeLists.txt,LICENSE,README.md,plugin,docs} "$repository"
quietly git -C "$repository" init -b main
quietly git -C "$repository" add .
quietly git -C "$repository" -c user.name=test -c user.email=test@example.invalid commit -m test
cmake_build "$programs/outside" "$work/outside-fetch" -DODESAT_URL="file://$repository" -DCMAKE_BUILD_TYPE=Debug -DBUILD_SHARED_LIBS=OFF
check "FetchContent" says "$ours" "$work/outside-fetch/shared"
dynamic_files() { find "$work/outside-fetch" -name 'libodesat*.so*' -o -name odesat-run -type f | wc -l; }
check "a parent with BUILD_SHARED_LIBS=OFF gets only the static library" says '^0$' dynamic_files
cmake_build "$programs/outside" "$work/outside-fetch" -UBUILD_SHARED_LIBS
check "any other parent gets the shared one" says 'libodesat\.so' readelf -d "$work/outside-fetch/shared"
check "FetchContent, shared" says "$ours" "$work/outside-fetch/shared"

# An ODE that only its CMake package describes, and then one that needs a flag from its ode.pc.
build_recent_ode
rm -rf "$work"/{described,outside-described,outside-flags} && cp -R "$odes/recent" "$work/described"
mv "$work/described/lib/pkgconfig" "$work/described/lib/hidden"
cmake_build "$programs/outside" "$work/outside-described" -DCMAKE_PREFIX_PATH="$unpacked/usr;$work/described"
check "ODE's CMake package is used" says '^ODE_DIR:PATH=.*/described/' grep ^ODE_DIR "$work/outside-described/CMakeCache.txt"
check "and the program works with it" says "$ours" "$work/outside-described/static"
rm -r "$work/described/lib/cmake"
sed -i 's/^Cflags:.*/& -DFROM_ODE_PC/' "$work/described/lib/hidden/ode.pc"
quietly env PKG_CONFIG_PATH="$work/described/lib/hidden" cmake -S "$root" -B "$work/outside-flags" -DODESAT_BUILD_TOOLS=OFF
check "the flags of ode.pc are kept" says 'described.* -DFROM_ODE_PC .*linked\.c' grep linked.c "$work/outside-flags/compile_commands.json"
