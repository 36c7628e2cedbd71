"""Which frames of a rollout are compared. They follow from the commanded poses alone, and never from the pixels."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dualexam.media.poses import Array, turn_axes

Pair = tuple[int, int]
PairType = Literal["revisit", "baseline", "short"]
_STILL_STEP, _STILL_TURN = 0.01, 0.5
_MOST, _LEAST = 100, 20
_SLACK = 1e-6
"""Poses lie on a grid, so many a distance equals its tolerance but for rounding. Such a pair is left out."""


@dataclass(frozen=True)
class Mined:
    pairs: dict[PairType, list[Pair]]
    legs: list[Pair]
    """The first and last frame of each stretch of one motion."""
    home: Pair
    """The revisit after the longest absence, of the half that come closest."""
    closest: list[Pair]
    """The revisit pairs that are in that half. In the others, parallax would pass for a change."""
    is_thinned: bool
    """Whether revisit pairs were given up to leave frames for a baseline."""


def mine(poses: Array, seed: int = 0) -> Mined:
    """From (F, 4, 4) camera-to-world poses. Raises `ValueError` if they never come back."""
    shifts, turns = _apart(poses[:-1], poses[1:])
    moving = np.flatnonzero((shifts > _STILL_STEP) | (turns > _STILL_TURN))
    if not len(moving):  # A high frame rate makes every step small.
        moving = np.flatnonzero(shifts + turns > 1e-4)
    if not len(moving):
        raise ValueError("the camera never moves")
    first, last = int(moving[0]), int(moving[-1]) + 1
    poses, shifts, turns = poses[first : last + 1], shifts[first:last], turns[first:last]
    reach, angle = np.clip(2 * np.percentile(shifts, 95), 0.1, 1), np.clip(2 * np.percentile(turns, 95), 1, 5)
    legs, rng = _legs(poses), np.random.default_rng(seed)
    if not (found := _revisits(poses, legs, reach, angle)):
        raise ValueError("the camera never comes back to a pose that it had a fifth of the video earlier")
    typical = np.median(list(found.values()))
    closest = (pair for pair, cost in found.items() if cost <= typical)
    left, back = max(closest, key=lambda pair: pair[1] - pair[0])
    revisits = [(start, end) for start, end in rng.permutation(list(found))[:_MOST].tolist()]
    published = len(revisits)
    while not _suffice(baselines := _baselines(revisits, len(poses), rng), revisits) and len(revisits) > 1:
        revisits = revisits[: len(revisits) * 2 // 3]
    if not baselines:
        raise ValueError(f"{len(poses)} frames leave none for a baseline")
    pairs: dict[PairType, list[Pair]] = {
        "revisit": revisits,
        "baseline": baselines,
        "short": _shorts(len(poses), min(max(len(revisits), _LEAST), _MOST), rng),
    }

    def untrimmed(chosen: Iterable[Pair]) -> list[Pair]:
        return sorted((start + first, end + first) for start, end in chosen)

    return Mined(
        pairs={kind: untrimmed(chosen) for kind, chosen in pairs.items()},
        legs=untrimmed(legs),
        home=(left + first, back + first),
        closest=untrimmed(pair for pair in revisits if found[pair] <= typical),
        is_thinned=len(revisits) < published,
    )


def spread(pairs: list[Pair], most: int | None) -> list[Pair]:
    """At most so many, evenly over the list."""
    if most is None or len(pairs) <= most:
        return pairs
    return [pairs[int((place + 0.5) * len(pairs) / most)] for place in range(most)]


def _apart(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Distance, and the degrees of the whole rotation: for a level camera, its yaw."""
    chord = np.linalg.norm(ours[..., :3, :3] - theirs[..., :3, :3], axis=(-2, -1)) / np.sqrt(8)
    return np.linalg.norm(ours[..., :3, 3] - theirs[..., :3, 3], axis=-1), np.degrees(2 * np.arcsin(chord.clip(0, 1)))


def _legs(poses: Array) -> list[Pair]:
    """A leg ends where the motion is over 45° from how it began, with a unit of length counting as 10°."""
    axes = np.degrees(turn_axes(poses[1:, :3, :3] @ poses[:-1, :3, :3].swapaxes(1, 2))) / 2
    motions = np.column_stack([10 * np.diff(poses[:, :3, 3], axis=0), axes])
    sizes = np.linalg.norm(motions, axis=1)
    starts = [0]
    for step in np.flatnonzero(sizes > 0.1 * np.percentile(sizes[sizes > 0], 50)):
        if motions[step] @ motions[starts[-1]] < np.sqrt(0.5) * sizes[step] * sizes[starts[-1]]:
            starts.append(int(step))
    return list(itertools.pairwise([*starts, len(poses) - 1]))


def _revisits(poses: Array, legs: list[Pair], reach: float, angle: float) -> dict[Pair, float]:
    """Each with how far apart its poses are."""
    found = {}
    for number, (start, end) in enumerate(legs):
        for frame in range(start + 1, end + 1) if number else ():
            distance, turn = _apart(poses[: start + 1], poses[frame])
            fits = (distance < reach - _SLACK) & (turn < angle - _SLACK)
            fits &= frame - np.arange(start + 1) >= 0.2 * len(poses)
            cost = np.where(fits, (turn + 10 * distance).round(6), np.inf)
            for low, high in legs[:number]:
                low += low > 0  # The frame at a corner belongs to the leg that it ends.
                if fits[best := low + int(cost[low : high + 1].argmin())]:
                    found[best, frame] = float(cost[best])
    return found


def _baselines(revisits: list[Pair], count: int, rng: np.random.Generator) -> list[Pair]:
    """As far apart in time as the revisits, and as early, but not at a revisit's two places."""
    ends, is_free = np.array(revisits), np.ones(count, bool)
    is_free[ends.ravel()] = False
    floor = min(10, count / 8)  # Ten frames would rule out every pair of a short rollout.
    near, found = max(floor, count / 20), dict[Pair, None]()

    def add(first: int, last: int, leeway: float) -> bool:
        starts = np.flatnonzero(is_free & (np.arange(count) * 10 // count == first * 10 // count))
        gap, most = last - first, int(max(floor, leeway * (last - first)))
        for start in rng.permutation(starts).tolist():
            stops = np.arange(start + max(gap - most, 1), min(start + gap + most + 1, count))
            rivals = ends[np.abs(ends[:, 0] - start) <= near, 1]
            stops = stops[is_free[stops] & (np.abs(stops[:, None] - rivals) > near).all(1)]
            if fresh := [stop for stop in stops.tolist() if (start, stop) not in found]:
                found[start, fresh[rng.integers(len(fresh))]] = None
                return True
        return False

    for first, last in revisits:
        add(first, last, 0.3)
    while len(found) < _LEAST and sum(len(found) < _LEAST and add(first, last, 0.5) for first, last in revisits):
        pass
    return list(found)


def _suffice(baselines: list[Pair], revisits: list[Pair]) -> bool:
    return len(baselines) >= min(_LEAST, len(revisits))


def _shorts(count: int, wanted: int, rng: np.random.Generator) -> list[Pair]:
    widest = min(max(6, int(0.02 * count)), max(2, count // 10))
    starts = np.unique(np.linspace(0, count - 1 - widest, wanted).round().astype(int))
    return [(start, start + int(rng.integers(2, widest + 1))) for start in starts.tolist()]
