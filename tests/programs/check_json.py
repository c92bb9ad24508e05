"""Checks what a tool printed on standard input: check_json.py ab|bench."""
import json
import sys


def check_ab(results):
    scenes = {scene["scene"]: {run["collider"]: run for run in scene["runs"]} for scene in results["scenes"]}
    assert list(scenes) == ["pile", "junkyard", "washer", "tower", "coins", "block", "fracture"]
    for name, runs in scenes.items():
        ours = runs["odesat"]
        assert list(runs) == ["libccd", "native", "odesat"], name
        assert ours["outcome"] == "finished" and ours["steps"] == 150, name
        assert ours["sampled_overlaps"] > 0 and ours["missed_overlaps"] == ours["invalid_contacts"] == 0, name
        assert ours["replay_ns"] > 0 and runs["libccd"]["replay_ns"] > 0, name
        assert ours["counters"]["contacts"] == round(ours["contacts"] * 150), name
    assert scenes["tower"]["odesat"]["counters"]["box_calls"] > 0
    assert scenes["coins"]["odesat"]["counters"]["plane_calls"] > 0
    assert scenes["fracture"]["odesat"]["counters"]["hulls_built"] == 24
    assert all(run["worst_step_ms"] > run["step_ms"] for run in scenes["fracture"].values() if run["steps"] > 1)
    assert scenes["tower"]["odesat"]["worst_penetration_mm"] < 5
    assert scenes["block"]["libccd"]["invalid_contacts"] > 0
    assert scenes["tower"]["native"]["missed_overlaps"] > 0  # its convex-box is a stub


def check_bench(results):
    for section in "queries", "floors", "rounds", "rays", "gjk", "techniques", "scaling", "hulls", "threads":
        assert [row["shape"] for row in results[section]][0] == "rock", section
    assert all(row["odesat_ns"] > 0 and row["libccd_ns"] > 0 for row in results["queries"])
    assert all(abs(row["gap_percent"] - 1) < 0.05 for row in results["gjk"] if row["regime"] == "near")
    assert all(row["edge_pairs_culled_percent"] > 50 for row in results["techniques"] if row["regime"] == "deep")


{"ab": check_ab, "bench": check_bench}[sys.argv[1]](json.load(sys.stdin))
