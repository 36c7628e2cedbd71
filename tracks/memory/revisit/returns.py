"""Finds the frames at which the camera is back at an earlier view.

Views are taken at fixed shares of a clip, so the frame rate and the length of a clip do not change them.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from dualexam.core import Lens
from dualexam.media.poses import Array

from .alignment import IN_PLACE, Alignment, align, edges_of
from .motion import Tracking
from .similarity.geometry import Keypoints, keypoints

_PARTS = 20
"""A view is taken at the start of each of this many equal parts of a clip. Five seconds at 4 fps have them all."""
_LEAST_ABSENCE = 0.4
"""A view counts only if the camera went this share as far from it as from any view to which it came back."""
_SAME_POSE = 0.01
"""The distance, in widths of the view, up to which two commanded poses are the same."""
_PATH_ERROR = 0.5
"""An estimated path may miss a return by this share of the distance that the camera went."""
_LEAST_FULL_TURN = 2.5
"""The widths by which the picture moves when a camera with a wide lens turns all the way round."""
_MOST_LAG = 0.15
"""The share of a clip by which a return may come earlier or later than the path says."""
_MOST_THUMBNAILS = 800
_AS_DISTANCE = 1, 1, 0.7
"""The weights that turn the shifts and the zoom of `Tracking.path` into one distance."""


class Visit(NamedTuple):
    """A view, the frame at which the camera was farthest from it, and the frame at which it was back."""

    first: int
    away: int
    later: int
    alignment: Alignment
    is_back: bool
    """Whether the later frame has the first one's view, whatever has become of the things in it."""


def commanded_places(poses: Array, lens: Lens, depth: float) -> Array:
    """Return a point for each pose, such that their distances are about how far the picture moves, in widths."""
    return lens.fx * np.column_stack([poses[:, :3, 3] / depth, poses[:, :3, :3].reshape(-1, 9) / np.sqrt(2)])


