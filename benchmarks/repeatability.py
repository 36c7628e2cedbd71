"""Whether three runs of the oracle agree at every step, on screens: python benchmarks/repeatability.py [CATEGORY]..."""

import os
import sys
import tempfile
from collections import defaultdict

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import dualexam
from dualexam.loading.specs import inventory
from dualexam.store import Store

print(f"{'':10}cases  score 100 thrice  same actions and states")
for category in sys.argv[1:] or inventory("agent").domains["digital"]:
    with tempfile.TemporaryDirectory() as scratch:
        (run,) = dualexam.run("agent", "oracle", category=category, repeats=3, concurrency=3, results=scratch).runs
        scores, traces = defaultdict(list), defaultdict(list)
        with Store(scratch) as store:
            cases = {case.id: case for case in store.cases(run.id)}
            for each in store.episodes(run.id):
                steps = store.record(each.key, cases[each.key.case]).steps
                scores[each.key.case].append(each.grade.score)
                traces[each.key.case].append([(step.moves, step.state) for step in steps])
    perfect = {case for case in cases if scores[case] == [100] * 3}
    alike = {case for case in cases if traces[case] == traces[case][:1] * 3}
    print(
        f"{category:10}{len(cases):5}{len(perfect):18}{len(alike):25}",
        *sorted(cases.keys() - (perfect & alike)),
        flush=True,
    )
