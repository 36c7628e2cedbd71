"""Diagnoses the loops of a persistence case from what the probes, and two readers that compare frames, see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TYPE_CHECKING

from dualexam.core import Frozen, Image, ReaderContext, Record, View, Zones
from dualexam.core.grade import Finding, FrameReading
from dualexam.core.persist import Lasting
from dualexam.core.probes import HERE, Polygon
from dualexam.core.record import shot_of
from dualexam.grading.trace import value_at
from dualexam.vision.reader import ProbeReader

from ..clips import HARD_CUT, ClipScanner, ClipToScan, evenly, indices_at
from .spec import EVENT, Loop
from .visits import NOTHING_KEPT, Visit, Visits

if TYPE_CHECKING:
    from dualexam.media.images import Pixels


_SMALLEST_PATCH = 0.06
"""A patch of colour is ignored if it is smaller than this share of its thing's area."""

SAME_SHAPE = 0.8
"""The least intersection over union at which two silhouettes have the same shape."""
_TURN_AWAY_SHARES, _TURN_BACK_SHARES = (0.05, 0.1, 0.2, 0.3, 0.5), (0.5, 0.7, 0.8, 0.9, 0.95)
"""The shares of a clip at which it is read while the camera turns away, and while it turns back."""


class FramePair(Frozen):
    """Two generated frames to compare."""

    earlier: Image
    later: Image


class Overlap(Frozen):
    """Whether two frames show the same view."""

    is_shared: bool


