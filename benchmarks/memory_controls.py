"""How often the controls of reveal or persist get the right diagnosis, as drawn and roughened, and what a guess earns.

python benchmarks/memory_controls.py reveal|persist [--clips] [--case GLOB]... goes case by case, so that each true
frame is drawn and read only once.
"""

import argparse
import os
import sys
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from statistics import fmean

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import numpy as np

import dualexam
from dualexam.core import Clip
from dualexam.core.exam import exam_named
from dualexam.core.models import ControlSettings
from dualexam.media import video
from dualexam.runtime.driver import play_in_memory
from dualexam.tracks.memory.exam import Remembered
from dualexam.tracks.wm.grader_audit.augmentation import Augmentation
from dualexam.tracks.wm.grader_audit.trials import kept_by


class Roughened:
    """A control whose every step is roughened in a way of its own."""

    def __init__(self, control, case, made):
        self.abilities, self._control, self._case, self._made = control.abilities, control, case, made
        with case.start() as world:
            self._kept = kept_by(world.view())

    def open(self, start):
        self._session = self._control.open(start)
        return self

    def generate(self, cues):
        generation, step = self._session.generate(cues), cues[0].step
        if (key := (step, generation.clip)) not in self._made:
            way, clip = Augmentation.drawn(np.random.default_rng([self._case.seed, step]), self._kept), generation.clip
            if isinstance(clip, Clip):
                count = generation.ends[0] + 1
                self._made[key] = way.clip(video.frames_at(clip, range(count)), count / cues[0].seconds)
            else:
                self._made[key] = way.frame(clip)
        return generation.model_copy(update={"clip": self._made[key]})


def main(suite, globs, model, guesses, roughened):
    exam, right, tried, guessed = exam_named(suite), Counter(), Counter(), defaultdict(list)
    for case in sorted(dualexam.list_cases(suite, case=globs), key=lambda case: case.id):
        remembered, made = Remembered(), {}
        for name, due in exam.expected(case).items():
            control = exam.control_generator(ControlSettings(provider=name, model=model), {case.id: case})
            ways = {"roughened": Roughened(control, case, made)} if fnmatchcase(case.id, roughened) else {}
            for way, generator in {"as drawn": control, **ways}.items():
                result = remembered.grade(play_in_memory(case, generator=generator))
                tried[name, way] += 1
                right[name, way] += result.labels["diagnosis"] == due
                if result.labels["diagnosis"] != due:
                    print(f"{case.id}, {name}, {way}: {result.labels}, {result.failed[:1]}", file=sys.stderr)
        control = exam.control_generator(ControlSettings(provider="guessing"), {case.id: case})
        guessed[case.spec.category, case.cluster].append(
            [
                remembered.grade(play_in_memory(case, generator=control, seed=case.seed + number))
                for number in range(guesses)
            ]
        )
    print(f"{'right diagnoses':20}{'as drawn':>12}{'roughened':>12}")
    for name in dict.fromkeys(name for name, _ in tried):
        print(f"{name:20}", *(f"{f'{right[name, way]}/{tried[name, way]}':>11}" for way in ("as drawn", "roughened")))
    for category in sorted({category for category, _ in guessed}) if guesses else ():
        clusters = [cases for (own, _), cases in guessed.items() if own == category]
        grades = [each for cases in clusters for repeats in cases for each in repeats]
        chance = 100 * fmean(each.details.get("chance") or each.details["last_shot"]["chance"] for each in grades)
        line = f"guessing, {category}: {fmean(each.score for each in grades):.1f} of {len(grades)}, chance {chance:.1f}"
        if suite == "reveal":
            both = [all(each.success for each in twins) for cases in clusters for twins in zip(*cases, strict=True)]
            line += f"; memory {100 * fmean(both):.1f} of {len(both)}, chance {chance**2 / 100:.1f}"
        print(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=("reveal", "persist"))
    parser.add_argument("--case", action="append", default=[], metavar="GLOB")
    parser.add_argument("--clips", action="store_true", help="Have the controls draw clips, and not stills.")
    parser.add_argument("--guesses", type=int, default=5, help="Episodes of the guessing control for each case.")
    parser.add_argument("--roughened", default="*", metavar="GLOB", help="The cases that are roughened as well.")
    given = parser.parse_args()
    main(given.suite, given.case, "video" if given.clips else "", given.guesses, given.roughened)
