"""Changes to a frame that are faults. Each paints on the frame, and returns a mask of what it painted over."""

import colorsys
import string
from collections.abc import Sequence

import cv2
import numpy as np
from augmentation import Rng, field

from dualexam.media.images import Pixels
from dualexam.vision.layers import Layers


def spoil_scenery(frame: Pixels, others: Sequence[Pixels], rng: Rng, area: float) -> Pixels:
    """Fill a shape that covers about `area` of the frame with a colour, another picture, or other scenery."""
    mask = _shape(frame.shape[:2], rng, area)
    if not mask.any():
        return mask
    choice = rng.random()
    if choice < 0.42:
        filling = _colour(rng) * (1 + field(rng, frame.shape, rng.uniform(8, 40)) * rng.choice([0, 0.06, 0.15]))
    elif choice < 0.6:
        other = others[rng.integers(len(others))]
        filling = _rolled(cv2.resize(other, frame.shape[1::-1]), rng)
        if rng.random() < 0.5:  # Natural textures, such as fur, in natural colours.
            texture = sum(field(rng, frame.shape, cell) for cell in (2, 6, 20)) * rng.uniform(0.05, 0.2)
            filling = (0.3 * filling + 0.7 * _colour(rng, most=0.55)) * (1 + texture)
    elif choice < 0.8:
        filling = _rolled(frame, rng)
    elif choice < 0.9:
        ring = frame[(cv2.dilate(mask, np.ones((9, 9), np.uint8)) & ~mask) > 0]
        filling = np.median(ring, axis=0) if rng.random() < 0.6 else ring[rng.integers(len(ring))]
    elif choice < 0.96:
        filling = cv2.inpaint(frame, mask, 2, cv2.INPAINT_TELEA) if area < 0.02 else cv2.blur(frame, (41, 41))
    else:
        filling = frame[..., rng.permutation(3)] * rng.uniform(0.6, 1.3, 3)
    _blend(frame, filling, mask, rng)
    return mask


def spoil_thing(frame: Pixels, layers: Layers, rng: Rng) -> tuple[Pixels, Pixels]:
    """Erase a thing of the true frame, and perhaps draw something else there. Also returns what not to learn from."""
    kind = layers.kinds[
        rng.choice(len(layers.kinds), p=(sizes := np.sqrt([k.area for k in layers.kinds])) / sizes.sum())
    ]
    left, top, width, height = cv2.boundingRect(kind.mask)
    colour, gone = np.median(frame[kind.mask > 0], axis=0), cv2.dilate(kind.mask, np.ones((3, 3), np.uint8))
    frame[gone > 0] = layers.scenery.small[gone > 0]
    drawn = np.zeros_like(gone)
    if len(kind.labels) == 1 and rng.random() < 0.65:
        if kind.thing.is_jointed and rng.random() < 0.6:
            points = rng.uniform((left, top), (left + width, top + height), (3, 2)).astype(np.int32)
            cv2.polylines(drawn, [points], False, [255], int(rng.integers(7, 18)))
            colour = np.array([225, 172, 138]) * rng.uniform(0.45, 1.1)
        else:
            drawn = _solid(gone.shape, rng, (left + width / 2, top + height / 2), kind.area * rng.uniform(0.8, 1.4))
        _blend(frame, colour * (1 + field(rng, frame.shape, 14) * rng.choice([0, 0.08])), drawn, rng)
    if kind.paint is None:
        return gone | drawn, np.zeros_like(gone)
    # That a thing with a probe's colour is gone is for the probes to say, and a small one's shape is checked apart.
    return (drawn if kind.area > 700 else np.zeros_like(gone)), gone | drawn


def _shape(shape: tuple[int, ...], rng: Rng, area: float) -> Pixels:
    centre, pixels = rng.uniform((0, 0), shape[::-1]), area * shape[0] * shape[1]
    mask, choice = np.zeros(shape, np.uint8), rng.random()
    if choice < 0.12:
        word = "".join(rng.choice(list(string.ascii_letters), rng.integers(3, 7)))
        scale = min(np.sqrt(pixels / len(word)) / 11, 2.0)
        cv2.putText(mask, word, (centre - (30, 0)).astype(int).tolist(), cv2.FONT_HERSHEY_DUPLEX, scale, [255], 3)
        return cv2.inRange(mask, 128, 255)
    if choice < 0.17:  # Thin lines, such as a ladder or a frame.
        step, rung = rng.normal(0, 1, 2), rng.uniform(5, 14)
        step *= rung * 1.5 / np.hypot(*step)
        for corner in centre + step * np.arange(max(3, int(pixels / rung / 8)))[:9, None]:
            cell = corner + np.array([(0, 0), step, step + step[::-1] * (0.6, -0.6), step[::-1] * (0.6, -0.6)])
            cv2.polylines(mask, [cell.astype(np.int32)], True, [255], 1 + int(rung > 9))
        return mask
    if choice < 0.32:
        thickness = int(rng.integers(3, 13))
        moves = rng.normal(0, min(pixels / thickness / 3, 70), (3, 2))
        moves *= np.eye(2)[[0, 1, 0]] * 1.4 if rng.random() < 0.5 else 1
        return cv2.polylines(
            mask, [(centre + np.cumsum([(0, 0), *moves], 0)).astype(np.int32)], False, [255], thickness
        )
    return _solid(shape, rng, centre, pixels)


def _solid(shape: tuple[int, ...], rng: Rng, centre: Sequence[float], pixels: float) -> Pixels:
    corners = int(rng.choice([3, 4, 4, 4, 5, 9, 24, 24]))
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners + (rng.uniform(0, 6) if rng.random() < 0.3 else 0)
    radii = 1 + rng.uniform(-0.4, 0.4, corners) * (corners in (5, 9))
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] * (np.exp(rng.normal(0, 0.45)), 1)
    points *= np.sqrt(pixels / cv2.contourArea(points.astype(np.float32)))
    return cv2.fillPoly(np.zeros(shape, np.uint8), [(points + centre).round().astype(np.int32)], [255])


def _colour(rng: Rng, most: float = 1.0) -> Pixels:
    saturation = rng.uniform(0, most) if rng.random() < 0.6 else rng.uniform(0, 0.12)
    value = rng.choice([rng.uniform(0.03, 0.3), rng.uniform(0.3, 1), rng.uniform(0.8, 1)])
    return 255 * np.array(colorsys.hsv_to_rgb(rng.random(), saturation, value))


def _rolled(picture: Pixels, rng: Rng) -> Pixels:
    return np.roll(picture, [rng.integers(20, side - 20) for side in picture.shape[:2]], (0, 1))


def _blend(frame: Pixels, filling: Pixels, mask: Pixels, rng: Rng) -> None:
    share = cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), rng.choice([0.5, 0.5, 0.8, 1.5]))[..., None]
    frame[:] = np.clip(frame * (1 - share) + filling * share, 0, 255)
