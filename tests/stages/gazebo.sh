# shellcheck shell=bash disable=SC2154
# Gazebo 11, whose ODE is a fork of one before 0.15. It comes from conda-forge, and takes 3 GB.
# Needs: iproute2
if ! command -v micromamba >/dev/null; then
  skip "Gazebo: micromamba is not installed"
  return 0
fi
prefix=$work/prefix
[[ -x $prefix/bin/gzserver ]] || quietly micromamba create -y -p "$prefix" --override-channels -c conda-forge gazebo=11.15.1

# These fail on any message, and so if a mesh has to be scanned.
for topic in terrain terrain_queries two_meshes rays_on_fields sweeps; do
  check "its ODE: $topic" env CK_RUN_CASE=$topic LD_PRELOAD="$prefix/lib/libgazebo_ode.so" "$build/bin/ode-tests"
done

# The server listens on a port, so it gets a network of its own. It hangs at exit, and is killed once it has stepped.
isolated=(unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' -)
if ! "${isolated[@]}" true 2>/dev/null; then
  skip "gzserver: this system gives it no network of its own"
  return 0
fi
python3 "$programs/gazebo_world.py" "$work"
{
  "${isolated[@]}" env -u DISPLAY HOME="$work" GAZEBO_MODEL_DATABASE_URI= GAZEBO_IP=127.0.0.1 IGN_IP=127.0.0.1 \
    GAZEBO_RESOURCE_PATH="$prefix/share/gazebo-11" "$build/bin/odesat-run" --report "$work/report.json" \
    timeout --signal=KILL 20 "$prefix/bin/gzserver" --iters 1000 "$work/parts.world" || true
} >"$work/log" 2>&1
for pair in trimesh-trimesh box-trimesh cylinder-trimesh; do
  check "gzserver: $pair is served" grep -qE "\"$pair\", \"group\": \"served\", \"calls\": [0-9]{3}" "$work/report.json"
done
check "gzserver: its solver is timed" grep -qE '"odesat_solver_ms": [1-9]' "$work/report.json"
check "gzserver: there is no warning" exits 1 grep 'odesat: warning' "$work/log"
