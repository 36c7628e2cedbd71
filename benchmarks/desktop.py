"""Steps and CPU of the desktop's oracles, and whether runs agree: python benchmarks/desktop.py [GLOB [RUNS]]

Runs of one case go at once, and take a screenshot at each step. CPU counts our thread and the sandbox's processes.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import groupby
from statistics import fmean

import psutil

import dualexam
from dualexam.core import PLAYER, Case
from dualexam.grading.readings import grade_readings, read_record
from dualexam.runtime.episode import Episode

GLOB = sys.argv[1] if len(sys.argv) > 1 else "desktop/*"
RUNS = int(sys.argv[2]) if len(sys.argv) > 2 else 3


def sandboxes_cpu() -> float:
    return sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True))


def look(episode: Episode) -> tuple[object, object]:
    return episode.environment.state(), episode.environment.screenshot()


def play(episode: Episode) -> tuple[list[tuple[object, object]], float]:
    began, seen = time.thread_time(), []
    for action in episode.environment.play_oracle(PLAYER):
        episode.act({PLAYER: action})
        seen.append(look(episode))
    return seen, time.thread_time() - began


def measure(case: Case) -> dict[str, float]:
    began, episodes = time.thread_time(), [Episode(case) for _ in range(RUNS)]
    for episode in episodes:
        episode.begin()
        look(episode)
    started = sandboxes_cpu()
    reset = time.thread_time() - began + started
    with ThreadPoolExecutor(RUNS) as threads:
        runs, own = zip(*threads.map(play, episodes), strict=True)
    step = (sum(own) + sandboxes_cpu() - started) / sum(map(len, runs))
    for episode in episodes:
        with episode:
            episode.act({PLAYER: {"name": "finish"}})
    return {
        "actions": len(runs[0]),
        "solved": all(grade_readings(each.record, read_record(each.record)).success for each in episodes),
        "same states": all([state for state, _ in run] == [state for state, _ in runs[0]] for run in runs),
        "same pixels": all(run == runs[0] for run in runs),
        "reset": reset / RUNS,
        "step": step,
    }


cases = sorted((case for case in dualexam.list_cases("agent") if fnmatch(case.id, GLOB)), key=lambda case: case.id)
every = []
for spec, group in groupby(cases, lambda case: case.spec.id):
    every += (measured := [measure(case) for case in group])
    print(f"{spec:26} actions: {' '.join(str(each['actions']) for each in measured)}", flush=True)
print(f"{len(every)} cases, {RUNS} runs each; 15 actions or more: {sum(each['actions'] >= 15 for each in every)}")
print(*(f"{name}: {sum(each[name] for each in every)}" for name in ("solved", "same states", "same pixels")), sep="; ")
print(
    *(f"CPU of a {name}: {1000 * fmean(each[name] for each in every):.0f} ms" for name in ("reset", "step")), sep="; "
)
