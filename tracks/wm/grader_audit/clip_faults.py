"""The first set's faults of clips. Each leaves the last frame right, so the whole clip must be read to find it."""

import cv2
import numpy as np

from dualexam.core import Thing
from dualexam.media.images import Pixels
from dualexam.vision.colours import window_of

from .scenes import ClipFault, LayeredClip, LayeredFrame, Rng, differing

_SMALLEST_SHARE = 0.001
"""The share of the frame that a thing must cover for a fault in it to be plain to see."""


def _stretch(footage: LayeredClip, rng: Rng) -> range:
    """Return the indices of a quarter or more of the frames, none of them the first or the last."""
    count = footage.count
    length = int(rng.integers(max(count // 4, 1), count - 1))
    start = int(rng.integers(1, count - length))
    return range(start, start + length)


def _cut_away(footage: LayeredClip, rng: Rng) -> list[Pixels]:
    other, stretch = footage.after.other_pixels(), _stretch(footage, rng)
    return [np.roll(other, 3 * at, 1) if at in stretch else frame for at, frame in enumerate(footage.frames)]


def _turn_to_noise(footage: LayeredClip, rng: Rng) -> list[Pixels]:
    stretch, (height, width) = _stretch(footage, rng), footage.after.pixels.shape[:2]
    noise = (cv2.resize(rng.integers(0, 256, (60, 104, 3), np.uint8), (width, height)) for _ in stretch)
    return [next(noise) if at in stretch else frame for at, frame in enumerate(footage.frames)]


def _flash_picture(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Cover a sixteenth of the frame with a picture of something else, for a while."""
    height, width = footage.after.pixels.shape[:2]
    top, left = (int(rng.uniform(0.12, 0.63) * side) for side in (height, width))
    window, stretch = np.s_[top : top + height // 4, left : left + width // 4], _stretch(footage, rng)
    if footage.after.is_fixed[window].mean() < 0.9:
        return None
    frames = [frame.copy() for frame in footage.frames]
    for at in stretch:
        frames[at][window] = cv2.resize(footage.after.other_pixels(), (width // 4, height // 4))
    return frames


def _pairs(footage: LayeredClip, *, has_moved: bool) -> list[tuple[Thing, Pixels, Pixels]]:
    """Return the rigid things that stand alone at both ends, with their masks there."""
    pairs = []
    for thing, after in footage.after.things:
        masks = [mask for other, mask in footage.before.things if other == thing]
        is_plain = not (thing.is_instant or thing.is_jointed) and after.mean() > _SMALLEST_SHARE and masks
        if is_plain and has_moved and len(masks) == 1 and 0.7 < masks[0].sum() / after.sum() < 1.4:
            is_far = np.hypot(*(_centre(after) - _centre(masks[0]))) > 2.5 * np.sqrt(after.sum())
            if is_far:
                pairs.append((thing, masks[0], after))
        elif is_plain and not has_moved:
            window = window_of(*cv2.boundingRect(after.view(np.uint8)), margin=1)
            true, own = footage.after.pixels[window], after[window]
            is_still = all(differing(frame[window], true)[own].mean() < 0.1 for frame in footage.frames)
            if is_still:
                pairs.append((thing, after, after))
    return pairs


def _without_motion(footage: LayeredClip, shares: Pixels) -> list[Pixels] | None:
    first, last = footage.before.pixels, footage.after.pixels
    things, still = [*footage.before.things, *footage.after.things], footage.after.reference.still
    ends = (mask for thing, mask in things if not thing.is_instant and thing.name not in still)
    if (differing(first, last) & np.any([np.zeros(first.shape[:2], bool), *ends], axis=0)).mean() < 2 * _SMALLEST_SHARE:
        return None
    return [cv2.addWeighted(first, 1 - share, last, share, 0) for share in shares.tolist()]


def _jump(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    count = footage.count
    return _without_motion(footage, (np.arange(count) >= rng.integers(1, count - 1)).astype(float))


def _cross_fade(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    return _without_motion(footage, np.clip(np.linspace(-0.2, 1.2, footage.count), 0, 1))


def _vanish(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    if not (pairs := _pairs(footage, has_moved=False)):
        return None
    gone, stretch = _widened(pairs[rng.integers(len(pairs))][2]), _stretch(footage, rng)
    return [
        np.where(gone, footage.after.empty, each) if at in stretch else each for at, each in enumerate(footage.frames)
    ]


def _double(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    if not (pairs := _pairs(footage, has_moved=False)):
        return None
    mask, stretch = pairs[rng.integers(len(pairs))][2], _stretch(footage, rng)
    toward_middle = 1 if _centre(mask)[1] < mask.shape[1] / 2 else -1
    shift = np.array([rng.uniform(-0.5, 0.5), toward_middle * rng.uniform(2.5, 3.5)]) * np.sqrt(mask.sum())
    if footage.after.is_fixed[np.roll(mask, shift.astype(int), (0, 1))].mean() < 0.9:
        return None
    return [
        _pasted(each, footage.after, mask, shift) if at in stretch else each for at, each in enumerate(footage.frames)
    ]


def _slide(footage: LayeredClip, rng: Rng) -> list[Pixels] | None:
    """Slide a thing to its place, while the mover that the prompt names stands still."""
    pairs = _pairs(footage, has_moved=True)
    if not pairs or not any(thing.is_mover for thing, _ in footage.after.things):
        return None
    _, start, end = pairs[0]
    way, still = _centre(end) - _centre(start), np.where(_widened(start), footage.before.empty, footage.before.pixels)
    shares = np.linspace(0, 1, footage.count)[:-1]
    return [*(_pasted(still, footage.before, start, way * share) for share in shares), footage.after.pixels]


def _pasted(frame: Pixels, scene: LayeredFrame, mask: Pixels, shift: Pixels) -> Pixels:
    moved, pixels = (np.roll(each, shift.astype(int), (0, 1)) for each in (mask, scene.pixels))
    return np.where(moved[..., None], pixels, frame)


def _widened(mask: Pixels) -> Pixels:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((5, 5), np.uint8))[..., None] > 0)


def _centre(mask: Pixels) -> Pixels:
    """Return the row and the column of a mask's centre."""
    return np.asarray(np.mean(np.nonzero(mask), axis=1))


FAULTS: dict[str, ClipFault] = {
    "cut-away": _cut_away,
    "noise-frames": _turn_to_noise,
    "picture-flashed": _flash_picture,
    "jump": _jump,
    "cross-fade": _cross_fade,
    "thing-vanishes": _vanish,
    "thing-doubles": _double,
    "slides-by-itself": _slide,
}
