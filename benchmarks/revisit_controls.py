"""The revisit controls on the first scenes of each trajectory: their diagnoses, or their gated NMR at several speeds.

    python benchmarks/revisit_controls.py diagnoses --scenes 10
    python benchmarks/revisit_controls.py scores reference forgetful forgetful@0.25 --scenes 10

`NAME@SPEED` makes only that share of each move; `NAME~SPEED` plays the start of the clip at that speed.
"""

import argparse
import os
import re
from collections import Counter
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import dualexam
from dualexam.core import Generation
from dualexam.core.options import Options
from dualexam.core.revisit import RevisitOptions
from dualexam.exams.revisit import CONDUCT, drawn
from dualexam.exams.revisit.controls import Control
from dualexam.grading import grade, read_record
from dualexam.grading.revisit.diagnosis import diagnose
from dualexam.grading.revisit.readers import CourseReader
from dualexam.grading.revisit.rollout import Decoding, Rollout
from dualexam.media import video

EXPECTED = {
    "reference": "remembers",
    "forgetful": "forgets",
    "new-room": "new room",
    "slow": "slow",
    "backward": "played backward",
    "frozen": "frozen",
}


class Slowed:
    abilities = Control.abilities

    def __init__(self, control, speed):
        self.control, self.speed = control, speed

    def open(self, start):
        self.session = self.control.open(start)
        return self

    def generate(self, cues):
        made = self.session.generate(cues)
        frames = list(video.pixels_between(made.clip, 0, made.ends[-1]))
        slowed = (frames[int(frame * self.speed)] for frame in range(len(frames)))
        return Generation(clip=video.encode(slowed, given.fps, 18), ends=made.ends)


def record_of(named, case):
    name, how, speed = re.fullmatch(r"([a-z-]+)([@~]?)(.*)", named).groups()
    control = Control(name, {case.id: case}, given.fps, float(speed) if how == "@" else 1)
    return drawn(case, Slowed(control, float(speed)) if how == "~" else control)


def diagnosis(name, case):
    with Decoding(rollout := Rollout.of(record_of(name, case))) as decoding:
        return diagnose(CourseReader(decoding).read(rollout))


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("what", choices=["diagnoses", "scores"])
parser.add_argument("names", nargs="*", default=EXPECTED)
parser.add_argument("--scenes", type=int, default=10)
parser.add_argument("--fps", type=int, default=16)
parser.add_argument("--sample", type=int)
parser.add_argument("--without", action="append", default=[])
given = parser.parse_args()
cases = sorted(dualexam.list_cases("memory", category="scenery", limit=3 * given.scenes), key=lambda case: case.cluster)
if given.what == "diagnoses":
    for name in given.names:
        found = {case.id: diagnosis(name, case) for case in cases}
        wrong = {case: said for case, said in found.items() if said != EXPECTED[name]}
        print(f"{name}: {len(cases) - len(wrong)} of {len(cases)} right", wrong or "", flush=True)
else:
    options = CONDUCT.prepare(cases, Options(revisit=RevisitOptions(sample=given.sample, without=given.without)))
    for name in given.names:
        records = (record_of(name, case) for case in cases)
        grades = [(each.case, grade(each, read_record(each, options=options))) for each in records]
        scores = [each.score for _, each in grades]
        print(f"{name}: {fmean(scores):.1f} (from {min(scores):.1f} to {max(scores):.1f})", end="; ")
        for trajectory in sorted({case.spec.category for case in cases}):
            own = [each.score for case, each in grades if case.spec.category == trajectory]
            print(f"{trajectory} {fmean(own):.1f}", end="; ")
        print(dict(Counter(each.labels["diagnosis"] for _, each in grades)), flush=True)
