"""Grading all 400 world-model cases from a folder of images, with an empty cache: python benchmarks/cold_folder.py DIR

Where DIR lacks a case, its true frames are first roughened and written there, which is not timed.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from controls import write_roughened

import dualexam


def fill(folder):
    for case in sorted(dualexam.list_cases("wm"), key=lambda case: case.id):
        if not (folder / case.id).exists():
            write_roughened(case, folder / "unfinished")
            (folder / case.id).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder / "unfinished" / case.id, folder / case.id)


def grade(folder):
    command = [sys.executable, "-m", "dualexam", "wm", "--generator", f"folder:{folder}", "--json", *sys.argv[2:]]
    with tempfile.TemporaryDirectory() as scratch:
        cold = os.environ | {"DUALEXAM_CACHE": f"{scratch}/cache"}
        began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        printed = subprocess.run(command, cwd=scratch, env=cold, stdout=subprocess.PIPE, check=True).stdout
        wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    (run,) = json.loads(printed)["runs"]
    print(f"{run['coverage']['scored']} cases in {wall / 60:.1f} minutes, and {cpu / 60:.1f} of CPU")
    print(f"Overall {run['indices']['overall']['value']:.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    fill(Path(sys.argv[1]).resolve())
    grade(Path(sys.argv[1]).resolve())
