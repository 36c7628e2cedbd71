"""Chooses the paper's pairs of frames. They follow from the commanded poses alone, and never from the pixels."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dualexam.media.poses import Array, turn_axes

from .spec import USUAL_DEPTH

Pair = tuple[int, int]
"""The indices of two frames, the earlier one first."""
PairType = Literal["revisit", "baseline", "short"]
"""A revisit has the same pose twice. A baseline is as far apart in time, and a short pair only a few frames."""
_STILL_STEP, _STILL_TURN = 0.01, 0.5
"""The distance and the degrees between two frames up to which the camera counts as still."""
_MOST_PAIRS, _FEWEST_PAIRS = 100, 20
_ROUNDING_MARGIN = 1e-6
"""Poses lie on a grid, so many distances equal their tolerance except for rounding. This leaves such pairs out."""


@dataclass(frozen=True)
class Mined:
    """The pairs of frames that a camera path gives."""

    pairs: dict[PairType, list[Pair]]

    is_thinned: bool
    """Whether revisit pairs were given up to leave frames for a baseline."""


def mine(poses: Array, seed: int = 0) -> Mined:
    """Choose the pairs from (F, 4, 4) camera-to-world poses.

    Raises `ValueError` if the camera never moves, never comes back, or leaves no frames for a baseline.
    """
    shifts, turns = _apart(poses[:-1], poses[1:])
    moving = np.flatnonzero((shifts > _STILL_STEP) | (turns > _STILL_TURN))
    if not len(moving):  # A high frame rate makes every step small.
        moving = np.flatnonzero(shifts + turns > 1e-4)
    if not len(moving):
        raise ValueError("the camera never moves")
    first, last = int(moving[0]), int(moving[-1]) + 1
    poses, shifts, turns = poses[first : last + 1], shifts[first:last], turns[first:last]
    reach, angle = np.clip(2 * np.percentile(shifts, 95), 0.1, 1), np.clip(2 * np.percentile(turns, 95), 1, 5)
    legs, rng = legs_of(poses), np.random.default_rng(seed)
    if not (found := _revisits(poses, legs, reach, angle)):
        raise ValueError("the camera never comes back to a pose that it had a fifth of the video earlier")
    revisits = [(start, end) for start, end in rng.permutation(found)[:_MOST_PAIRS].tolist()]
    published = len(revisits)
    while not _has_enough_baselines(baselines := _baselines(revisits, len(poses), rng), revisits) and len(revisits) > 1:
        revisits = revisits[: len(revisits) * 2 // 3]
    if not baselines:
        raise ValueError(f"{len(poses)} frames leave none for a baseline")
    pairs: dict[PairType, list[Pair]] = {
        "revisit": revisits,
        "baseline": baselines,
        "short": _short_pairs(len(poses), min(max(len(revisits), _FEWEST_PAIRS), _MOST_PAIRS), rng),
    }

    def untrimmed(chosen: Iterable[Pair]) -> list[Pair]:
        return sorted((start + first, end + first) for start, end in chosen)

    return Mined({kind: untrimmed(chosen) for kind, chosen in pairs.items()}, is_thinned=len(revisits) < published)


def mine_in_any_unit(poses: Array) -> Mined:
    """Return the paper's pairs. Its tolerances are for metres, so poses that give none are tried in another unit."""
    try:
        return mine(poses)
    except ValueError:
        if not (extent := np.ptp(poses[:, :3, 3], axis=0).max()):
            raise
        scaled = poses.copy()
        scaled[:, :3, 3] *= USUAL_DEPTH / extent
        return mine(scaled)


def subsample(pairs: list[Pair], most: int | None) -> list[Pair]:
    """Return at most `most` of the pairs, evenly spaced over the list. With None, return all of them."""
    if most is None or len(pairs) <= most:
        return pairs
    return [pairs[int((place + 0.5) * len(pairs) / most)] for place in range(most)]


def _apart(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """Return the distance between poses, and the degrees of the rotation between them.

    For a level camera, it is yaw.
    """
    chord = np.linalg.norm(ours[..., :3, :3] - theirs[..., :3, :3], axis=(-2, -1)) / np.sqrt(8)
    return np.linalg.norm(ours[..., :3, 3] - theirs[..., :3, 3], axis=-1), np.degrees(2 * np.arcsin(chord.clip(0, 1)))


def legs_of(poses: Array) -> list[Pair]:
    """Return the first and last frame of each stretch of one motion.

    A leg ends where the motion differs by over 45° from how it began. A unit of length counts as 10°.
    """
    axes = np.degrees(turn_axes(poses[1:, :3, :3] @ poses[:-1, :3, :3].swapaxes(1, 2))) / 2
    motions = np.column_stack([10 * np.diff(poses[:, :3, 3], axis=0), axes])
    sizes = np.linalg.norm(motions, axis=1)
    starts = [0]
    for step in np.flatnonzero(sizes > 0.1 * np.percentile(sizes[sizes > 0], 50)):
        if motions[step] @ motions[starts[-1]] < np.sqrt(0.5) * sizes[step] * sizes[starts[-1]]:
            starts.append(int(step))
    return list(itertools.pairwise([*starts, len(poses) - 1]))


def _revisits(poses: Array, legs: list[Pair], reach: float, angle: float) -> list[Pair]:
    """Return the pairs of frames that have nearly the same pose."""
    found = []
    for number, (start, end) in enumerate(legs):
        for frame in range(start + 1, end + 1) if number else ():
            distance, turn = _apart(poses[: start + 1], poses[frame])
            fits = (distance < reach - _ROUNDING_MARGIN) & (turn < angle - _ROUNDING_MARGIN)
            fits &= frame - np.arange(start + 1) >= 0.2 * len(poses)
            cost = np.where(fits, (turn + 10 * distance).round(6), np.inf)
            for low, high in legs[:number]:
                low += low > 0  # The frame at a corner belongs to the leg that it ends.
                if fits[best := low + int(cost[low : high + 1].argmin())]:
                    found.append((best, frame))
    return found


def _baselines(revisits: list[Pair], count: int, rng: np.random.Generator) -> list[Pair]:
    """Return pairs that begin as early and span as much time as the revisits, but are not at a revisit's two places."""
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
    while len(found) < _FEWEST_PAIRS and sum(
        len(found) < _FEWEST_PAIRS and add(first, last, 0.5) for first, last in revisits
    ):
        pass
    return list(found)


def _has_enough_baselines(baselines: list[Pair], revisits: list[Pair]) -> bool:
    return len(baselines) >= min(_FEWEST_PAIRS, len(revisits))


def _short_pairs(count: int, wanted: int, rng: np.random.Generator) -> list[Pair]:
    """Return up to `wanted` pairs that are a few frames apart, from all over the clip."""
    widest = min(max(6, int(0.02 * count)), max(2, count // 10))
    starts = np.unique(np.linspace(0, count - 1 - widest, wanted).round().astype(int))
    return [(start, start + int(rng.integers(2, widest + 1))) for start in starts.tolist()]
