"""How often the 95% intervals hold the truth, in simulated exams: python benchmarks/intervals.py [--fresh-seeds]"""

import itertools
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from simulation import TARGETS, coverage, fresh_seeds_coverage

EXAMS = 2000
SETTINGS = list(itertools.product((0.01, 0.05, 0.3, 0.5), (0.05, 0.3, 0.8), (False, True)))

if "--fresh-seeds" in sys.argv:
    print(f"{'':26}lowest coverage; width at a score of 30 and a correlation of 0.3")
    for target in list(TARGETS)[2:]:  # The whole agent exam takes several minutes more.
        found = {setting: fresh_seeds_coverage(target, *setting, EXAMS // 2) for setting in SETTINGS}
        print(f"{target:26}{min(found.values())[0]:8.1%}{found[0.3, 0.3, False][1]:8.1f}", flush=True)
    sys.exit()

print(f"{'':26}lowest coverage of a score, of a difference; width at a score of 30 and a correlation of 0.3")
for target in TARGETS:
    of_score = min(coverage(target, *setting, EXAMS)[0] for setting in SETTINGS)
    of_difference = min(coverage(target, *setting, EXAMS, against=setting[0] / 2)[0] for setting in SETTINGS)
    width = coverage(target, 0.3, 0.3, False, EXAMS)[1]
    print(f"{target:26}{of_score:8.1%}{of_difference:8.1%}{width:8.1f}", flush=True)
