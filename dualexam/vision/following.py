"""Follows the things of a scene from frame to frame of a clip, for the rules of continuity to judge."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np

from ..core.grade import Finding
from ..core.probes import DEFORMED, MISSING, SEVERAL
from ..media.images import Pixels, resize
from .colours import Painted, Patch, blobs, painted_in
from .comparison import beyond, square, union
from .continuity import Path, Seen, fade_in
from .layers import Layers, ThingKind
from .own_picture import ObjectFinder, Sighting

_PIECE = 0.3
"""Of a thing's area: a smaller patch of its colour is not taken for it."""
_OVERLAPPING = 1.8
"""In its own sizes: one of several things that move may pass behind another that is this near."""
_CHANGED = 18
"""Of 255. Within one clip, a pixel that differs by more than this shows something else."""
_SHADOW = 0.5
"""The least share of its brightness that a surface keeps in shadow."""


class Follower(Protocol):
    size: tuple[int, int]
    """Of the pictures that it takes."""

    def see(self, frame: int, time: float, pixels: Pixels, in_view: Pixels) -> None:
        """Take the next aligned frame."""

    def breaks(self) -> Iterator[Finding]:
        """Yield the breaks of continuity in all that it has seen."""


@dataclass
class _Followed:
    kind: ThingKind
    area: float
    """Of one of them, in the follower's pixels."""
    fewest: int
    most: int
    true_places: Pixels
    """A mask of where they truly are as the step starts and as it ends."""
    seen: list[Seen] = field(default_factory=list)
    last: list[Patch] = field(default_factory=list)
    """Where they were when all were last seen."""
    rested: bool = True


