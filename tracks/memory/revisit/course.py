"""Follows a rollout's camera from its pixels, and prepares the frames that the metrics compare."""

import math
from functools import cached_property, partial

import cv2
import numpy as np

from dualexam.core import Frozen, UnsupportedError
from dualexam.core.grade import Outline, Warp
from dualexam.media.images import Pixels, resize

from .changes import Comparison, Difference, colour_overlap, named_things, outlines_of
from .motion import Leg, Tracking, Travel, commanded_path, hidden_along
from .movers import motion_in
from .pairs import Pair, PairType
from .returns import ReturnFinder, Visit, commanded_places
from .rollout import Decoding, Rollout
from .similarity import DecodedClip
from .spool import Spool

_SOFTNESS = 1.2
"""The blur, in pixels, that hides the detail which depends on a video's resolution and compression."""
_NUDGE = np.array([[1, 0, 2.5], [0, 1, 1.5]])
"""The shift of a nudged view, in pixels. A return that is as like the view as this is has nothing more to gain."""


class Return(Frozen):
    """What the camera found when it came back, compared with what it first saw there."""

    first: int = 0
    later: int = 0
    """The indices of the two frames, counted over the whole rollout."""
    is_back: bool = False
    """Whether the later frame has the first one's view, whatever has become of the things in it."""
    shares_details: bool = False
    """Whether keypoints or texture bear that out, and not only the broad layout, such as a horizon."""
    agreed: float = 0.0
    """The share of the first frame's keypoints that one warp carries to their matches."""
    drift: float | None = None
    """How far off the view is, as a share of the frame's width. It is None if the frames cannot be aligned."""
    changed: float | None = None
    """The share of the scenery in both frames whose colours have changed. It is None if `drift` is."""
    colours: float
    """The overlap of the frames' colour histograms, from 0 to 1. It is high for any two views of one place."""
    warp: Warp = ()
    """The homography from the first frame to the later one, row by row. Both are taken as unit squares."""
    changed_regions: tuple[Outline, ...] = ()
    moving_regions: tuple[Outline, ...] = ()
    """What moved of itself or was asked to move, and is not compared. All regions are in the first frame."""


class Course(Frozen):
    """What the camera of a rollout did, and what it found when it came back. No network is needed to read it."""

    has_poses: bool = True
    pairs: dict[PairType, list[Pair]]
    """The paper's pairs. Without poses, they are taken from the visits, and only a judge is shown them."""
    is_thinned: bool
    travel: Travel
    replayed: float
    """The share of the frames that are earlier ones, played backward."""
    home: Return
    """The return after the longest absence. Without poses, it is the return to the opening view."""
    stops_on_the_way: bool = False
    """Whether the camera is not back then, but at a view that it passed on its way out."""
    visits: tuple[Return, ...]
    """The returns to the other views that the camera left well behind."""


