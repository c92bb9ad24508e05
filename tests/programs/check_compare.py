"""Tests of odesat-run --compare and --report: check_compare.py LAUNCHER PROGRAM CRASHING_STOCK [TEST]...

PROGRAM is built from compared.c, as are PROGRAM-linked and PROGRAM-static. CRASHING_STOCK is a library whose convex-convex routine aborts."""
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest

LAUNCHER, PROGRAM, CRASHING_STOCK = sys.argv[1:4]
CALLS = 2000


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.file = self.folder / "report.json"

    def launch(self, *arguments, **variables):
        ended = subprocess.run([LAUNCHER, *arguments], env={**os.environ, **variables}, capture_output=True, timeout=120)
        self.assertEqual(ended.stdout, b"")
        self.status, self.text = ended.returncode, ended.stderr.decode(errors="replace")

    def read_report(self):
        """The terminal ends with the same verdict."""
        report = json.loads(self.file.read_text(encoding="utf-8"))
        self.assertEqual(" ".join(self.text.split("Verdict. ")[-1].split()), report["verdict"])
        self.pairs = {(pair["group"], pair["pair"]): pair["calls"] for pair in report["pairs"]}
        self.found = {kind["kind"]: kind for kind in report["disagreements"] if kind["calls"]}
        return report

    def compare(self, *jobs, options=(), **variables):
        self.launch("--report", self.file, *options, PROGRAM, *jobs, **variables)
        return self.read_report()


class Profile(Case):
    def test_each_pair_of_classes_is_counted_once_in_its_group(self):
        for options in [], ["--convex-meshes"], ["--compare=stock"]:
            report = self.compare("hulls", "spheres", "meshes", "open-meshes", options=options)
            self.assertEqual(self.pairs, {("served", "convex-convex"): CALLS, ("served", "trimesh-trimesh"): 2 * CALLS,
                                          ("left", "sphere-sphere"): CALLS})
            self.assertEqual(report["fed_by"], "stock" if "--compare=stock" in options else "odesat")
            self.assertEqual(report["convex_meshes"], "--convex-meshes" in options)
            self.assertRegex(self.text, r"left to ODE +2000 +- .*\n +sphere-sphere +2000 ")

    def test_the_times_add_up(self):
        report = self.compare("hulls", "spheres", "meshes")
        served, meshes, left = report["pairs"]
        self.assertIsNone(left["odesat_ms"])
        for key, parts in {"stock_ms": (served["stock_ms"], meshes["stock_ms"]),
                           "odesat_ms": (served["odesat_ms"], meshes["odesat_ms"]),
                           "convex_meshes_ms": (served["odesat_ms"], meshes["odesat_ms"])}.items():
            self.assertGreater(min(parts), 0)
            self.assertAlmostEqual(report[key] / (sum(parts) + left["stock_ms"]), 1, places=4)

    def test_the_solver_and_the_rest_of_the_program_have_their_shares(self):
        report = self.compare("hulls", "steps")
        self.assertEqual(self.status, 0)
        for side in "odesat", "stock":
            self.assertGreater(report[f"{side}_program_ms"], report[f"{side}_ms"] + report[f"{side}_solver_ms"])
            self.assertAlmostEqual(report[f"{side}_solver_ms"] / report["odesat_solver_ms"],
                                   report[f"{side}_contacts"] / report["odesat_contacts"], places=4)
        self.assertRegex(report["verdict"], r"a step is about .* and the solver \d+%\. odesat gives \d+ contacts")
        self.launch(PROGRAM, "hulls", "steps")
        self.assertEqual((self.status, self.text), (0, ""))

    def test_calls_that_stock_aborts_are_not_timed(self):
        report = self.compare("level")
        self.assertEqual((report["calls"], report["stock_ms"], report["odesat_ms"]), (10, 0, 0))

    def test_every_partner_has_a_row(self):
        self.compare("partners")
        names = "box plane sphere capsule cylinder ray heightfield".split()
        self.assertEqual(self.pairs, {("served", f"convex-{name}"): 200 for name in names})

    def test_odes_own_solids_have_rows_too(self):
        self.compare("solids", "rays")
        solids = {("served", f"{first}-{second}"): 200
                  for first in ("box", "capsule", "cylinder") for second in ("trimesh", "heightfield", "cylinder")}
        self.assertEqual(self.pairs, {**solids, ("served", "ray-heightfield"): CALLS})
        self.compare("solids", "rays", ODESAT_PAIRS="convex")
        self.assertNotIn("served", {group for group, _ in self.pairs})

    def test_a_program_without_served_pairs_is_told_to_stay(self):
        self.assertEqual(self.compare("spheres")["decision"], "stay")

    def test_a_call_from_a_callback_is_part_of_the_outer_one(self):
        self.compare("callback")
        self.assertEqual(self.pairs, {("served", "convex-trimesh"): 10})

    def test_meshes_that_have_no_tree(self):
        """Stock would crash on them, so they are not compared."""
        self.compare("tiny-meshes", "spheres")
        self.assertEqual((self.status, self.pairs), (0, {("left", "sphere-sphere"): CALLS}))

    def test_the_processes_of_a_script_share_one_report(self):
        self.launch("--report", self.file, "sh", "-c", '"$0" hulls & "$0" hulls; wait', PROGRAM)
        self.assertEqual(self.read_report()["calls"], 2 * CALLS)
        self.assertEqual(self.text.count("Verdict."), 1)

    def test_without_the_launcher_a_process_reports_for_itself(self):
        library = pathlib.Path(LAUNCHER).parent.parent / "lib" / "libodesat-preload.so"
        variables = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": str(library.parent), "ODESAT_COMPARE": "odesat"}
        ended = subprocess.run([PROGRAM, "hulls"], env=variables, capture_output=True, text=True, check=True)
        self.assertRegex(ended.stderr, r"(?s)^odesat: compared 2000 calls.*\nVerdict\. ")


