# shellcheck shell=bash disable=SC2154
# Trimeshes on ODEs that keep them in other ways, and from a real client.
# Needs: python3-dartpy python3-numpy
build_ode gimpact 0.16.6 -DODE_WITH_GIMPACT=ON -DODE_WITH_OPCODE=OFF
build_ode narrow 0.16.2 -DODE_16BIT_INDICES=ON
has_extension() { grep -q "$2" "$odes/$1/lib/libode.so"; }
for variant in gimpact:ODE_EXT_gimpact narrow:ODE_OPC_16bit_indices; do
  check "${variant%:*}: ODE has ${variant#*:}" has_extension "${variant%:*}" "${variant#*:}"
  for topic in terrain terrain_queries solids_on_meshes two_meshes; do
    check "${variant%:*}: $topic" env CK_RUN_CASE=$topic LD_PRELOAD="$odes/${variant%:*}/lib/libode.so" "$build/bin/ode-tests"
  done
done

quietly cc "$programs/compared.c" -o "$work/compared" -L"$odes/gimpact/lib" "-Wl,-rpath,$odes/gimpact/lib" -lode -lm
on_gimpact() { "$build/bin/odesat-run" "$work/compared" solids 2>&1 | grep -c 'GIMPACT.*every triangle'; }
check "gimpact: the user is told once that meshes are scanned" says '^1$' on_gimpact

# Only the system's Python has DART's module.
run=$build/bin/odesat-run
client=(/usr/bin/python3 "$programs/mesh_client.py")
at_rest='^the top is at 4\.5, and the fastest part moves at 0\.000$'
check "DART: a stack of convex trimeshes stands" says "$at_rest" "$run" "${client[@]}" cubes
check "DART: they collide as hulls" says '5 found convex, 0 not; 5 calls as hulls' "$run" --stats "${client[@]}" cubes 1
check "DART: and stand if they are solid" says "$at_rest" "$run" --convex-meshes "${client[@]}" cubes
check "DART: a stack of concave trimeshes stands" says "$at_rest" "$run" "${client[@]}" stars
check "DART: they are served" says ' 1 box-trimesh, 4 trimesh-trimesh\), 20 contacts' "$run" --stats "${client[@]}" stars 1
check "DART: if nothing is served, the launcher says what collided" \
  says 'collided box-sphere, sphere-sphere\.$' "$run" "${client[@]}" balls 1
stays_active() { "$@" 2>&1 | awk '/^odesat: active/ { active = 1 } /never became active/ { denied = 1 } END { exit !active || denied }'; }
check "the launcher never takes back \"active\"" stays_active "$run" --verbose "${client[@]}" balls 1
