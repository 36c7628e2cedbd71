"""The examples in the guides run as they stand."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import DOCS, files, texts

from dualexam.loading.config import read_config

PLUGINS = files("docs/tutorials/own-environment.md", "docs/how-to/plugins.md")
AGENT_SPEC, WORLD_MODEL_SPEC, *OTHER_SPECS = texts("docs/how-to/cases.md", "yaml")


def test_the_generator_plugin_works(dualexam, write):
    write("still.py", PLUGINS["still.py"])
    run = dualexam("wm", "--generator", "still.py:Still", "--scenario", "minesweeper", "--limit", 1, "--json").run
    assert run["episodes"][0]["score"] == 0


def test_the_guides_work_from_an_outside_package(command, write, monkeypatch):
    for name in ("dial.py", "giver.py", "pyproject.toml"):
        write(f"package/{name}", PLUGINS[name])
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", "site", "./package"], check=True)
    shutil.rmtree("package")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    write("dial.yaml", PLUGINS["dial.yaml"].replace("dial.py:Dial", "dial"))
    arguments = ["agent", "--agent", "oracle", "--agent", "giver", "--spec", "dial.yaml", "--json"]
    runs = json.loads(subprocess.run([*command, *arguments], check=True, capture_output=True).stdout)["runs"]
    assert [[each["score"] for each in run["episodes"]] for run in runs] == [[100] * 5, [0] * 5]


@pytest.mark.parametrize("text", [AGENT_SPEC, WORLD_MODEL_SPEC], ids=["agent", "wm"])
def test_the_specs_pass_their_checks(dualexam, write, text):
    assert dualexam("cases", "check", "--spec", write("my.yaml", text)).status == 0


def test_the_other_specs_load(dualexam, write):
    shutil.copy(DOCS / "minesweeper.png", "desk.jpg")
    for text in OTHER_SPECS:
        assert dualexam("cases", "list", "--spec", write("my.yaml", text)).status == 0


def test_a_function_checks_the_tutorials_dataset(dualexam, write):
    given = files("docs/tutorials/own-dataset.md", "docs/how-to/datasets.md")
    assert len(given["capitals.yaml"].splitlines()) < 10
    (goals,) = [text for text in texts("docs/how-to/datasets.md", "yaml") if "evidence: function" in text]
    write("capitals.csv", given["capitals.csv"])
    write("check.py", given["check.py"])
    spec = write("capitals.yaml", given["capitals.yaml"].partition("goals:")[0] + goals)
    assert dualexam("cases", "check", "--spec", spec).status == 0


def test_the_training_examples_run(capsys):
    for source in texts("docs/how-to/training.md", "python"):
        exec(source, {})
    assert capsys.readouterr().out.startswith("0.0 0.0 ")


def test_the_config_the_table_and_the_script_load(dualexam, write, capsys):
    assert read_config(write("my.yaml", texts("docs/how-to/models.md", "yaml")[0]))[0].budget.usd == 50
    assert "29.6" in dualexam("report", "--scores", write("my.csv", texts("docs/how-to/reports.md", "csv")[0])).out
    exec(texts("README.md", "python")[0])
    assert 0 < float(capsys.readouterr().out) < 100
