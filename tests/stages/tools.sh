# shellcheck shell=bash disable=SC2154
# The demos and tools, for what they report. No time is judged.
json_of() { "${@:2}" --json | python3 "$programs/check_json.py" "$1"; }
check "the example comes to rest" says '^500 kg, at rest at z = 0\.33' "$build/bin/odesat-example"
check "a fast hull passes through a thin wall" says '^without sweeps: starts 9\.89 m .* x = 30\.00' "$build/bin/odesat-bullet"
check "a sweep stops it" says '^with sweeps: .* x = 9\.89' "$build/bin/odesat-bullet"
check "the walker slides along the wall" says '^slides along the wall: x = +5\.00, y = +0\.69, z = 0\.91' "$build/bin/odesat-walker"
check "it lands at the top of the ramp" says '^lands: .* z = 1\.91, standing' "$build/bin/odesat-walker"
check "demos/run" says 'recycled [0-9.]+%' "$root/demos/run" --colliders libccd,odesat --bodies 30 --steps 200 pile
keeps_old_page() {
  echo old >"$work/kept.html"
  ! timeout --signal=INT 0.5 "$build/bin/odesat-ab" --steps 1000000 --html "$work/kept.html" pile && [[ $(<"$work/kept.html") == old ]]
}
check "odesat-ab: Ctrl-C leaves the old page" keeps_old_page
check "odesat-ab: every scene" json_of ab "$build/bin/odesat-ab" --bodies 24 --steps 150 --patience 0
for ground in trimesh heightfield; do
  check "odesat-ab: --ground $ground" json_of grounds "$build/bin/odesat-ab" --colliders odesat --ground $ground tower terrain
done
check "odesat-bench: terrain of every size" json_of terrain "$build/bin/odesat-bench" --rounds 1 terrain cylinders rays meshes
check "odesat-ab: names the valid scenes" says 'Valid: pile, junkyard' exits 2 "$build/bin/odesat-ab" heap
check "odesat-bench: every section" json_of bench "$build/bin/odesat-bench" --shapes rock,cube-complex --regimes near,deep --rounds 1

check "odesat-ab: an abort is a result" says 'native aborted in step [0-9]+: parallel edges' \
  env LD_PRELOAD="$(faulty_stock aborting)" "$build/bin/odesat-ab" --steps 50 coins
check "odesat-ab: failed runs and sleep" json_of outcomes "$build/bin/odesat-ab" --patience 0 tower
last_lines() { "$@" | tail -n 12; }
check "odesat-ab: the terminal ends with the summary" says '^Verdict\. [A-Z][a-z ]+: odesat collides [0-9.]+ times' \
  last_lines "$build/bin/odesat-ab" --steps 50 coins

demo=$root/demos/ode-demo
quietly "$demo" --list
check "demo_convex falls, breaks and settles" says '^frame 900: 90 convex hulls, mean height 0\.[0-3].*, spread [2-9]\..*, speed 0\.00' \
  "$demo" demo_convex --headless --frames 900
for name in demo_moving_convex demo_boxstack demo_heightfield; do
  check "$name" says '^odesat: [0-9]+ calls \([1-9][0-9]* convex-convex.* 0 calls refused' "$demo" $name --headless --frames 400 --keys vvvbvvvvv
done
check "demo_heightfield: hulls meet the field" says '^odesat: .* [1-9][0-9]* convex-heightfield' "$demo" demo_heightfield --headless --frames 400 --keys vvv
check "demo_trimesh" says '^odesat: .* [1-9][0-9]* box-trimesh.* 0 calls refused' "$demo" demo_trimesh --headless --frames 400 --keys bsbcb
check "demo_moving_trimesh: bunnies meet" says '^odesat: .* [1-9][0-9]* trimesh-trimesh.* 0 calls refused' \
  "$demo" demo_moving_trimesh --headless --frames 400 --keys mmbmm
check "demo_heightfield: a bunny meets the field" says '^odesat: .* [1-9][0-9]* trimesh-heightfield.* 0 calls refused' \
  "$demo" demo_heightfield --headless --frames 400 --keys mm
check "--stock runs without odesat" says '^frame 100: 2 convex' "$demo" demo_boxstack --stock --headless --frames 100 --keys vv
check "--compare takes in terrain" says 'convex-heightfield +[1-9]' "$demo" demo_heightfield --compare --headless --frames 300 --keys vvv
check "--compare judges normals" says '^  normals differ +[1-9][0-9]* +[1-9][0-9]* +0$' "$demo" demo_convex --compare --headless --frames 100
