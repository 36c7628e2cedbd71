"""The examples in the docs run as they stand."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dualexam.loading.config import read_config

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_plugins_work(dualexam, write):
    for source in blocks("docs/plugins.md", "python"):
        write(source.split()[1], source)
    write("dial.yaml", blocks("docs/plugins.md", "yaml")[0])
    assert dualexam("cases", "check", "--spec", "dial.yaml").status == 0
    assert (
        dualexam("agent", "--agent", "giver.py:GivesUp", "--spec", "dial.yaml", "--json").run["coverage"]["scored"] == 3
    )
    assert (
        dualexam("wm", "--generator", "still.py:Still", "--scenario", "minesweeper", "--limit", 1, "--json").run[
            "episodes"
        ][0]["score"]
        == 0
    )


def test_the_guides_work_from_an_outside_package(command, write, monkeypatch):
    for source in blocks("docs/plugins.md", "python"):
        write(f"package/{source.split()[1]}", source)
    write("package/pyproject.toml", blocks("docs/plugins.md", "toml")[0])
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", "site", "./package"], check=True)
    shutil.rmtree("package")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    write("dial.yaml", blocks("docs/plugins.md", "yaml")[0].replace("dial.py:Dial", "dial"))
    arguments = ["agent", "--agent", "oracle", "--agent", "giver", "--spec", "dial.yaml", "--json"]
    runs = json.loads(subprocess.run([*command, *arguments], check=True, capture_output=True).stdout)["runs"]
    assert [[each["score"] for each in run["episodes"]] for run in runs] == [[100] * 3, [0] * 3]


@pytest.mark.parametrize("text", blocks("docs/specs.md", "yaml"), ids=lambda text: text.split()[1])
def test_the_specs_pass_their_checks(dualexam, write, text):
    assert dualexam("cases", "check", "--spec", write("my.yaml", text)).status == 0


def test_the_dataset_and_its_function_work(dualexam, write):
    write("capitals.csv", blocks("docs/datasets.md", "csv")[0])
    write("check.py", blocks("docs/datasets.md", "python")[0])
    spec, by_function, _ = blocks("docs/datasets.md", "yaml")
    assert len(spec.splitlines()) < 10
    for text in (spec, spec.partition("goals:")[0] + by_function):
        assert dualexam("cases", "check", "--spec", write("capitals.yaml", text)).status == 0


def test_the_training_examples_run(capsys):
    for source in blocks("docs/training.md", "python"):
        exec(source, {})
    assert capsys.readouterr().out.startswith("0.0 0.0 ")


def test_the_config_the_table_and_the_script_load(dualexam, write, capsys):
    assert read_config(write("my.yaml", blocks("docs/providers.md", "yaml")[0]))[0].budget.usd == 50
    assert "29.6" in dualexam("report", "--scores", write("my.csv", blocks("docs/commands.md", "csv")[0])).out
    exec(blocks("README.md", "python")[0])
    assert 0 < float(capsys.readouterr().out) < 100


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), ROOT / "results/README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("e*/*/README.md")]:
        for file, _, anchor in (link.partition("#") for link in re.findall(r"]\((?!http)(.*?)\)", page.read_text())):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ], (
                page.name,
                anchor,
            )