class Overlapper:
    """The reader that tells a camera that stayed away from one that came back to another room."""

    version = f"overlap/1 ({ProbeReader.version})"
    reading = Overlap

    def read(self, evidence: FramePair) -> Overlap:
        """Find whether the two frames can be aligned, or have nearly the same pixels."""
        from dualexam.media.images import decode, resize
        from dualexam.vision.align import Scenery

        earlier = decode(evidence.earlier)
        earlier = resize(earlier, 832, max(64, min(832 * earlier.shape[0] // earlier.shape[1], 1664)))
        later = resize(decode(evidence.later), *earlier.shape[1::-1])
        is_aligned = Scenery(earlier, ()).place(later) is not None
        return Overlap(is_shared=is_aligned or abs(earlier.astype(int) - later).mean() < HARD_CUT / 2)


class ReturnFrames(Frozen):
    """The true first frame, and a generated frame after the camera came back."""

    first: Image
    """The true first frame."""
    frame: Image
    view: View


class Outlines(Frozen):
    """How well the things in a frame have kept their shapes."""

    shared: dict[str, float]
    """The intersection over union of each thing's two silhouettes, laid centre on centre, by its fact's path."""


class Outliner:
    """The reader that compares the outlines of things before and after a loop."""

    version = f"outlines/1 ({ProbeReader.version})"
    reading = Outlines

    def read(self, evidence: ReturnFrames) -> Outlines:
        """Compare the silhouette of each thing that both frames show. There are none if they cannot be aligned."""
        from dualexam.media.images import decode
        from dualexam.vision.layers import scenery_of

        aligned = scenery_of(evidence.view.scenery, evidence.view.moving).align(decode(evidence.frame))
        if aligned is None:
            return Outlines(shared={})
        then, now = (_silhouettes(pixels, evidence.view) for pixels in (decode(evidence.first), aligned.pixels))
        both = {path: (then[path], now[path]) for path in then if path in now}
        return Outlines(shared={path: round(float((a & b).sum() / (a | b).sum()), 3) for path, (a, b) in both.items()})


@dataclass(frozen=True)
class Probed:
    """An episode whose frames the probes have read."""

    record: Record
    context: ReaderContext
    frames: dict[int, FrameReading]
    view: View
    """The view of the first frame."""

    def visits(self, loops: Sequence[Loop], is_whole: bool) -> Visits:
        """Diagnose each of the loops. `is_whole` is False for a candidate, whose first step is not graded."""
        visits, truth = {loop.hold: self._visit(loop) for loop in loops}, self.record.steps[0].state
        if self._is_event:
            chance, first = self._lasting.task.chance, self._progress(self.frames[1])
            started = first is not None and first > self._lasting.progress
            return Visits(visits, started if is_whole else None, chance, chance)
        spots = max(len(probe.zones) for probe in self._things)
        there = sum(value_at(truth, probe.path) != probe.absent for probe in self._things)
        return Visits(visits, None, 1 / spots, 1 / max(math.perm(spots, there), 1))

    def _visit(self, loop: Loop) -> Visit:
        away = [self.frames[loop.turn], *self._during(loop.away, evenly(3)), self.frames[loop.away]]
        if any(self._shows_some(frame) for frame in away):
            return Visit("never left")
        back, (earlier, later) = self.frames[loop.hold], (self.record.frames[step] for step in (loop.away, loop.hold))
        if not self._is_here(back):
            if back.warp or self.context.read(Overlapper(), FramePair(earlier=earlier, later=later)).is_shared:
                return Visit("never came back")
            return Visit("new room", parts={} if self._is_event else NOTHING_KEPT)
        return replace(self._event(loop) if self._is_event else self._scene(loop), drift=back.drift)

    def _scene(self, loop: Loop) -> Visit:
        """Score a loop by the things that were kept.

        Each new thing and each changed part counts as one that was not.
        """
        frames, facts, kept, faults = self.record.frames, self.frames[loop.hold].facts, [], []
        outlines = self.context.read(
            Outliner(), ReturnFrames(first=frames[0], frame=frames[loop.hold], view=self.view)
        ).shared
        spoilt: list[Polygon] = []
        for probe in self._things:
            was, now = value_at(self.record.steps[0].state, probe.path), facts.get(probe.path)
            if was == probe.absent and now in (was, None):
                continue
            is_same = was != probe.absent and now in probe.zones
            parts = {"identity": is_same, "shape": is_same and outlines.get(probe.path, 0) >= SAME_SHAPE}
            kept.append(parts | {"place": is_same and now == was})
            if not all(kept[-1].values()):
                change = "has another shape" if now == was else f"was {was}, and is {now or 'unreadable'}"
                faults.append(f"{probe.path} {change}")
                spoilt += [zone for name, zone in probe.zones.items() if name in (was, now)]
        for finding in self.frames[loop.hold].findings:
            if not finding.paths and not any(self._lies_in(finding, zone) for zone in spoilt):
                kept.append(dict.fromkeys(NOTHING_KEPT, False))
                faults.append(finding.note)
        score = fmean(all(parts.values()) for parts in kept)
        shares = {name: fmean(parts[name] for parts in kept) for name in NOTHING_KEPT}
        return Visit("scene changed" if faults else "correct", score, shares, note="; ".join(faults) or None)

    def _lies_in(self, finding: Finding, zone: Polygon) -> bool:
        """Return whether a finding is a part of the thing that stands in a zone, such as a person's legs."""
        middle = fmean(x for region in finding.regions for x, _ in region) * self.view.scenery.width
        return min(x for x, _ in zone) <= middle <= max(x for x, _ in zone)

    def _event(self, loop: Loop) -> Visit:
        """Score a loop by whether its event went on unseen. Progress that shows during the turns does not count."""
        earlier = [self.frames[step] for step in range(loop.before + 1)]
        before = self._progresses(earlier)[-1]
        if not (after := self._progresses([self.frames[loop.back], self.frames[loop.hold]])):
            return Visit("unreadable")
        if min(after) < before:
            return Visit("event rolled back", note=f"it was at {before}, and came back at {min(after)}")
        if before == self._lasting.most:
            return Visit("event already over")
        last_seen = [before, *self._progresses(self._during(loop.turn, _TURN_AWAY_SHARES))][-1]
        first_seen = [*self._progresses(self._during(loop.back, _TURN_BACK_SHARES)), *after][0]
        if first_seen <= last_seen or after[0] == before:
            return Visit("event frozen", note=f"it left the view at {last_seen}, and came back at {first_seen}")
        return Visit("correct", 1.0, note=f"it went from {last_seen} to {first_seen} unseen")

    def _during(self, step: int, shares: Sequence[float]) -> list[FrameReading]:
        if (shot := shot_of(self.record, step)) is None:
            return []
        scan = ClipToScan(shot=shot, view=self.view, indices=indices_at(shot, shares))
        return list(self.context.read(ClipScanner(), scan).frames.values())

    def _progresses(self, frames: Sequence[FrameReading]) -> list[int]:
        return [progress for frame in frames if (progress := self._progress(frame)) is not None]

    def _progress(self, frame: FrameReading) -> int | None:
        """Return the event's progress, but only if the frame shows all of it, because a part would read as less."""
        progress = frame.facts.get("progress")
        is_whole = all(self._shows_point(frame, *corner) for place in self.view.places("progress") for corner in place)
        return progress if isinstance(progress, int) and is_whole else None

    def _shows_some(self, frame: FrameReading) -> bool:
        places = {place for path in self.view.paths for place in self.view.places(path)}
        return any(self._shows_point(frame, *map(fmean, zip(*place, strict=True))) for place in places)

    def _shows_point(self, frame: FrameReading, x: float, y: float) -> bool:
        resolve_model_path = frame.locate(x / self.view.scenery.width, y / self.view.scenery.height)
        return bool(frame.warp) and all(0 <= share <= 1 for share in resolve_model_path)

    def _is_here(self, frame: FrameReading) -> bool:
        return not frame.lost and frame.facts.get(self.view.viewpoint or "", HERE) == HERE

    @property
    def _is_event(self) -> bool:
        return self.record.case.spec.category == EVENT

    @property
    def _things(self) -> list[Zones]:
        return [probe for probe in self.view.probes if isinstance(probe, Zones)]

    @property
    def _lasting(self) -> Lasting:
        return Lasting.model_validate({name: self.record.steps[0].state[name] for name in Lasting.model_fields})


def _silhouettes(pixels: "Pixels", view: View) -> "dict[str, Pixels]":
    """Return a mask of the largest patch of each thing's colour, moved to the middle of the frame."""
    import cv2
    import numpy as np

    from dualexam.vision.colours import Painted, filled

    painted, found, (height, width) = Painted(pixels), {}, pixels.shape[:2]
    for probe in view.probes:
        if isinstance(probe, Zones):
            mask = cv2.bitwise_and(painted.mask(probe.colour), filled(tuple(probe.zones.values()), height, width))
            _, labels, stats, centres = cv2.connectedComponentsWithStats(mask)
            areas = stats[1:, cv2.CC_STAT_AREA]
            if len(areas) and areas.max() >= _SMALLEST_PATCH * probe.area:
                across, down = ((width / 2, height / 2) - centres[1 + areas.argmax()]).round().astype(int)
                found[probe.path] = np.roll(labels == 1 + areas.argmax(), (down, across), (0, 1))
    return found
