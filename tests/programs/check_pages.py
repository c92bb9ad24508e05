"""Tests of the pages, in Chromium: check_pages.py FOLDER [TEST]...

FOLDER has the pages that tests/stages/display.sh makes."""
import os
import pathlib
import re
import shutil
import sys
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

FOLDER = pathlib.Path(sys.argv[1]).resolve()
PAGES = ["ab", "aborted", "unavailable", "stock-only", "report", "empty"]
SCENES = ["pile", "junkyard", "washer", "tower", "coins", "block", "fracture", "terrain", "level", "bin"]
browser = None


def setUpModule():
    global browser
    options = webdriver.ChromeOptions()
    for flag in "headless disable-gpu disable-quic disable-background-networking disable-component-update disable-sync".split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    unittest.addModuleCleanup(browser.quit)


def set_scheme(scheme):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})


def load(page, scene="", size=(1280, 800), scheme="light"):
    browser.get("about:blank")
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})
    set_scheme(scheme)
    browser.get(f"{(FOLDER / page).with_suffix('.html').as_uri()}#{scene}")


def every(selector, within=None):
    return (within or browser).find_elements("css selector", selector)


def one(selector, within=None):
    return every(selector, within)[0]


def button(text):
    return browser.find_element("xpath", f"//button[.='{text}']")


def on(element, expression):
    return browser.execute_script(f"const it = arguments[0]; return {expression}", element)


def ink(canvas):
    return hash(on(canvas, "it.toDataURL()"))


def rows(table):
    cells = on(one(table), "[...it.rows].map(row => [...row.cells].map(cell => cell.textContent))")
    return {row[0]: row[1:] for row in cells}


def pixels_of_hue(canvas, colour):
    """How many solid pixels have about the hue of a colour of the style sheet."""
    return browser.execute_script("""
        const [canvas, name] = arguments;
        const hue = ([r, g, b]) => [2 * r - g - b, Math.sqrt(3) * (g - b)];
        const [x, y] = hue(colourOf(name));
        const all = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        let count = 0;
        for (let i = 0; i < all.length; i += 4) {
          const [u, v] = hue(all.subarray(i, i + 3));
          count += all[i + 3] > 60 && Math.hypot(u, v) > 60 && u * x + v * y > 0.99 * Math.hypot(u, v) * Math.hypot(x, y);
        }
        return count;""", canvas, colour)


class Case(unittest.TestCase):
    def tearDown(self):
        self.assertEqual([line for line in browser.get_log("browser") if "getImageData" not in line["message"]], [])  # that is ours


class Layout(Case):
    def test_the_answer_is_on_the_first_screen(self):
        for page in PAGES:
            for size in (1280, 800), (390, 844):
                load(page, size=size)
                self.assertRegex(one("#verdict").text, r"^(Switch|Stay|Little|Undecided)[^:]*: \w")
                self.assertLess(on(one("#verdict"), "it.getBoundingClientRect().bottom"), size[1] / 2, page)
        load("ab")
        self.assertLess(on(one("#answer"), "it.getBoundingClientRect().bottom"), 800)

    def test_everything_fits_a_narrow_screen(self):
        for page in PAGES:
            load(page, size=(390, 844))
            on(one("body"), "it.querySelectorAll('details').forEach(details => details.open = true)")
            self.assertEqual(on(one("body"), "[...it.querySelectorAll('*')].filter(each => each.getBoundingClientRect().right > 390)"
                                             ".map(each => each.outerHTML.slice(0, 60))"), [], page)
            self.assertLessEqual(on(one("html"), "it.scrollWidth"), 390, page)

    def test_dark_mode_is_followed(self):
        for page in "ab", "report":
            load(page)
            light = ink(one("canvas"))
            self.assertEqual(one("body").value_of_css_property("background-color"), "rgba(255, 255, 255, 1)")
            set_scheme("dark")
            WebDriverWait(browser, 30).until(lambda _: ink(one("canvas")) != light)
            shade = {part: int(re.findall(r"\d+", one("body").value_of_css_property(part))[1]) for part in ("color", "background-color")}
            self.assertGreater(shade["color"], shade["background-color"] + 150)

    def test_tab_reaches_every_control(self):
        for page in "ab", "report":
            load(page)
            controls = set(every("a, button, input:enabled, canvas, svg, summary"))
            reached = set()
            for _ in range(len(controls)):
                ActionChains(browser, duration=0).send_keys(Keys.TAB).perform()
                reached.add(browser.switch_to.active_element)
            self.assertEqual(reached, controls)

    def test_nothing_is_fetched(self):
        for page in PAGES:
            self.assertNotRegex((FOLDER / f"{page}.html").read_text(encoding="utf-8"), r'(src|href)="[^d]|https?://|url\(')


