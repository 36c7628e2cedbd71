"""Reads the whole of one step's clip, to check that the scene stays the same and that its things move continuously."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import JsonValue

from ..core import Reference, View
from ..core.grade import WHOLE_FRAME, ClipReading, Finding, Moment
from ..core.probes import DEFORMED, INTACT, MISSING, SEVERAL
from ..media.images import Pixels
from .align import Aligned, shrink
from .colours import Painted, painted_in
from .comparison import SceneComparison, exceeds, square, union
from .continuity import MIN_FRAMES_PER_STEP, PassingChange, PassingChanges, is_cut
from .explanation import changed_patches, findings_in, scenery_finding
from .following import Follower, ObjectFollower, ThingFollower
from .identity import other_pose
from .layers import Layers, layers_of
from .own_picture import finder_of, outlines_in, read_objects

_KEY_FRAME_INTERVAL_S = 0.55
"""The usual seconds between key frames. A key frame is aligned afresh, and checked as a whole."""
_MIN_KEY_FRAME_INTERVAL_S = 0.16
"""The seconds after which a sudden change may cause an early key frame."""
_SUDDEN_CHANGE = 0.03
"""A change is sudden if more than this share of the picture differs from the previous frame."""
_LARGE_CHANGE = 0.2
"""If more than this share of the picture differs from the last key frame, a new key frame is taken at once."""
_TOTAL_CHANGE = 0.5
"""A clip has left the scene, however slowly, if this share differs from the last frame in which the scene was found."""
_THING_INTERVAL_S = 0.075
"""The least time between two frames in which a simulator's things are followed."""
_OBJECT_INTERVAL_S = 0.03
"""The least time between two frames in which the objects of a spec's own picture are followed."""
_MIN_FAULT = 0.012
"""The smallest fault that is reported in the middle of a clip, as a share of the frame."""
_MIN_FAULT_NEAR_MOTION = 0.06
"""The smallest such fault in a scene where a hand, an arm or a street may be passing."""
_MAX_PASSING_PAINT = 0.015
"""The share of the frame that a probe's colour may cover in passing, such as a stream that is poured."""
_MAX_SLEEVE_PIXELS = 45
"""The greatest thickness of a sleeve, in pixels at the working size."""
_MAX_SLEEVE_CONTACT = 0.35
"""The share of a box's outline that a sleeve may touch. What touches more is a hand with the thing that it holds."""
_MAX_GLITCH_S = 0.1
"""The seconds for which an object must look wrong before the clip's facts say so."""
_THUMBNAIL = (64, 36)
_SAMPLE_INTERVAL_S = 0.12
"""The least time between two frames that are searched for passing changes."""
_MAX_SAMPLES = 64
"""The most frames that are kept for that search. A longer clip is sampled more thinly."""
_MAX_SECOND_LOOKS = 3
"""The most frames of a clip that are read as a still is, because they show a passing change."""


class Frame(NamedTuple):
    """One decoded frame of a clip."""

    number: int
    """The index of the frame in the clip."""
    time: float
    pixels: Pixels


def read_frames(
    frames: Iterable[Frame], follows: Pixels, before: tuple[View, Reference], after: tuple[View, Reference]
) -> ClipReading:
    """Read the frames of one step. They continue from the picture `follows`, and lead between two true states."""
    if before[0].may_leave or after[0].may_leave:
        return ClipReading(findings=tuple(_cuts(frames, follows)) if after[1].is_gradual else ())
    return _ClipScan(layers_of(*before), layers_of(*after)).read(iter(frames), follows)


