"""Every exam gives every output: with one case and repeats, and with no episode scored."""

from pathlib import Path

import postgres
import pytest
import sqlalchemy as sa
from panorama import view
from sqlmodel import SQLModel
from viewing import open_every_page

from dualexam.media import images
from dualexam.store import Store

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

BROKEN = """
from dualexam.core import Abilities, InvalidError
class Broken:
    abilities = Abilities(modality="image")
    def reply(self, conversation): raise InvalidError("it is broken")
    def open(self, start): raise InvalidError("it is broken")
"""
EXAMS = {
    "agent": (["agent", "--case", "minesweeper/*"], "--agent", "noop"),
    "wm": (["wm", "--case", "minesweeper/numbers/01"], "--generator", "frozen"),
    "pilot": (["pilot", "--scenario", "minesweeper"], "--generator", "frozen"),
    "reveal": (["memory", "reveal"], "--generator", "frozen"),
    "persist": (["memory", "persist"], "--generator", "frozen"),
    "revisit": (["memory", "revisit"], "--generator", "frozen"),
}


@pytest.fixture(scope="module")
def postgresql():
    with postgres.running() as url:
        yield url


def copy_results_to(url):
    """Replace the rows of a database with those of the SQLite store. The two share their blobs."""
    with Store() as source, Store(url=url) as target, target.database.writing() as writing:
        for table in reversed(SQLModel.metadata.sorted_tables):
            writing.execute(sa.delete(table))
        for table in SQLModel.metadata.sorted_tables:
            if rows := source.database.rows(sa.select(table)):
                writing.execute(sa.insert(table), [row._asdict() for row in rows])


@pytest.mark.parametrize("exam", EXAMS)
def test_every_output_of_a_run_with_repeats_and_of_one_with_no_score(dualexam, write, postgresql, exam):
    command, flag, control = EXAMS[exam]
    broken = f"{write('broken.py', BROKEN)}:Broken"
    if exam == "revisit":  # The shipped cases are long.
        Path("wall.png").write_bytes(images.encode(view(0)).read())
        script = [{"prompt": "Turn.", "camera": {"yaw": yaw}, "seconds": 5} for yaw in (40, -40)]
        spec = {"id": "wall", "track": "memory", "category": "out-and-back", "photo": "wall.png", "script": script}
        command = [*command, "--spec", write("wall.yaml", spec | {"revisit": {}}), "--without", "dinov2-small"]
        command += ["--config", write("few.yaml", {"revisit": {"sample": 4}})]
    done = dualexam(*command, flag, control, flag, broken, "--limit", 1, "--repeats", 2)
    assert done.status == 1
    scored, unscored = dualexam("report", "--json").json["runs"]
    assert scored["coverage"]["scored"] == unscored["coverage"]["invalid"] == scored["coverage"]["planned"]
    runs = scored["id"], unscored["id"]
    outputs = [["runs"], *(["report", "--format", form] for form in ("table", "csv", "md", "html"))]
    outputs += [["report", flag] for flag in ("--format=latex", "--format=methods", "--episodes", "--steps")]
    outputs += [[name, run] for name in ("report", "transcript") for run in runs]
    outputs += [["audit", "export", *runs, "--out", "bundle.zip"], ["audit", "verify", "bundle.zip"]]
    for arguments in outputs:
        assert dualexam(*arguments).status == 0, arguments
    assert dualexam("compare", *runs, "--json").json["error"]["code"] == "not_comparable"
    case = scored["episodes"][0]["case"]
    pages = open_every_page()
    assert pages >= {"/", "/compare", *(f"/runs/{run}{rest}" for run in runs for rest in ("", f"/cases/{case}"))}
    assert open_every_page("bundle.zip") == pages
    copy_results_to(postgresql)
    assert open_every_page(url=postgresql) == pages