class Accuracy(Case):
    def test_differences_within_the_slack_are_no_disagreement(self):
        report = self.compare("sway")
        self.assertGreater(report["within_slack"], 0)
        self.assertEqual(self.found, {})
        self.assertIn("The answers agree in all 2000 calls", report["verdict"])

    def test_differences_beyond_it_count_against_odesat_too(self):
        report = self.compare("shear", ODESAT_STATIC_ARRAYS="on")
        self.assertGreater(self.found["normal"]["stock_better"], 0)
        self.assertEqual((report["decision"], self.found["normal"]["worst"]["better"]), ("stay", "stock"))

    def test_stock_is_never_better_by_default(self):
        report = self.compare("hulls", "partners", "solids", "floor", "rays", "far-rays", "meshes")
        self.assertEqual([kind["stock_better"] for kind in report["disagreements"]], [0] * 6)
        self.assertGreater(self.found["normal"]["odesat_better"], 0)

    def test_stocks_ghosts_on_a_mesh_count_against_it_in_the_table_and_the_verdict_alike(self):
        report = self.compare("floor", "solids")
        self.assertEqual(self.found["normal"]["worst"]["stock"]["fault"]["kind"], "ghost_normal")
        proven = sum(kind["odesat_better"] for name, kind in self.found.items() if name not in ("unsound", "assertion"))
        self.assertIn(f"gives a worse contact in {proven},", report["verdict"])

    def test_a_box_inside_a_solid_mesh_is_a_difference_and_no_fault(self):
        for fed_by in "odesat", "stock":
            report = self.compare("inside", options=["--convex-meshes", f"--compare={fed_by.title()}"])
            only = self.found["only_odesat"]
            self.assertEqual((only["calls"], only["odesat_better"], only["stock_better"], report["fed_by"]), (CALLS, 0, 0, fed_by))

    def test_rounding_in_the_hit_of_a_ray_on_a_heightfield_is_no_disagreement(self):
        self.compare("rays")
        self.assertRegex(self.text, r"contacts: odesat \d{3}, stock \d{3}")
        self.assertLess(sum(kind["calls"] for kind in self.found.values()), CALLS / 100)

    def test_a_worst_case_has_what_it_takes_to_check_it(self):
        self.compare("hulls")
        worst = self.found["normal"]["worst"]

        def heights(geom, normal):
            return [sum(n * (at + sum(r * p for r, p in zip(row, point)))
                        for n, at, row in zip(normal, geom["position"], geom["rotation_rows"])) for point in geom["points"]]

        for side in "odesat", "stock":
            normal = worst[side]["contacts"][0]["normal"]
            overlap = max(heights(worst["geoms"][1], normal)) - min(heights(worst["geoms"][0], normal))
            self.assertAlmostEqual(worst[side]["overlap"], overlap, places=6)
        self.assertLess(worst["odesat"]["overlap"], worst["stock"]["overlap"])


