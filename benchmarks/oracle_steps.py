"""Brings the table of the oracle's steps up to date: python benchmarks/oracle_steps.py [CATEGORY...]

`dualexam cases list` shows that table. Only cases that are new or have changed are played.
"""

import sys

from dualexam import list_cases
from dualexam.core.plugins import exam_entry
from dualexam.loading.specs import ORACLE_STEPS
from dualexam.runtime.driver import oracle_steps


def update(exam, cases, categories):
    path = exam_entry(exam).folder / ORACLE_STEPS
    known = dict(line.rsplit(" ", 1) for line in path.read_text().splitlines()) if path.exists() else {}
    names = {f"{case.id} {case.hash[:12]}": case for case in cases}
    try:
        for name, case in sorted(names.items()):
            if name not in known and (not categories or case.spec.category in categories):
                known[name] = oracle_steps(case)
                print(name, known[name], flush=True)
    finally:
        path.write_text("".join(f"{name} {known[name]}\n" for name in sorted(names) if name in known))


if __name__ == "__main__":
    update("agent", list_cases("agent", suite="basic") + list_cases("agent", suite="hard"), sys.argv[1:])
    update("pilot", list_cases("pilot"), sys.argv[1:])
