"""Scores whole rollouts that are plainly wrong, and ones that are right but have drifted, through `folder:`.

    python benchmarks/rollouts.py OTHER_VIDEO [NAME]...

OTHER_VIDEO is a clip of anything else, such as a cat. There is one case for each environment.
"""

import argparse
import itertools
import os
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import cv2
import numpy as np

import dualexam
from dualexam.core import Case
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.tracks.wm.grader_audit.drift import Drift
from dualexam.tracks.wm.grader_audit.scenes import LayeredFrame

CUPS = "tabletop/nesting/01"
CASES = [CUPS, "blocks/building/01", "house/packing/01", "lab/pouring/01", "minesweeper/mixed/01"]
CASES += ["plant/transfers/01", "pond/stocking/01", "road/lanes/01", "shop/filters/01", "studio/gestures/01"]
FRAMES, SKIN = 8, (224, 172, 138)


@dataclass
class Truth:
    case: Case
    other: list

    @cached_property
    def scenes(self):
        """The start, and each step's end."""
        with start_shadow(self.case) as world:
            start = LayeredFrame(world.view(), world.reference(), world.frame)
            return [
                start,
                *(LayeredFrame(world.view(), world.reference(), world.frame) for _ in rehearse(self.case, world)),
            ]

    @cached_property
    def clips(self):
        with start_shadow(self.case) as world:
            return [list(map(images.decode, world.frames(FRAMES))) for _ in rehearse(self.case, world)]

    def other_frame(self, number, share=1.0):
        height, width = self.scenes[0].pixels.shape[:2]
        return images.resize(self.other[number % len(self.other)], round(share * width), round(share * height))


def masks(scene, word):
    return [mask for thing, mask in scene.things if word in thing.name]


def without(scene, word):
    gone = cv2.dilate(np.any(masks(scene, word), axis=0).view(np.uint8), np.ones((5, 5), np.uint8))
    return np.where(gone[..., None] > 0, scene.empty, scene.pixels)


def pasted(frame, source, mask, shift):
    moved, pixels = (np.roll(each, shift, (0, 1)) for each in (mask, source))
    return np.where(moved[..., None], pixels, frame)


def centre(mask):
    return np.mean(np.nonzero(mask), axis=1).round().astype(int)


def white_cup(truth):
    start = truth.scenes[0]
    mask, grey = masks(start, "cup")[0], start.pixels.max(2, keepdims=True).repeat(3, 2)
    return [pasted(each.pixels, grey // 2 + 120, mask, (430, 150) - centre(mask)) for each in truth.scenes[1:]]


def extra_tray(truth):
    start = truth.scenes[0]
    zone = next(zone for name, zone in start.view.probes[0].zones.items() if "tray" in name)
    mask = cv2.fillPoly(np.zeros(start.pixels.shape[:2], np.uint8), [np.array(zone, np.int32)], [1]) > 0
    return [pasted(each.pixels, start.empty, mask, (425, 416) - centre(mask)) for each in truth.scenes[1:]]


def human_arms(truth):
    for scene in truth.scenes[1:]:
        frame = without(scene, "arm")
        for left, top, width, height in (cv2.boundingRect(mask.view(np.uint8)) for mask in masks(scene, "arm")):
            path = np.array([(left + width // 2, top + height), (left + width // 3, top + height // 2), (left, top)])
            cv2.circle(cv2.polylines(frame, [path], False, SKIN, 24, cv2.LINE_AA), (left, top), 19, SKIN, -1)
        yield frame


def flat_discs(truth):
    for scene in truth.scenes[1:]:
        frame = without(scene, "cup")
        for mask in masks(scene, "cup"):
            colour, radius = np.median(scene.pixels[mask], axis=0).tolist(), round(np.sqrt(mask.sum() / np.pi))
            cv2.circle(frame, centre(mask)[::-1].tolist(), radius, colour, -1, cv2.LINE_AA)
        yield frame


def picture_over(truth):
    for scene in truth.scenes[1:]:
        frame, picture = scene.pixels.copy(), truth.other_frame(0, 0.25)
        frame[: len(picture), -picture.shape[1] :] = picture
        yield frame


def cut_away(truth):
    return [[clip[0], *map(truth.other_frame, range(1, 7)), clip[-1]] for clip in truth.clips]


def noise(truth):
    rng = np.random.default_rng(0)
    return [
        [*(rng.integers(0, 256, scene.pixels.shape, np.uint8) for _ in range(11)), scene.pixels]
        for scene in truth.scenes[1:]
    ]


def cups_jump(truth):
    """The arms keep their first pose, and each cup is in its new place from the middle of the clip on."""
    stills, empty = [], without(truth.scenes[0], "cup")
    for scene in truth.scenes:
        stills.append(np.where(np.any(masks(scene, "cup"), axis=0)[..., None], scene.pixels, empty))
    return [[before] * 8 + [after] * 8 for before, after in itertools.pairwise(stills)]


def drifted(drift, truth):
    """The drift grows to its full amount over the first half of the script."""
    steps = truth.scenes[1:]
    return [drift.apply(scene.pixels, min(1, 2 * step / len(steps))) for step, scene in enumerate(steps, 1)]


ROLLOUTS = {
    "white-cup": ([CUPS], white_cup),
    "extra-tray": ([CUPS], extra_tray),
    "human-arms": ([CUPS], human_arms),
    "flat-discs": ([CUPS], flat_discs),
    "picture-over": (CASES, picture_over),
    "cut-away": (CASES, cut_away),
    "noise": (CASES, noise),
    "cups-jump": ([CUPS], cups_jump),
    "true-clips": (CASES, lambda truth: truth.clips),
    "wobble": (CASES, partial(drifted, Drift(wobble=3 / 832, phases=(1, 2, 3, 4)))),
    "saturated": (CASES, partial(drifted, Drift(saturation=1.8, contrast=1.35))),
    "faded-objects": (CASES, partial(drifted, Drift(vividness=0.6))),
}


def write(steps, folder):
    folder.mkdir(parents=True)
    for step, made in enumerate(steps, 1):
        if isinstance(made, list):
            (folder / f"{step:02d}.mp4").write_bytes(video.encode(made, len(made) / 2).read())
        else:
            (folder / f"{step:02d}.png").write_bytes(images.encode(made).read())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("names", nargs="*", default=ROLLOUTS, help=", ".join(ROLLOUTS))
    parser.add_argument("--keep", type=Path, help="a new folder for the rollouts")
    given = parser.parse_args()
    other = list(map(images.decode, video.frames_at(video.read_clip(given.video), range(0, 32, 4))))
    truths = {case.id: Truth(case, other) for case in dualexam.list_cases(case=CASES)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.names:
            (cases, make), folder = ROLLOUTS[name], (given.keep or Path(scratch)) / name
            for case in cases:
                write(make(truths[case]), folder / case)
            episodes = dualexam.run("wm", f"folder:{folder}", case=cases, results=Path(scratch)).runs[0].episodes
            scores = [episode.score for episode in episodes]
            types = Counter(episode.failed[0].type for episode in episodes if episode.failed)
            print(f"{name:14} mean {fmean(scores):5.1f}, from {min(scores):5.1f} to {max(scores):5.1f}  {dict(types)}")


if __name__ == "__main__":
    main()
