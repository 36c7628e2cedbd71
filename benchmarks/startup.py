"""CPU seconds of short commands, as the median of ten runs: python benchmarks/startup.py"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def cpu_seconds(arguments: list[str], folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [Path(sys.executable).with_name("dualexam"), *arguments], cwd=folder, capture_output=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


for command in ("--help", "agent --agent oracle --category minesweeper --limit 1"):
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{statistics.median(cpu_seconds(command.split(), scratch) for _ in range(10)):.2f}  dualexam {command}")
