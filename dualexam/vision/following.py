"""Follows the things of a scene through the frames of a clip, so that the rules of continuity can be applied.

Things are followed at half the working size. Lengths and areas are in pixels at that size, unless noted. A thing's
"size" is the square root of its area, and colour differences are out of 255.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Protocol

import cv2
import numpy as np

from ..core.grade import Finding
from ..core.probes import DEFORMED
from ..media.images import Pixels, largest_channel, resize
from .align import Aligned, Placement
from .colours import Painted, Patch, blobs, painted_in, window_of
from .comparison import beyond, exceeds, square, union
from .continuity import Centre, Path, Seen, fade_in
from .layers import Layers, ThingKind
from .own_picture import NEW_PIXEL_DIFFERENCE, ObjectFinder, Sighting, colour_distances

# Comparing pixels.
_CHANGE_THRESHOLD = 18
"""Within one clip, a pixel that differs by more than this shows something else."""
_SHADOW_BRIGHTNESS = 0.5
"""The least share of its brightness that a surface keeps in shadow."""
_SHADOW_MARGIN = 8
"""A pixel may be this much darker still, and count as shadow."""
_LIT_BRIGHTNESS = 1.1
"""The largest factor by which light may brighten a surface."""
_LIT_MARGIN = 22
"""A pixel may be this much brighter still, and count as the same surface."""
_KEPT_TINT_SHARE = 0.8
"""The share of its tint that a surface is expected to keep in other light."""
_MAX_TINT_DIFFERENCE = 34
"""A pixel whose tint differs by more than this from the expected tint shows something else."""

# Finding a thing by its paint.
_MIN_FOLLOWED_AREA = 12
"""A thing with fewer pixels of paint than this is not followed."""
_MIN_PIECE_SHARE = 0.3
"""A patch of a thing's colour is ignored if it has less than half this share of the thing's area."""
_MIN_PIECE_AREA = 4
"""A patch with fewer pixels than this is always ignored."""
_MIN_WHOLE_SHARE = 0.55
"""A patch with at least this share of a thing's area may be the whole thing."""
_MAX_UNCHANGED_SHARE = 0.05
"""A patch was there from the start if less than this share of its box has changed."""
_MIN_IN_PLACE_SHARE = 0.9
"""A thing has changed its place if less than this share of it lies where things were at the start of the step."""

# Deciding that a thing has doubled or is gone.
_MIN_SEPARATION_SIZES = 1.5
"""Two patches are separate things if they are more than this many sizes apart."""
_DOUBLED_EXTRA_SHARE = 0.5
"""A thing has doubled only if its paint covers this share of one thing more than it should."""
_OVERLAP_SIZES = 1.8
"""One of several moving things may pass behind another that is within this many sizes of it."""
_MIN_LOST_SHARE = 0.5
"""A thing is missing only if the total paint has shrunk by more than this share of its last patch."""
_QUICK_GAP_S = 0.14
"""In frames less than this many seconds apart, even a moving thing can be judged gone."""
_SLIVER_SEARCH_SIZES = 1.5
"""The number of sizes around a thing's last place within which a sliver of it is looked for."""
_MIN_SLIVER_SHARE = 0.08
"""A single thing is not gone while this share of its area still shows."""
_EDGE_MARGIN = 3
"""A thing that was within this many pixels of the frame's edge may have left the frame."""
_MIN_COVERED_SHARE = 0.25
"""A thing may be hidden if something covers this share of its last place."""
_PLACE_MARGIN = 2
"""The pixels around a thing's box that count as part of its place."""
_SURROUNDINGS_MARGIN = 5
"""The pixels around a thing's box that are searched for something that came to hide it."""
_MAX_SURROUNDINGS_CHANGE = 0.02
"""Nothing has come to hide a thing if less than this share of its surroundings has changed."""

