import csv
import html
import io
import json
import re
from pathlib import Path

from scipy.stats import binomtest

from dualexam.audit.consistency import figures_on
from dualexam.loading.specs import inventory
from dualexam.tracks.wm import report as probe_errors
from dualexam.tracks.wm.report import ProbeErrors, measured
from dualexam.vision.reader import ProbeReader

ROOT = Path(__file__).parents[3]
FLAGS = ROOT / "tests/fixtures/specs/short-flags.yaml"
FACTORS = ("effect", "preservation", "lost_frames")
MADE_UP = ProbeErrors.model_validate(
    {
        "reader": ProbeReader.version,
        "scenarios": {
            "game": {"frames": 500, "rejected": 3, "accepted": 1, "clips": {"clips": 50, "rejected": 2, "accepted": 4}}
        },
        "real": {
            "source": "VR-Bench",
            "frames": {"right": 10, "rejected": 1, "wrong": 20, "accepted": 2},
            "clips": {"right": 7, "rejected": 0, "wrong": 23, "accepted": 3},
        },
    }
)
REAL = (
    "On real generators' output (VR-Bench clips of puzzles, model-labelled), the probes rejected 1 of 10 right last "
    "frames, and accepted 2 of 20 wrong ones; they rejected 0 of 7 right clips, and accepted 3 of 23 wrong ones for "
    "continuity."
)


def test_the_cited_error_covers_every_scenario_with_the_installed_probes():
    assert measured().reader == ProbeReader.version
    assert measured().scenarios.keys() == inventory("wm").counts.keys()


def test_a_fresh_measurement_of_the_probes_is_consistent_with_the_cited_error(dualexam):
    cited = measured().scenarios["game"]
    fresh = dualexam("audit", "graders", "--scenario", "minesweeper", "--frames", 12, "--seed", 7, "--json").json
    for name, errors in (("false_rejects", cited.rejected), ("false_accepts", cited.accepted)):
        rate = fresh["pooled"][name]
        assert rate["frames"] == 12
        assert binomtest(rate["errors"], 12, errors / cited.frames).pvalue > 0.01


def test_a_report_cites_the_simulated_error_for_shipped_specs_and_the_real_error_for_any(dualexam, monkeypatch):
    monkeypatch.setattr(probe_errors, "measured", lambda: MADE_UP)
    shipped = dualexam("wm", "--generator", "frozen", "--case", "minesweeper/flags/01").out
    assert "rejected 3 of 500 right frames, and accepted 1 of 500 wrong ones" in shipped
    assert "rejected 2 of 50 right clips, and accepted 4 of 50 wrong ones. Those were simulated" in shipped
    assert REAL in shipped
    own = dualexam("wm", "--generator", "frozen", "--spec", FLAGS, "--limit", 1).out
    assert "simulated" not in own
    assert REAL in own
    assert "VR-Bench" not in dualexam("agent", "--agent", "noop", "--category", "minesweeper", "--limit", 1).out


def test_every_format_shows_the_factors_and_cites_the_real_error(dualexam, monkeypatch):
    monkeypatch.setattr(probe_errors, "measured", lambda: MADE_UP)
    run = dualexam("wm", "--generator", "noise", "--spec", FLAGS, "--limit", 1, "--tag", "step=1", "--json").run
    shown = {form: dualexam("report", "--format", form).out for form in ("table", "md", "html", "csv", "json")}

    assert re.search(r"effect +preservation +lost frames", shown["table"])
    assert re.search(rf"noise +{run['id']} +0% +0% +0% +100%", shown["table"])
    assert REAL in shown["table"]
    assert "| rank | effect | preservation | lost frames | scored |" in shown["md"]
    assert "| - | 0% | 0% | 100% | 1/1 |" in shown["md"]
    assert REAL in shown["md"]
    figures = dict(figures_on(shown["html"]))
    assert [figures[f"{run['id']}/run/{name}"] for name in FACTORS] == ["0%", "0%", "100%"]
    assert REAL in html.unescape(shown["html"])
    (row,) = csv.DictReader(io.StringIO(shown["csv"]))
    assert [float(row[f"metric_{name}"]) for name in FACTORS] == [0, 0, 1]
    assert row["grader_error"] == REAL
    assert [run["metrics"][name] for name in FACTORS] == [0, 0, 1]
    assert json.loads(shown["json"])["notes"] == [REAL]
    trend = dualexam("report", "--trend", "step").out
    assert re.search(r"0% +0% +100% +1/1", trend)
    assert REAL in trend


def test_the_error_of_other_probes_is_not_cited(dualexam, monkeypatch):
    monkeypatch.setattr(probe_errors, "measured", lambda: MADE_UP.model_copy(update={"reader": "probes/1"}))
    assert "VR-Bench" not in dualexam("wm", "--generator", "frozen", "--spec", FLAGS, "--limit", 1).out


def test_the_second_set_has_faults_of_its_own(dualexam):
    found = dualexam("audit", "graders", "--spec", FLAGS, "--frames", 4, "--set", "second", "--json").json
    assert found["set"] == "second"
    assert found["pooled"]["false_accepts"]["frames"] == 4
    assert found["faults"]
    assert set(found["faults"]) <= {
        "next-step-early",
        "step-twice",
        "unasked-extra",
        "one-step-behind",
        "earlier-step-forgotten",
    }
