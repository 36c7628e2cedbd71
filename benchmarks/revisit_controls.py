"""The revisit controls on the first scenes of each trajectory: their diagnoses, and their gated NMR.

    python benchmarks/revisit_controls.py reference forgetful slow --scenes 10

`NAME@SPEED` makes only that share of each move; `NAME~SPEED` plays the start of the clip at that speed.
It goes case by case, so that each scene is built once, and prints each rollout to stderr.
"""

import argparse
import os
import re
import sys
from collections import Counter, defaultdict
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import dualexam
from dualexam.core import Generation, ReaderContext
from dualexam.core.exam import exam_named
from dualexam.grading.readings import grade_readings, read_record
from dualexam.media import video
from dualexam.runtime.driver import play_in_memory
from dualexam.tracks.memory.exam import Remembered
from dualexam.tracks.memory.revisit.controls import Control
from dualexam.tracks.memory.revisit.readers import CourseReader
from dualexam.tracks.memory.revisit.rollout import Decoding, Rollout
from dualexam.tracks.memory.revisit.scoring import diagnose, passes_gates


class Slowed:
    abilities = Control.abilities

    def __init__(self, control, speed, fps):
        self.control, self.speed, self.fps = control, speed, fps

    def open(self, start):
        self.session = self.control.open(start)
        return self

    def generate(self, cues):
        made = self.session.generate(cues)
        frames = list(video.pixels_between(made.clip, 0, made.ends[-1]))
        slowed = (frames[int(frame * self.speed)] for frame in range(len(frames)))
        return Generation(clip=video.encode(slowed, self.fps, 18), ends=made.ends)


def measured(named, case, fps, options):
    """A rollout that fails a gate scores 0 whatever its metrics, so they are not read."""
    name, how, speed = re.fullmatch(r"([a-z-]+)([@~]?)(.*)", named).groups()
    control, remembered = Control(name, {case.id: case}, fps, float(speed) if how == "@" else 1), Remembered()
    record = play_in_memory(case, generator=Slowed(control, float(speed), fps) if how == "~" else control)
    with Decoding(rollout := Rollout.of(record)) as decoding:
        course = ReaderContext(remembered).read(CourseReader(decoding), rollout)
    if not passes_gates(course):
        return diagnose(course), 0.0
    return diagnose(course), options and grade_readings(
        record, read_record(record, ReaderContext(remembered, options=options))
    ).score


def main(given):
    cases, found = dualexam.list_cases("revisit", limit=3 * given.scenes, split=given.split), defaultdict(list)
    options = exam_named("revisit").prepare(cases, {"revisit": {"sample": given.sample, "without": given.without}})
    for case in sorted(cases, key=lambda case: (case.index, case.cluster)):
        for name in (*given.names, *given.unscored):
            diagnosis, score = measured(name, case, given.fps, options if name in given.names else None)
            found[name].append((case.spec.category, diagnosis, score))
            print(case.id, name, diagnosis, score, sep="\t", file=sys.stderr)
    for name, rows in found.items():
        trajectories, diagnoses, scores = zip(*rows, strict=True)
        print(f"{name}: {dict(Counter(diagnoses))}")
        if None not in scores:
            each = (f"{one} {fmean(s for own, _, s in rows if own == one):.1f}" for one in sorted(set(trajectories)))
            print(f"  gated NMR × 100: {fmean(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})", *each, sep="; ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--unscored", nargs="+", default=[], help="Controls that are only diagnosed.")
    parser.add_argument("--scenes", type=int, default=10)
    parser.add_argument("--split")
    parser.add_argument("--fps", type=int, default=16)
    parser.add_argument("--sample", type=int, help="Pairs of each type, for all but PSNR and SSIM.")
    parser.add_argument("--without", action="append", default=[], metavar="METRIC")
    main(parser.parse_args())
