"""An exam in an outside package works through every command, with no change to the engine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from viewing import TOKEN, viewing

EXAMPLE = Path(__file__).parents[2] / "examples/efficiency"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The folder that the example is installed in. Its source is gone."""
    folder = tmp_path_factory.mktemp("efficiency")
    source = shutil.copytree(EXAMPLE, folder / "source")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder / "site", source], check=True)
    shutil.rmtree(source)
    return folder / "site"


@pytest.fixture
def run(site, command, monkeypatch):
    """Run a command in a process that has the example installed, and return its status and output."""
    monkeypatch.setenv("PYTHONPATH", str(site))
    return lambda *words: subprocess.run([*command, *map(str, words)], capture_output=True, text=True)


def test_it_runs_through_to_the_report_the_viewer_and_a_bundle(run):
    assert "efficiency  Test how few steps" in run("--help").stdout
    idle, solver = json.loads(run("efficiency", "--agent", "noop", "--agent", "oracle", "--json").stdout)["runs"]
    assert {name: index["value"] for name, index in idle["indices"].items()} == {"efficiency": 0, "solved": 0}
    assert {name: index["value"] for name, index in solver["indices"].items()} == {"efficiency": 100, "solved": 100}
    assert solver["coverage"]["full"]
    assert "## Efficiency: 2 of 2 cases" in run("report", "--format", "md").stdout
    assert json.loads(run("compare", solver["id"], idle["id"], "--json").stdout)["pairs"][0]["cases"] == 2

    assert run("audit", "export", solver["id"], "--out", "bundle.zip").returncode == 0
    verified = json.loads(run("audit", "verify", "bundle.zip", "--replay", "--json").stdout)
    assert verified["scores_verified"]
    assert [case["replay"] for case in verified["cases"]] == ["matches", "matches"]
    with viewing("bundle.zip") as url:
        page = httpx2.get(f"{url}/runs/{solver['id']}/cases/efficiency/small-field/01", params={"token": TOKEN}).text
    assert f"It took {solver['episodes'][0]['metrics']['steps']:.0f} steps, and 20 earn the full score." in page


def test_its_own_key_in_a_spec_and_its_own_option_set_the_score(run, write):
    text = (EXAMPLE / "efficiency_exam/specs/small-field.yaml").read_text()
    write("tight.yaml", text.replace("par: 20", "par: 2"))
    write("spare.yaml", {"agent": "oracle", "spare_steps": 3})
    (result,) = json.loads(run("efficiency", "--config", "spare.yaml", "--spec", "tight.yaml", "--json").stdout)["runs"]
    for episode in result["episodes"]:
        assert episode["score"] == pytest.approx(100 * 5 / episode["metrics"]["steps"])
    assert result["group"] == "3-spare/state"
    assert json.loads(run("rescore", "latest", "--json").stdout)["runs"][0]["indices"] == result["indices"]

    write("slip.yaml", text.replace("par: 20", "parr: 20"))
    assert "slip.yaml:9: unknown key 'parr'. Did you mean 'par'?" in run("efficiency", "--spec", "slip.yaml").stderr
    write("spare.yaml", {"agent": "oracle", "spare_step": 3})
    assert "Did you mean 'spare_steps'?" in run("efficiency", "--config", "spare.yaml").stderr


def test_a_store_stays_readable_once_the_exam_is_uninstalled(run, monkeypatch):
    assert run("agent", "--agent", "noop", "--category", "minesweeper", "--limit", 1).returncode == 0
    assert run("efficiency", "--agent", "noop", "--limit", 1).returncode == 0
    monkeypatch.delenv("PYTHONPATH")
    listed = run("report", "--json")
    assert [each["track"] for each in json.loads(listed.stdout)["runs"]] == ["agent"]
    assert "The exam 'efficiency' is not installed" in listed.stderr
    named = run("report", "latest")
    assert named.returncode == 2
    assert "unknown track 'efficiency'" in named.stderr
