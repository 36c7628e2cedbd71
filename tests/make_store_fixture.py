"""Writes tests/data/store-<revision>.zip, once per store format. A fixture that exists is never written again."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from loopback import KEY, Server, error, players

import dualexam
from dualexam.api import run_request
from dualexam.loading.selection import Selection
from dualexam.runtime.plan import Request
from dualexam.store.database import HEAD


def fill(results):
    """Three providers, an invalid episode, images, a clip, and a run that is stopped halfway."""
    os.environ["LOOPBACK_KEY"] = KEY
    with Server() as server:
        for provider in ("openai", "openai-compatible", "anthropic"):
            server.asked.clear()
            server.policy = lambda asked: error(500) if len(server.asked) > 4 else players.minesweeper(asked)
            config = {"agent": server.model(provider, retries=0), "episode_budget": {"steps": 3}, "concurrency": 1}
            dualexam.run("agent", config=config, case="minesweeper/clear-field", limit=2, results=results)
        server.shutdown()
    dualexam.run("wm", ["forgetful", "reference:video"], case="minesweeper/numbers/01", results=results)
    request = Request(Selection("wm", cases=["minesweeper/numbers/0[13]"]), ["reference"], concurrency=1)
    run_request(request, results, None, lambda progress: progress.grades and progress.budget.stop("it was interrupted"))


def main():
    target = Path(__file__).parent / "data" / f"store-{HEAD}"
    if target.with_suffix(".zip").exists():
        sys.exit(f"{target}.zip exists")
    with tempfile.TemporaryDirectory() as results:
        fill(results)

        def ask(*words):
            return json.loads(
                subprocess.check_output([sys.executable, "-m", "dualexam", *words, "--results", results, "--json"])
            )

        report = ask("report")
        transcripts = {run["id"]: ask("transcript", run["id"]) for run in report["runs"]}
        Path(results, "expected.json").write_text(json.dumps({"report": report, "transcripts": transcripts}))
        shutil.rmtree(Path(results, "dualexam.db-locks"))
        shutil.make_archive(target, "zip", results)


if __name__ == "__main__":
    main()
