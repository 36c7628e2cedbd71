"""Times the viewer's start and its pages in Chromium, on a store of 20,000 episodes that are copies of real ones.

Each time is given by the clock and as the viewer's CPU time, which a busy machine changes less. It needs Linux.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

import dualexam
from dualexam.core.base import digest
from dualexam.core.runs import EpisodeKey
from dualexam.loading.specs import inventory
from dualexam.store import Store

CASE = "minesweeper/clear-field/01"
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


def cpu_seconds(process):
    """The CPU time that a process has used so far, in all its threads."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_viewer(viewer, began, page, addresses):
    def report(name, since=began, cpu=0.0):
        print(f"{time.perf_counter() - since:6.2f} s {cpu_seconds(viewer) - cpu:6.2f} s  {name}")

    def front_page():
        with urlopen(Request(url, headers={"Authorization": f"Bearer {token}"})) as response:
            return response.read().decode()

    url, _, token = viewer.stdout.readline().split()[-1].partition("?token=")
    print("   clock      CPU")
    report("to start")
    front_page()
    report("to answer with its front page")
    waits, is_reading = [], True
    while is_reading:
        time.sleep(0.25)
        asked = time.perf_counter()
        is_reading = 'id="waiting"' in front_page()
        waits.append(time.perf_counter() - asked)
    report(f"until every run is read. Meanwhile, the front page took at most {max(waits):.2f} s")
    page.goto(f"{url}static/page.css?token={token}")  # This sets the cookie.
    for name, address in addresses.items():
        since, cpu = time.perf_counter(), cpu_seconds(viewer)
        assert page.goto(url + address).ok
        page.wait_for_function(f"() => {SHOWN}")
        report(f"{name}, at the first visit", since, cpu)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        results = Path(folder)
        agent = dualexam.run("agent", "oracle", case=CASE, results=results).runs[0].id
        wm = dualexam.run("wm", "forgetful", case="minesweeper/flags/01", results=results).runs[0].id
        agent, wm = multiply(results, agent, 1, 10), multiply(results, wm, 23, 1)
        other = multiply(results, dualexam.run("agent", "noop", case=CASE, results=results).runs[0].id, 1, 1)
        with sqlite3.connect(results / "dualexam.db") as db:
            print(f"{db.execute('SELECT count(*) FROM episode').fetchone()[0]:,} episodes")
        addresses = {
            "the front page": "",
            "a search, sorted": "?q=model+spec-3&sort=name",
            "the largest run": f"runs/{agent}",
            "a category, filtered": f"runs/{agent}?category=navigation&outcome=succeeded&case=*/spec-*&page=20",
            "a run with failures": f"runs/{wm}",
            "two runs side by side": f"compare?a={agent}&b={other}",
            "an agent's episode": f"runs/{agent}/cases/games/spec-0/01",
            "a world model's episode": f"runs/{wm}/cases/game/spec-0/01",
        }
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path).new_page()
        command = [sys.executable, "-m", "dualexam", "view", "--port", "0", "--results", results]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:
            try:
                time_viewer(viewer, began, page, addresses)
            finally:
                viewer.terminate()


if __name__ == "__main__":
    main()
