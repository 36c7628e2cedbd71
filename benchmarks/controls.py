"""The controls on every world-model case, and the true frames roughened and read through `folder:`.

python benchmarks/controls.py [SCENARIO]... goes spec by spec, so that each true frame is drawn only once.
"""

import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

import dualexam
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.tracks.wm.grader_audit.augmentation import Augmentation
from dualexam.tracks.wm.grader_audit.trials import kept_by

NAMES = ("reference", "roughened", "frozen", "noise")


def write_roughened(case, root):
    """Each step is roughened in a way of its own."""
    folder, rng = root / case.id, np.random.default_rng(case.seed)
    folder.mkdir(parents=True)
    with start_shadow(case) as shadow:
        for cue in rehearse(case, shadow):
            frame = Augmentation.drawn(rng, kept_by(shadow.view())).frame(shadow.frame())
            (folder / f"{cue.step:02d}.{frame.media_type.partition('/')[2]}").write_bytes(frame.read())


def main():
    by_spec, scores = defaultdict(list), defaultdict(lambda: defaultdict(list))
    for case in dualexam.list_cases("wm", category=sys.argv[1:]):
        by_spec[case.spec.category, case.spec.id].append(case)
    for (scenario, spec), cases in sorted(by_spec.items()):
        with tempfile.TemporaryDirectory() as scratch:
            for case in cases:
                write_roughened(case, Path(scratch))
            generators = [f"folder:{scratch}" if name == "roughened" else name for name in NAMES]
            report = dualexam.run("wm", generators, case=spec, concurrency=2, results=Path(scratch, "results"))
        for name, run in zip(NAMES, report.runs, strict=True):
            assert run.coverage.scored == len(cases), (spec, name, run.episodes)
            scores[scenario][name] += [episode.score for episode in run.episodes]
            for episode in run.episodes:
                if episode.score != (100 if name in NAMES[:2] else 0):
                    print(f"{name}, {episode.case}: {episode.score:.1f}, {episode.failed[:1]}", file=sys.stderr)
    print(f"{'':20}cases", *(f"{name:>10}" for name in NAMES))
    for scenario, own in scores.items():
        print(f"{scenario:20}{len(own['noise']):5}", *(f"{fmean(own[name]):10.2f}" for name in NAMES))
    print(f"{'Overall':25}", *(f"{fmean(fmean(own[name]) for own in scores.values()):10.2f}" for name in NAMES))


if __name__ == "__main__":
    main()
