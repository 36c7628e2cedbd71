"""The first set's augmentation: what generators and their users do to a frame without changing what it shows."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np
import PIL.Image

from dualexam.core import Clip, Image
from dualexam.media import images, video
from dualexam.media.images import Pixels

from .drift import Drift

MOST_SHIFT = MOST_ZOOM = 0.14
_SIZES = ((832, 480), (1024, 576), (1280, 720), (1024, 1024), (1152, 768), (960, 720), (704, 400))
_TRIES = 50


@dataclass(frozen=True)
class Augmentation:
    """One random change of a frame's size, position, colour, sharpness and compression."""

    size: tuple[int, int]
    fit: str
    """How the picture is fitted to that size: `stretched`, `letterboxed` or `cropped`."""
    shift: tuple[float, float]
    zoom: float
    turn: float
    edge: int
    """OpenCV's border mode, which fills the border that a move uncovers."""
    gains: tuple[float, ...]
    gamma: float
    saturation: float
    blur: float
    codec: str
    quality: int
    drift: Drift = field(default_factory=Drift)

    @classmethod
    def drawn(cls, rng: np.random.Generator, kept: Sequence[tuple[float, float]] = ()) -> Self:
        """Draw an augmentation under which the `kept` points, given as shares of the frame, stay in view.

        A frame that had lost a fact would no longer be a right one.
        """
        for _ in range(_TRIES):
            angle, codec = rng.uniform(0, 2 * np.pi), str(rng.choice(["PNG", "JPEG", "JPEG", "H.264"]))
            across, down = rng.uniform(0, MOST_SHIFT) * np.array([np.cos(angle), np.sin(angle)])
            drawn = cls(
                size=_SIZES[rng.integers(len(_SIZES))],
                fit=str(rng.choice(["stretched", "letterboxed", "cropped"])),
                shift=(across, down),
                zoom=1 + rng.uniform(-MOST_ZOOM, MOST_ZOOM),
                turn=rng.uniform(-2, 2),
                edge=int(rng.choice([cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE])),
                gains=tuple(rng.uniform(0.72, 1.15) * rng.uniform(0.92, 1.08, 3)),
                gamma=rng.uniform(0.85, 1.18),
                saturation=rng.uniform(0.8, 1.2),
                blur=rng.uniform(0, 1.3),
                codec=codec,
                quality=int(rng.integers(23, 33) if codec == "H.264" else rng.integers(40, 91)),
                drift=Drift.drawn(rng),
            )
            if drawn._keeps(kept):
                return drawn
        return replace(drawn, fit="stretched", shift=(0.0, 0.0), zoom=1.0, turn=0.0)

    def __str__(self) -> str:
        moved = f"shifted {np.hypot(*self.shift):.0%}, zoomed {self.zoom - 1:+.0%}"
        return (
            f"{self.fit} to {self.size[0]} × {self.size[1]}, {moved}, blur {self.blur:.1f}, {self.codec}, {self.drift}"
        )

    def frame(self, true: Image) -> Image:
        """Return an augmented copy of a true frame."""
        pixels = self._pixels(self.drift.apply(images.decode(true)))
        if self.codec == "H.264":
            return video.frames_at(video.encode([pixels], 16, self.quality), [0])[0]
        if self.codec == "PNG":
            return images.encode(pixels)
        buffer = io.BytesIO()
        PIL.Image.fromarray(pixels).save(buffer, "JPEG", quality=self.quality)
        return images.from_bytes(buffer.getvalue())

    def clip(self, true: Sequence[Image], fps: float) -> Clip:
        """Return the true frames as an augmented clip, whose drift grows toward its end."""
        quality = self.quality if self.codec == "H.264" else 20
        shares = np.linspace(0.6, 1, len(true))
        drifted = (self.drift.apply(images.decode(frame), share) for frame, share in zip(true, shares, strict=True))
        return video.encode(map(self._pixels, drifted), fps, quality)

    def _placed(self, aspect: float) -> tuple[float, float]:
        """Return the picture's width and height, as shares of the output's."""
        wider = aspect / (self.size[0] / self.size[1])
        fits_width = (wider > 1) == (self.fit == "letterboxed")
        return (1.0, 1.0) if self.fit == "stretched" else (1.0, 1 / wider) if fits_width else (wider, 1.0)

    def _keeps(self, points: Sequence[tuple[float, float]]) -> bool:
        moved = (np.array(points).reshape(-1, 2) - 0.5) * self.zoom + self.shift
        return bool((np.abs(moved * np.maximum(self._placed(16 / 9), 1)) < 0.485).all())

    def _pixels(self, pixels: Pixels) -> Pixels:
        height, width = pixels.shape[:2]
        move = cv2.getRotationMatrix2D((width / 2, height / 2), self.turn, self.zoom)
        move[:, 2] += np.multiply(self.shift, (width, height))
        pixels = cv2.warpAffine(pixels, move, (width, height), borderMode=self.edge)
        grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        pixels = cv2.addWeighted(pixels, self.saturation, grey, 1 - self.saturation, 0)
        table = 255 * np.linspace(0, 1, 256)[:, None] ** self.gamma * self.gains
        pixels = cv2.LUT(pixels, np.clip(table.round(), 0, 255).astype(np.uint8)[None])
        across, down = (
            round(share * side) for share, side in zip(self._placed(width / height), self.size, strict=True)
        )
        pixels = images.resize(pixels, across, down)
        if self.blur > 0.2:
            pixels = cv2.GaussianBlur(pixels, (0, 0), self.blur * across / 832)
        centring = np.array([[1, 0, (self.size[0] - across) // 2], [0, 1, (self.size[1] - down) // 2]], float)
        return cv2.warpAffine(pixels, centring, self.size, flags=cv2.INTER_NEAREST)
