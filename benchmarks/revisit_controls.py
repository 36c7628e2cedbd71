"""The revisit controls on a number of scenes: their diagnoses and gated NMR at several frame rates and sizes.

    python benchmarks/revisit_controls.py --split fresh --speed 4

Each scene takes one trajectory, in turn. A control is drawn once, at a rate that all the others divide, and each copy
of it is encoded afresh. `NAME@SHARE` makes only that share of each move. Each rollout is printed to stderr.
"""

import argparse
import math
import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import dualexam
from dualexam.core import CameraPath
from dualexam.core.exam import exam_named
from dualexam.media import images, video
from dualexam.runtime.driver import play_in_memory
from dualexam.tracks.memory.revisit.controls import CONTROLS, Control
from dualexam.tracks.memory.revisit.course import Survey
from dualexam.tracks.memory.revisit.diagnosis import credit_of, diagnose
from dualexam.tracks.memory.revisit.readers import MetricReader
from dualexam.tracks.memory.revisit.rollout import Piece, Rollout
from dualexam.tracks.memory.revisit.scoring import by_family, gated_gains
from dualexam.tracks.memory.revisit.spec import JUDGE, RevisitOptions, metrics_of

DUE = {"reference": "remembers", "forgetful": "forgets", "new-room": "new room", "backward": "played backward"}
DUE |= {"slow": "slow", "frozen": "frozen", "noise": "incoherent"}
SMALL = 256, 148
"""The second size. The controls draw at 416 × 240."""


def scenes(count, split, speed):
    """Yield a case for each of the first scenes, with its script played `speed` times as fast."""
    by_scene = defaultdict(list)
    for case in sorted(dualexam.list_cases("revisit", split=split), key=lambda c: (c.index, c.cluster, c.id)):
        by_scene[case.cluster].append(case)
    for number, cases in enumerate(list(by_scene.values())[:count]):
        case = cases[number % len(cases)]
        script = tuple(step.model_copy(update={"seconds": step.seconds / speed}) for step in case.spec.script)
        yield case.model_copy(update={"spec": case.spec.model_copy(update={"script": script})})


def copies(rollout, drawn_fps, rates):
    """Yield a rollout at each rate, and at the last of them also smaller and without its poses."""
    (piece,) = rollout.pieces
    frames = list(video.pixels_between(piece.shown, 0, piece.ends[-1]))

    def copy(fps, size=None):
        stride = drawn_fps // fps
        clip = video.encode((images.resize(each, *size) if size else each for each in frames[::stride]), fps, 18)
        own = Piece(shown=clip, cameras=piece.cameras, ends=tuple(end // stride for end in piece.ends))
        return rollout.model_copy(update={"pieces": (own,)})

    for fps in rates:
        yield f"{fps} fps", (last := copy(fps))
    yield "smaller", copy(rates[-1], SMALL)
    whole = Piece(shown=last.pieces[0].shown, cameras=(CameraPath(lens=rollout.lens),), ends=last.pieces[0].ends[-1:])
    yield "no poses", Rollout(start=rollout.start, pieces=(whole,), is_given_video=True)


def graded(rollout, options):
    """Return a rollout's diagnosis and score. The published NMR, which takes most of the time, is left out."""
    metrics = metrics_of("light", has_landmarks=bool(rollout.landmarks), has_judge=False)
    present, values = [name for name in metrics if name not in (JUDGE, *options.missing)], {}
    with Survey(rollout) as survey:
        course = survey.course()
        for name in present if credit_of(course) else ():
            if name not in values:
                values |= MetricReader(name, options, survey, is_aligned=True).read(rollout).values
    return diagnose(course), 100 * fmean(by_family(gated_gains(course, present, values)).values())


def measure_scene(given, number):
    case, rows, fps = list(scenes(number + 1, given.split, given.speed))[-1], [], math.lcm(*given.fps)
    options = RevisitOptions.of(exam_named("revisit").prepare([case], {"revisit": {"without": given.without}})).revisit
    for named in given.names:
        name, _, share = named.partition("@")
        record = play_in_memory(case, generator=Control(name, {case.id: case}, fps, float(share or 1)))
        for form, rollout in copies(Rollout.of(record), fps, given.fps):
            rows.append((named, form, *graded(rollout, options)))
            print(case.id, *rows[-1], sep="\t", file=sys.stderr)
    return rows


def main(given):
    found = defaultdict(lambda: defaultdict(list))
    with ProcessPoolExecutor(given.workers) as pool:
        for rows in pool.map(partial(measure_scene, given), range(given.skip, given.skip + given.scenes)):
            for name, form, diagnosis, score in rows:
                found[name][form].append((diagnosis == DUE[name.partition("@")[0]], score))
    forms = list(found[given.names[0]])
    print("Each cell is the mean score, and the number of right diagnoses. A spread leaves out `no poses`.")
    print("control", *forms, "spread of the mean", "scenes with a spread under 3", "largest spread", sep=" | ")
    for name, by_form in found.items():
        scores = [[score for _, score in by_form[form]] for form in forms]
        means = list(map(fmean, scores))
        cells = (f"{mean:.1f} ({sum(ok for ok, _ in by_form[form])})" for mean, form in zip(means, forms, strict=True))
        spreads = [max(scene) - min(scene) for scene in zip(*scores[:-1], strict=True)]
        ends = f"{max(means[:-1]) - min(means[:-1]):.1f}", sum(each < 3 for each in spreads), f"{max(spreads):.1f}"
        print(name, *cells, *ends, sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=CONTROLS)
    parser.add_argument("--scenes", type=int, default=30)
    parser.add_argument("--skip", type=int, default=0, help="The number of scenes to pass over first.")
    parser.add_argument("--split")
    parser.add_argument("--speed", type=int, default=1, choices=(1, 2, 4), help="Shortens the trajectories in time.")
    parser.add_argument("--fps", type=int, nargs="+", default=[4, 8, 24, 16])
    parser.add_argument("--without", action="append", default=[], metavar="METRIC")
    parser.add_argument("--workers", type=int, default=2)
    main(parser.parse_args())