class ReturnFinder:
    """Finds the returns of one clip. A path says roughly where each is, and the pixels say exactly where."""

    def __init__(self, tracking: Tracking) -> None:
        self._tracking, self._greys = tracking, tracking.greys
        self._keypoints = cache(self._find_keypoints)
        self._aligned = cache(self._align)

    def along(self, places: Array) -> list[Visit]:
        """Return the visits of a commanded path, or none if it never comes back. The longest absence is first."""
        places = places[: self._tracking.last + 1]
        step = np.percentile(np.linalg.norm(np.diff(places[self._tracking.first :], axis=0), axis=1), 95)
        for close in max(_SAME_POSE, 0.55 * step) * 2.0 ** np.arange(6):
            if due := {first: later[-1] for first in self._views() if (later := _returns_to(places, first, close))}:
                return [self._best(places, first, [due[first]], due[first]) for first in _chosen(places, due)]
        return []

    def estimated(self) -> list[Visit]:
        """Return the visits of the path that the pixels show. The first is the return to the opening view.

        If the camera never comes back to that view, the only visit pairs it with the last frame.
        """
        opening, last = self._tracking.first, self._tracking.last
        places = self._tracking.path[: last + 1] * _AS_DISTANCE
        due = {first: later for first in self._views() if (later := _returns_to(places, first, np.inf))}

        def visit(first: int) -> Visit:
            guesses = [*due.get(first, ())[-2:], self._most_alike(places, first)]
            return self._best(places, first, [*guesses, last] if first == opening else guesses, last)

        home = visit(opening)
        is_unbroken = all(len(step.points) for step in self._tracking.steps)
        if home.is_back and is_unbroken and abs(places[home.later, 0]) >= _LEAST_FULL_TURN:
            return [home._replace(away=(opening + home.later) // 2)]
        if not home.is_back or opening not in due:  # A cut to the opening view is no return.
            return [Visit(opening, home.away, last, self._aligned(opening, last), is_back=False)]
        # The path drifts, so it is bent until it closes where the pixels say that it does.
        error = places[home.later] - places[opening] - self._offset(home.alignment) * _AS_DISTANCE
        places = places - np.interp(np.arange(last + 1), (opening, home.later), (0, 1))[:, None] * error
        close = max(2 * IN_PLACE, 0.15 * np.linalg.norm(places - places[opening], axis=1).max())
        due = {first: later for first in self._views() if (later := _returns_to(places, first, close))}
        others = _chosen(places, {first: later[-1] for first, later in due.items()})
        return [home, *(visit(first) for first in others if first != opening)]

    def stops_on_the_way(self, visit: Visit) -> bool:
        """Return whether a visit's later frame has a view that the camera passed on its way out."""
        path = self._tracking.path
        nearest = int(np.linalg.norm(path[visit.first : visit.away + 1] - path[visit.later], axis=1).argmin())
        return self._aligned(visit.first + nearest, visit.later).is_recognised

    def _views(self) -> list[int]:
        return self._tracking.spaced(_PARTS + 1)

    def _best(self, places: Array, first: int, guesses: Sequence[int], due: int) -> Visit:
        """Return the visit to a view whose later frame, at or near one of the guesses, is most nearly in place.

        The frame at which the return is `due` need only be in place. One that was searched for must be recognised,
        because among many frames, one may be in place by chance.
        """

        def is_back(later: int) -> bool:
            found = self._aligned(first, later)
            return found.is_recognised or (later == due and found.is_in_place)

        def rank(later: int) -> tuple[bool, float]:
            drift = self._aligned(first, later).drift
            return not is_back(later), np.inf if drift is None else round(drift, 2)

        later = min(sorted(guesses, reverse=True), key=rank)
        away = first + int(np.linalg.norm(places[first : later + 1] - places[first], axis=1).argmax())
        if (found := self._aligned(first, later)).drift is not None and found.drift > IN_PLACE / 3:
            lag, path = round(_MOST_LAG * (self._tracking.last - self._tracking.first)), self._tracking.path
            near = np.arange(min(max(away + 1, later - lag), later), min(later + lag, self._tracking.last) + 1)
            misses = np.linalg.norm(path[near] - path[later] + self._offset(found), axis=1)
            later = min(later, int(near[misses.argmin()]), key=rank)
        return Visit(first, away, later, self._aligned(first, later), is_back(later))

    def _offset(self, alignment: Alignment) -> Array:
        """Return an alignment as a step of `Tracking.path`."""
        height, width = self._greys.shape
        points = np.array([[[width / 2, height / 2], [width / 2 + 1, height / 2]]])
        middle, beside = cv2.perspectiveTransform(points, alignment.warp)[0]
        return np.array([*(middle - points[0, 0]) / width, np.log(max(float(np.linalg.norm(beside - middle)), 1e-3))])

    def _most_alike(self, places: Array, first: int) -> int:
        """Return the frame, among those after the camera has turned back, whose edges best match a view's."""
        frames, thumbnails = self._thumbnails
        distances = np.linalg.norm(places[first:] - places[first], axis=1)
        is_back = np.zeros(len(places), bool)
        is_back[first:] = distances <= _PATH_ERROR * np.maximum.accumulate(distances)
        is_back[: first + int((distances >= _LEAST_ABSENCE * distances.max()).argmax()) + 1] = False
        likeness = np.where(is_back[frames], thumbnails @ edges_of(self._greys[first]), -np.inf)
        return int(frames[likeness.argmax()]) if is_back[frames].any() else len(places) - 1

    @cached_property
    def _thumbnails(self) -> tuple[Array, Array]:
        frames = self._tracking.spaced(_MOST_THUMBNAILS)
        return np.array(frames), np.array([edges_of(self._greys[frame]) for frame in frames])

    def _find_keypoints(self, frame: int) -> Keypoints:
        return keypoints(cv2.cvtColor(self._greys[frame], cv2.COLOR_GRAY2RGB))

    def _align(self, first: int, later: int) -> Alignment:
        return align(self._greys[first], self._greys[later], self._keypoints(first), self._keypoints(later))


def _returns_to(places: Array, first: int, close: float) -> list[int]:
    """Return the frame of each time that a path comes back to within `close` of a view, after it has left it."""
    distances = np.linalg.norm(places[first:] - places[first], axis=1)
    farthest = np.maximum.accumulate(distances)
    near = np.flatnonzero((distances <= np.minimum(close, _PATH_ERROR * farthest)) & (farthest > 0.2 * farthest[-1]))
    passes = np.split(near, np.flatnonzero(np.diff(near) > 1) + 1) if len(near) else []
    return [first + int(each[distances[each].round(6).argmin()]) for each in passes]


def _chosen(places: Array, due: dict[int, int]) -> list[int]:
    """Return the views that the camera left well behind. The one with the longest absence is first."""
    if not due:
        return []
    gone = {first: np.linalg.norm(places[first:later] - places[first], axis=1).max() for first, later in due.items()}
    views = [first for first in due if gone[first] >= _LEAST_ABSENCE * max(gone.values()) - 1e-6]
    home = max(views, key=lambda first: due[first] - first)
    return [home, *(first for first in views if first != home)]
