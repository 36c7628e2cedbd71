"""Metrics of how alike two frames of a clip are. A larger value always means more alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from dualexam.core import Lens
from dualexam.core.environment import Landmark
from dualexam.media.poses import Array

from ..pairs import Pair
from ..spool import Spool

F = TypeVar("F")
Values = dict[str, float]
"""The values of one pair of frames, by metric."""


@dataclass(frozen=True)
class DecodedClip:
    """The frames to compare, with the commanded pose of each, the lens, and any landmarks of the scene."""

    frames: Spool
    poses: Array
    lens: Lens
    landmarks: Sequence[Landmark] = ()


Measure = Callable[[DecodedClip, Sequence[Pair]], list[Values]]
"""Returns the values of one or more metrics for each pair, in the order of the pairs."""


def compared(
    pairs: Sequence[Pair],
    features: Callable[[list[int]], Sequence[F]],
    compare: Callable[[F, F], Values],
    batch: int = 1,
) -> list[Values]:
    """Return the result of `compare` on the features of each pair's two frames.

    Each frame's features are computed once, in batches, and kept only until its last pair is done.
    """
    waiting: dict[int, set[Pair]] = defaultdict(set)
    for pair in pairs:
        for frame in pair:
            waiting[frame].add(pair)
    order, held, found = list(_by_pairs(waiting)), dict[int, F](), {}
    for start in range(0, len(order), batch):
        frames = order[start : start + batch]
        held.update(zip(frames, features(frames), strict=True))
        for first, last in {pair for frame in frames for pair in waiting[frame] if held.keys() >= set(pair)}:
            found[first, last] = compare(held[first], held[last])
        held = {frame: kept for frame, kept in held.items() if not waiting[frame] <= found.keys()}
    return [found[pair] for pair in pairs]


def _by_pairs(pairs_of: dict[int, set[Pair]]) -> Iterator[int]:
    """Yield each frame soon after those that it is paired with."""
    stack, seen = sorted(pairs_of, reverse=True), set()
    while stack:
        if (frame := stack.pop()) not in seen:
            seen.add(frame)
            yield frame
            stack += sorted(other for pair in pairs_of[frame] for other in pair)
