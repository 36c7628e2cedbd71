"""The oracle over the physical domain from a cold cache, with every observation drawn and stored, as for a model.

python benchmarks/physical.py [CATEGORY]... (`dualexam agent --agent oracle` looks at nothing, and so draws nothing.)
With KEEP=DIR, the cache is that folder, which must be new.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import psutil

import dualexam
from dualexam.loading.specs import inventory
from dualexam.runtime.driver import CONTROL_AGENTS, named_play


def looking(case, environment, seat):
    environment.observe(seat)
    for action in named_play()(case, environment, seat):
        yield action
        environment.observe(seat)


def cpu_seconds():
    ours = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (ours, *ours.children(recursive=True)))


CONTROL_AGENTS["oracle"] = lambda seed: looking
with tempfile.TemporaryDirectory() as scratch:
    Path(cache := os.environ.get("KEEP") or f"{scratch}/cache").mkdir()
    os.environ["DUALEXAM_CACHE"] = cache
    print(f"{'':14}cases  score  CPU s  wall s")
    for category in sys.argv[1:] or inventory("agent").domains["physical"]:
        cpu, wall = cpu_seconds(), time.monotonic()
        (run,) = dualexam.run("agent", "oracle", category=category, concurrency=2, results=scratch).runs
        figures = run.coverage.scored, run.categories[0].score, cpu_seconds() - cpu, time.monotonic() - wall
        print("{:14}{:5}{:7.1f}{:7.0f}{:8.0f}".format(category, *figures), flush=True)
    print(f"The cache holds {sum(each.stat().st_size for each in Path(cache).rglob('*')) / 1e6:.0f} MB.")
