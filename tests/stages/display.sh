# shellcheck shell=bash disable=SC2154
# What people look at: the page in Chromium, and a demo in a real window.
need chromium xvfb xauth x11-apps libgl-dev libglu1-mesa-dev libx11-dev libgl1-mesa-dri
quietly "$build/bin/odesat-ab" --bodies 12 --steps 100 --html "$work/page.html"
{ cat "$work/page.html" && echo '<script>' && cat "$programs/drive_page.js" && echo '</script>'; } >"$work/driven.html"
browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
  --disable-sync --user-data-dir="$(mktemp -d "$work/chromium.XXXXXX")")
((EUID != 0)) || browser+=(--no-sandbox)
title_of() { timeout 120 "${browser[@]}" --dump-dom "file://$1" | grep -o '<title>.*</title>'; }
is_self_contained() { ! grep -oE '(src|href)="[^d]|https?://' "$1"; }
check "the page's controls work" says 'verdict: works' title_of "$work/driven.html"
check "the page is self-contained" is_self_contained "$work/page.html"

# Succeeds once the screen holds a shaded picture, with the demo still running.
cat >"$work/watch.sh" <<'SCRIPT'
ODESAT_VERBOSE=1 "$1" demo_convex &
demo=$!
trap 'kill $demo' EXIT
for _ in $(seq 120); do
  sleep 1
  kill -0 $demo || exit 1
  shades=$(xwd -root -silent | od -An -v -tx4 -w4 | uniq | sort -u | wc -l)
  [ "$shades" -gt 2000 ] && sleep 3 && kill -0 $demo && exit 0
done
exit 1
SCRIPT
check "demo_convex draws in its window" says '^odesat: active' xvfb-run -a -s '-screen 0 1280x720x24' sh "$work/watch.sh" "$root/demos/ode-demo"