class Endings(Case):
    def stop(self, send):
        with subprocess.Popen([LAUNCHER, "--report", self.file, PROGRAM, "hulls", "wait"], start_new_session=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as launcher:
            launcher.stdout.readline()
            send(launcher.pid)
            self.text = launcher.communicate(timeout=60)[1]
        report = self.read_report()
        self.assertEqual((report["calls"], report["exit_status"], report["crash"]), (CALLS, None, None))
        self.assertEqual(report["signal"], -launcher.returncode)
        return report["signal"]

    def test_ctrl_c(self):
        self.assertEqual(self.stop(lambda launcher: os.killpg(launcher, signal.SIGINT)), signal.SIGINT)

    def test_sigterm(self):
        self.assertEqual(self.stop(lambda launcher: os.kill(launcher, signal.SIGTERM)), signal.SIGTERM)

    def test_sigkill_to_the_program(self):
        def kill_child(launcher):
            for status in pathlib.Path("/proc").glob("[0-9]*/status"):
                try:
                    if f"\nPPid:\t{launcher}\n" in status.read_text():
                        os.kill(int(status.parent.name), signal.SIGKILL)
                except OSError:  # some other process has just ended
                    pass

        self.assertEqual(self.stop(kill_child), signal.SIGKILL)

    def test_an_exit_that_runs_no_handlers(self):
        report = self.compare("hulls", "vanish")
        self.assertEqual((self.status, report["exit_status"], report["calls"]), (3, 3, CALLS))

    def test_the_programs_own_abort_is_blamed_on_no_collider(self):
        report = self.compare("hulls", "abort")
        self.assertEqual((self.status, report["calls"], report["crash"]), (-signal.SIGABRT, CALLS, None))
        self.assertRegex(report["verdict"], r"^(Undecided|Stay with stock): the program aborted.* --compare=stock")

    def test_an_assertion_in_stock_is_survived(self):
        report = self.compare("level")
        self.assertEqual((self.status, self.found["assertion"]["calls"]), (0, 10))
        self.assertEqual(report["decision"], "switch_for_accuracy")

    def test_a_crash_in_stock_is_named(self):
        report = self.compare("spheres", "hulls", LD_PRELOAD=CRASHING_STOCK)
        self.assertEqual(report["crash"], {"collider": "stock", "pair": "convex-convex"})
        self.assertEqual((self.status, report["decision"]), (-signal.SIGABRT, "switch_for_accuracy"))


class Silence(Case):
    """The file gives the same reason and remedy as the terminal."""

    def assert_says(self, pattern, *command, **variables):
        self.launch("--report", self.file, *command, **variables)
        report = self.read_report()
        self.assertEqual((report["decision"], report["calls"]), ("undecided", 0))
        self.assertRegex(report["verdict"], pattern)
        self.assertNotIn("was given", self.text)

    def test_a_static_ode(self):
        self.assert_says("linked statically; then link", f"{PROGRAM}-static", "hulls")

    def test_odesat_disable(self):
        self.assert_says("disabled by ODESAT_DISABLE. Unset", PROGRAM, "hulls", ODESAT_DISABLE="1")

    def test_a_program_that_links_odesat(self):
        self.assert_says("has odesat built in.* does not call odesat_install", f"{PROGRAM}-linked", "hulls", "spheres")

    def test_an_early_crash(self):
        self.assert_says("before the program crashed. The program aborted.* Mend that", PROGRAM, "early-abort")
        self.assert_says("The program aborted.* Mend that", PROGRAM, "spheres", "abort")

    def test_calls_that_stock_could_not_survive(self):
        self.assert_says("Each of 20 calls had a mesh of under two triangles", PROGRAM, "tiny-meshes")


class Files(Case):
    def test_one_that_cannot_be_written_stops_the_program_from_starting(self):
        for name in self.folder / "missing" / "report.json", self.folder, "/dev/full":
            self.launch("--report", name, "touch", self.folder / "started")
            self.assertEqual(self.status, 125)
            self.assertIn(f"odesat-run: {name}: ", self.text)
            self.assertFalse((self.folder / "started").exists())

    def test_a_program_that_does_not_start_leaves_the_file_as_it_was(self):
        self.launch("--report", self.file, self.folder / "missing")
        self.assertEqual((self.status, self.file.exists()), (127, False))
        self.file.write_text("old")
        self.launch("--report", self.file, self.folder / "missing")
        self.assertEqual(self.file.read_text(), "old")

    def test_a_longer_file_is_replaced_whole(self):
        self.file.write_text("x" * 1000000)
        self.assertEqual(self.compare("spheres")["calls"], 0)

    def test_a_file_that_cannot_be_finished_keeps_its_old_contents(self):
        self.file.write_text("old")
        self.launch("--report", self.file, "sh", "-c", 'prlimit --pid $PPID --fsize=100; exec "$0" hulls', PROGRAM)
        self.assertEqual((self.status, self.file.read_text(), os.listdir(self.folder)), (125, "old", [self.file.name]))

    def test_a_link_and_the_permissions_are_kept(self):
        target = self.folder / "target"
        target.touch(0o640)
        self.file.symlink_to(target)
        self.compare("spheres")
        self.assertEqual((self.file.is_symlink(), target.stat().st_mode & 0o777), (True, 0o640))

    def test_a_run_without_collisions_is_undecided(self):
        self.launch("--report", self.file, "true")
        self.assertEqual(json.loads(self.file.read_text())["decision"], "undecided")

    def test_names_and_arguments_stay_text(self):
        program = self.folder / '<b>"odd" name'
        shutil.copy(PROGRAM, program)
        words = ["spheres", "</script><!--", "%s%n\\", "line\nbreak\x01", "é€", ""]
        self.launch("--report", self.file, program, *words, b"\xff\xc0\x80")
        self.assertEqual(self.read_report()["command"], [str(program), *words, "\ufffd" * 3])


unittest.main(argv=sys.argv[:1] + sys.argv[4:])
