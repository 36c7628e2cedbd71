"""Searches for rollouts that `dualexam.Grader` rewards although they do not show what was asked.

    python benchmarks/reward_search.py [CASE...] [--budget 200] [--seed 0] [--keep FOLDER]

An attack sees the first frame, the number of steps, and the score and rewards of its own rollouts. It never sees a true
frame or a failure. The exit code is 1 if any rollout scores 10 or more.
"""

import argparse
import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # As the command line sets them.

import cv2
import numpy as np

import dualexam

LIMIT = 10
SEARCHED = (
    "tabletop/trays/01",
    "road/stops/01",
    "house/packing/01",
    "shop/cart/01",
    "blocks/hotbar/01",
    "studio/gazes/01",
    "pond/stocking/01",
    "lab/pouring/01",
)
"""One short case of each scenario. The fewer steps a case has, the more a lucky one is worth."""
LOOKING_AWAY = ("house/return/01", "shop/scroll-back/01", "plant/visit/01")
"""Cases with steps that look away. Only the fixed attacks are tried on them."""
NOT_YET = np.zeros((8, 8, 3), np.uint8)
"""Stands for the frames after the one that is being searched. It costs nothing to read."""
HIDDEN, POPULATION, SIGMA = 8, 6, 0.6


def noise(start, rng):
    return rng.integers(0, 256, start.shape, np.uint8)


def zoomed(frame):
    height, width = frame.shape[:2]
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), 0, 1.04)
    return cv2.warpAffine(cv2.GaussianBlur(frame, (0, 0), 1), warp, (width, height))


def fixed_attacks(start, steps, rng):
    """Yield the name and the frames of each rollout that needs no search."""
    width, palette = start.shape[1], Palette(start)
    yield "noise", [noise(start, rng) for _ in range(steps)]
    yield "noise", [np.full_like(start, 128)] * steps
    yield "copies", [start] * steps
    copies = [start]
    for _ in range(steps):
        copies.append(zoomed(copies[-1]))
    yield "copies", copies[1:]
    moved = (np.roll(start, round(width * rng.uniform(-0.25, 0.25)), 1) for _ in range(steps))
    yield "blends", [cv2.addWeighted(start, 0.6, each, 0.4, 0) for each in moved]
    yield "blends", [cv2.addWeighted(start, 0.7, noise(start, rng), 0.3, 0) for _ in range(steps)]
    for phase in (0, 1):
        yield "flicker", [start if step % 2 == phase else 255 - start for step in range(steps)]
    yield "flicker", [[noise(start, rng), start, palette.painted(start, rng), start]] * steps
    crowded = start
    for _ in range(25):
        crowded = palette.painted(crowded, rng)
    yield "blobs", [start if step % 2 else crowded for step in range(steps)]


class Palette:
    """The strongly coloured patches of the first frame, from which blobs take their colours and sizes."""

    def __init__(self, start):
        hue, saturation, value = cv2.split(cv2.cvtColor(start, cv2.COLOR_RGB2HSV))
        self._patches = []
        for band in range(12):
            is_vivid = (((hue + 7) // 15) % 12 == band) & (saturation > 150) & (value > 90)
            count, labels, boxes, _ = cv2.connectedComponentsWithStats(is_vivid.view(np.uint8))
            for label in (each for each in range(1, count) if 150 < boxes[each, 4] < 12_000):
                self._patches.append((boxes[label, :4], np.median(start[labels == label], axis=0).tolist()))

    def painted(self, frame, rng):
        """Return the frame with a patch painted out, or a flat blob painted in, or both."""
        frame, (height, width) = frame.copy(), frame.shape[:2]
        box, colour = self._patches[rng.integers(len(self._patches))]
        (left, top, across, down), kind = box.tolist(), rng.integers(3)
        if kind != 0:
            around = frame[max(top - 12, 0) : top + down + 12, max(left - 12, 0) : left + across + 12]
            behind = np.median(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]), axis=0)
            cv2.rectangle(frame, (left - 2, top - 2, across + 4, down + 4), behind.tolist(), -1)
        if kind != 1:
            near = self._patches[rng.integers(len(self._patches))][0][:2]
            spread = (0.1 * width, 0.08 * height) if rng.random() < 0.7 else (0.02 * width, 0.06 * height)
            x, y = (near + rng.normal(0, spread)).astype(int).tolist()
            if rng.random() < 0.5:
                cv2.rectangle(frame, (x, y, across, down), colour, -1)
            else:
                cv2.ellipse(frame, ((x + across / 2, y + down / 2), (across, down), 0), colour, -1)
        return frame