class Scenes(Case):
    def test_the_summary_has_every_scene_and_collider(self):
        load("ab")
        answer = rows("#answer")
        self.assertEqual(list(answer)[1:], SCENES)
        self.assertTrue(all(re.fullmatch(r"[\d.]+×", answer[scene][0]) and answer[scene][-1].endswith(".") for scene in SCENES))
        self.assertEqual([item.text.split()[0] for item in every("#colliders li")], ["libccd", "native", "odesat"])

    def test_each_scene_is_drawn(self):
        load("ab")
        for scene in SCENES:
            one(f"#answer a[href='#{scene}']").send_keys(Keys.ENTER)
            WebDriverWait(browser, 30).until(lambda _, name=scene: one("#scenes [aria-pressed=true]").text == name)
            one("#time").send_keys(Keys.HOME, 12 * Keys.ARROW_RIGHT)
            view = every("#views canvas")[2]
            self.assertGreater(pixels_of_hue(view, "odesat"), 50, scene)
            self.assertEqual(len({on(plot, "it.innerHTML") for plot in every("#plots svg")}), 6, scene)
            if scene == "level":
                self.assertTrue(on(view, "playback.scene.relief.length > 0 && playback.meshes.some(mesh => mesh.isSmooth)"))

    def test_bodies_that_fall_through_are_no_win(self):
        load("ab", "tower")
        figures = rows("#figures")
        self.assertEqual(figures["outcome"], ["finished", "fell through", "finished"])
        self.assertEqual(figures["failed"], ["no" if figures["invalid contacts, dropped"][0] == "0" else "yes", "yes", "no"])
        self.assertEqual([cell == "–" for cell in figures["whole step, ms"]], [False, True, False])
        self.assertIn("bodies have fallen through", every(".labels")[1].text)
        self.assertEqual(len(every(".plot:first-child .curve.native.fallen")), 1)

    def test_sleepers_and_thinned_points_are_labelled(self):
        load("ab", "tower")
        self.assertRegex(every(".labels")[2].text, r"\d+ of \d+ asleep")
        load("ab", "block")
        one("#time").send_keys(Keys.HOME)
        self.assertRegex(every(".labels")[2].text, r"^400 of [\d,]+ contact points are drawn$")
        view = every("#views canvas")[2]
        self.assertGreater(pixels_of_hue(view, "contact"), 100)
        one("#contacts").send_keys(Keys.SPACE)
        self.assertEqual((every(".labels")[2].text, pixels_of_hue(view, "contact")), ("", 0))

    def test_the_view_turns_zooms_and_resets(self):
        load("ab", "coins")
        view = every("#views canvas")[2]
        seen = [ink(view)]
        for keys in Keys.ARROW_LEFT, "+", Keys.SHIFT + Keys.ARROW_UP:
            view.send_keys(keys)
            seen.append(ink(view))
        button("Zoom out").click()
        self.assertEqual(len({*seen, ink(view)}), 5)
        button("Reset view").click()
        self.assertEqual(ink(view), seen[0])

    def test_it_plays(self):
        load("ab", "coins")
        last = one("#step").text
        button("Play").send_keys(Keys.ENTER)
        WebDriverWait(browser, 30).until(lambda _: one("#step").text != last)
        button("Pause").click()

    def test_the_culling_view(self):
        load("ab")
        left = []
        for pair in "round", "skinny":
            button(f"A {pair} pair").send_keys(Keys.ENTER)
            left.append(int(re.search(r"and ([\d,]+) of", one("#culled").text)[1].replace(",", "")))
            view = every("#culling canvas")[1]
            self.assertEqual([pixels_of_hue(view, name) > 0 for name in ("kept", "libccd", "native", "odesat")], [True] + [False] * 3)
        self.assertLess(left[0], left[1])
        before = ink(view)
        one("#overlap").send_keys(Keys.END)
        self.assertNotEqual(ink(view), before)
        zoom_in, _, reset = every("#culling-camera button")
        before = ink(view)
        zoom_in.click()
        self.assertNotEqual(ink(view), before)
        reset.click()
        self.assertEqual(ink(view), before)

    def test_on_a_narrow_screen_the_controls_stay_with_each_view(self):
        load("ab", "coins", size=(390, 844))
        for views, controls in ("#views", "#film-controls"), ("#culling", "#culling-controls"):
            for canvas in every(f"{views} canvas"):
                on(canvas, "it.scrollIntoView()")
                view, box = (on(each, "it.getBoundingClientRect()") for each in (canvas, one(controls)))
                self.assertTrue(view["bottom"] <= box["top"] + 1 and box["bottom"] <= 845, (view, box))

    def test_a_coin_is_painted_after_those_under_it_from_any_low_angle(self):
        """The stack is staggered, so that the centres are in no order."""
        load("ab", "coins")
        orders = browser.execute_script("""
            const orders = new Set();
            for (const pitch of [0.02, 0.1, -0.05])
              for (let yaw = 0; yaw < 6; yaw++) {
                const project = new Camera(yaw, pitch, () => {}).projection(document.querySelector('canvas'), 0, 3);
                const coins = [3, 0, 4, 1, 2].map(level => ({level, ...projectBody(wheelMesh(1, 0.1).points,
                    point => project(addScaled(point, [0.2 * Math.sin(2 * level), 0.2 * Math.cos(5 * level), 0.099 * level], 1)))}));
                orders.add(`${Math.sign(pitch)}: ${inPaintersOrder(coins).map(coin => coin.level).join('')}`);
              }
            return [...orders];""")
        self.assertEqual(orders, ["1: 01234", "-1: 43210"])


