"""dualexam beside Inspect AI and BrowserGym: python benchmarks/peers [text|dataset|images|latency|start|web|growth]...

Each peer is installed in a venv of its own, inside this one. Every request goes to a server on the loopback address.
"""

import compileall
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import browsing
import footage
from work import AT_A_TIME, HERE, Work, by_a_bare_client, by_dualexam, by_inspect, measured, peer

import dualexam

TEXT = Work(episodes=1000, calls=5)


def compare(what: str, ours: float, theirs: float) -> None:
    print(f"{what}: {ours:.3g} s of CPU against {theirs:.3g}, {theirs / ours:.1f} times less", flush=True)


def text() -> None:
    compare("1,000 text episodes of 5 calls", by_dualexam(TEXT).cpu, by_inspect(TEXT).cpu)
    print(f"  the same requests through a bare HTTP client: {by_a_bare_client(TEXT).cpu:.3g} s", flush=True)


def dataset() -> None:
    rows = Work(episodes=10_000, calls=1, is_dataset=True)
    compare("a dataset of 10,000 rows", by_dualexam(rows).cpu, by_inspect(rows).cpu)
    large = by_dualexam(rows._replace(episodes=100_000))
    print(f"100,000 rows: {large.megabytes:.0f} MB at most, and {large.cpu:.0f} s of CPU", flush=True)


def images() -> None:
    with tempfile.TemporaryDirectory() as scratch, dualexam.list_cases(case=browsing.CASES[0])[0].start() as screen:
        screen.page.go_to(f"{screen.page.url}search?q=lamp")
        picture = Path(scratch, "screen.png")
        size = picture.write_bytes(screen.screenshot().read())
        work = Work(episodes=200, calls=10, picture=picture)
        ours, theirs, shown = by_dualexam(work), by_inspect(work), size * work.episodes * work.calls
        bare = by_a_bare_client(work)
    compare(f"200 episodes of 10 calls, each with a new PNG of {size // 1000} kB", ours.cpu, theirs.cpu)
    print(f"  the same requests through a bare HTTP client: {bare.cpu:.3g} s")
    print(f"  bytes written: {ours.written / shown:.2f} times the images, against {theirs.written / shown:.2f}")


def latency() -> None:
    wall, least = by_dualexam(TEXT._replace(latency=0.2)).wall, TEXT.episodes * TEXT.calls * 0.2 / AT_A_TIME
    print(f"the text episodes at 200 ms a call: {wall:.1f} s by the clock, {wall / least:.2f} times the least")


def start() -> None:
    def typical(cost: Callable[[], float]) -> float:
        return median(cost() for _ in range(5))

    programs = Path(sys.executable).with_name("dualexam"), peer("inspect") / "inspect"
    compare("--help", *(typical(lambda each=each: measured([each, "--help"], ".").cpu) for each in programs))
    one = TEXT._replace(episodes=1)
    compare("a run of one case", typical(lambda: by_dualexam(one).cpu), typical(lambda: by_inspect(one).cpu))


def web() -> None:
    for what, costs in browsing.costs().items():
        compare(what, *costs)


def growth() -> None:
    usual = by_dualexam(TEXT)
    for what, small, large in (
        ("episodes", usual, by_dualexam(TEXT._replace(episodes=10_000))),
        ("steps", usual, by_dualexam(TEXT._replace(calls=50))),
        ("video", footage.scoring(200), footage.scoring(2000)),
    ):
        times = f"{large.cpu / small.cpu:.1f} times the CPU, and {large.wall / small.wall:.1f} by the clock"
        print(f"ten times the {what}: {times}; {small.megabytes:.0f} and {large.megabytes:.0f} MB", flush=True)


PARTS = {each.__name__: each for each in (text, dataset, images, latency, start, web, growth)}
if not set(sys.argv[1:]) <= PARTS.keys():
    sys.exit(__doc__)
for folder in ("dualexam", "environments"):  # As pip has done for the peers.
    compileall.compile_dir(HERE.parents[1] / folder, quiet=1, rx=re.compile("/content/"))
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