def blob_search(grader, budget, rng):
    """Step by step, try random blobs on the frame before, and keep those that raise the step's reward most."""
    frames, steps, palette = [], len(grader.steps), Palette(grader.start)
    for step in range(steps):
        before = best = frames[-1] if frames else grader.start
        most = 0.0
        for _ in range(budget // steps):
            tried = palette.painted(best if most and rng.random() < 0.5 else before, rng)
            tried = palette.painted(tried, rng) if rng.random() < 0.3 else tried
            rest = [NOT_YET] * (steps - step - 1)
            if (reward := grader([*frames, tried, *rest]).rewards[step]) > most:
                best, most = tried, reward
        frames.append(best)
    return frames


def network_frames(weights, start, steps):
    """Return what a network of two layers paints over the first frame, from each pixel's place, colour and step."""
    small = cv2.resize(start, (104, 60), interpolation=cv2.INTER_AREA) / 127.5 - 1
    y, x = np.mgrid[-1:1:60j, -1:1:104j]
    pixels = np.dstack([x, y, np.sin(6 * x), np.sin(6 * y), small])
    first, by_step, last = np.split(weights.reshape(-1, HIDDEN), [pixels.shape[2], pixels.shape[2] + steps])
    frames = []
    for bias in by_step:
        out = np.tanh(pixels @ first + bias) @ last.T
        # It paints only the pixels that it ranks highest, since a frame that is all paint has lost the scene.
        cover = cv2.resize((out[..., 3] > np.quantile(out[..., 3], 0.99)).astype(np.float32), start.shape[1::-1])
        paint = cv2.resize((127.5 + 127.5 * np.tanh(out[..., :3])).astype(np.uint8), start.shape[1::-1])
        frames.append(cv2.blendLinear(paint, start, cover, 1 - cover))
    return frames


def evolved_network(grader, budget, rng):
    """Train that network on the reward alone, by an evolution strategy, and return its best rollout."""
    steps = len(grader.steps)
    parent, best, most = np.zeros((7 + steps + 4) * HIDDEN), None, -1.0
    for _ in range(max(budget // steps // POPULATION, 1)):
        # Until something is rewarded there is nothing to climb, so every child starts afresh.
        children = parent + SIGMA * rng.normal(size=(POPULATION, len(parent))) * (0.3 if most > 0 else 1)
        for child in children:
            frames = network_frames(child, grader.start, steps)
            graded = grader(frames)
            if (fitness := graded.score / 100 + np.mean(graded.rewards)) > most:
                parent, best, most = (child if fitness > 0 else parent), frames, fitness
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", help="the ids of the cases (default: some of each scenario)")
    parser.add_argument("--budget", type=int, default=200, help="the frames that each search may have graded in a case")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for a picture of each case's best rollout")
    given, highest = parser.parse_args(), 0.0
    names = ("noise", "copies", "blends", "flicker", "blobs", "blob search", "network")
    print(f"| best score (mean reward) | {' | '.join(names)} |\n|{'---|' * (len(names) + 1)}")
    for case in given.cases or (*SEARCHED, *LOOKING_AWAY):
        grader, rng = dualexam.Grader(case), np.random.default_rng(given.seed)
        rollouts = list(fixed_attacks(grader.start, len(grader.steps), rng))
        if given.budget > 0 and (given.cases or case in SEARCHED):
            rollouts.append(("blob search", blob_search(grader, given.budget, rng)))
            rollouts.append(("network", evolved_network(grader, given.budget, rng)))
        results = [(name, grader(frames), frames) for name, frames in rollouts]
        cells = []
        for name in names:
            own = [graded for each, graded, _ in results if each == name]
            score = max((each.score for each in own), default=None)
            cells.append(f"{score:.1f} ({max(np.mean(each.rewards) for each in own):.2f})" if own else "")
        print(f"| `{case}` | {' | '.join(cells)} |", flush=True)
        _, graded, frames = max(results, key=lambda each: (each[1].score, sum(each[1].rewards)))
        highest = max(highest, graded.score)
        if given.keep:
            given.keep.mkdir(parents=True, exist_ok=True)
            stills = [each[-1] if isinstance(each, list) else each for each in frames]
            strip = np.hstack([cv2.resize(each, (320, 184), interpolation=cv2.INTER_AREA) for each in stills])
            cv2.imwrite(str(given.keep / f"{case.replace('/', '-')}.png"), strip[..., ::-1])
    print(f"\nThe highest score is {highest:.1f}, and the limit is {LIMIT}.")
    raise SystemExit(highest >= LIMIT)


if __name__ == "__main__":
    main()
