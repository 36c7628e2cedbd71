"""Writes tests/data/audit-<format>.zip, once per bundle format. A fixture that exists is never written again."""

import os
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import PIL.Image
import yaml
from loopback import KEY, Answer, Server, players

import dualexam
from dualexam.audit.layout import FORMAT

TESTS = Path(__file__).resolve().parent
PHOTO = {
    "id": "kitchen/fridge",
    "track": "wm",
    "category": "daily-life",
    "photo": "kitchen.png",
    "script": [{"prompt": "Open the fridge."}, {"prompt": "Close the fridge."}],
    "goals": [
        {"id": "opened", "at_step": {"step": 1, "holds": "Is the fridge open?"}},
        {"id": "closed", "at_step": {"step": 2, "holds": "Is the fridge closed?"}},
    ],
}


def fill(folder):
    """An agent that is out of steps, two steps read by probes, and a photo that two judges pass at its second step."""
    os.environ["LOOPBACK_KEY"] = KEY
    flags = yaml.safe_load((TESTS / "fixtures/specs/short-flags.yaml").read_text())
    (folder / "flags.yaml").write_text(yaml.dump(flags | {"cases": 1, "script": {"recipe": "flags", "steps": 2}}))
    (folder / "photo.yaml").write_text(yaml.dump(PHOTO))
    PIL.Image.linear_gradient("L").resize((64, 48)).save(folder / "kitchen.png")
    with Server() as server:
        server.policy = players.minesweeper
        config = {"name": "agent", "agent": server.model(), "episode_budget": {"steps": 1}}
        dualexam.run("agent", config=config, case="minesweeper/clear-field/01", results=folder)
        dualexam.run("wm", "reference", spec=folder / "flags.yaml", results=folder)
        answers = iter(["no", "no", "yes", "yes"])
        server.policy = lambda asked: Answer([("verdict", {"reason": "I looked.", "answer": next(answers)})])
        config = {"generator": "frozen", "judge": [server.model(), server.model("anthropic")]}
        dualexam.run("wm", config=config, spec=folder / "photo.yaml", results=folder)
        server.shutdown()


def forget(folder):
    """Stored cases name their spec's file, which no hash covers."""
    with closing(sqlite3.connect(folder / "dualexam.db")) as db, db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for _, column, *_ in db.execute(f'PRAGMA table_info("{table}")').fetchall():
                change = f'UPDATE "{table}" SET "{column}" = replace("{column}", ?1, \'\') WHERE instr("{column}", ?1)'
                db.execute(change, [f"{folder}/"])


def main():
    target = TESTS / "data" / f"audit-{FORMAT}.zip"
    if target.exists():
        sys.exit(f"{target} exists")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        fill(folder)
        forget(folder)
        runs = [run.id for run in dualexam.load_report(results=folder).runs]
        print(dualexam.export_audit(*runs, out=target, results=folder).digest)
    with zipfile.ZipFile(target) as bundle:
        for name in bundle.namelist():
            assert not any(os.fsencode(path) in bundle.read(name) for path in (folder, TESTS.parent)), name


if __name__ == "__main__":
    main()
