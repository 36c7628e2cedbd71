"""The rules of continuity, which say how a thing may get from one end of a clip to the other.

Any speed and any path are allowed. A thing may not vanish, double or jump. If the prompt names a mover, a thing may not
move unless something moves it. The picture may not fade from its first state to its last. Away from all that moves,
nothing may show that is in neither the first frame nor the last.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ..core.grade import Finding
from ..media.images import Pixels, largest_channel, resize
from .align import relief
from .colours import painted_in
from .comparison import beyond, exceeds, outlines_of, square, union
from .layers import Layers, ThingKind

MIN_FRAMES_PER_STEP = 6
"""A clip with fewer frames than this for a step is too coarse to show a path, so none is required."""
_SMOOTH_GAP_S = 0.14
"""Frames that are less than this many seconds apart show even a fast thing on its way."""
_REPEATED_FRAME_S = 0.05
"""Frames this close together may show each picture twice, so that a thing seems to rest after every move."""
_JUMP_SIZES = 2.0
"""A thing that moves this many times its size in one frame, and is slow before and after, has jumped."""
_REST_SIZES = 0.3
"""A thing that moves less than this many times its size from one frame to the next is at rest."""
_MAX_GLITCH_S = 0.07
"""The seconds for which a thing may be misread before it counts as gone or doubled."""
_CHANGE_THRESHOLD = 30
"""A pixel that differs by more than this, out of 255, shows something else."""
_PASSING_THRESHOLD = 16
"""A pixel that lies this far outside what the first and the last frame show there is part of a passing change."""
_MIN_PASSING_SHARE = 0.0012
"""A passing change of less than this share of the frame is ignored."""
_MIN_CONFINED_SHARE = 0.85
"""A passing change belongs to a resting thing if this share of it lies on or beside that thing."""
_MIN_SPOILT_SHARE = 0.3
"""Such a change must also be this large, as a share of the thing's area."""
_MAX_COVERED_SHARE = 0.15
"""A passing change shows bare scenery if less than this share of it shows anything else."""
_DEEPEST_SHADOW, _MAX_SHADOW_TINT = 1.0, 0.2
"""The most by which a shadow changes the logarithm of a channel, and by which that differs between the channels."""
_MIN_SHADED_SHARE = 0.7
_MAX_TURN_MISFIT = 26
"""The most that consecutive frames of a turning camera differ where they overlap best, out of 255."""
_RESTING_MARGIN = 13
_MIN_CORNERS = 12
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
    start: Centre | None = None
    """Another place that it may have moved from, if its previous centre may mislead, as after a new alignment."""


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
        moves = [
            min(math.dist(start, two.centres[0]) for start in (one.centres[0], two.start) if start)
            for one, two in itertools.pairwise(placed)
        ]
        gaps = [two.time - one.time for one, two in itertools.pairwise(placed)]
        usual = float(np.median([two.time - one.time for one, two in itertools.pairwise(self.seen)]))
        reach = 2 if usual < _REPEATED_FRAME_S else 1
        is_always_seen = len(placed) == len(self.seen) > MIN_FRAMES_PER_STEP
        is_never_under_way = is_always_seen and not self._under_way(placed)
        only_leaps = is_always_seen and self._only_leaps(moves)
        for number, (move, gap) in enumerate(zip(moves, gaps, strict=True)):
            around = max(moves[max(number - reach, 0) : number] + moves[number + 1 :][:reach], default=0.0)
            # The thing may not have been found in some of the frames between.
            frames = max(round(gap / max(usual, 1e-3)), 1)
            is_sudden = (
                gap < min(_SMOOTH_GAP_S, 2.5 * usual) and move / frames > _JUMP_SIZES * self.size and move > 3 * around
            )
            is_sudden |= only_leaps and move > _JUMP_SIZES * self.size
            if is_sudden or (is_never_under_way and move > 1.5 * self.size and move > 0.7 * self._distance(placed)):
                yield self._finding(
                    "jumps", placed[number + 1], placed[number].centres[0], placed[number + 1].centres[0]
                )

    def _only_leaps(self, moves: Sequence[float]) -> bool:
        """Return whether it rests in one place after another, and no frame shows it between them."""
        leaps = [number for number, move in enumerate(moves) if move > _REST_SIZES * self.size]
        is_far = all(moves[number] > _JUMP_SIZES * self.size for number in leaps)
        return len(leaps) > 1 and is_far and all(two - one > 1 for one, two in itertools.pairwise(leaps))

    def _moves_untouched(self, placed: Sequence[Seen]) -> Iterator[Finding]:
        reach = max(math.dist(placed[0].centres[0], each.centres[0]) for each in placed)
        under_way = self._under_way(placed) if self.needs_mover and reach > 1.2 * self.size else []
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
    is_changed = (
        (largest_channel(cv2.max(beyond(first, last), beyond(last, first))) > _CHANGE_THRESHOLD) * where
    ).astype(np.uint8)
    if len(pictures) <= MIN_FRAMES_PER_STEP or (area := cv2.countNonZero(is_changed)) < 12:
        return None
    start, way = first[is_changed > 0].astype(np.float32), cv2.subtract(last, first, dtype=cv2.CV_32F)[is_changed > 0]
    near, shares = cv2.dilate(where, square(13)) > 0, []
    for picture in pictures[1:-1]:
        share = float(np.clip(((picture[is_changed > 0] - start) * way).sum() / (way * way).sum(), 0, 1))
        blend = cv2.addWeighted(first, 1 - share, last, share, 0)
        if (largest_channel(beyond(picture, blend))[near] > 0.8 * _CHANGE_THRESHOLD).sum() > max(4, 0.15 * area):
            return None
        shares.append(share)
    middle = int(np.abs(np.array(shares) - 0.5).argmin())
    if is_fade := 0.2 < shares[middle] < 0.8:
        frame = indices[middle + 1]
    else:
        frame = indices[1 + next((number for number, share in enumerate(shares) if share > 0.5), len(shares))]
    note = "the picture fades from one state to the next" if is_fade else "the change is made at once, with no motion"
    return Finding(type="continuity", note=note, regions=outlines_of(is_changed), frame=frame)


