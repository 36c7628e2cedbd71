"""The second set's augmentation: what generators and pipelines do to a right frame.

It was written without sight of the readers, to confirm their rates of error.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import cv2
import numpy as np
import PIL.Image

from dualexam.core import Clip, Image
from dualexam.media import images, video
from dualexam.media.images import Pixels

Position = tuple[float, float]
Codec = Literal["JPEG", "WEBP"]

_MARGIN = 0.02
"""How far inside the picture a kept point stays, unless it began nearer to the edge."""
_PADDINGS = ((0, 0, 0), (255, 255, 255), (128, 128, 128), (24, 26, 38), (236, 230, 216))
_MARK_SIZE = (0.11, 0.04)
_MARK_PLACES = ((0.875, 0.945), (0.015, 0.945), (0.875, 0.015), (0.015, 0.015))


def _sometimes(rng: np.random.Generator, chance: float, low: float, high: float, otherwise: float = 0.0) -> float:
    return float(rng.uniform(low, high)) if rng.random() < chance else otherwise


def _listed(**amounts: float) -> list[str]:
    return [f"{name} {amount:.3g}" for name, amount in amounts.items() if amount]


@dataclass(frozen=True)
class _Geometry:
    """A warp that says where each part of the true frame goes. Lengths are shares of the width and height."""

    zoom: float = 0.0
    roll: float = 0.0
    shift: Position = (0.0, 0.0)
    keystone: Position = (0.0, 0.0)
    lens: float = 0.0
    wobble: float = 0.0
    phase: float = 0.0

    @classmethod
    def drawn(cls, rng: np.random.Generator, kept: Sequence[Position]) -> Self:
        """Draw a warp, trying weaker ones until the `kept` points stay in view."""
        for strength in np.linspace(1, 0.1, 20).tolist():
            shift = _sometimes(rng, 0.5, 0, 0.02) * strength
            keystone = _sometimes(rng, 0.35, 0.01, 0.04) * strength
            heading, lean = rng.uniform(0, math.tau, 2).tolist()
            geometry = cls(
                zoom=_sometimes(rng, 0.55, -0.02, 0.07) * strength,
                roll=_sometimes(rng, 0.3, -0.02, 0.02) * strength,
                shift=(shift * math.cos(heading), shift * math.sin(heading)),
                keystone=(keystone * math.cos(lean), keystone * math.sin(lean)),
                lens=_sometimes(rng, 0.35, -0.05, 0.05) * strength,
                wobble=_sometimes(rng, 0.3, 0.001, 0.003) * strength,
                phase=rng.uniform(0, math.tau),
            )
            if all(geometry.keeps(point) for point in kept):
                return geometry
        return cls()

    def source(self, x: Pixels, y: Pixels) -> tuple[Pixels, Pixels]:
        """Return the place in the true frame that each place in the output shows."""
        u, v = x - 0.5, y - 0.5
        scale = (1 + self.lens * (u * u + v * v)) / (1 + self.keystone[0] * u + self.keystone[1] * v) / (1 + self.zoom)
        across = (u - v * self.roll * 9 / 16) * scale + self.wobble * np.sin(11 * v + 5 * u + self.phase)
        down = (v + u * self.roll * 16 / 9) * scale + self.wobble * np.sin(13 * u - 4 * v + 2 * self.phase)
        return across + 0.5 + self.shift[0], down + 0.5 + self.shift[1]

    def placed(self, point: Position) -> Pixels:
        """Return where a point goes.

        This inverts `source` by iteration, which works because that is near the identity.
        """
        place = np.array(point, float)
        for _ in range(8):
            place += np.subtract(point, np.concatenate(self.source(place[:1], place[1:])))
        return place

    def keeps(self, point: Position) -> bool:
        """Return whether a point stays far enough inside the picture."""
        limit = np.maximum(0.5 - _MARGIN, np.abs(np.subtract(point, 0.5)))
        return bool((np.abs(self.placed(point) - 0.5) <= limit).all())

    def apply(self, pixels: Pixels) -> Pixels:
        """Return the warped frame."""
        across, down = _maps(self, pixels.shape[1], pixels.shape[0])
        return cv2.remap(pixels, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    def words(self) -> list[str]:
        """Return a phrase for each amount that is not zero."""
        shift, keystone = math.hypot(*self.shift), math.hypot(*self.keystone)
        return _listed(
            zoom=self.zoom, roll=self.roll, shift=shift, keystone=keystone, lens=self.lens, wobble=self.wobble
        )


@lru_cache(maxsize=2)
def _maps(geometry: _Geometry, width: int, height: int) -> tuple[Pixels, Pixels]:
    x, y = ((np.arange(count, dtype=np.float32) + 0.5) / count for count in (width, height))
    across, down = geometry.source(x[None], y[:, None])
    return across * width - 0.5, down * height - 0.5


@dataclass(frozen=True)
class _Look:
    """A change of texture and tone. Each amount does nothing at zero."""

    latent: float
    """The share of the resolution that an autoencoder loses. The result is soft, and has ringing."""
    bleed: float
    sharpen: float
    bloom: float
    vignette: float
    gamma: float
    contrast: float
    fade: float
    saturation: float
    warmth: float
    tint: float
    grain: float

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Draw a look, in which each amount is zero by some chance."""
        return cls(
            latent=_sometimes(rng, 0.6, 0.15, 0.45),
            bleed=_sometimes(rng, 0.35, 0.6, 1.5),
            sharpen=_sometimes(rng, 0.35, 0.3, 1.0),
            bloom=_sometimes(rng, 0.2, 0.05, 0.15),
            vignette=_sometimes(rng, 0.35, 0.08, 0.3),
            gamma=_sometimes(rng, 0.5, -0.18, 0.18),
            contrast=_sometimes(rng, 0.45, -0.15, 0.4),
            fade=_sometimes(rng, 0.25, 0.02, 0.08),
            saturation=_sometimes(rng, 0.5, -0.2, 0.3),
            warmth=_sometimes(rng, 0.5, -0.05, 0.08),
            tint=_sometimes(rng, 0.3, -0.03, 0.03),
            grain=_sometimes(rng, 0.45, 1.5, 7),
        )

    def apply(self, pixels: Pixels, exposure: float, rng: np.random.Generator) -> Pixels:
        """Return the frame with this look, and with its brightness multiplied by `exposure`."""
        height, width = pixels.shape[:2]
        if self.latent:
            small = images.resize(pixels, round(width * (1 - self.latent)), round(height * (1 - self.latent)))
            pixels = cv2.resize(small, (width, height), interpolation=cv2.INTER_LANCZOS4)
        if self.bleed:
            smeared = cv2.cvtColor(cv2.GaussianBlur(pixels, (0, 0), self.bleed), cv2.COLOR_RGB2YCrCb)
            smeared[..., 0] = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
            pixels = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2RGB)
        if self.sharpen:
            pixels = _mixed(pixels, cv2.GaussianBlur(pixels, (0, 0), 1.4), -self.sharpen)
        if self.bloom:
            glow = cv2.GaussianBlur(images.resize(pixels, width // 8, height // 8), (0, 0), 1.5)
            pixels = _mixed(pixels, np.maximum(pixels, images.resize(glow, width, height)), self.bloom)
        if self.saturation:
            grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
            pixels = _mixed(pixels, grey, -self.saturation)
        pixels = cv2.LUT(pixels, self._curves(exposure))
        if self.vignette:
            reach = np.linspace(-1, 1, 33) ** 2 / 2
            light = np.rint(255 * (1 - self.vignette * (reach + reach[:, None]))).astype(np.uint8)
            pixels = cv2.multiply(pixels, cv2.merge([images.resize(light, width, height)] * 3), scale=1 / 255)
        if self.grain:
            clumps = rng.standard_normal((height * 2 // 3, width * 2 // 3), np.float32) * (1.5 * self.grain)
            pixels = cv2.add(pixels, cv2.merge([images.resize(clumps, width, height)] * 3), dtype=cv2.CV_8U)
        return pixels

    def _curves(self, exposure: float) -> Pixels:
        level = np.linspace(0, 1, 256) ** math.exp(self.gamma)
        level += self.contrast * (level * level * (3 - 2 * level) - level)
        level = self.fade + (1 - self.fade) * level
        gains = exposure * np.array([1 + self.warmth, 1 + self.tint, 1 - self.warmth])
        return np.asarray(np.rint(255 * level[None, :, None] * gains).clip(0, 255), np.uint8)


def _mixed(pixels: Pixels, other: Pixels, share: float) -> Pixels:
    return cv2.addWeighted(pixels, 1 - share, other, share, 0)


def _clear_corner(rng: np.random.Generator, points: Sequence[Pixels]) -> Position | None:
    """Return a corner in which a watermark covers none of the points, or None if there is none."""
    half = np.divide(_MARK_SIZE, 2)
    clear = [at for at in _MARK_PLACES if all((np.abs(point - at - half) > half + 0.06).any() for point in points)]
    return clear[rng.integers(len(clear))] if clear else None


def _watermarked(pixels: Pixels, corner: Position) -> Pixels:
    height, width = pixels.shape[:2]
    origin = (round(corner[0] * width), round((corner[1] + 0.8 * _MARK_SIZE[1]) * height))
    marked = pixels.copy()
    for colour, thickness in (((60, 60, 60), 3), ((255, 255, 255), 1)):
        cv2.putText(marked, "AI studio", origin, cv2.FONT_HERSHEY_DUPLEX, width / 1500, colour, thickness, cv2.LINE_AA)
    return _mixed(pixels, marked, 0.6)


def _compressed(pixels: Pixels, codec: Codec, quality: int) -> Image:
    buffer = io.BytesIO()
    PIL.Image.fromarray(pixels).save(buffer, codec, quality=quality, method=0)
    return Image.of(buffer.getvalue(), f"image/{codec.lower()}", width=pixels.shape[1], height=pixels.shape[0])


@dataclass(frozen=True)
class SecondAugmentation:
    """Several small distortions at once, none of which changes what a person would read."""

    geometry: _Geometry
    look: _Look
    scale: float
    stretch: float
    bars: Position
    """The padding on each side, as shares of the picture's width and height."""
    bar_colour: tuple[int, int, int]
    watermark: Position | None
    saves: tuple[tuple[Codec, int], ...]
    """The codecs that a still passes through, with their qualities."""
    crfs: tuple[int, ...]
    """The rate factor of each H.264 pass that a clip goes through."""
    flicker: float
    drift: float
    """The change in exposure from a clip's first frame to its last."""
    seed: int

    @classmethod
    def drawn(cls, rng: np.random.Generator, kept: Sequence[tuple[float, float]] = ()) -> Self:
        """Draw an augmentation that leaves the `kept` points, as shares of the frame, in view and unmarked."""
        geometry = _Geometry.drawn(rng, kept)
        bar = _sometimes(rng, 0.25, 0.02, 0.14)
        passes = int(rng.choice(3, p=(0.25, 0.5, 0.25)))
        return cls(
            geometry=geometry,
            look=_Look.drawn(rng),
            scale=_sometimes(rng, 0.7, 0.7, 1.3, otherwise=1.0),
            stretch=_sometimes(rng, 0.35, -0.06, 0.06),
            bars=(bar, 0.0) if rng.random() < 0.4 else (0.0, bar),
            bar_colour=_PADDINGS[rng.integers(len(_PADDINGS))],
            watermark=_clear_corner(rng, [geometry.placed(point) for point in kept]) if rng.random() < 0.3 else None,
            saves=tuple(("WEBP" if rng.random() < 0.4 else "JPEG", int(rng.integers(55, 93))) for _ in range(passes)),
            crfs=tuple(int(rng.integers(18, 30)) for _ in range(max(1, passes))),
            flicker=_sometimes(rng, 0.4, 0.003, 0.015),
            drift=_sometimes(rng, 0.4, -0.06, 0.06),
            seed=int(rng.integers(2**32)),
        )

    def frame(self, true: Image) -> Image:
        """Return an augmented copy of a true frame."""
        pixels = self._pixels(true, 1.0, np.random.default_rng(self.seed))
        if not self.saves:
            return images.encode(pixels)
        for save in self.saves[:-1]:
            pixels = images.decode(_compressed(pixels, *save))
        return _compressed(pixels, *self.saves[-1])

    def clip(self, true: Sequence[Image], fps: float) -> Clip:
        """Return a clip of as many frames. All have one geometry, but grain and exposure change between them."""
        rng = np.random.default_rng(self.seed)
        exposures = 1 + np.linspace(0, self.drift, len(true)) + rng.normal(0, self.flicker, len(true))
        frames = (self._pixels(image, exposure, rng) for image, exposure in zip(true, exposures, strict=True))
        clip = video.encode(frames, fps, self.crfs[0])
        for crf in self.crfs[1:]:
            clip = video.encode(video.pixels_between(clip, 0, len(true) - 1), fps, crf)
        return clip

    def _pixels(self, true: Image, exposure: float, rng: np.random.Generator) -> Pixels:
        pixels = self.look.apply(self.geometry.apply(images.decode(true)), exposure, rng)
        width, height = round(true.width * self.scale * (1 + self.stretch)), round(true.height * self.scale)
        pixels = images.resize(pixels, width, height)
        if self.watermark:
            pixels = _watermarked(pixels, self.watermark)
        side, top = round(self.bars[0] * width), round(self.bars[1] * height)
        return cv2.copyMakeBorder(pixels, top, top, side, side, cv2.BORDER_CONSTANT, value=self.bar_colour)

    def __str__(self) -> str:
        words = [*_listed(scale=self.scale, stretch=self.stretch), *self.geometry.words(), *_listed(**vars(self.look))]
        if any(self.bars):
            words.append(
                f"{'side' if self.bars[0] else 'top'} bars {max(self.bars):.2f} #{bytes(self.bar_colour).hex()}"
            )
        if self.watermark:
            words.append("watermark")
        still = [f"{codec} {quality}" for codec, quality in self.saves] or ["PNG"]
        moving = [*(f"crf {crf}" for crf in self.crfs), *_listed(flicker=self.flicker, drift=self.drift)]
        return f"{', '.join(words)}; still: {', '.join(still)}; clip: {', '.join(moving)}"