# Deciding that something moves a thing.
_PERSON_CHANGE_FACTOR = 1.6
"""A pixel of a person must change by this many times the usual threshold to count as movement."""
_MIN_PERSON_MOVED_AREA = 10
"""A person has moved if more than this many of their pixels have changed."""
_MIN_TOUCH_SHARE = 0.06
"""A thing is touched if something new beside it covers more than this share of its area."""
_TRUE_CHANGE_THRESHOLD = 30
"""A pixel ought to change if it differs by more than this between the two true frames."""
_MIN_TRUE_CHANGE_AREA = 60
"""No motion is expected if fewer pixels than this ought to change, at the full working size."""

# Matching a still thing that has no paint.
_MIN_TEMPLATE_AREA = 40
"""A thing whose box has fewer pixels than this is not matched."""
_MIN_TEMPLATE_IN_VIEW = 0.5
"""A thing is not missed in a frame that shows less than this share of its box."""
_TEMPLATE_RIM = 9
"""The part of a thing within this many pixels of the frame's edge is not matched, since a copy may have lost it."""
_GONE_MISFIT_RATIO = 2
"""A thing is gone if its place fits its template this many times worse than it fits the bare backdrop."""
_GONE_MISFIT_MARGIN = 2
"""The grey levels by which the fit must be worse still."""
_DOUBLED_MISFIT_RATIO = 0.6
"""A thing has doubled if its best misfit elsewhere falls below this share of what it was in the first frame."""
_SUSPECT_MISFIT_RATIO = 0.95
"""Below this share, that place is matched again at the full working size."""

# Following the objects of a spec's own picture.
_BLURRED_MOVE_SIZES = 0.2
"""An object that has moved more than this many sizes since it was last seen may be blurred."""
_PARTLY_HIDDEN_SHARE = 0.6
"""An object that shows less than this share of its area is partly hidden."""
_RETURN_SIZES = 2.0
"""A hidden object must come back within this many sizes of where its speed would have taken it."""
_TRACE_SIZES = 1.5
"""The number of sizes around an object's place within which a trace of it, or a cover, is looked for."""
_MIN_TRACE_SHARE = 0.5
"""A trace must have this share of the object's area."""


class Follower(Protocol):
    """Follows things through the frames of one clip."""

    def see(self, frame: int, time: float, shown: Pixels, key: Aligned) -> None:
        """Take the next frame, which is aligned as its key frame is."""

    def breaks(self) -> Iterator[Finding]:
        """Yield the breaks of continuity in all the frames so far."""


@dataclass
class _Followed:
    """One kind of thing that is followed by its paint, and what has been seen of it."""

    kind: ThingKind
    area: float
    """The area of one such thing, in the follower's pixels."""
    fewest: int
    most: int
    at_start: int
    """The number of these things at the start of the step."""
    places: Pixels
    """A mask of where the things truly are at both ends of the step, and where the first frame has them."""
    seen: list[Seen] = field(default_factory=list)
    last: list[Patch] = field(default_factory=list)
    """The patches in the latest frame in which none of the things was missing."""
    rested: bool = True

    def note_first_places(self, found: list[Patch]) -> None:
        """Take the likeliest patches of the first frame for the things. A generator need not have their true places."""
        likeliest = sorted(
            found, key=lambda blob: (not self.places[blob.window(1)].any(), abs(math.log(blob.area / self.area)))
        )
        for blob in likeliest[: self.at_start]:
            self.places[blob.window(_PLACE_MARGIN)] = 255


