"""The third set's augmentation: harmless changes that generators make. It was written without sight of the grader.

A generator draws at a size of its own, through a decoder that softens and then sharpens, with a camera that is never
quite still and colours that shift as a clip goes on. None of that changes what the scene shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from dualexam.core import Clip, Image
from dualexam.media import images, video
from dualexam.media.images import Pixels

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
_MARGIN = 0.01
"""The share of the frame that is left between a kept point and the edge, so that wobble cannot push it out."""
_WIDEST = 1088
"""A wider frame is reduced to this many pixels before a generator's own scale applies."""
_GRID = (48, 28)
"""Smooth fields are computed on this many columns and rows, and then enlarged."""


@dataclass(frozen=True)
class ThirdAugmentation:
    """The distortions of one imagined generator. A picture shows them in full, and a clip drifts into them."""

    seed: int
    window: tuple[tuple[float, float], ...]
    """The corners of what the camera ends up seeing, clockwise from the top left, as shares of the true frame."""
    wobble: float
    """How far the picture bends, as a share of its width."""
    scale: float
    """The size that it draws at, relative to the usual size, before each side is rounded to a multiple of 16."""
    softness: float
    """The radius of the decoder's blur, in thousandths of the width."""
    sharpening: float
    glow: float
    """The share of the light that spreads into its surroundings."""
    gamma: float
    contrast: float
    saturation: float
    warmth: float
    """How much red gains and blue loses."""
    uneven_light: float
    vignette: float
    flicker: float
    grain: float
    """The standard deviation of the grain, out of 255."""
    pace: float
    """Above 1 a clip starts slowly, and below 1 it starts fast."""
    quality: int
    """The JPEG quality of a picture."""
    crf: int
    """The H.264 rate factor of a clip."""

    @classmethod
    def drawn(cls, rng: np.random.Generator, kept: Sequence[tuple[float, float]] = ()) -> Self:
        """Draw an augmentation under which the `kept` points, given as shares of the frame, stay in view."""

        def sometimes(low: float, high: float) -> float:
            return float(rng.uniform(low, high)) if rng.random() < 0.6 else 0.0

        push = sometimes(0.01, 0.08)
        sides = 1 - push - np.array([sometimes(0, 0.02), sometimes(0, 0.02)])
        window = _CORNERS * sides + (1 - sides) * rng.uniform(0.2, 0.8, 2)
        window = np.clip(window + rng.uniform(-1, 1, (4, 2)) * sometimes(0.002, 0.01), 0, 1)
        steady = cls(
            seed=int(rng.integers(2**31)),
            window=_as_tuples(_CORNERS),
            wobble=sometimes(0.001, 0.003),
            scale=float(rng.uniform(0.9, 1.2)),
            softness=float(rng.uniform(0.35, 0.8)),
            sharpening=sometimes(0.2, 0.8),
            glow=sometimes(0.04, 0.14),
            gamma=float(np.exp(rng.uniform(-0.15, 0.15))),
            contrast=float(rng.uniform(0.9, 1.12)),
            saturation=float(rng.uniform(0.85, 1.22)),
            warmth=float(rng.uniform(-0.03, 0.06)),
            uneven_light=sometimes(0.03, 0.1),
            vignette=sometimes(0.05, 0.18),
            flicker=sometimes(0.005, 0.02),
            grain=sometimes(1, 4),
            pace=float(np.exp(rng.uniform(-0.2, 0.2))),
            quality=int(rng.integers(65, 96)),
            crf=int(rng.integers(18, 26)),
        )
        for share in (1, 0.7, 0.4, 0.2):
            eased = (_CORNERS + (window - _CORNERS) * share).astype(np.float32)
            if all(cv2.pointPolygonTest(eased, (float(x), float(y)), True) >= _MARGIN for x, y in kept):
                return replace(steady, window=_as_tuples(eased))
        return steady

    def frame(self, true: Image) -> Image:
        """Return the picture as this generator would have drawn it."""
        pixels = cv2.cvtColor(self._redrawn(images.decode(true), 1.0, 0), cv2.COLOR_RGB2BGR)
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, self.quality])
        return images.from_bytes(data.tobytes())

    def clip(self, true: Sequence[Image], fps: float) -> Clip:
        """Return a clip of as many frames, which starts and ends at the true moments but keeps its own pace."""
        last = len(true) - 1
        times = [index / last if last else 1.0 for index in range(len(true))]
        frames = (
            self._redrawn(images.decode(true[round(last * time**self.pace)]), time, index)
            for index, time in enumerate(times)
        )
        return video.encode(frames, fps, self.crf)

    def __str__(self) -> str:
        seen = cv2.contourArea(np.array(self.window, np.float32))
        return (
            f"{seen:.0%} of the view at {self.scale:.2f} times the usual size, wobble {self.wobble:.2%}, "
            f"softness {self.softness:.2f}, sharpening {self.sharpening:.2f}, glow {self.glow:.2f}, "
            f"gamma {self.gamma:.2f}, contrast {self.contrast:.2f}, saturation {self.saturation:.2f}, "
            f"warmth {self.warmth:+.2f}, uneven light {self.uneven_light:.2f}, vignette {self.vignette:.2f}, "
            f"flicker {self.flicker:.3f}, grain {self.grain:.1f}, pace {self.pace:.2f}, "
            f"JPEG quality {self.quality} or CRF {self.crf}"
        )

    def _redrawn(self, true: Pixels, time: float, index: int) -> Pixels:
        """Return one frame, where `time` runs from 0 at the start of a clip to 1 at its end."""
        rng = np.random.default_rng([self.seed, index])
        pixels = self._lit(self._graded(self._decoded(self._filmed(true, time)), time), time, rng)
        if not self.grain:
            return pixels
        height, width = pixels.shape[:2]
        noise = rng.standard_normal((height * 2 // 3, width * 2 // 3), np.float32) * self.grain
        return cv2.add(pixels, cv2.merge([cv2.resize(noise, (width, height))] * 3), dtype=cv2.CV_8U)

    def _filmed(self, true: Pixels, time: float) -> Pixels:
        """Move the camera and bend the picture. The bending dies away at the edges, so that it crops nothing."""
        height, width = true.shape[:2]
        scale = self.scale * min(1, _WIDEST / width)
        size = (16 * max(1, round(width * scale / 16)), 16 * max(1, round(height * scale / 16)))
        window = _CORNERS + (np.array(self.window) - _CORNERS) * time * time * (3 - 2 * time)
        camera = cv2.getPerspectiveTransform(_CORNERS, window.astype(np.float32))
        grid = _grid()
        bend = np.dstack([self._field(1, time), self._field(2, time) * width / height]) * self.wobble * time**0.5
        shift = cv2.perspectiveTransform(grid, camera) - grid + bend * np.minimum(1, 8 * np.minimum(grid, 1 - grid))
        across = cv2.resize((shift[..., 0] * width).astype(np.float32), size)
        down = cv2.resize((shift[..., 1] * height).astype(np.float32), size)
        across += (np.arange(size[0], dtype=np.float32) + 0.5) * (width / size[0]) - 0.5
        down += (np.arange(size[1], dtype=np.float32)[:, None] + 0.5) * (height / size[1]) - 0.5
        return cv2.remap(true, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _decoded(self, pixels: Pixels) -> Pixels:
        """Lose the finest detail, put halos on the edges that remain, and let the light spread."""
        height, width = pixels.shape[:2]
        radius = self.softness * width / 1000
        soft = cv2.GaussianBlur(pixels, (0, 0), radius)
        if self.sharpening:
            softer = cv2.GaussianBlur(soft, (0, 0), 2 * radius)
            soft = cv2.addWeighted(soft, 1 + self.sharpening, softer, -self.sharpening, 0)
        if self.glow:
            haze = cv2.resize(cv2.GaussianBlur(cv2.resize(soft, (160, 90)), (0, 0), 1.5), (width, height))
            soft = cv2.addWeighted(soft, 1 - self.glow, cv2.max(soft, haze), self.glow, 0)
        return soft

    def _graded(self, pixels: Pixels, time: float) -> Pixels:
        """Shift the colours. Part of the shift is there from the first frame on."""
        share = 0.35 + 0.65 * time
        levels = np.linspace(0, 1, 256) ** (self.gamma**share)
        curve = np.clip(255 * (0.5 + (levels - 0.5) * self.contrast**share), 0, 255).round().astype(np.uint8)
        saturation = self.saturation**share
        mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.299, 0.587, 0.114])
        balance = np.diag([1 + self.warmth * share, 1, 1 - self.warmth * share])
        return cv2.transform(cv2.LUT(pixels, curve), balance @ mix)

    def _lit(self, pixels: Pixels, time: float, rng: np.random.Generator) -> Pixels:
        """Darken the corners, let broad patches of light wander, and vary the exposure from frame to frame."""
        shade = self.vignette * 2 * ((_grid() - 0.5) ** 2).sum(2)
        gain = 1 + (self.uneven_light * self._field(3, time / 3) - shade) * (0.35 + 0.65 * time)
        gain *= 1 + self.flicker * rng.uniform(-1, 1)
        gains = cv2.merge([cv2.resize(gain.astype(np.float32), pixels.shape[1::-1])] * 3)
        return cv2.multiply(pixels, gains, dtype=cv2.CV_8U)

    def _field(self, number: int, time: float) -> Pixels:
        """Return a smooth field of values from about -1 to 1, which changes slowly with time."""
        rng = np.random.default_rng([self.seed, 0, number])
        knots = np.sin(rng.uniform(0, 2 * np.pi, (4, 6)) + time * rng.uniform(-4, 4, (4, 6)))
        return cv2.resize(knots, _GRID, interpolation=cv2.INTER_CUBIC)


def _grid() -> Pixels:
    """Return the centres of the grid's cells, as shares of the frame."""
    return np.dstack(np.meshgrid(*((np.arange(count) + 0.5) / count for count in _GRID)))


def _as_tuples(points: Pixels) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y in points)
