"""Finds what a clip of several steps shows at each moment, with as few readings by the probes as possible."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from dualexam.core import Clip, Image, View
from dualexam.core.record import Shot, Stepped
from dualexam.grading.trace import value_at
from dualexam.media import images, video
from dualexam.vision.reader import FrameInView, ProbeReader

Numbers = NDArray[Any]
ReadFacts = dict[str, JsonValue]

NOT_SHOWN, SHOWN, RIGHT = 0, 1, 2
"""The ratings of a frame. A step is shown if the facts that the script changes match, and right if all facts do."""

_SMALL_SIZE = (320, 180)
_SAME_LOOK = 12
"""Frames share one reading if no pixel of their small copies differs by more than this, out of 255."""
_VISIBLE_DIFFERENCE = 24
"""A smaller difference in a pixel, out of 255, is taken to come from compression or light."""


@dataclass(frozen=True)
class Target:
    """What the last frame of one step must show."""

    view: View | None
    facts: ReadFacts
    """The true facts that a still can show."""
    scripted: frozenset[str]
    """The paths of the facts that the script changes at some time."""
    timed_facts: ReadFacts
    """The true facts that only the step's clip can show, such as a period."""
    true_frame: Image | None

    @classmethod
    def of(cls, stepped: Stepped, script: Sequence[Stepped]) -> "Target":
        """Return the target of one step of a `script`, whose first item is the state before the clip."""
        view = stepped.view
        facts = {path: value_at(stepped.state, path) for path in view.paths} if view else {}
        timed = {path: value_at(stepped.state, path) for path in view.timed_paths} if view else {}
        in_view = [(other.state, set(other.view.paths)) for other in script if other.view]
        scripted = frozenset(
            path
            for path, value in facts.items()
            if any(path in paths and value_at(state, path) != value for state, paths in in_view)
        )
        return cls(view, facts, scripted, timed, stepped.reference.frame if stepped.reference else None)

    def rate(self, seen: ReadFacts) -> int:
        """Return `RIGHT`, `SHOWN` or `NOT_SHOWN` for the facts that were read in a still."""
        if not self.facts:
            return NOT_SHOWN
        wrong = {path for path, value in self.facts.items() if path not in seen or seen[path] != value}
        if not wrong:
            return RIGHT
        return SHOWN if self.scripted and not wrong & self.scripted else NOT_SHOWN

    def rate_shot(self, frame: Image, shot: Shot) -> int:
        """Read the last frame of a step's clip, and the clip itself if a fact is timed. Return as `rate` does."""
        if self.view is None:
            return NOT_SHOWN
        seen = ProbeReader().read(FrameInView(frame=frame, view=self.view, shot=shot if self.timed_facts else None))
        if any(seen.facts.get(path) != value for path, value in self.timed_facts.items()):
            return NOT_SHOWN
        return self.rate(seen.facts)


