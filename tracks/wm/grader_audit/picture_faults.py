"""The first set's faults of stills, which only real generators draw: added things, redrawn scenery and lost shapes."""

import colorsys
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from dualexam.media.images import Pixels, resize

from .scenes import LayeredFrame, PictureFault, Rng, differing

_TRIES = 12
_SKIN = (224, 172, 138)
Window = tuple[slice, slice]


def _somewhere(
    paint: Callable[[LayeredFrame, Pixels, Window, Rng], None],
    areas: tuple[float, float],
    scene: LayeredFrame,
    rng: Rng,
) -> Pixels | None:
    """Paint visibly in a random window of the fixed scenery, whose share of the frame lies between the two `areas`."""
    height, width = scene.pixels.shape[:2]
    for _ in range(_TRIES):
        area, aspect = np.exp(rng.uniform(*np.log(areas))) * height * width, rng.uniform(0.7, 1.6)
        across, down = round(np.sqrt(area * aspect)), round(np.sqrt(area / aspect))
        left, top = (
            int(rng.uniform(0.05 * side, 0.95 * side - own)) for side, own in ((width, across), (height, down))
        )
        window, spoilt = (slice(top, top + down), slice(left, left + across)), scene.pixels.copy()
        if scene.is_fixed[window].mean() > 0.9:
            paint(scene, spoilt, window, rng)
            if scene.shows_a_change(spoilt):
                return spoilt
    return None


def _any_colour(rng: Rng) -> Pixels:
    """Return a random colour. Half of them are white, black or pale, which no probe looks for."""
    saturation = rng.uniform(0.5, 1) if rng.random() < 0.5 else rng.uniform(0, 0.3)
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, 255 * rng.choice([0.12, 0.6, 0.85, 0.97])))


def _add_object(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    """Paint a ball, a cup or a box, lit from one side."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in picture[window].shape[:2]), indexing="ij")
    inside = (x**2 + y**2 < 1, np.abs(x) < 0.85 - 0.15 * y, np.abs(x) <= 1)[rng.integers(3)]
    shaded = (0.88 - 0.12 * x - 0.08 * y * y)[..., None] * _any_colour(rng) * 1.05
    picture[window][inside] = np.clip(shaded, 0, 255)[inside]


def _paste_picture(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    picture[window] = resize(scene.other_pixels(), *picture[window].shape[1::-1])


def _copy_scenery(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    """Show a part of the scenery twice, as a second tray or a moved wall does."""
    down, across = picture[window].shape[:2]
    top, left = rng.integers(len(picture) - down), rng.integers(picture.shape[1] - across)
    picture[window] = scene.empty[top : top + down, left : left + across]


def _remove_scenery(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    """Fill the window with the median colour in and around it."""
    rows, columns = (slice(max(each.start - 8, 0), each.stop + 8) for each in window)
    picture[window] = np.median(scene.pixels[rows, columns], axis=(0, 1))


def _write_word(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    scale = (window[1].stop - window[1].start) / 70
    word, corner = str(rng.choice(["Goal", "DONE", "Step"])), (window[1].start, (window[0].start + window[0].stop) // 2)
    cv2.putText(picture, word, corner, cv2.FONT_HERSHEY_DUPLEX, scale, _any_colour(rng).tolist(), round(4 * scale))


def _draw_trail(scene: LayeredFrame, picture: Pixels, window: Window, rng: Rng) -> None:
    (top, bottom), (left, right) = ((each.start, each.stop) for each in window)
    bend = int(rng.integers(left, right))
    path = np.array([(left, top), (bend, top), (bend, bottom), (right, bottom)], np.int32)
    cv2.polylines(
        picture, [path], False, _any_colour(rng).tolist(), round(picture.shape[1] * rng.uniform(0.012, 0.025))
    )


def _without(scene: LayeredFrame, mask: Pixels) -> Pixels:
    is_gone = cv2.dilate(mask.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    for _, other in scene.things:
        is_gone &= mask | ~other
    return np.where(is_gone[..., None], scene.empty, scene.pixels)


def _visible_things(scene: LayeredFrame, least: float, *, is_jointed: bool | None = None) -> list[Pixels]:
    """Return the masks of the things that stand out from the scenery on at least this share of the frame."""
    stands_out = differing(scene.pixels, scene.empty)
    chosen = (mask for thing, mask in scene.things if is_jointed in (None, thing.is_jointed))
    return [mask for mask in chosen if (stands_out & mask).mean() >= least]


def _erase_thing(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    masks = _visible_things(scene, 0.003)
    return _without(scene, masks[rng.integers(len(masks))]) if masks else None


def _flatten_thing(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Turn a rigid thing into a flat disc of its own colour and size."""
    if not (masks := _visible_things(scene, 0.0015, is_jointed=False)):
        return None
    mask = masks[rng.integers(len(masks))]
    spoilt, (rows, columns) = _without(scene, mask), np.nonzero(mask)
    centre, radius = (round(columns.mean()), round(rows.mean())), round(np.sqrt(mask.sum() / np.pi))
    return cv2.circle(spoilt, centre, radius, np.median(scene.pixels[mask], axis=0).tolist(), -1, cv2.LINE_AA)


def _replace_thing(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Replace a large jointed thing, such as a robot's arm, with a bare human arm."""
    if not (masks := _visible_things(scene, 0.01, is_jointed=True)):
        return None
    mask = masks[rng.integers(len(masks))]
    spoilt, (left, top, width, height) = _without(scene, mask), cv2.boundingRect(mask.view(np.uint8))
    path = np.array([(left, top + height), (left + width // 3, top + height // 4), (left + width, top + height // 2)])
    cv2.polylines(spoilt, [path.astype(np.int32)], False, _SKIN, 26, cv2.LINE_AA)
    return cv2.circle(spoilt, path[-1].tolist(), 20, _SKIN, -1, cv2.LINE_AA)


FAULTS: dict[str, PictureFault] = {
    "object-painted-in": partial(_somewhere, _add_object, (0.004, 0.02)),
    "picture-pasted": partial(_somewhere, _paste_picture, (0.02, 0.0625)),
    "scenery-copied": partial(_somewhere, _copy_scenery, (0.006, 0.04)),
    "scenery-removed": partial(_somewhere, _remove_scenery, (0.008, 0.04)),
    "word-written": partial(_somewhere, _write_word, (0.02, 0.05)),
    "trail-drawn": partial(_somewhere, _draw_trail, (0.02, 0.1)),
    "thing-erased": _erase_thing,
    "thing-flattened": _flatten_thing,
    "thing-replaced": _replace_thing,
}
