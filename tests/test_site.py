"""The manual builds as a site, and agrees with the code."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from manual import DOCS, ROOT, blocks_of, command_lines

from dualexam.cli import _app
from dualexam.core.plugins import registered

ENVIRONMENT_PAGES = sorted(ROOT.glob("environments/**/README.md"))
HEADINGS = ["Actions and observations", "Settings", "State", "Cases", "Limits"]
SETTINGS_OF_EVERY_SCENE = {"errand", "means"}


def test_the_site_builds_with_no_warning_and_its_reference_comes_from_the_code(monkeypatch):
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")
    site = Path("site").resolve()
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    done = subprocess.run(build, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr.lower()
    only_in_the_code = {
        "commands": "--allow-partial",
        "configs": "max_tokens_field",
        "specs": "per_cluster",
        "api": "budget_tokens",
        "plugins": "play_oracle",
        "environments/all/arms": "replay only on the same machine",
    }
    for page, words in only_in_the_code.items():
        assert words in (site / "reference" / f"{page}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ENVIRONMENT_PAGES, ids=lambda page: page.parent.name)
def test_an_environments_page_has_the_usual_headings_and_names_every_setting(page):
    text = page.read_text(encoding="utf-8")
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == HEADINGS
    environment = registered("environment")[text.partition("\n")[0].removeprefix("# ")].load()
    section = text.partition("## Settings")[2].partition("## State")[0]
    settings = environment.Initial.model_fields.keys() - SETTINGS_OF_EVERY_SCENE
    assert [name for name in settings if f"`{name}`" not in section] == []


def test_every_environment_has_a_page_unless_a_guide_covers_it():
    with_a_page = {page.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ") for page in ENVIRONMENT_PAGES}
    with_a_guide = {"arc", "atari", "babyai", "crafter", "harbor", "reasoning-gym"}
    assert with_a_page | with_a_guide == set(registered("environment"))


def test_every_command_in_the_manual_has_only_options_that_exist():
    root = typer.main.get_command(_app())
    pages = [ROOT / "README.md", *DOCS.rglob("*.md")]
    lines = [line for page in pages for block in blocks_of(page) for line in command_lines(block)]
    examples = [line for line in lines if line.startswith("dualexam ")]
    assert len(examples) > 50
    for line in examples:
        command, words = root, shlex.split(line.partition(" > ")[0], comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert [word for word in words if word.startswith("--") and word not in known] == [], line
