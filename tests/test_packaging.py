"""The package works outside the checkout, and its layers hold."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    for name in ("dualexam", "environments", "specs", "tracks"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def as_wheel(checkout):
    run(sys.executable, "-m", "build", "--outdir", "dist", checkout)
    (wheel,) = Path("dist").glob("*.whl")
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level if not name.endswith(".dist-info")} == {"dualexam"}
    return wheel


def as_git_url(checkout):
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "all"],
    ):
        run("git", *arguments, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_both_tracks_run_from_an_installed_package(checkout, tmp_path, package):
    fresh = tmp_path / "venv"
    venv.create(fresh, symlinks=True)
    run(sys.executable, "-m", "pip", "--python", fresh / "bin/python", "install", "--no-deps", package(checkout))
    shutil.rmtree(checkout)
    # The dependencies are borrowed. A path in a .pth file does not bring the editable install with it.
    (next(fresh.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(fresh / "bin/python", "-c", "import dualexam.environments as e; print(e.__file__)")
    assert Path(where.strip()).is_relative_to(fresh)
    installed = Path(where.strip()).parents[1]
    for folder in ("dualexam", "environments", "specs", "tracks"):
        tracked = run("git", "ls-files", cwd=ROOT / folder).splitlines()
        assert [name for name in tracked if not (installed / folder.removeprefix("dualexam") / name).is_file()] == []
    for arguments in (
        ["agent", "--agent", "oracle", "--category", "minesweeper"],
        ["wm", "--generator", "reference", "--scenario", "minesweeper"],
    ):
        (result,) = json.loads(run(fresh / "bin/dualexam", *arguments, "--limit", "1", "--json"))["runs"]
        assert result["episodes"][0]["score"] == 100
    assert "local.yaml" in run(fresh / "bin/dualexam", "init", "local")


@pytest.mark.parametrize(
    ("file", "planted"),
    [
        ("environments/minesweeper/rules.py", "from dualexam.store import Store"),
        ("dualexam/stats/indices.py", "from ..media import images"),
        ("dualexam/runtime/plan.py", "import environments.minesweeper"),
        ("dualexam/report/summary.py", "import tracks.pilot.report"),
        ("dualexam/report/wording.py", "from . import summary"),
    ],
)
def test_an_import_across_the_layers_is_caught(checkout, file, planted):
    with (checkout / file).open("a") as source:
        source.write(f"\n{planted}\n")
    linter = subprocess.run(
        [Path(sys.executable).with_name("lint-imports"), "--no-cache"], cwd=checkout, capture_output=True, text=True
    )
    assert linter.returncode == 1
    assert "BROKEN" in linter.stdout


@pytest.mark.parametrize("module", ["environments.minesweeper", "tracks.pilot.exam"])
def test_an_import_by_the_installed_name_is_caught(checkout, module):
    (checkout / "dualexam/runtime/planted.py").write_text(f"import dualexam.{module}\n")
    linter = subprocess.run([sys.executable, "-m", "ruff", "check"], cwd=checkout, capture_output=True, text=True)
    assert linter.stdout.count("TID251") == 1


def test_the_engine_names_no_environment_outside_its_help_text():
    engine = (path for path in (ROOT / "dualexam").rglob("*.py") if path.parent.name != "cli")
    assert [path.name for path in engine if "minesweeper" in path.read_text().lower()] == []


def test_the_engine_names_no_exam():
    """The word `agent` is also a role, so it is left out."""
    named = re.compile(r"""["'](wm|pilot|memory|reveal|persist|revisit)["']""")
    engine = [*(ROOT / "dualexam").rglob("*.py"), *(ROOT / "dualexam").rglob("*.html")]
    assert len(engine) > 100
    assert [path.name for path in engine if named.search(path.read_text())] == []


def test_doctor_and_a_dry_run_need_nothing_that_only_linux_has():
    script = """
import os, signal, sys
from dualexam import cli
for name in "O_DIRECTORY O_NOFOLLOW killpg setsid pidfd_open sysconf".split():
    vars(os).pop(name, None)
del signal.SIGKILL
sys.modules["torch"] = sys.modules["diffusers"] = None
cli.run(["doctor"])
sys.exit(cli.run("agent --agent oracle --suite quick --dry-run".split()))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0
    assert "Traceback" not in done.stderr
    assert "broken" not in done.stdout
