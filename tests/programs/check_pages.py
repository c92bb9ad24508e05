"""Tests of the pages, in Chromium: check_pages.py FOLDER [TEST]...

FOLDER has odesat-ab's ab.html, aborted.html and unavailable.html, and odesat-run's report.html and empty.html."""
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
PAGES = ["ab", "aborted", "unavailable", "report", "empty"]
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
            one("#time").send_keys(Keys.HOME, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
            view = every("#views canvas")[2]
            self.assertGreater(pixels_of_hue(view, "odesat"), 50, scene)
            self.assertEqual(len({on(plot, "it.innerHTML") for plot in every("#plots svg")}), 6, scene)
            if scene == "level":
                self.assertTrue(on(view, "playback.scene.relief.length > 0 && playback.meshes.some(mesh => mesh.isSmooth)"))

    def test_bodies_that_fall_through_are_no_win(self):
        load("ab", "tower")
        figures = rows("#figures")
        self.assertEqual(figures["outcome"], ["finished", "fell through", "finished"])
        self.assertEqual([cell == "–" for cell in figures["whole step, ms"]], [False, True, False])
        self.assertIn("bodies have fallen through", every(".labels")[1].text)
        self.assertEqual(len(every(".plot:first-child .curve.native.failed")), 1)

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

    def test_the_marker_is_tied_to_the_playback(self):
        def markers():
            return {float(line.get_attribute("x1")) for line in every(".marker")}

        (end,) = markers()
        one("#time").send_keys(Keys.HOME)
        (start,) = markers()
        one("svg", self.plot).click()
        (middle,) = markers()
        self.assertTrue(start < middle < end)
        self.assertRegex(one("#step").text, r"^step [789]\d of 200$")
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
        self.assertEqual([table.is_displayed() for table in every("table")], [False, False])


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