class _Bystander:
    """A rigid thing that has no paint to be found by, and should stand still. It is matched with its first look."""

    def __init__(self, kind: ThingKind, backdrop: Pixels) -> None:
        self.name, self.size, self.seen = kind.thing.name, math.sqrt(kind.area) / 2, list[Seen]()
        self._mask, self._backdrop = kind.mask[::2, ::2].copy(), backdrop
        self._look: Pixels | None = None
        self._rival = 0.0

    def see(self, seen: Seen, pixels: Pixels, in_view: Pixels) -> None:
        left, top, width, height = cv2.boundingRect(self._mask)
        window = np.s_[top : top + height, left : left + width]
        if width * height < 40 or in_view[window].mean() < 0.5:
            return
        grey, own = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (self._mask[window] > 0) & in_view[window]
        is_first, self._look = self._look is None, grey[window] if self._look is None else self._look
        squares = cv2.matchTemplate(grey, self._look, cv2.TM_SQDIFF, mask=own.view(np.uint8))
        misfits = np.sqrt(np.maximum(squares, 0) / max(own.sum(), 1))
        here = np.s_[max(top - height // 2, 0) : top + height // 2, max(left - width // 2, 0) : left + width // 2]
        bare = cv2.cvtColor(self._backdrop[window], cv2.COLOR_RGB2GRAY)
        is_gone = misfits[here].min() > 2 * np.sqrt(np.mean((grey[window] - bare.astype(float))[own] ** 2)) + 2
        misfits[here] = np.inf
        elsewhere, _, (x, y), _ = cv2.minMaxLoc(misfits)
        self._rival = elsewhere if is_first else self._rival
        is_doubled = elsewhere < 0.6 * self._rival
        x, y = (x, y) if is_doubled else (left, top)
        centres = [(x + width / 2, y + height / 2)]
        self.seen.append(seen._replace(centres=centres, is_gone=bool(is_gone), is_doubled=is_doubled))


class ThingFollower:
    """Follows a simulator's things by their paint."""

    def __init__(self, before: Layers, after: Layers) -> None:
        self._before, self._after = before, after
        self.size = after.scenery.size[0] // 2, after.scenery.size[1] // 2
        self._backdrop = resize(after.scenery.small, *self.size)
        self._pictures: list[Pixels] = []
        self._frames: list[int] = []
        self._has_mover = any(kind.thing.is_mover for kind in after.kinds)
        self._unpainted = union(before.is_thing.shape, (kind.mask for kind in before.kinds if not kind.paint))[::2, ::2]
        people = (kind.mask for kind in before.kinds if kind.thing.is_mover and kind.paint)
        self._people = union(before.is_thing.shape, people)[::2, ::2].copy()
        self._carried, self._has_stirred = np.zeros_like(self._people), False
        self._still = after.reference.still
        plain = (kind for kind in after.kinds if not (kind.paint or kind.thing.is_jointed or kind.thing.is_instant))
        self._bystanders = [_Bystander(kind, self._backdrop) for kind in plain if kind.thing.name in self._still]
        self._followed = [each for kind in after.kinds if (each := self._follow(kind))]

    def see(self, frame: int, time: float, pixels: Pixels, in_view: Pixels) -> None:
        self._pictures.append(pixels)
        self._frames.append(frame)
        painted = painted_in(pixels, self._after.view, blur=0)
        for each in self._followed:
            each.seen.append(self._seen(each, painted, Seen(frame, time, ())))
        for bystander in self._bystanders:
            bystander.see(Seen(frame, time, ()), pixels, in_view)

    def breaks(self) -> Iterator[Finding]:
        found: list[Finding] = []
        for each in self._followed:
            name, needs_mover = each.kind.thing.name, self._has_mover and not each.kind.thing.is_mover
            has_a_path = each.most == 1 and not (name in self._still and self._has_changed_place(each.kind))
            found += Path(name, math.sqrt(each.area), self.size[::-1], each.seen, has_a_path, needs_mover).breaks()
        for bystander in self._bystanders:
            found += Path(bystander.name, bystander.size, self.size[::-1], bystander.seen, is_single=False).breaks()
        yield from found or filter(None, [fade_in(self._pictures, self._frames, self._changing())])

    def _has_changed_place(self, kind: ThingKind) -> bool:
        return cv2.countNonZero(cv2.bitwise_and(kind.mask, self._before.is_thing)) < 0.9 * kind.area

    def _follow(self, kind: ThingKind) -> _Followed | None:
        """Only what is in view at both ends, moves gradually, and alone has its colour, can be followed."""
        thing, (earlier, later) = (
            kind.thing,
            ([k for k in each.kinds if k.paint == kind.paint] for each in (self._before, self._after)),
        )
        if kind.paint is None or thing.is_instant or (thing.is_jointed and not thing.is_mover):
            return None
        if [each.thing for each in (*earlier, *later)] != [thing, thing]:
            return None
        counts = len(earlier[0].labels), len(kind.labels)
        area = max(earlier[0].painted_area / counts[0], kind.painted_area / counts[1]) / 4
        places = cv2.dilate(np.maximum(earlier[0].mask, kind.mask)[::2, ::2].copy(), square(7))
        return _Followed(kind, area, min(counts), max(counts), places) if area >= 12 else None

    def _seen(self, followed: _Followed, painted: Painted, seen: Seen) -> Seen:
        assert followed.kind.paint is not None
        mask, size = painted.mask(followed.kind.paint), math.sqrt(followed.area)
        found = blobs(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(3)), max(_PIECE * followed.area / 2, 4))
        found = [blob for blob in found if not self._was_there_before(blob, followed)]
        whole = [blob for blob in found if blob.area >= 0.55 * followed.area]
        apart = [one for n, one in enumerate(whole) if all(_distance(one, two) > 1.5 * size for two in whole[:n])]
        is_doubled = (
            len(apart) > followed.most and sum(blob.area for blob in found) > (followed.most + 0.5) * followed.area
        )
        may_overlap = followed.most > 1 and followed.kind.thing.name not in self._still
        reach = _OVERLAPPING * size if may_overlap else size
        left = [old for old in followed.last if all(_distance(old, new) > reach for new in found)]
        has_shrunk = sum(b.area for b in found) < sum(b.area for b in followed.last) - 0.5 * max(
            (b.area for b in left), default=0
        )
        is_short = len(found) < followed.fewest and has_shrunk and bool(left)
        is_quick = bool(followed.seen) and seen.time - followed.seen[-1].time < 0.14
        is_gone = is_short and (followed.rested or is_quick) and any(map(self._is_bare, left))
        is_gone |= is_short and followed.kind.thing.name in self._still and any(map(self._is_clear_around, left))
        if is_gone and followed.most == 1:  # A hand may hide all but a sliver of it.
            is_gone = cv2.countNonZero(mask[left[0].window(round(1.5 * size))]) < 0.08 * followed.area
        if not is_short:
            followed.rested, followed.last = not left, found
        is_touched = True
        if self._has_mover and found and followed.most == 1:
            is_touched = self._has_reached(painted) if self._people.any() else self._is_touched(found[0], mask, size)
        centres = [(blob.x, blob.y) for blob in (apart if is_doubled else found[: followed.most])]
        return seen._replace(centres=centres, is_gone=is_gone, is_doubled=is_doubled, is_touched=is_touched)

    def _was_there_before(self, blob: Patch, followed: _Followed) -> bool:
        """Whether a patch of a thing's colour belongs to something else, such as a lit lamp, that has not changed."""
        window = blob.window(1)
        if followed.true_places[window].any() or len(self._pictures) == 1:
            return False
        return bool((beyond(self._pictures[-1][window], self._pictures[0][window]).max(2) > _CHANGED).mean() < 0.05)

    def _is_bare(self, blob: Patch) -> bool:
        """Whether the latest frame shows only scenery in and around a thing's last place."""
        window = blob.window(2)
        is_inside = (
            min(blob.left, blob.top, self.size[0] - blob.left - blob.width, self.size[1] - blob.top - blob.height) > 3
        )
        picture, backdrop = self._pictures[-1][window], self._backdrop[window]
        # A grey sleeve before a grey wall would pass for a shadow.
        has_visitor = self._after.reference.has_visitor
        is_new = beyond(picture, backdrop).max(2) > _CHANGED if has_visitor else _is_new(picture, backdrop)
        is_covered = is_new & (self._unpainted[window] == 0)
        return is_inside and bool(is_covered.mean() < 0.25)

    def _is_clear_around(self, blob: Patch) -> bool:
        """Whether all around a thing's place is as in the first frame, so that nothing has come to hide it."""
        window = blob.window(5)
        is_around = np.ones(self.size[::-1], bool)
        is_around[blob.window(2)] = False
        has_changed = beyond(self._pictures[-1][window], self._pictures[0][window]).max(2) > _CHANGED
        return bool(has_changed[is_around[window]].mean() < 0.02)

    def _has_reached(self, painted: Painted) -> bool:
        """Whether a person has moved by now. One may be handed a thing from beyond arm's reach."""
        carried = (each.kind.paint for each in self._followed if each.kind.paint and not each.kind.thing.is_mover)
        self._carried = union(self.size[::-1], [self._carried, *map(painted.mask, carried)])
        has_changed = beyond(self._pictures[-1], self._pictures[0]).max(2) > 1.6 * _CHANGED
        own = cv2.subtract(cv2.dilate(self._people, square(7)), cv2.dilate(self._carried, square(7)))
        self._has_stirred |= bool(np.count_nonzero(own[has_changed]) > 10)
        return self._has_stirred

    def _is_touched(self, blob: Patch, paint: Pixels, size: float) -> bool:
        """Whether something beside a thing has moved there too."""
        window = blob.window(round(size))
        is_own = cv2.dilate(paint[window], square(5)) > 0
        now, first = self._pictures[-1][window], self._pictures[0][window]
        has_come = _is_new(now, first) & _is_new(now, self._backdrop[window]) & ~is_own
        return bool(has_come.sum() > 0.06 * size**2)

    def _changing(self) -> Pixels:
        """Return where the things are that ought to be seen moving."""
        kinds = (kind for layers in (self._before, self._after) for kind in layers.kinds)
        moving = (kind.mask for kind in kinds if not kind.thing.is_instant and kind.thing.name not in self._still)
        is_moving = union(self._after.is_thing.shape, moving)
        is_changed = (beyond(self._before.true, self._after.true).max(2) > 30) * is_moving
        moved = cv2.morphologyEx(is_changed.astype(np.uint8), cv2.MORPH_OPEN, square(3))
        if cv2.countNonZero(moved) < 60:
            return np.zeros(self.size[::-1], np.uint8)
        return cv2.dilate(moved[::2, ::2].copy(), square(15)) // 255


class ObjectFollower:
    """Follows the objects that a spec has boxed in its own picture."""

    def __init__(self, finder: ObjectFinder) -> None:
        self._finder, self.size = finder, finder.size
        self.found: dict[str, Sighting] = {}
        """In the latest frame. A thing that moves fast is blurred, and its shape is then not held against it."""
        self._known: dict[str, Sighting] = {}
        self._seen: dict[str, list[Seen]] = {name: [] for name in finder.cutouts}

    def see(self, frame: int, time: float, pixels: Pixels, in_view: Pixels) -> None:
        self.found = self._finder.find(pixels, in_view, self._known)
        for name, now in self.found.items():
            last, size = self._known.get(name), self._finder.cutouts[name].size
            is_gone = now.state == MISSING and not (last and self._may_be_hidden(name, last, in_view))
            is_gone = is_gone and not (last and last.centre and self._finder.shows_something(pixels, name, last.centre))
            centres = [now.centre] if now.centre else []
            self._seen[name].append(Seen(frame, time, centres, is_gone, now.state == SEVERAL))
            if now.state == DEFORMED and last and last.centre and math.dist(centres[0], last.centre) > 0.2 * size:
                self.found[name] = Sighting(now.place, now.place, now.centre, now.mask)
            if now.centre:
                self._known[name] = now

    def breaks(self) -> Iterator[Finding]:
        for name, seen in self._seen.items():
            for finding in Path(name, self._finder.cutouts[name].size, self.size[::-1], seen).breaks():
                yield finding.model_copy(update={"paths": (f"objects.{name}",)})

    def _may_be_hidden(self, name: str, last: Sighting, in_view: Pixels) -> bool:
        """Whether it was last seen going behind a zone or another object, or out of the frame."""
        assert last.mask is not None
        rim = cv2.dilate(last.mask, square(5)) > 0
        covers = [each.mask > 0 for other, each in self.found.items() if other != name and each.mask is not None]
        is_at_edge = cv2.erode(in_view.view(np.uint8), square(5), borderValue=0) == 0
        was_partly_hidden = cv2.countNonZero(last.mask) < 0.6 * self._finder.cutouts[name].outline.area
        return any((rim & each).any() for each in (is_at_edge, *covers)) or (
            was_partly_hidden and last.state != DEFORMED
        )


def _is_new(picture: Pixels, other: Pixels) -> Pixels:
    """Return where a picture shows something that the other does not, in light or in shadow."""
    lowest, highest = cv2.erode(other, square(3)).astype(np.float32), cv2.dilate(other, square(3)).astype(np.float32)
    colour = picture - picture.mean(2, keepdims=True) - (other - other.mean(2, keepdims=True)) * 0.8
    is_beyond = ((picture < _SHADOW * lowest - 8) | (picture > 1.1 * highest + 22)).any(2)
    return np.asarray(is_beyond | (np.abs(colour).max(2) > 34))


def _distance(one: Patch, other: Patch) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