class PassingChange(NamedTuple):
    """A patch that shows for a while in a clip, and that nothing which moves accounts for."""

    picture: int
    """The index of a picture that has it."""
    mask: Pixels
    is_apart: bool
    """Whether it is clear of all that may move. If not, it lies on a resting thing, and counts only against that."""
    is_bare: bool
    """Whether it shows the scenery behind a thing, and not something that has come in front."""


class PassingChanges:
    """Finds what a clip shows in its middle and at neither end. Pictures are aligned, and at half the working size.

    A clip is compared with itself, so the generator's own style, light and parallax make no difference.
    """

    def __init__(self, before: Layers, after: Layers) -> None:
        self._view, kinds, shape = after.view, [*before.kinds, *after.kinds], after.is_thing.shape
        worn = {kind.paint for kind in kinds if kind.thing.is_mover and kind.paint}
        restless, resting = list[ThingKind](), list[ThingKind]()
        for kind in kinds:
            thing = kind.thing
            # People never sit quite still, and their limbs are things of their own.
            is_limb = bool(worn) and (kind.paint is None or kind.paint in worn)
            may_move = thing.name not in after.reference.still or thing.is_mover or thing.is_instant or thing.roams
            (restless if may_move or is_limb else resting).append(kind)
        self.moving = {kind.thing.name for kind in restless}
        """The names of the things that may move in this step."""
        self._paints = {kind.paint for kind in restless if kind.paint}
        self._restless = union(shape, [*(kind.mask for kind in restless), after.free, after.unchecked])[::2, ::2].copy()
        self._has_visitor = after.reference.has_visitor
        self._backdrop = resize(after.backdrop, *self._restless.shape[::-1])
        self._resting = [
            (cv2.dilate(kind.mask[::2, ::2].copy(), square(_RESTING_MARGIN)), kind.area / len(kind.labels) / 4)
            for kind in resting
        ]
        """The surroundings of each kind of resting thing, with the area of one such thing."""

    def find(self, pictures: Sequence[Pixels], in_view: Pixels) -> Iterator[PassingChange]:
        """Yield the changes that last for two pictures or more. `in_view` marks what all the pictures show."""
        first, *middle, last = _steadied(pictures)
        lowest, highest = cv2.erode(cv2.min(first, last), square(3)), cv2.dilate(cv2.max(first, last), square(3))
        inner = cv2.erode(in_view.view(np.uint8) * 255, square(3), borderValue=0)
        rim = cv2.dilate(cv2.bitwise_not(inner), square(3))
        earlier: list[PassingChange] = []
        for index, picture in enumerate(middle, 1):
            excess = cv2.max(cv2.subtract(picture, highest), cv2.subtract(lowest, picture))
            is_passing = inner & exceeds(excess, _PASSING_THRESHOLD)
            found = self._unexplained(index, picture, is_passing, rim)
            now = [each for each in found if not (each.is_apart and _is_shadow(picture, first, each.mask & is_passing))]
            for change in now:
                shared = max((np.count_nonzero(change.mask & each.mask) for each in earlier), default=0)
                if shared > 0.3 * cv2.countNonZero(change.mask):
                    yield change
            earlier = now

    def _unexplained(self, index: int, picture: Pixels, is_passing: Pixels, rim: Pixels) -> Iterator[PassingChange]:
        """Yield the patches that do not reach in from the rim, and that no moving thing is part of."""
        count, labels = cv2.connectedComponents(cv2.dilate(is_passing, square(5)))
        where = np.nonzero(is_passing)

        def areas(mask: Pixels) -> Pixels:
            return np.bincount(labels[where][mask[where] > 0], minlength=count)

        sizes = areas(is_passing)
        # A sleeve may be as grey as the wall, so that the hand seems to come from nowhere.
        is_apart = (areas(cv2.dilate(self._restless, square(5)) | rim) == 0) & (not self._has_visitor)
        is_confined = np.zeros(count, bool)
        for around, area in self._resting:
            is_confined |= areas(around) > np.maximum(_MIN_CONFINED_SHARE * sizes, _MIN_SPOILT_SHARE * area)
        is_confined &= areas(self._restless) < 0.25 * sizes
        is_suspect = (sizes >= _MIN_PASSING_SHARE * labels.size) & (is_apart | is_confined)
        if is_suspect.any():
            painted = painted_in(picture, self._view, blur=0)
            is_suspect &= areas(union(labels.shape, map(painted.mask, self._paints))) < 0.05 * sizes
        for label in np.flatnonzero(is_suspect):
            mask = (labels == label).view(np.uint8) * 255
            covered = largest_channel(beyond(picture, self._backdrop))[(mask & is_passing) > 0] > _CHANGE_THRESHOLD
            yield PassingChange(index, mask, bool(is_apart[label]), bool(covered.mean() < _MAX_COVERED_SHARE))


