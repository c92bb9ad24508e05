# shellcheck shell=bash disable=SC2154
# Terrain on ODEs that keep their trimeshes in other ways.
build_ode gimpact 0.16.6 -DODE_WITH_GIMPACT=ON -DODE_WITH_OPCODE=OFF
build_ode narrow 0.16.2 -DODE_16BIT_INDICES=ON
has_extension() { grep -q "$2" "$work/$1/lib/libode.so"; }
for variant in gimpact:ODE_EXT_gimpact narrow:ODE_OPC_16bit_indices; do
  check "${variant%:*}: ODE has ${variant#*:}" has_extension "${variant%:*}" "${variant#*:}"
  suite "${variant%:*}: terrain" env CK_RUN_CASE=terrain LD_PRELOAD="$work/${variant%:*}/lib/libode.so" "$build/bin/ode-tests"
done