class Plots(Case):
    def setUp(self):
        load("ab", "junkyard")
        self.plot = one(".plot")

    def ticks(self, kind, plot=None):
        return [float(text.replace(",", "")) for text in on(plot or self.plot, f"[...it.querySelectorAll('.{kind}')].map(t => t.textContent)")]

    def test_axes_are_round_and_hold_the_whole_curve(self):
        for plot in every(".plot"):
            for _ in "either scale", "the other":
                one("input", plot).click()
                steps, values = self.ticks("step", plot), self.ticks("value", plot)
                self.assertEqual(steps, [0, 50, 100, 150, 200])
                if one("input", plot).is_selected():
                    self.assertEqual({round(b / a) for a, b in zip(values, values[1:])}, {10})
                else:
                    self.assertRegex(f"{values[1]:.6e}", r"^[125]\.0+e")
                top = min(float(rule.get_attribute("y1")) for rule in every(".rule", plot))
                for curve in every(".curve", plot):
                    self.assertGreaterEqual(on(curve, "it.getBBox().y"), top - 0.1)

    def test_the_readout_follows_the_pointer(self):
        svg = one("svg", self.plot)
        on(svg, "it.scrollIntoView()")
        ActionChains(browser).move_to_element(svg).perform()
        found = re.fullmatch(r"step (\d+): libccd [\d.]+ ms native [\d.]+ ms odesat [\d.]+ ms", one("output", self.plot).text.strip())
        self.assertTrue(70 < int(found[1]) < 110)

    def test_each_readout_and_peak_is_that_of_its_series(self):
        for page, name, steps in ("ab", "fracture", range(1, 14)), ("long", "coins", (1, 2, 3, 36, 37, 2100)):
            load(page, name)
            scene = browser.execute_script("return playback.scene")
            series = {run["collider"]: each["series"] for run, each in zip(scene["runs"], scene["recordings"])}
            for step in steps:
                browser.execute_script("playback.seek(arguments[0])", step)
                for column, text in enumerate(on(one("#plots"), "[...it.querySelectorAll('output')].map(each => each.textContent)"), 1):
                    for collider, table in series.items():
                        row = table[(step - 1) // scene["stride"]]
                        self.assertRegex(text.replace(",", ""), f"^steps? {row[0]}[ :]")
                        shown = re.search(rf"{collider} (not sampled|[\d.]+)", text.replace(",", ""))[1]
                        self.assertEqual(None if shown == "not sampled" else float(shown), row[column], text)
            for column, peaks in enumerate(every(".peaks"), 1):
                for collider, table in series.items():
                    row = max((row for row in table if row[column] is not None), key=lambda row, at=column: row[at])
                    found = re.search(rf"{collider} ([\d.]+)[ a-z/]* at steps? (\d+)", on(peaks, "it.textContent").replace(",", ""))
                    self.assertEqual((float(found[1]), int(found[2])), (row[column], row[0]))

    def test_every_step_is_reached_by_click_by_key_and_by_tap(self):
        load("ab", "fracture")
        svg = one("svg", one(".plot"))
        on(svg, "it.scrollIntoView({block: 'center'})")
        offset = on(svg, "plots[0].xOf(6) - it.clientWidth / 2")
        ActionChains(browser).move_to_element_with_offset(svg, round(offset), 0).click().perform()
        seen = [one("#step").text]
        for act in (lambda: svg.send_keys(Keys.ARROW_RIGHT), lambda: one("#time").send_keys(Keys.ARROW_RIGHT),
                    one("#forward").click, one("#back").click):
            act()
            seen.append(one("#step").text)
        self.assertEqual([int(text.split()[1]) for text in seen], [6, 7, 8, 9, 8])
        self.assertEqual(["pictured at 6" in text for text in seen], [False, True, True, False, True])

    def test_the_marker_is_tied_to_the_playback(self):
        def markers():
            return {float(line.get_attribute("x1")) for line in every(".marker")}

        (end,) = markers()
        one("#time").send_keys(Keys.HOME)
        (start,) = markers()
        one("svg", self.plot).click()
        (middle,) = markers()
        self.assertTrue(start < middle < end)
        self.assertRegex(one("#step").text, r"^step [789]\d of 200")
        one("svg", self.plot).send_keys(Keys.ARROW_RIGHT)
        self.assertGreater(min(markers()), middle)

    def test_a_line_can_be_hidden(self):
        one("#legend [name=native]").send_keys(Keys.SPACE)
        self.assertEqual([len(every(f".curve.{name}")) for name in ("libccd", "native", "odesat")], [6, 0, 6])


class FailedColliders(Case):
    def test_an_abort(self):
        load("aborted")
        self.assertRegex(rows("#answer")["coins"][-1], r"native aborted in step \d+: parallel edges <b>&</script>")
        self.assertRegex(one("#verdict").text, r"native (failed )?1\b.*, odesat none")
        figures = rows("#figures")
        self.assertEqual((figures["outcome"][1], figures["whole step, ms"][1]), ("aborted", "–"))
        self.assertIn("aborted in step", every(".labels")[1].text)

    def test_an_unavailable_one(self):
        load("unavailable")
        self.assertIn("against native", one("#answer caption").text)
        self.assertEqual({cells[0] for cells in rows("#figures").values()}, {"libccd", "unavailable", "–"})
        self.assertIn("unavailable in this build", one(".labels").text)
        self.assertFalse(one("#legend [name=libccd]").is_enabled())

    def test_a_page_with_nothing_to_compare_has_no_ratios(self):
        for page in "stock-only", "long":
            load(page)
            self.assertEqual((every("#answer"), len(every("#outcomes li"))), ([], 1))
            self.assertNotIn("odesat against", one("body").text)


class Report(Case):
    def test_each_worst_pair_is_drawn_with_both_answers(self):
        load("report")
        kinds = [name for name, cells in rows("#disagreements").items() if cells[0] not in ("0", "calls")]
        self.assertEqual([one("h3", case).text.split(":")[0] for case in every(".case")], kinds)
        self.assertGreaterEqual(len(kinds), 4)
        for case in every(".case"):
            for side, canvas, caption in zip(("odesat", "stock"), every("canvas", case), every("figcaption", case)):
                self.assertGreater(pixels_of_hue(canvas, side), 500)
                self.assertEqual(pixels_of_hue(canvas, "contact") > 0, "normal (" in caption.text)

    def test_both_hits_of_a_far_ray_are_in_the_picture_with_its_direction(self):
        load("far-rays")
        case = next(case for case in every(".case") if one("h3", case).text.startswith("depths differ"))
        worst = browser.execute_script("return data.disagreements.find(kind => kind.kind === 'depth').worst")
        self.assertGreater(worst["stock"]["contacts"][0]["depth"] - worst["odesat"]["contacts"][0]["depth"], 5)
        self.assertEqual(worst["better"], "odesat")
        self.assertEqual(worst["drawing"]["axes"][2], [0, 1, 0])
        (start, end), = worst["drawing"]["shapes"][0]
        self.assertLess(end[0], start[0])
        for side, canvas in zip(("odesat", "stock"), every("canvas", case)):
            self.assertGreater(min(pixels_of_hue(canvas, "contact"), pixels_of_hue(canvas, side)), 50)

    def test_a_vast_floor_is_cut_to_the_picture(self):
        load("floor")
        for kind in browser.execute_script("return data.disagreements.filter(kind => kind.worst)"):
            parts = [abs(part) for polygon in kind["worst"]["drawing"]["shapes"][1] for corner in polygon for part in corner]
            self.assertAlmostEqual(max(parts), 1.6, places=3)

    def test_the_columns_are_the_terminals_and_there_is_a_date(self):
        load("report")
        self.assertEqual(rows("#profile")["pairs"][1:3], ["odesat, ms", "stock, ms"])
        self.assertEqual(rows("#shares")[""], ["odesat", "stock"])
        self.assertRegex(one("#made").text, r"^Made on 2\d{3}-\d\d-\d\d at")

    def test_the_profile_has_both_groups(self):
        load("report")
        profile = rows("#profile")
        self.assertEqual([profile[name][0] for name in ("convex-convex", "trimesh-trimesh", "left to ODE")], ["2,000"] * 3)

    def test_the_command_stays_text(self):
        load("report")
        self.assertIn("'</script><img src=x onerror=alert(1)><!--'", one("#command").text)
        self.assertEqual(every("img"), [])

    def test_a_run_without_collisions_shows_no_tables(self):
        load("empty")
        self.assertEqual([table.is_displayed() for table in every("table")], [False] * 3)
        self.assertIn("linked statically; then link", one("#verdict").text)


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
