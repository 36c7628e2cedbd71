"""The rules of continuity, which say how a thing may get from one end of a clip to the other.

Any speed and any path are allowed. A thing may not vanish, double or jump. If the prompt names a mover, a thing may not
move unless something moves it. The picture may not fade from its first state to its last.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ..core.grade import Finding
from ..media.images import Pixels
from .comparison import beyond, outlines_of, square

MIN_FRAMES_PER_STEP = 6
"""A clip with fewer frames than this for a step is too coarse to show a path, so none is required."""
_SMOOTH_GAP_S = 0.14
"""Frames that are less than this many seconds apart show even a fast thing on its way."""
_JUMP_SIZES = 2.0
"""A thing that moves this many times its size in one frame, and is slow before and after, has jumped."""
_MAX_GLITCH_S = 0.07
"""The seconds for which a thing may be misread before it counts as gone or doubled."""
_CHANGE_THRESHOLD = 30
"""A pixel that differs by more than this, out of 255, shows something else."""
Centre = tuple[float, float]


class Seen(NamedTuple):
    """What one frame shows of one kind of thing."""

    frame: int
    time: float
    centres: Sequence[Centre]
    is_gone: bool = False
    """Whether one is absent, with nothing there that could hide it."""
    is_doubled: bool = False
    is_touched: bool = True
    """Whether something that could be moving it is next to it."""


@dataclass(frozen=True)
class Path:
    """The path of one kind of thing through a clip. Lengths are in pixels of pictures of the given shape."""

    name: str
    size: float
    shape: tuple[int, ...]
    seen: Sequence[Seen]
    is_single: bool = True
    needs_mover: bool = False

    def breaks(self) -> Iterator[Finding]:
        """Yield the first way in which the path breaks continuity, if there is one."""
        gone, doubled = [each.is_gone for each in self.seen], [each.is_doubled for each in self.seen]
        if (start := self._first_lasting(gone)) is not None:
            yield self._finding("vanishes", self.seen[start], *self.seen[max(start - 1, 0)].centres)
            return
        if (start := self._first_lasting(doubled)) is not None:
            yield self._finding("doubles", self.seen[start], *self.seen[start].centres)
            return
        placed = [each for each in self.seen if each.centres]
        if self.is_single and len(placed) > 1:
            yield from itertools.islice(itertools.chain(self._jumps(placed), self._moves_untouched(placed)), 1)

    def _first_lasting(self, is_wrong: Sequence[bool]) -> int | None:
        """Return where the first run of wrong frames starts that lasts longer than a glitch."""
        for wrong, group in itertools.groupby(range(len(is_wrong)), is_wrong.__getitem__):
            run = list(group)
            if wrong and self.seen[run[-1]].time - self.seen[max(run[0] - 1, 0)].time > _MAX_GLITCH_S:
                return run[0]
        return None

    def _jumps(self, placed: Sequence[Seen]) -> Iterator[Finding]:
        moves = [math.dist(one.centres[0], two.centres[0]) for one, two in itertools.pairwise(placed)]
        gaps = [two.time - one.time for one, two in itertools.pairwise(placed)]
        usual = float(np.median([two.time - one.time for one, two in itertools.pairwise(self.seen)]))
        is_never_under_way = len(placed) == len(self.seen) > MIN_FRAMES_PER_STEP and not self._under_way(placed)
        for number, (move, gap) in enumerate(zip(moves, gaps, strict=True)):
            around = max(moves[max(number - 1, 0) : number] + moves[number + 1 : number + 2], default=0.0)
            # The thing may not have been found in some of the frames between.
            frames = max(round(gap / max(usual, 1e-3)), 1)
            is_sudden = (
                gap < min(_SMOOTH_GAP_S, 2.5 * usual) and move / frames > _JUMP_SIZES * self.size and move > 3 * around
            )
            if is_sudden or (is_never_under_way and move > 1.5 * self.size and move > 0.7 * self._distance(placed)):
                yield self._finding(
                    "jumps", placed[number + 1], placed[number].centres[0], placed[number + 1].centres[0]
                )

    def _moves_untouched(self, placed: Sequence[Seen]) -> Iterator[Finding]:
        under_way = self._under_way(placed) if self.needs_mover and self._distance(placed) > 1.5 * self.size else []
        alone = [each for each in under_way if not each.is_touched]
        if len(alone) >= max(2, 0.6 * len(under_way)):
            middle = alone[len(alone) // 2]
            yield self._finding("moves with nothing moving it", middle, middle.centres[0])

    def _under_way(self, placed: Sequence[Seen]) -> list[Seen]:
        """Return the frames in which it is at neither end of its path."""
        ends, near = (placed[0].centres[0], placed[-1].centres[0]), max(0.4 * self.size, 0.08 * self._distance(placed))
        return [each for each in placed if min(math.dist(each.centres[0], end) for end in ends) > near]

    def _distance(self, placed: Sequence[Seen]) -> float:
        return math.dist(placed[0].centres[0], placed[-1].centres[0])

    def _finding(self, what: str, seen: Seen, *places: Centre) -> Finding:
        mask = np.zeros(self.shape[:2], np.uint8)
        for x, y in places:
            cv2.circle(mask, (round(x), round(y)), round(0.8 * self.size), [255], -1)
        return Finding(type="continuity", note=f"the {self.name} {what}", regions=outlines_of(mask), frame=seen.frame)


def fade_in(pictures: Sequence[Pixels], indices: Sequence[int], where: Pixels) -> Finding | None:
    """Return a finding if the first picture fades or switches to the last with no motion between, or else None.

    `where` marks the things that ought to move. The pictures are aligned, and `indices` are their places in the clip.
    """
    first, last = pictures[0], pictures[-1]
    is_changed = ((cv2.max(beyond(first, last), beyond(last, first)).max(2) > _CHANGE_THRESHOLD) * where).astype(
        np.uint8
    )
    if len(pictures) <= MIN_FRAMES_PER_STEP or (area := cv2.countNonZero(is_changed)) < 12:
        return None
    start, way = first[is_changed > 0].astype(np.float32), cv2.subtract(last, first, dtype=cv2.CV_32F)[is_changed > 0]
    near, shares = cv2.dilate(where, square(13)) > 0, []
    for picture in pictures[1:-1]:
        share = float(np.clip(((picture[is_changed > 0] - start) * way).sum() / (way * way).sum(), 0, 1))
        blend = cv2.addWeighted(first, 1 - share, last, share, 0)
        if (beyond(picture, blend).max(2)[near] > 0.8 * _CHANGE_THRESHOLD).sum() > max(4, 0.15 * area):
            return None
        shares.append(share)
    middle = int(np.abs(np.array(shares) - 0.5).argmin())
    if is_fade := 0.2 < shares[middle] < 0.8:
        frame = indices[middle + 1]
    else:
        frame = indices[1 + next((number for number, share in enumerate(shares) if share > 0.5), len(shares))]
    note = "the picture fades from one state to the next" if is_fade else "the change is made at once, with no motion"
    return Finding(type="continuity", note=note, regions=outlines_of(is_changed), frame=frame)


def is_cut(before: Pixels, after: Pixels) -> bool:
    """Return whether two thumbnails differ too much to be consecutive frames, however the camera has turned."""
    height, width = before.shape[:2]
    misfits = []
    for columns in (np.s_[: width // 2], np.s_[-width // 2 :]):
        part = after[height // 5 : -height // 5, columns]
        misfits.append(float(cv2.matchTemplate(before, part, cv2.TM_SQDIFF).min()) / part.size)
    return math.sqrt(max(min(misfits), 0)) > 36
