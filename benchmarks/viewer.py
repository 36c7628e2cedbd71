"""Times the viewer's pages in Chromium, on a store of 20,000 episodes that are copies of real ones."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import dualexam
from dualexam.core.base import digest
from dualexam.core.runs import EpisodeKey
from dualexam.loading.specs import inventory
from dualexam.store import Store

SHOWN = "[...document.querySelectorAll('.step:not([hidden]) img')].every(image => image.complete)"


def multiply(results, original, runs, repeats):
    """Runs of the whole inventory, in which every episode is the original's one."""
    with Store(results) as store, sqlite3.connect(results / "dualexam.db", isolation_level=None) as db:
        info, (case,), (episode,) = store.run(original).info, store.cases(original), store.episodes(original)
        declared = inventory(info.track)
        cases = [
            case.model_copy(
                update={
                    "spec": case.spec.model_copy(update={"id": f"{category}/spec-{index // 10}", "category": category}),
                    "index": index % 10 + 1,
                    "domain": declared.domain_of(category),
                }
            )
            for category, count in declared.counts.items()
            for index in range(count)
        ]
        selected = info.inventory.model_copy(update={"hash": digest(sorted(each.hash for each in cases))})
        for number in range(runs):
            changes = {"name": f"model-{number}", "control": False, "repeats": repeats, "inventory": selected}
            with store.new_run(info.model_copy(update=changes), cases, store.launches(original)[0]) as run:
                db.execute("BEGIN")
                for key in (EpisodeKey(run=run, case=each.id, repeat=n + 1) for each in cases for n in range(repeats)):
                    db.execute(
                        "INSERT INTO episode VALUES (?, ?, ?, NULL, ?, 1, NULL, 0)", (key.id, run, key.case, key.repeat)
                    )
                    for table, columns in (
                        ("event", "position, kind, payload"),
                        ("grading", "created, grader, payload"),
                    ):
                        copy = f"INSERT INTO {table} (episode_id, {columns}) SELECT ?, {columns} FROM {table}"
                        db.execute(f"{copy} WHERE episode_id = ?", (key.id, episode.key.id))
                db.execute("COMMIT")
                store.set_status(run, "finished")
        return run


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        results = Path(folder)
        agent = dualexam.run("agent", "oracle", case="minesweeper/clear-field/01", results=results).runs[0].id
        wm = dualexam.run("wm", "forgetful", case="minesweeper/flags/01", results=results).runs[0].id
        agent, wm = multiply(results, agent, 1, 10), multiply(results, wm, 23, 1)
        with sqlite3.connect(results / "dualexam.db") as db:
            print(f"{db.execute('SELECT count(*) FROM episode').fetchone()[0]:,} episodes")
        began = time.perf_counter()
        command = [sys.executable, "-m", "dualexam", "view", "--port", "0", "--results", results]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:
            try:
                printed = viewer.stdout.readline().split()[-1]
                url = printed.partition("?")[0]
                print(f"{time.perf_counter() - began:6.2f} s  to start")
                path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
                page = playwright.chromium.launch(executable_path=path).new_page()
                page.goto(f"{url}static/page.css?{printed.partition('?')[2]}")  # This sets the cookie.
                for name, address in {
                    "leaderboard": "",
                    "a run of 10,880 episodes": f"runs/{agent}",
                    "a category, filtered": f"runs/{agent}?category=navigation&outcome=succeeded&page=20",
                    "an agent's episode": f"runs/{agent}/cases/games/spec-0/01",
                    "a world model's episode": f"runs/{wm}/cases/game/spec-0/01",
                }.items():
                    began = time.perf_counter()
                    assert page.goto(url + address).ok
                    page.wait_for_function(f"() => {SHOWN}")
                    print(f"{time.perf_counter() - began:6.2f} s  {name}, at the first visit")
            finally:
                viewer.terminate()


if __name__ == "__main__":
    main()