class _Bystander:
    """A rigid thing that has no paint and should stand still. It is matched against its look in the first frame."""

    def __init__(self, kind: ThingKind, layers: Layers, backdrop: Pixels) -> None:
        self.name, self.size, self.seen = kind.thing.name, math.sqrt(kind.area) / 2, list[Seen]()
        mask = kind.mask & cv2.erode(np.full_like(kind.mask, 255), square(4 * _TEMPLATE_RIM + 1), borderValue=0)
        mask = mask if 2 * cv2.countNonZero(mask) > kind.area else kind.mask
        self._mask, self._backdrop = mask[::2, ::2].copy(), _grey(backdrop)
        self._box = left, top, width, height = cv2.boundingRect(self._mask)
        self._window, sharp = (
            window_of(*self._box, margin=0),
            np.s_[2 * top : 2 * (top + height), 2 * left : 2 * (left + width)],
        )
        self._true = _grey(layers.true)[sharp]
        """Its true look at the full working size. Only there has a thin thing pixels that are all its own."""
        self._core = cv2.erode(mask, square(2))[sharp]
        self._template: Pixels | None = None
        self._first_rival_misfits = 0.0, 0.0

    def see(self, seen: Seen, pixels: Pixels, in_view: Pixels, sharp: Callable[[], Pixels]) -> None:
        """Look for the thing in the next aligned frame. `sharp` returns that frame at the full working size."""
        (left, top, width, height), window, grey = self._box, self._window, _grey(pixels)
        if width * height < _MIN_TEMPLATE_AREA or not self._core.any():
            return
        is_in_view = in_view[window].mean() >= _MIN_TEMPLATE_IN_VIEW
        own = self._mask[window] * in_view[window] if is_in_view else self._mask[window]
        if is_first := self._template is None:
            self._template = grey[window] if is_in_view else resize(self._true, width, height)
        misfits = _misfits(grey, self._template, own)
        backdrop_misfit = _misfits(grey[window], self._backdrop[window], own).item()
        here = misfits[self._place(1)].min()
        is_gone = is_in_view and here > _GONE_MISFIT_RATIO * backdrop_misfit + _GONE_MISFIT_MARGIN
        misfits[self._place(1)] = np.inf
        elsewhere, _, (x, y), _ = cv2.minMaxLoc(misfits)
        if is_first:
            sharp_misfits = _misfits(_grey(sharp()), self._true, self._core)
            sharp_misfits[self._place(2)] = np.inf
            self._first_rival_misfits = elsewhere, sharp_misfits.min()
        rival, sharp_rival = self._first_rival_misfits
        is_doubled = elsewhere < _DOUBLED_MISFIT_RATIO * rival
        if not is_doubled and elsewhere < _SUSPECT_MISFIT_RATIO * rival:
            around = _grey(sharp())[window_of(2 * x, 2 * y, 2 * width, 2 * height, margin=3)]
            is_doubled = _misfits(around, self._true, self._core).min() < _DOUBLED_MISFIT_RATIO * sharp_rival
        x, y = (x, y) if is_doubled else (left, top)
        centres = [(x + width / 2, y + height / 2)]
        self.seen.append(seen._replace(centres=centres, is_gone=bool(is_gone), is_doubled=bool(is_doubled)))

    def _place(self, scale: int) -> tuple[slice, slice]:
        """Return where the corner of its box may be while it stands in its place, at this multiple of the size."""
        left, top, width, height = (scale * each for each in self._box)
        return window_of(left - width // 2, top - height // 2, width, height, margin=0)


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
        self._carried, self._has_person_moved = np.zeros_like(self._people), False
        self._still = after.reference.still
        plain = (kind for kind in after.kinds if not (kind.paint or kind.thing.is_jointed or kind.thing.is_instant))
        self._bystanders = [_Bystander(kind, after, self._backdrop) for kind in plain if kind.thing.name in self._still]
        self._followed = [each for kind in after.kinds if (each := self._follow(kind))]

    def see(self, frame: int, time: float, shown: Pixels, key: Aligned) -> None:
        """Find the things in the next frame."""
        pixels, sharp = key.align_other(shown, *self.size), cache(lambda: key.align_other(shown, *key.scenery.size))
        self._pictures.append(pixels)
        self._frames.append(frame)
        painted = painted_in(pixels, self._after.view, blur=0)
        for each in self._followed:
            each.seen.append(self._seen(each, painted, Seen(frame, time, ())))
        for bystander in self._bystanders:
            bystander.see(Seen(frame, time, ()), pixels, key.placement.in_view(*self.size), sharp)

    def breaks(self) -> Iterator[Finding]:
        """Yield the breaks of continuity in all the frames so far. A fade is reported only if there is no other."""
        found: list[Finding] = []
        for each in self._followed:
            name, needs_mover = each.kind.thing.name, self._has_mover and not each.kind.thing.is_mover
            has_a_path = each.most == 1 and not (name in self._still and self._has_changed_place(each.kind))
            found += Path(name, math.sqrt(each.area), self.size[::-1], each.seen, has_a_path, needs_mover).breaks()
        for bystander in self._bystanders:
            found += Path(bystander.name, bystander.size, self.size[::-1], bystander.seen, is_single=False).breaks()
        yield from found or filter(None, [fade_in(self._pictures, self._frames, self._moving_region())])

    def _has_changed_place(self, kind: ThingKind) -> bool:
        return cv2.countNonZero(cv2.bitwise_and(kind.mask, self._before.is_thing)) < _MIN_IN_PLACE_SHARE * kind.area

    def _follow(self, kind: ThingKind) -> _Followed | None:
        """Start to follow a kind of thing, or return None if it cannot be followed.

        It must be in view at both ends of the step, move gradually, and be the only kind with its colour.
        """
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
        return (
            _Followed(kind, area, min(counts), max(counts), counts[0], places) if area >= _MIN_FOLLOWED_AREA else None
        )

    def _seen(self, followed: _Followed, painted: Painted, seen: Seen) -> Seen:
        """Return `seen` with where the things are in the latest frame, and whether one is gone, doubled or touched."""
        assert followed.kind.paint is not None
        mask, size = painted.mask(followed.kind.paint), math.sqrt(followed.area)
        found = blobs(
            cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(3)),
            max(_MIN_PIECE_SHARE * followed.area / 2, _MIN_PIECE_AREA),
        )
        if len(self._pictures) == 1:
            followed.note_first_places(found)
        found = [blob for blob in found if not self._was_there_before(blob, followed)]
        whole = [blob for blob in found if blob.area >= _MIN_WHOLE_SHARE * followed.area]
        apart = [
            one
            for n, one in enumerate(whole)
            if all(_distance(one, two) > _MIN_SEPARATION_SIZES * size for two in whole[:n])
        ]
        is_doubled = (
            len(apart) > followed.most
            and sum(blob.area for blob in found) > (followed.most + _DOUBLED_EXTRA_SHARE) * followed.area
        )
        may_overlap = followed.most > 1 and followed.kind.thing.name not in self._still
        reach = _OVERLAP_SIZES * size if may_overlap else size
        left = [old for old in followed.last if all(_distance(old, new) > reach for new in found)]
        has_shrunk = sum(b.area for b in found) < sum(b.area for b in followed.last) - _MIN_LOST_SHARE * max(
            (b.area for b in left), default=0
        )
        is_short = len(found) < followed.fewest and has_shrunk and bool(left)
        is_quick = bool(followed.seen) and seen.time - followed.seen[-1].time < _QUICK_GAP_S
        is_gone = is_short and (followed.rested or is_quick) and any(map(self._is_bare, left))
        is_gone |= (
            is_short
            and followed.kind.thing.name in self._still
            and any(self._is_clear_around(old, painted) for old in left)
        )
        if is_gone and followed.most == 1:  # A hand may hide all but a sliver of it.
            nearby = mask[left[0].window(round(_SLIVER_SEARCH_SIZES * size))]
            is_gone = cv2.countNonZero(nearby) < _MIN_SLIVER_SHARE * followed.area
        if not is_short:
            followed.rested, followed.last = not left, found
        is_touched = True
        if self._has_mover and found and followed.most == 1:
            is_touched = (
                self._person_has_moved(painted) if self._people.any() else self._is_touched(found[0], mask, size)
            )
        centres = [(blob.x, blob.y) for blob in (apart if is_doubled else found[: followed.most])]
        return seen._replace(centres=centres, is_gone=is_gone, is_doubled=is_doubled, is_touched=is_touched)

    def _was_there_before(self, blob: Patch, followed: _Followed) -> bool:
        """Return whether a patch of a thing's colour belongs to something else that has not changed, such as a lamp."""
        window = blob.window(1)
        if followed.places[window].any():
            return False
        return bool(
            (largest_channel(beyond(self._pictures[-1][window], self._pictures[0][window])) > _CHANGE_THRESHOLD).mean()
            < _MAX_UNCHANGED_SHARE
        )

    def _is_bare(self, blob: Patch) -> bool:
        """Return whether the latest frame shows only scenery in and around a thing's last place."""
        window = blob.window(_PLACE_MARGIN)
        is_inside = (
            min(blob.left, blob.top, self.size[0] - blob.left - blob.width, self.size[1] - blob.top - blob.height)
            > _EDGE_MARGIN
        )
        picture, backdrop = self._pictures[-1][window], self._backdrop[window]
        # With a visitor, shadows are not excused: a grey sleeve in front of a grey wall would pass for one.
        has_visitor = self._after.reference.has_visitor
        is_new = (
            largest_channel(beyond(picture, backdrop)) > _CHANGE_THRESHOLD
            if has_visitor
            else _is_new(picture, backdrop)
        )
        is_covered = is_new & (self._unpainted[window] == 0)
        return is_inside and bool(is_covered.mean() < _MIN_COVERED_SHARE)

    def _is_clear_around(self, blob: Patch, painted: Painted) -> bool:
        """Return whether a thing's surroundings are as in the first frame, so that nothing has come to hide it."""
        window = blob.window(_SURROUNDINGS_MARGIN)
        if self._after.free[::2, ::2][window].all():  # A street goes by here, so only another thing's paint is a sign.
            paints = {kind.paint for each in (self._before, self._after) for kind in each.kinds if kind.paint}
            wider = blob.window(max(blob.width, blob.height) // 2)
            return all((painted.mask(paint)[wider] > 0).mean() < _MAX_SURROUNDINGS_CHANGE for paint in paints)
        is_around = np.ones(self.size[::-1], bool)
        is_around[blob.window(_PLACE_MARGIN)] = False
        has_changed = largest_channel(beyond(self._pictures[-1][window], self._pictures[0][window])) > _CHANGE_THRESHOLD
        return bool(has_changed[is_around[window]].mean() < _MAX_SURROUNDINGS_CHANGE)

    def _person_has_moved(self, painted: Painted) -> bool:
        """Return whether a person has moved by now. A person may be handed a thing from beyond arm's reach."""
        carried = (each.kind.paint for each in self._followed if each.kind.paint and not each.kind.thing.is_mover)
        self._carried = union(self.size[::-1], [self._carried, *map(painted.mask, carried)])
        has_changed = (
            largest_channel(beyond(self._pictures[-1], self._pictures[0])) > _PERSON_CHANGE_FACTOR * _CHANGE_THRESHOLD
        )
        own = cv2.subtract(cv2.dilate(self._people, square(7)), cv2.dilate(self._carried, square(7)))
        self._has_person_moved |= bool(np.count_nonzero(own[has_changed]) > _MIN_PERSON_MOVED_AREA)
        return self._has_person_moved

    def _is_touched(self, blob: Patch, paint: Pixels, size: float) -> bool:
        """Return whether something else has moved to a place beside a thing."""
        window = blob.window(round(size))
        is_own = cv2.dilate(paint[window], square(5)) > 0
        now, first = self._pictures[-1][window], self._pictures[0][window]
        has_come = _is_new(now, first) & _is_new(now, self._backdrop[window]) & ~is_own
        return bool(has_come.sum() > _MIN_TOUCH_SHARE * size**2)

    def _moving_region(self) -> Pixels:
        """Return a mask of the things that ought to be seen moving."""
        kinds = (kind for layers in (self._before, self._after) for kind in layers.kinds)
        moving = (kind.mask for kind in kinds if not kind.thing.is_instant and kind.thing.name not in self._still)
        is_moving = union(self._after.is_thing.shape, moving)
        is_changed = (largest_channel(beyond(self._before.true, self._after.true)) > _TRUE_CHANGE_THRESHOLD) * is_moving
        moved = cv2.morphologyEx(is_changed.astype(np.uint8), cv2.MORPH_OPEN, square(3))
        if cv2.countNonZero(moved) < _MIN_TRUE_CHANGE_AREA:
            return np.zeros(self.size[::-1], np.uint8)
        return cv2.dilate(moved[::2, ::2].copy(), square(15)) // 255


class _Track:
    """What has been seen of one object of a spec's own picture, and whether it can be hidden when it is not found."""

    def __init__(self, size: float, zones: Pixels) -> None:
        self.size, self._zones = size, zones
        self.seen: list[Seen] = []
        self.last: Sighting | None = None
        """The latest sighting. `_picture` is the frame of it, and `_trace` is where the object may be since."""
        self._picture, self._trace, self._speed, self._missed = zones, (0.0, 0.0), 0.0, 0
        self._is_realigned = self._is_partial = False

    def realign(self, warp: Pixels) -> None:
        """Move what is remembered to a new alignment, so that the change of alignment is not taken for motion."""
        if self.last and self.last.mask is not None:
            size = self.last.mask.shape[::-1]
            points = cv2.perspectiveTransform(np.array([[self.last.centre, self._trace]]), warp)[0].tolist()
            mask = cv2.warpPerspective(self.last.mask, warp, size, flags=cv2.INTER_NEAREST)
            self.last, self._trace = replace(self.last, centre=tuple(points[0]), mask=mask), tuple(points[1])
            self._picture = cv2.warpPerspective(self._picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
            self._is_realigned = True

    def find(self, seen: Seen, now: Sighting, pixels: Pixels) -> float:
        """Note a sighting, and return how far the object has moved since the last one."""
        assert now.centre and now.mask is not None
        start = self.last.centre if self.last else None
        move = math.dist(start, now.centre) if start else 0.0
        if self._missed and self._is_partial and move < _RETURN_SIZES * self.size + self._missed * self._speed:
            # It went out of sight little by little, and came back where it was heading, so it passed behind something.
            self.seen[-self._missed :] = [each._replace(is_gone=False) for each in self.seen[-self._missed :]]
        start = start if self._is_realigned else None
        if self.last and DEFORMED in (self.last.state, now.state) and np.any(now.mask & self.last.mask):
            start = now.centre  # Its centre leaps when a trail of its colour joins it or comes off.
        self.seen.append(seen._replace(centres=[now.centre], is_doubled=now.has_twin, start=start))
        self.last, self._picture, self._trace, self._speed = (
            now,
            pixels,
            now.centre,
            0.0 if self._missed else min(move, self.size),
        )
        self._is_partial = cv2.countNonZero(now.mask) < _PARTLY_HIDDEN_SHARE * self.size**2
        self._missed, self._is_realigned = 0, False
        return move

    def miss(self, seen: Seen, pixels: Pixels, in_view: Pixels, others: Pixels) -> None:
        """Note a frame in which the object is not found. `others` is a mask of the other objects in it."""
        is_excused = self.last is not None and (self._may_be_hidden(in_view, others) or self._shows_a_trace(pixels))
        self.seen.append(seen._replace(is_gone=not is_excused))
        self._missed += 1

    def _may_be_hidden(self, in_view: Pixels, others: Pixels) -> bool:
        """Return whether it was last seen going behind a zone or another object, or out of the frame."""
        assert self.last and self.last.mask is not None
        mask, rim = self.last.mask, cv2.dilate(self.last.mask, square(5))
        inner = cv2.erode(in_view.view(np.uint8), square(5 + 2 * round(self._speed)), borderValue=0)
        if not mask.any() or (rim & others).any() or not inner[rim > 0].all():
            return True
        # A zone cannot hide an object that shows in front of it.
        is_in_front = cv2.mean(cv2.erode(self._zones, square(round(self.size / 2) | 1)), mask)[0] > 127
        return self._is_partial and bool((rim & self._zones).any()) and not is_in_front

    def _shows_a_trace(self, pixels: Pixels) -> bool:
        """Return whether something of its size has come near its place, such as the half-faded object or a cover."""
        assert self.last and self.last.centre and self.last.mask is not None
        # A fading object is found only in part, so its place is taken to be as large as all of it.
        own: Pixels = self.last.mask | self._disc(self.last.centre, 1 / math.sqrt(math.pi))
        near = self._disc(self._trace, _TRACE_SIZES)
        now, then = (cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in (pixels, self._picture))
        is_new = cv2.subtract(exceeds(beyond(now, then), NEW_PIXEL_DIFFERENCE), cv2.dilate(own, square(5)))
        # What lay under the object is not known, but it has the colours that lay around it.
        around = self._picture[cv2.dilate(own, square(9)) > cv2.dilate(own, square(5))]
        is_new[own > 0] = 255 * (colour_distances(pixels[own > 0], around) > _CHANGE_THRESHOLD)
        trace = cv2.moments(cv2.morphologyEx(is_new & near, cv2.MORPH_OPEN, square(3)), True)
        if trace["m00"] <= _MIN_TRACE_SHARE * self.size**2:
            return False
        self._trace = trace["m10"] / trace["m00"], trace["m01"] / trace["m00"]
        return True

    def _disc(self, centre: Centre, sizes: float) -> Pixels:
        radius = round(sizes * self.size)
        return cv2.circle(np.zeros_like(self._zones), (round(centre[0]), round(centre[1])), radius, [255], -1)


class ObjectFollower:
    """Follows the objects that a spec has boxed in its own picture."""

    def __init__(self, finder: ObjectFinder) -> None:
        self._finder, self.size = finder, finder.size
        self.found: dict[str, Sighting] = {}
        """The objects in the latest frame. One that moves fast is blurred, so it is not reported as deformed."""
        zones = union(self.size[::-1], finder.zones.values())
        self._tracks = {name: _Track(cutout.size, zones) for name, cutout in finder.cutouts.items()}
        self._placement: Placement | None = None

    def see(self, frame: int, time: float, shown: Pixels, key: Aligned) -> None:
        """Find the objects in the next frame."""
        pixels, placement = key.align_other(shown, *self.size), key.placement
        for track in self._tracks.values():
            if self._placement and self._placement is not placement:
                track.realign(self._placement.warp_to(placement, *self.size))
        self._placement, in_view, seen = placement, placement.in_view(*self.size), Seen(frame, time, ())
        known = {name: track.last for name, track in self._tracks.items() if track.last}
        self.found = self._finder.find(pixels, in_view, known)
        for name, track in self._tracks.items():
            if (now := self.found[name]).centre is None:
                masks = (each.mask for each in self.found.values() if each.mask is not None)
                track.miss(seen, pixels, in_view, union(in_view.shape, masks))
            elif track.find(seen, now, pixels) > _BLURRED_MOVE_SIZES * track.size and now.state == DEFORMED:
                self.found[name] = Sighting(now.place, now.place, now.centre, now.mask)

    def breaks(self) -> Iterator[Finding]:
        """Yield the breaks of continuity in all the frames so far."""
        for name, track in self._tracks.items():
            for finding in Path(name, track.size, self.size[::-1], track.seen).breaks():
                yield finding.model_copy(update={"paths": (f"objects.{name}",)})


def _misfits(grey: Pixels, template: Pixels, mask: Pixels) -> Pixels:
    """Return the root mean square difference from a masked template, for each place in a picture."""
    squares = cv2.matchTemplate(grey, template, cv2.TM_SQDIFF, mask=mask)
    return np.asarray(np.sqrt(np.maximum(squares, 0) / max(cv2.countNonZero(mask), 1)))


def _grey(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _is_new(picture: Pixels, other: Pixels) -> Pixels:
    """Return where a picture shows something that the other does not, in light or in shadow."""
    lowest, highest = cv2.erode(other, square(3)).astype(np.float32), cv2.dilate(other, square(3)).astype(np.float32)
    tint = cv2.transform(picture - np.float32(_KEPT_TINT_SHARE) * other, np.eye(3) - 1 / 3)
    is_darker = picture < _SHADOW_BRIGHTNESS * lowest - _SHADOW_MARGIN
    is_brighter = picture > _LIT_BRIGHTNESS * highest + _LIT_MARGIN
    return largest_channel(is_darker | is_brighter | (np.abs(tint) > _MAX_TINT_DIFFERENCE))


def _distance(one: Patch, other: Patch) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
