"""Brings the table that dry runs use up to date: python benchmarks/case_sizes.py [basic|hard]...

It holds the size of the first case of each shipped agent spec. Only specs that are new or have changed are played.
"""

import sys

from dualexam import list_cases
from dualexam.core.plugins import exam_entry
from dualexam.core.screen import Viewing
from dualexam.report.estimate import CASE_SIZES, measured_size, recorded_sizes, size_key

SUITES = ("basic", "hard")

if __name__ == "__main__":
    firsts = {suite: [case for case in list_cases("agent", suite=suite) if case.index == 1] for suite in SUITES}
    current = {size_key(case) for cases in firsts.values() for case in cases}
    sizes = {key: size for key, size in recorded_sizes("agent").items() if key in current}
    try:
        for case in (case for suite in sys.argv[1:] or SUITES for case in firsts[suite]):
            if (key := size_key(case)) not in sizes:
                sizes[key] = measured_size(case, Viewing())
                print(key, sizes[key].calls, flush=True)
    finally:
        lines = (f"{key}: {sizes[key].model_dump_json(exclude_defaults=True)}\n" for key in sorted(sizes))
        (exam_entry("agent").folder / CASE_SIZES).write_text("".join(lines))
