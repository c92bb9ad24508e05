"""Checks what a tool printed on standard input: check_json.py ab|bench|grounds|outcomes|terrain."""
import json
import sys


def check_ab(results):
    scenes = {scene["scene"]: {run["collider"]: run for run in scene["runs"]} for scene in results["scenes"]}
    assert list(scenes) == ["pile", "junkyard", "washer", "tower", "coins", "block", "fracture", "terrain", "level", "bin"]
    for name, runs in scenes.items():
        ours = runs["odesat"]
        assert list(runs) == ["libccd", "native", "odesat"], name
        assert ours["outcome"] == "finished" and ours["steps"] == 150, name
        assert ours["sampled_overlaps"] > 0 and ours["missed_overlaps"] == ours["invalid_contacts"] == 0, name
        assert ours["replay_ns"] > 0 and runs["libccd"]["replay_ns"] > 0, name
        has_boxes = name == "level"  # their contacts with each other are ODE's
        assert has_boxes or ours["counters"]["contacts"] == round(ours["contacts"] * 150), name
    assert scenes["terrain"]["odesat"]["counters"]["trimesh_calls"] > 0
    level = scenes["level"]["odesat"]["counters"]
    assert min(level[f"{kind}_trimesh_calls"] for kind in ("box", "capsule", "cylinder")) > 0 == level["trimesh_calls"]
    assert scenes["bin"]["odesat"]["counters"]["trimesh_trimesh_calls"] > 0
    assert scenes["tower"]["odesat"]["counters"]["box_calls"] > 0
    assert scenes["coins"]["odesat"]["counters"]["plane_calls"] > 0
    assert scenes["fracture"]["odesat"]["counters"]["hulls_built"] == 24
    assert all(run["worst_step_ms"] > run["step_ms"] for run in scenes["fracture"].values() if run["steps"] > 1)
    assert scenes["tower"]["odesat"]["worst_penetration_mm"] < 5
    assert scenes["block"]["libccd"]["invalid_contacts"] > 0
    assert scenes["tower"]["native"]["missed_overlaps"] > 0  # its convex-box is a stub


def check_outcomes(results):
    """In the tower, native's cubes fall through, and only odesat's fall asleep."""
    (tower,), (summary,) = results["scenes"], results["summary"]["scenes"]
    libccd, native, ours = tower["runs"]
    assert (native["outcome"], native["comparable"], native["fallen_bodies"]) == ("fell through", False, 8)
    assert ours["comparable"] and ours["asleep_percent"] > 50 > libccd["asleep_percent"]
    assert 0 < tower["awake_steps"] < tower["steps"] / 2 and ours["awake_contacts"] > 2 * ours["contacts"]
    for ratio, figure in [("collision_speed", "replay_ns"), ("awake_step_speed", "awake_step_ms"), ("run_speed", "step_ms"),
                          ("accuracy", "mean_penetration_mm")]:
        assert abs(summary[ratio] * ours[figure] / libccd[figure] - 1) < 1e-6, ratio
    flattered = summary["awake_step_speed"] < 1 / 0.9 and summary["run_speed"] > max(summary["awake_step_speed"], 1)
    assert flattered == ("faster only because the bodies fall asleep" in summary["sentence"])
    assert "native let 8 of 8 bodies fall through" in summary["sentence"]
    assert results["summary"]["decision"].startswith("switch")


def check_bench(results):
    for section in "queries", "floors", "rounds", "rays", "terrain", "fine", "cylinders", "meshes", "piles", "casts", "gjk", "techniques", "scaling", "hulls", "threads":
        assert [row["shape"] for row in results[section]][0] == "rock", section
    assert all(row["odesat_ns"] > 0 and row["libccd_ns"] > 0 for row in results["queries"])
    models = results["models"]
    assert all(row["odesat_ns"] > 0 and (row["contacts"] > 0) == (row["regime"] != "near") for row in models), models
    assert max(row["triangles"] for row in models) > 90000
    assert all(abs(row["gap_percent"] - 1) < 0.05 for row in results["gjk"] if row["regime"] == "near")
    assert all(row["edge_pairs_culled_percent"] > 50 for row in results["techniques"] if row["regime"] == "deep")


def check_grounds(results):
    for scene in results["scenes"]:
        (ours,) = scene["runs"]
        assert ours["counters"][scene["ground"] + "_calls"] > 0 and ours["missed_overlaps"] == 0, scene["scene"]
        assert scene["scene"] != "tower" or (ours["asleep"] == 8 and ours["worst_penetration_mm"] < 5)


def check_terrain(results):
    assert [len(results[section]) for section in ("terrain", "cylinders", "rays")] == [36, 12, 3]
    assert all(row["stock_ns"] > 0 and row["odesat_ns"] > 0 for row in results["terrain"] + results["cylinders"] + results["rays"])
    cubes = [row for row in results["meshes"] if row["shape"].startswith("cube")]
    assert len(cubes) == 5 and all(row["triangles_near"] < 40 and row["kib"] == cubes[0]["kib"] for row in cubes)
    assert all(row["triangles_tested"] > 9000 for row in results["meshes"] if row not in cubes)


globals()["check_" + sys.argv[1]](json.load(sys.stdin))
