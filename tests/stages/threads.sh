# shellcheck shell=bash disable=SC2154
# The tests that start threads, under ThreadSanitizer.
quietly cmake -S "$root" -B "$build/threads" --preset threads
quietly cmake --build "$build/threads" --parallel "$jobs" --target ode-tests

# Older ThreadSanitizers cannot run with a newer kernel's address randomisation.
for topic in threads terrain terrain_queries solids_on_meshes convex_meshes two_meshes; do
  check "$topic" env CK_RUN_CASE=$topic TSAN_OPTIONS=halt_on_error=1 setarch -R "$build/threads/bin/ode-tests"
done
