# shellcheck shell=bash disable=SC2154
# What people look at: the pages in Chromium, and a demo in a real window.
# Needs: chromium chromium-driver python3-selenium xvfb xauth x11-apps libgl-dev libglu1-mesa-dev libx11-dev libgl1-mesa-dri
pages=$work/pages
mkdir -p "$pages"
ab=("$build/bin/odesat-ab" --patience 0 --steps 200)
quietly "${ab[@]}" --bodies 64 --html "$pages/ab.html"
quietly env LD_PRELOAD="$(faulty_stock aborting)" "${ab[@]}" --html "$pages/aborted.html" coins
quietly env LD_PRELOAD="$(faulty_stock no-libccd)" "${ab[@]}" --html "$pages/unavailable.html" coins
quietly "${ab[@]}" --colliders libccd,native --html "$pages/stock-only.html" fracture
quietly "${ab[@]}" --colliders odesat --steps 2100 --bodies 10 --html "$pages/long.html" coins
quietly cc "$programs/compared.c" -o "$work/compared" -lode -lm
quietly "$build/bin/odesat-run" --report "$pages/report.html" "$work/compared" hulls partners meshes spheres level \
  '</script><img src=x onerror=alert(1)><!--'
for job in floor far-rays; do quietly "$build/bin/odesat-run" --report "$pages/$job.html" "$work/compared" $job; done
quietly "$build/bin/odesat-run" --report "$pages/empty.html" true
for part in Layout Scenes Plots FailedColliders Report; do
  check "the pages: ${part,}" /usr/bin/python3 "$programs/check_pages.py" "$pages" $part # only the system's Python has Selenium
done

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