class Survey(Decoding):
    """A decoded rollout with all that is measured on it. Each part is worked out when a reader first needs it."""

    def course(self) -> Course:
        """Measure the camera's travel and any replay, and compare each view with its return."""
        home, *others = map(self._described, self._visits)
        return Course(
            has_poses=self.rollout.has_poses,
            pairs=self.pairs,
            is_thinned=bool(self.mined and self.mined.is_thinned),
            travel=self._tracking.travel(self._legs),
            replayed=self._tracking.replayed_share(),
            home=home,
            stops_on_the_way=not home.is_back and self._finder.stops_on_the_way(self._visits[0]),
            visits=tuple(others),
        )

    @cached_property
    def pairs(self) -> dict[PairType, list[Pair]]:
        """The pairs of frames that `Course.pairs` holds."""
        if self.mined:
            return self.mined.pairs
        visits, last = [visit[:3] for visit in self._visits], len(self.greys) - 1
        gap = max(1, (self.span[1] - self.span[0]) // 30)
        return {
            "revisit": [(first, later) for first, _, later in visits],
            "baseline": [(first, away) for first, away, _ in visits],
            "short": [(first, min(first + gap, last)) for first, _, _ in visits],
        }

    @cached_property
    def footage(self) -> DecodedClip:
        """The frames of `pairs` and of the visits, as the generator drew them."""
        wanted = {frame for pairs in self.pairs.values() for pair in pairs for frame in pair}
        wanted |= {0, *(frame for visit in self._visits for frame in visit[:3])}
        return DecodedClip(self.frames(wanted), self.poses, self.rollout.lens, self.rollout.landmarks)

    @cached_property
    def aligned(self) -> tuple[DecodedClip, dict[PairType, list[Pair]]]:
        """The frames and the pairs of the gated NMR.

        Each view is paired with its return laid over it, with the frame farthest from it, and with a nudged copy of
        itself. Only scenery that left the frame and came back is kept, so a camera gains nothing by staying near.
        """
        frames, poses, width = self.enter_context(Spool()), [], self.footage.frames.shape[1]
        # Tracking falls a little short at a low frame rate, so poses are preferred if they say what should leave.
        is_commanded = self._legs and all(leg.is_size_known for leg in self._legs)
        path = commanded_path(self.poses, self.rollout.lens, self._depth) if is_commanded else self._tracking.path
        for visit in self._visits:
            view, found = self._small(visit.first), self._comparisons[visit.first]
            four = [_softened(each, width) for each in (view, found.laid, self._small(visit.away), _nudged(view))]
            hidden = hidden_along(path[visit.first : visit.later + 1], *self.greys.shape[::-1])
            for frame in found.remembered_parts(four, hidden):
                frames[len(frames)] = frame
            poses += [self.poses[frame] for frame in (visit.first, visit.first, visit.away, visit.first)]
        kinds: tuple[PairType, ...] = ("revisit", "baseline", "short")
        firsts = range(0, len(frames), 4)
        pairs = {kind: [(first, first + place) for first in firsts] for place, kind in enumerate(kinds, 1)}
        return DecodedClip(frames, np.array(poses), self.rollout.lens, self.rollout.landmarks), pairs

    @property
    def _knows_shifts(self) -> bool:
        return self.rollout.is_depth_known and not self.rollout.directions_only

    @cached_property
    def _tracking(self) -> Tracking:
        return Tracking(self.greys, *self.span)

    @cached_property
    def _finder(self) -> ReturnFinder:
        return ReturnFinder(self._tracking)

    @cached_property
    def _depth(self) -> float:
        return self.rollout.depth if self._knows_shifts else self._tracking.fitted_depth(self.poses, self.rollout.lens)

    @cached_property
    def _legs(self) -> list[Leg]:
        if not self.rollout.has_poses:
            return []
        lens, knows_turns = self.rollout.lens, not self.rollout.directions_only
        return self._tracking.legs(
            self.poses, lens, self._depth, knows_turns=knows_turns, knows_shifts=self._knows_shifts
        )

    @cached_property
    def _visits(self) -> list[Visit]:
        if not self.mined:
            return self._finder.estimated()
        if visits := self._finder.along(commanded_places(self.poses, self.rollout.lens, self._depth)):
            return visits
        raise UnsupportedError("its poses never come back to a view that they have left")

    @cached_property
    def _comparisons(self) -> dict[int, Comparison]:
        """Each visit's comparison, by the frame of its view."""
        start, motion = self.rollout.start, partial(motion_in, self.greys, self.times)
        differences = {
            first: Difference(self._small(first), self._small(later), alignment.warp, motion(first), motion(later))
            for first, _, later, alignment, _ in self._visits
        }
        things, places = named_things(self._small(0), self.rollout.moving, (start.width, start.height))
        things += [thing for each in differences.values() for thing in each.things]
        return {at: each.apart_from(things, places if at == self.span[0] else ()) for at, each in differences.items()}

    def _small(self, frame: int) -> Pixels:
        return resize(self.footage.frames[frame], *self.greys.shape[::-1])

    def _described(self, visit: Visit) -> Return:
        first, _, later, alignment, is_back = visit
        colours = colour_overlap(self._small(first), self._small(later))
        if alignment.drift is None:
            return Return(first=first, later=later, colours=colours)
        found, scale = self._comparisons[first], np.diag([*self.greys.shape[::-1], 1])
        return Return(
            first=first,
            later=later,
            is_back=is_back,
            shares_details=alignment.is_recognised or (alignment.is_in_place and alignment.agreed > 0),
            agreed=alignment.agreed,
            drift=alignment.drift,
            changed=found.changed_share,
            colours=colours,
            warp=tuple(np.linalg.solve(scale, alignment.warp @ scale).round(5).ravel().tolist()),
            changed_regions=outlines_of(found.changed),
            moving_regions=outlines_of(found.moving),
        )


class CourseReader:
    """The reader of a rollout's `Course`."""

    version = "revisit/course/2"
    reading = Course

    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def read(self, evidence: Rollout) -> Course:
        """Return the course of the rollout that is being surveyed."""
        return self._survey.course()


def _nudged(view: Pixels) -> Pixels:
    return cv2.warpAffine(view, _NUDGE, view.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def _softened(frame: Pixels, own_width: int) -> Pixels:
    """Return a frame without its finest detail. One that was enlarged from `own_width` has lost some of it already."""
    enlarged = max(frame.shape[1] / own_width, 1)
    return cv2.GaussianBlur(frame, (0, 0), math.sqrt(max(_SOFTNESS**2 - (enlarged**2 - 1) / 4, 0.25)))