class _ClipScan:
    """One pass over a clip, which aligns and checks its key frames and follows things between them."""

    def __init__(self, before: Layers, after: Layers) -> None:
        self._before, self._layers, self._scenery = before, after, after.scenery
        self._objects = ObjectFollower(finder_of(after.view)) if after.view.objects else None
        things = ThingFollower(before, after) if after.reference.is_gradual and not self._objects else None
        self._follower: Follower | None = self._objects or things
        self._findings: list[Finding] = []
        self._moments: list[tuple[float, Moment]] = []
        self._is_intact = True
        self._warps: dict[int, tuple[float, ...]] = {}
        self._samples: list[tuple[Frame, Aligned]] = []
        """Frames from all through the clip, each with its key frame."""
        self._sample_interval = _SAMPLE_INTERVAL_S

    def read(self, frames: Iterator[Frame], follows: Pixels) -> ClipReading:
        """Return the reading of these frames, which continue from the picture `follows`."""
        first, followed = next(frames), -np.inf
        key: Aligned | None = None
        if self._follower and (start := self._scenery.align(follows)):
            # Date it early enough that the seam between two clips never counts as a sudden move.
            self._follow(Frame(first.number, first.time - 0.2, follows), start)
            self._samples.append((Frame(first.number, first.time - 0.2, follows), start))
        last = at_key = at_placed = _thumbnail(first.pixels)
        key_time = -np.inf
        for frame, following in itertools.pairwise(itertools.chain([first], frames, [None])):
            assert frame is not None
            thumbnail, waited = _thumbnail(frame.pixels), frame.time - key_time
            is_due = waited >= _KEY_FRAME_INTERVAL_S or (
                waited >= _MIN_KEY_FRAME_INTERVAL_S and _changed(thumbnail, last) > _SUDDEN_CHANGE
            )
            since_key = _changed(thumbnail, at_key)
            if key is None or since_key > _LARGE_CHANGE or (is_due and (since_key > 0 or self._objects)):
                if placement := self._scenery.place(frame.pixels, key.placement if key else None):
                    key, at_placed = Aligned(frame.pixels, self._scenery, placement), thumbnail
                elif key and since_key <= _LARGE_CHANGE and _changed(thumbnail, at_placed) <= _TOTAL_CHANGE:
                    # The scenery is being redrawn gradually, which is not a cut. No new tone can be fitted to it.
                    key = Aligned(frame.pixels, self._scenery, key.placement, key.tone)
                else:
                    return self._reading([_cut_at(frame)])
                at_key, key_time = thumbnail, frame.time
                self._follow(frame, key)
                followed = frame.time
                if following is not None or self._objects:
                    self._check(frame, key)
            elif following is None or frame.time - followed >= (
                _OBJECT_INTERVAL_S if self._objects else _THING_INTERVAL_S
            ):
                self._follow(frame, key)
                followed = frame.time
            if self._objects and followed == frame.time:
                self._note_moment(frame, self._objects)
            if not self._objects:
                self._sample(frame, key, is_last=following is None)
            last = thumbnail
        if not (breaks := list(self._follower.breaks()) if self._follower else []):
            self._check_passing_changes()
        return self._reading(breaks)

    def _sample(self, frame: Frame, key: Aligned, *, is_last: bool) -> None:
        if len(self._samples) >= _MAX_SAMPLES:
            self._samples, self._sample_interval = self._samples[::2], 2 * self._sample_interval
        if is_last or not self._samples or frame.time - self._samples[-1][0].time >= self._sample_interval:
            self._samples.append((frame, key))

    def _check_passing_changes(self) -> None:
        """Read the frames that show a passing change as a still is read, and keep what is found in that change."""
        if len(self._samples) < 4:
            return
        size = [side // 2 for side in self._scenery.size]
        pictures = [key.align_other(frame.pixels, *size) for frame, key in self._samples]
        keys = dict.fromkeys(key for _, key in self._samples)
        in_view = np.all([key.placement.in_view(*size) for key in keys], axis=0)
        passing = PassingChanges(self._before, self._layers)
        changes = list(passing.find(pictures, in_view))
        for _ in range(_MAX_SECOND_LOOKS):
            if not changes:
                return
            largest = max(changes, key=lambda each: cv2.countNonZero(each.mask))
            frame, key = self._samples[largest.picture]
            placement = self._scenery.place(frame.pixels, key.placement) or key.placement
            aligned = Aligned(frame.pixels, self._scenery, placement)
            painted = painted_in(aligned.pixels, self._layers.view, aligned.colour_noise)
            shown = [each for each in changes if each.picture == largest.picture]
            for finding in findings_in(aligned, painted, self._layers, lambda colour: True, passing.moving):
                if any(self._is_finding_of(each, finding) for each in shown):
                    self._warps[frame.number] = aligned.placement.stored_warp
                    self._add(_for_a_while(finding), frame)
            changes = [each for each in changes if not any((each.mask & done.mask).any() for done in shown)]

    def _is_finding_of(self, change: PassingChange, finding: Finding) -> bool:
        """Return whether a finding is about a passing change, and not about something that is under way."""
        corners = [(np.array(region) * change.mask.shape[::-1]).astype(np.int32) for region in finding.regions]
        region = cv2.fillPoly(np.zeros_like(change.mask), corners, [255])
        if finding.tiles and not change.is_apart:
            return False
        if self._layers.reference.has_visitor and not change.is_bare:
            return False  # A sleeve in front of a thing changes its look too.
        return cv2.countNonZero(region & change.mask) > 0.4 * cv2.countNonZero(region)

    def _add(self, finding: Finding, frame: Frame) -> None:
        """Keep a finding, unless it repeats earlier ones."""
        tiles, notes = {tile for each in self._findings for tile in each.tiles}, {each.note for each in self._findings}
        if set(finding.tiles) - tiles if finding.tiles else finding.note not in notes:
            self._findings.append(finding.model_copy(update={"frame": frame.number}))

    def _follow(self, frame: Frame, key: Aligned) -> None:
        self._warps[frame.number] = key.placement.stored_warp
        if self._follower:
            self._follower.see(frame.number, frame.time, frame.pixels, key)

    def _note_moment(self, frame: Frame, objects: ObjectFollower) -> None:
        facts = {INTACT: self._is_intact, **{f"objects.{name}": each.state for name, each in objects.found.items()}}
        if not self._moments or self._moments[-1][1].facts != facts:
            self._moments.append(
                (frame.time, Moment(frame=frame.number, facts=facts, outlines=outlines_in(objects.found)))
            )

    def _check(self, frame: Frame, aligned: Aligned) -> None:
        """Look for what is added or redrawn in a key frame."""
        if self._objects:
            facts, found = read_objects(aligned, self._layers, self._objects.found)
            self._is_intact, found = bool(facts[INTACT]), [each for each in found if each.tiles]
        else:
            found = self._unexplained_patches(aligned)
        for finding in found:
            self._add(finding, frame)

    def _unexplained_patches(self, aligned: Aligned) -> list[Finding]:
        """Find the patches that are not scenery, a moving thing, or a hand with what it holds."""
        layers, has_visitor = self._layers, self._layers.reference.has_visitor
        comparison = SceneComparison(aligned, layers)
        moving = [kind for kind in layers.kinds if kind.thing.name not in layers.reference.still]
        has_free_motion = has_visitor or layers.view.free or any(kind.thing.is_jointed for kind in moving)
        smallest = _MIN_FAULT_NEAR_MOTION if has_free_motion else _MIN_FAULT
        things = layers.is_thing | self._before.is_thing
        if comparison.largest_difference(things) < smallest / 2 or not changed_patches(
            comparison, aligned, layers, smallest, things
        ):
            return []
        pieces, painted = changed_patches(comparison, aligned, layers), painted_in(aligned.small, layers.view, blur=0)
        explained = [things, self._scenery.mask_of(layers.reference.overlays), *self._paint_of_things(painted)]
        explained += [other_pose(kind, comparison, pieces, may_travel=True) for kind in moving]
        explained += [_visitor_in(piece, comparison) for piece in pieces if has_visitor]
        excused = cv2.dilate(union(layers.is_thing.shape, explained), square(5))
        patches = changed_patches(comparison, aligned, layers, smallest, excused)
        return [scenery_finding(comparison, patch) for patch in patches]

    def _paint_of_things(self, painted: Painted) -> Iterator[Pixels]:
        """Yield the mask of each probe's colour, unless it covers far more than the things of that colour can.

        A thing that moves may come near to the camera, and so may anything in a free region.
        """
        ends, still = (self._before, self._layers), self._layers.reference.still
        kinds = (kind for each in ends for kind in each.kinds)
        moving = {kind.paint for kind in kinds if not kind.thing.is_instant and kind.thing.name not in still}
        for colour in self._layers.view.paints:
            mask, true = painted.mask(colour), max(cv2.countNonZero(each.painted.mask(colour)) for each in ends)
            is_plausible = colour in moving or cv2.countNonZero(mask) < 2 * true + _MAX_PASSING_PAINT * mask.size
            yield mask if is_plausible else mask & self._layers.free

    def _reading(self, breaks: list[Finding]) -> ClipReading:
        findings, moments = (*breaks, *self._findings), tuple(self._lasting_moments())
        named = {each.frame for each in findings} | {each.frame for each in moments}
        warps = {frame: warp for frame, warp in self._warps.items() if frame in named}
        return ClipReading(findings=findings, moments=moments, warps=warps)

    def _lasting_moments(self) -> Iterator[Moment]:
        """Yield each set of facts once, leaving out those in which an object only briefly looks wrong."""
        yielded: list[dict[str, JsonValue]] = []
        ends = [*(time for time, _ in self._moments[1:]), np.inf]
        for (start, moment), end in zip(self._moments, ends, strict=False):
            is_glitch = end - start < _MAX_GLITCH_S and not {DEFORMED, MISSING, SEVERAL}.isdisjoint(
                moment.facts.values()
            )
            if not is_glitch and moment.facts not in yielded:
                yielded.append(moment.facts)
                yield moment


def _cuts(frames: Iterable[Frame], follows: Pixels) -> Iterator[Finding]:
    """Yield the first cut in a clip whose camera turns away. Nothing else is known of what such a camera sees."""
    first = next(rest := iter(frames))
    shown = [frame._replace(pixels=_thumbnail(frame.pixels)) for frame in itertools.chain([first], rest)]
    if len(shown) <= MIN_FRAMES_PER_STEP:
        return
    # A generator may frame each clip differently, so only a clip of the same shape must continue from `follows`.
    start = _thumbnail(follows) if _has_shape(follows, first.pixels) else shown[0].pixels
    befores = [start, *(frame.pixels for frame in shown)]
    cuts = (frame for before, frame in zip(befores, shown, strict=False) if is_cut(before, frame.pixels))
    yield from map(_cut_at, itertools.islice(cuts, 1))


def _visitor_in(patch: Pixels, comparison: SceneComparison) -> Pixels:
    """Return the part of a patch that may be a hand or a sleeve, which reaches in and is not a detailed box."""
    rim = cv2.erode(cv2.dilate(comparison.checked, square(9)), square(41), borderValue=0) == 0
    if not patch[rim].any():
        return np.zeros_like(patch)
    edges = cv2.morphologyEx(cv2.extractChannel(comparison.shown, 0), cv2.MORPH_GRADIENT, square(3))
    # A sleeve that touches a box makes one patch with it, so the patch is also tried without its thin parts.
    for part in (patch, cv2.morphologyEx(patch, cv2.MORPH_OPEN, square(_MAX_SLEEVE_PIXELS), borderValue=[0])):
        area, (_, _, width, height) = cv2.countNonZero(part), cv2.boundingRect(part)
        is_detailed = (edges[cv2.erode(part, square(7)) > 0] > 24).sum() > 0.25 * area
        outline = cv2.subtract(cv2.dilate(part, square(3)), part)
        is_apart = cv2.countNonZero(outline & patch) <= _MAX_SLEEVE_CONTACT * cv2.countNonZero(outline)
        if is_detailed and is_apart and area > 0.72 * width * height:
            return cv2.subtract(patch, cv2.dilate(part, square(9)))
    return patch


def _for_a_while(finding: Finding) -> Finding:
    """Return a still's finding as one of a clip's middle. A thing that is missing there has broken continuity."""
    kind = "continuity" if finding.type == "missing object" else finding.type
    return finding.model_copy(update={"type": kind, "note": f"for a while, {finding.note}", "paths": ()})


def _cut_at(frame: Frame) -> Finding:
    return Finding(
        type="continuity", note="the clip cuts to something else", regions=(WHOLE_FRAME,), frame=frame.number
    )


def _thumbnail(pixels: Pixels) -> Pixels:
    return shrink(pixels, *_THUMBNAIL)


def _changed(one: Pixels, other: Pixels) -> float:
    """Return the share of two thumbnails that differs."""
    return cv2.countNonZero(exceeds(cv2.absdiff(one, other), 24)) / (one.size / 3)


def _has_shape(one: Pixels, other: Pixels) -> bool:
    return bool(abs(one.shape[1] / one.shape[0] * other.shape[0] / other.shape[1] - 1) < 0.05)