def _is_shadow(picture: Pixels, first: Pixels, mask: Pixels) -> bool:
    """Return whether a patch only has less or more light on it. A moving thing's shadow may fall far from it."""
    ratios = np.log((picture[mask > 0] + 1.0) / (first[mask > 0] + 1.0))
    is_shaded = (np.abs(ratios).max(axis=1) < _DEEPEST_SHADOW) & (np.ptp(ratios, axis=1) < _MAX_SHADOW_TINT)
    return bool(is_shaded.mean() > _MIN_SHADED_SHARE)


def _steadied(pictures: Sequence[Pixels]) -> Iterator[Pixels]:
    """Yield the pictures laid over the first one, since the camera may have moved a little since each was aligned."""
    yield pictures[0]
    first = relief(cv2.cvtColor(pictures[0], cv2.COLOR_RGB2GRAY))
    corners = cv2.goodFeaturesToTrack(first, 50, 0.02, 9)
    for picture in pictures[1:]:
        warp = None
        if corners is not None and len(corners) >= _MIN_CORNERS:
            edges = relief(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
            moved, _, _ = cv2.calcOpticalFlowPyrLK(first, edges, corners, corners.copy(), None, None, (9, 9), 1)
            warp, _ = cv2.estimateAffine2D(moved, corners, ransacReprojThreshold=1.0, maxIters=50)
        size = picture.shape[1::-1]
        yield picture if warp is None else cv2.warpAffine(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)


def is_cut(before: Pixels, after: Pixels) -> bool:
    """Return whether two thumbnails differ too much to be consecutive frames, however the camera has turned."""
    height, width = before.shape[:2]
    # Blur hides the change of perspective in a turn. The sides are left out, since they may be bars that do not turn.
    before, after = (cv2.GaussianBlur(each, (0, 0), 1.0) for each in (before, after))
    misfits, side, middle = [], width // 10, width // 2 + 2
    for columns in (np.s_[side:middle], np.s_[-middle:-side]):
        part = after[height // 5 : -height // 5, columns]
        misfits.append(float(cv2.matchTemplate(before, part, cv2.TM_SQDIFF).min()) / part.size)
    return math.sqrt(max(min(misfits), 0)) > _MAX_TURN_MISFIT
