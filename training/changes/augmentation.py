"""Changes to a frame that are no fault: bent lines, other light and colour, blur, noise and compression."""

import cv2
import numpy as np

from dualexam.media.images import Pixels

Rng = np.random.Generator


def field(rng: Rng, shape: tuple[int, ...], cell: float, channels: int = 1) -> Pixels:
    """Return smooth noise with a standard deviation of about 1, which varies over `cell` pixels."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / cell) + 2, int(width / cell) + 2, channels), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC).reshape(height, width, channels)


def bend(rng: Rng, shape: tuple[int, ...]) -> Pixels:
    """Return a map for `cv2.remap` with the wobble of a generator and the error of an alignment."""
    grid = np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0]))).astype(np.float32)
    wobble = field(rng, shape, rng.uniform(25, 110), 2) * rng.choice([0, 0.4, 0.9, 1.5])
    return (grid + wobble + field(rng, shape, 300, 2) * rng.choice([0.2, 1, 2])).astype(np.float32)


def with_border(pixels: Pixels, rng: Rng) -> Pixels:
    """Return the frame with a strip along one side that is black or smeared, as a move of the camera may uncover."""
    turns, depth = int(rng.integers(4)), rng.integers(3, 24, 2)
    picture = np.rot90(pixels, turns).copy()
    reach = np.linspace(*depth, picture.shape[1]).astype(int)
    filling = picture[reach, np.arange(len(reach))] * (rng.random() < 0.45)
    picture = np.where((np.arange(len(picture))[:, None] < reach)[..., None], filling, picture)
    return np.ascontiguousarray(np.rot90(picture, -turns))


def relit(pixels: Pixels, rng: Rng) -> Pixels:
    """Return the frame, as floats, with uneven light, a soft shadow, and colours that have drifted each its own way."""
    picture = pixels.astype(np.float32)
    if rng.random() < 0.5:
        picture *= 1 + field(rng, pixels.shape, rng.uniform(90, 260)) * rng.uniform(0, 0.11)
    if rng.random() < 0.2:
        shadow = np.zeros(pixels.shape[:2], np.float32)
        centre, axes = rng.integers(0, pixels.shape[1::-1]).tolist(), rng.integers(8, 90, 2).tolist()
        cv2.ellipse(shadow, centre, axes, rng.uniform(0, 180), 0, 360, [1], -1)
        picture *= 1 - rng.uniform(-0.12, 0.33) * cv2.blur(cv2.blur(shadow, (11, 11)), (9, 9))[..., None]
    grey = picture.mean(2, keepdims=True)
    colour = picture - grey
    if rng.random() < 0.35:  # Strong colours fade or deepen, and the rest stay.
        colour *= 1 + rng.uniform(-0.5, 0.35) * np.clip(np.abs(colour).max(2, keepdims=True) / 40 - 0.6, 0, 1)
    picture = grey + colour * (rng.uniform(0.6, 1.9) if rng.random() < 0.4 else 1)
    if rng.random() < 0.4:
        picture += np.sin(
            picture @ rng.normal(0, 0.012, (3, 3)).astype(np.float32) + rng.uniform(0, 6, 3)
        ) * rng.uniform(0, 9)
    picture = (picture - 128) * rng.uniform(0.75, 1.38) + 128 if rng.random() < 0.4 else picture
    gains = rng.uniform(0.72, 1.18) * rng.uniform(0.92, 1.08, 3) if rng.random() < 0.6 else np.ones(3)
    return (255 * (np.clip(picture, 0, 255) / 255) ** rng.uniform(0.85, 1.18) * gains).astype(np.float32)


def degraded(picture: Pixels, rng: Rng) -> Pixels:
    """Return the frame in 8 bits, after blur, compression, and sometimes the artefacts that an autoencoder piles up."""
    if (blur := rng.choice([0, 0.4, 0.7, 1.2]) * rng.uniform(0.7, 1.3)) > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), blur)
    if rng.random() < 0.3:
        picture = _with_artefacts(picture, rng, rng.uniform(0.2, 1.15))
    elif rng.random() < 0.3:
        picture = picture + field(rng, picture.shape, 1) * rng.uniform(1, 7)
    pixels = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1], 1)
    return pixels


def _with_artefacts(picture: Pixels, rng: Rng, strength: float) -> Pixels:
    """Edges ring and fray, flat parts grow a texture, and surfaces take on tints of their own."""
    shape = picture.shape
    grid = np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0]))).astype(np.float32)
    picture = cv2.remap(picture, grid + field(rng, shape, 3.5, 2) * np.float32(0.7 * strength), None, cv2.INTER_LINEAR)
    soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 3))
    busy = cv2.blur(np.abs(picture - soft).mean(2), (7, 7))[..., None]
    patchy = np.clip(0.8 + 0.5 * field(rng, shape, 50), 0, 2)
    picture = picture + (picture - soft) * strength * rng.uniform(0, 1.3) * patchy
    picture += field(rng, shape, rng.uniform(1.3, 3)) * strength * patchy * np.minimum(6 + 1.6 * busy, 22)
    picture += field(rng, shape, rng.uniform(3, 7), 3) * strength * np.minimum(2 + 0.9 * busy, 11)
    picture += field(rng, shape, rng.uniform(18, 60), 3) * strength * 6
    tint = np.sin(cv2.blur(soft, (5, 5)) @ rng.normal(0, 0.02, (3, 3)) + rng.uniform(0, 6, 3))
    return (picture + tint * strength * 14).astype(np.float32)
