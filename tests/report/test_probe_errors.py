import re
from pathlib import Path

from dualexam.core.inventory import inventory
from dualexam.report.probe_errors import measured
from dualexam.vision.reader import ProbeReader

ROOT = Path(__file__).parents[2]
FLAGS = ROOT / "tests/fixtures/specs/short-flags.yaml"


def test_every_scenario_is_measured_with_these_probes_and_the_docs_have_the_same_counts():
    known, page = measured(), (ROOT / "docs/figures.md").read_text()
    assert (known.reader, known.scenarios.keys()) == (ProbeReader.version, inventory("wm").counts.keys())
    for name, counted in known.scenarios.items():
        assert re.search(rf"\| `{name}` \| {counted.rejected} \| {counted.accepted} \|", page), name


def test_a_report_cites_them_as_simulated_but_not_for_specs_of_ones_own(dualexam):
    game = measured().scenarios["game"]
    shipped = dualexam("wm", "--generator", "frozen", "--case", "minesweeper/flags/01").out
    assert f"rejected {game.rejected} of 500 right frames, and accepted {game.accepted} of 500" in shipped
    assert "simulated" in shipped
    assert "simulated" not in dualexam("wm", "--generator", "frozen", "--spec", FLAGS, "--limit", 1).out


def test_the_second_set_has_faults_of_its_own(dualexam):
    found = dualexam("audit", "graders", "--spec", FLAGS, "--frames", 4, "--set", "second", "--json").json
    assert (found["set"], found["pooled"]["false_accepts"]["frames"]) == ("second", 4)
    assert set(found["faults"]) <= {
        "next-step-early",
        "step-twice",
        "unasked-extra",
        "one-step-behind",
        "earlier-step-forgotten",
    }