class ClipTimeline:
    """A clip as a sequence of evenly spaced moments. A moment is a frame, but a held frame lasts for several.

    Only a few numbers are kept for each frame, so that a long clip does not fill the memory.
    """

    def __init__(self, clip: Clip, last: int, targets: Sequence[Target]) -> None:
        """Scan the frames up to `last` once, without the probes."""
        times = video.timestamps(clip)[: last + 1]
        self._clip, self._targets = clip, targets
        self.frames = np.array(video.at_constant_rate(times))
        """The index of the frame that is on the screen at each moment."""
        self.times = np.arange(1, len(self.frames) + 1) * times[-1] / max(len(self.frames) - 1, 1)
        """The seconds that have passed when each moment is over."""
        looks, unrest = _scan(clip, last, targets)
        self._looks = looks[self.frames]
        self.unrest = unrest[self.frames].T
        """The share of the picture that moves plus the share that is unlike the true frame, by target and moment."""
        self._view_keys = [_key_of(each.view) if each.view else "" for each in targets]
        self._seen: dict[int, dict[str, ReadFacts]] = {}
        self._ratings: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return len(self.frames)

    def moment_at(self, seconds: float) -> int:
        """Return the moment that ends nearest to this time."""
        return int(np.abs(self.times - seconds).argmin())

    def read(self, moments: Iterable[int]) -> bool:
        """Have the probes read those of these moments that look new. Return whether there were any."""
        unread = {int(self._looks[moment]): int(self.frames[moment]) for moment in moments}
        looks = {frame: look for look, frame in unread.items() if look not in self._seen}
        keys = self._view_keys
        views = {key: each.view for key, each in zip(keys, self._targets, strict=True) if each.view}
        for index, pixels in video.pixels_at(self._clip, looks):
            frame = images.encode_uncompressed(pixels)
            seen = {key: ProbeReader().read(FrameInView(frame=frame, view=view)).facts for key, view in views.items()}
            self._seen[looks[index]] = seen
            ratings = [each.rate(seen.get(key, {})) for key, each in zip(keys, self._targets, strict=True)]
            self._ratings[looks[index]] = ratings
        return bool(looks)

    def ratings(self, *, guessing: bool = False) -> Numbers:
        """Return how well each moment shows each target, by target and moment.

        A moment that was not read shows nothing. While `guessing`, it is taken to be like the nearest that was.
        """
        read = self._read_moments()
        known = np.array([self._ratings[look] for look in self._looks[read]]).T
        if guessing:
            return known[:, np.searchsorted((read[:-1] + read[1:]) / 2, np.arange(len(self)))]
        ratings = np.full((len(self._targets), len(self)), NOT_SHOWN)
        ratings[:, read] = known
        return ratings

    def midpoints_of_changes(self, first: int, last: int) -> list[int]:
        """Return the middle of each unread span that touches these moments, if the facts differ at its two ends."""
        read = self._read_moments()
        spans = ((int(read[index]), int(read[index + 1])) for index in np.flatnonzero(np.diff(read) > 1))
        return [
            (before + after) // 2
            for before, after in spans
            if after > first and before < last and self._seen[self._looks[before]] != self._seen[self._looks[after]]
        ]

    def _read_moments(self) -> Numbers:
        return np.flatnonzero(np.isin(self._looks, list(self._seen)))


def _key_of(view: View) -> str:
    """Return a key that views share if they differ only in their timed probes, and so read a still alike."""
    still = tuple(probe for probe in view.probes if not probe.is_timed)
    return view.model_copy(update={"probes": still}).model_dump_json()


def _scan(clip: Clip, last: int, targets: Sequence[Target]) -> tuple[Numbers, Numbers]:
    """Return, for each frame, the first frame of the run that looks as it does, and its unrest for each target."""
    truths = [_small(images.decode(each.true_frame)) if each.true_frame else None for each in targets]
    looks, movements, differences = list[int](), list[float](), list[list[float]]()
    look = before = None
    for index, pixels in enumerate(video.pixels_between(clip, 0, last)):
        small = _small(pixels)
        if look is None or cv2.absdiff(small, look).max() > _SAME_LOOK:
            look = small
            looks.append(index)
            differences.append([0.0 if truth is None else _share_unlike(small, truth) for truth in truths])
        else:
            looks.append(looks[-1])
            differences.append(differences[-1])
        movements.append(0.0 if before is None else _share_unlike(small, before))
        before = small
    # A frame is at rest if it equals either neighbour: an action may end, or the next begin, in a single frame.
    moving = np.minimum(movements, [*movements[1:], movements[-1]])
    return np.array(looks), np.array(differences) + moving[:, None]


def _small(pixels: images.Pixels) -> images.Pixels:
    return images.resize(pixels, *_SMALL_SIZE)


def _share_unlike(one: images.Pixels, other: images.Pixels) -> float:
    return np.count_nonzero(cv2.absdiff(one, other) > _VISIBLE_DIFFERENCE) / one.size
