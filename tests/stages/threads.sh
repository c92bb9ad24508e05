# shellcheck shell=bash disable=SC2154
# The tests in which threads run at once, under ThreadSanitizer. Each has "thread" in its name.
quietly cmake -S "$root" -B "$build/threads" --preset threads
quietly cmake --build "$build/threads" --parallel "$jobs" --target ode-tests

# Older ThreadSanitizers cannot run with a newer kernel's address randomisation.
check "the tests with threads" env ODESAT_TEST_NAME=thread TSAN_OPTIONS=halt_on_error=1 setarch -R "$build/threads/bin/ode-tests"
