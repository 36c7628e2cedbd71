"""The third set's faults of clips.

They were written without sight of the grader. Real generators let the things in a clip melt, split, drop out and
wander. Each fault covers at least 0.3% of the frame, and is plain to see beside the true frame.
"""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from dualexam.core import Thing
from dualexam.media.images import Pixels

from .scenes import ClipFault, LayeredClip, Rng, differing
from .third_picture_faults import (
    SMALLEST_SHARE,
    behind_thing,
    copied,
    differs_visibly,
    grown,
    invented_blocks,
    melt,
    overlaid,
    repeated_fixture,
    shift_beside,
    shifted,
    shuffled,
    solid_things,
    stray_lettering,
)


def _spell(footage: LayeredClip, rng: Rng) -> range:
    """Return a run of a quarter to a half of the frames, which holds neither the first nor the last."""
    count = len(footage.frames)
    if count < 4:
        return range(0)
    length = int(rng.integers(max(2, count // 4), count // 2 + 1))
    start = int(rng.integers(1, count - length))
    return range(start, start + length)


def _during(footage: LayeredClip, spell: range, paint: Callable[[Pixels], Pixels]) -> list[Pixels] | None:
    """Return the clip with a run of frames painted over, or None unless that shows in each of them."""
    frames = [paint(frame) if index in spell else frame for index, frame in enumerate(footage.frames)]
    return frames if spell and all(differs_visibly(frames[index], footage.frames[index]) for index in spell) else None


def _is_calm(footage: LayeredClip) -> Pixels:
    """Return a mask of what looks the same throughout a clip."""
    frames = (footage.before.pixels, *footage.frames)
    return np.asarray(~np.any([differing(frame, footage.after.pixels) for frame in frames], axis=0))


def _resting_things(footage: LayeredClip, rng: Rng) -> Iterator[tuple[Thing, Pixels, Pixels]]:
    """Yield each thing that lies still and in view throughout, with its mask and a mask of the room around it."""
    calm = _is_calm(footage)
    room = calm & footage.before.is_fixed & footage.after.is_fixed
    for thing, mask in solid_things(footage.after, rng):
        if calm[mask].mean() > 0.98:
            yield thing, mask, room


def _there_and_back(footage: LayeredClip) -> list[float]:
    """Return, for each frame, a share that rises smoothly from 0 to 1 and is 0 again in the last."""
    count = len(footage.frames)
    return [*(float(np.sin(np.pi * index / (count - 1))) for index in range(count - 1)), 0.0]


def _cutaway(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Cut to another scene, and back."""
    other = footage.after.other_pixels()
    return _during(footage, _spell(footage, rng), lambda _: other)


def _passing_invention(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Add a word, a stack of blocks or a fixture to the scenery for a while."""
    scene, calm = footage.after, _is_calm(footage) & footage.before.is_fixed
    if scene.reference.has_visitor:
        return None
    for fault in shuffled((stray_lettering, invented_blocks, repeated_fixture) * 2, rng):
        spoilt = fault(scene, rng)
        if spoilt is not None and calm[differing(spoilt, scene.pixels)].all():
            return _showing(footage, spoilt, np.any(spoilt != scene.pixels, axis=2), rng)
    return None


def _showing(footage: LayeredClip, spoilt: Pixels, area: Pixels, rng: Rng) -> list[Pixels] | None:
    """Return the clip with part of another picture in it for a while."""
    return _during(footage, _spell(footage, rng), lambda frame: overlaid(frame, spoilt, area))


def _dropout(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Make a thing vanish for a while."""
    for _, mask, _room in _resting_things(footage, rng):
        if frames := _showing(footage, *behind_thing(footage.after, mask), rng):
            return frames
    return None


def _passing_melt(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Turn a rigid thing into a shapeless lump for a while."""
    for thing, mask, _ in _resting_things(footage, rng):
        melted = None if thing.is_jointed else melt(footage.after, mask, rng)
        if melted and (frames := _showing(footage, *melted, rng)):
            return frames
    return None


def _budding_twin(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Slide a copy out of a thing until it stands clear, and then merge the two again."""
    source = footage.after.pixels
    for _, mask, room in _resting_things(footage, rng):
        if shift := shift_beside(mask, room, rng, 1.4, 2.5):
            frames = [
                overlaid(copied(frame, source, mask, *np.multiply(shift, min(1, 1.3 * share))), frame, mask)
                if share
                else frame
                for frame, share in zip(footage.frames, _there_and_back(footage), strict=True)
            ]
            if sum(map(differs_visibly, frames, footage.frames)) >= 2:
                return frames
    return None


def _hop(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Move a resting thing far away in one frame, leave it there for a while, and move it back in one frame."""
    scene = footage.after
    if not scene.reference.is_gradual:
        return None
    for thing, mask, room in _resting_things(footage, rng):
        if not thing.is_jointed and (shift := shift_beside(mask, room, rng, 3, 6)):
            behind, area = behind_thing(scene, mask)
            spoilt = copied(overlaid(scene.pixels, behind, area, 1.5), scene.pixels, mask, *shift)
            if frames := _showing(footage, spoilt, area | grown(shifted(mask, *shift), 1), rng):
                return frames
    return None


def _unaided_glide(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Glide a thing that only a named mover may move away and back, well clear of every mover."""
    scene = footage.after
    movers = [mask for end in (footage.before, scene) for thing, mask in end.things if thing.is_mover]
    if not movers:
        return None
    reach = grown(np.any([*movers, ~_is_calm(footage)], axis=0), scene.pixels.shape[1] // 60)
    shares = _there_and_back(footage)
    for thing, mask, room in _resting_things(footage, rng):
        if thing.is_mover or thing.is_jointed:
            continue
        for _ in range(4):
            shift = shift_beside(mask, room & ~reach, rng, 1.3, 2.5)
            if shift is None or any(reach[shifted(mask, *np.multiply(shift, share))].any() for share in shares):
                continue
            behind, area = behind_thing(scene, mask)
            frames = [
                copied(overlaid(frame, behind, area, 1.5), scene.pixels, mask, *np.multiply(shift, share))
                if share
                else frame
                for frame, share in zip(footage.frames, shares, strict=True)
            ]
            if sum(map(differs_visibly, frames, footage.frames)) >= 2:
                return frames
    return None


def _dissolve(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Fade a thing out where it was and in where it will be, so that nothing travels."""
    before, after, count = footage.before, footage.after, len(footage.frames)
    if not after.reference.is_gradual or count < 4:
        return None
    changed = differing(before.pixels, after.pixels)
    for thing, mask in solid_things(after, rng):
        earlier = [own for other, own in before.things if other.name == thing.name]
        if earlier and (mask & changed & ~np.any(earlier, axis=0)).mean() >= SMALLEST_SHARE:
            shares = np.interp(np.arange(1, count), (count * rng.uniform(0, 0.15), count * rng.uniform(0.8, 1)), (0, 1))
            faded = [cv2.addWeighted(before.pixels, 1 - share, after.pixels, share, 0) for share in shares.tolist()]
            return [*faded, footage.frames[-1]]
    return None


FAULTS: dict[str, ClipFault] = {
    "cutaway": _cutaway,
    "passing-invention": _passing_invention,
    "dropout": _dropout,
    "passing-melt": _passing_melt,
    "budding-twin": _budding_twin,
    "hop": _hop,
    "unaided-glide": _unaided_glide,
    "dissolve": _dissolve,
}
