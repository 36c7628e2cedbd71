"""Simulates how a generator's frames drift from the first one in a long rollout, without changing what they show."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml
from dualexam.media.images import Pixels
from dualexam.vision.comparison import remapped


class RealDrift(Frozen):
    """The drift of one real clip, from its first frame to a later one."""

    flow: tuple[tuple[tuple[float, float], ...], ...]
    """A coarse grid of how far each part has moved beyond what one homography explains, in thousandths of the width."""
    colours: tuple[tuple[float, float, float, float], ...]
    """The matrix that turns the first frame's RGB, and a 1, into the later one's."""


@cache
def real_drifts() -> dict[str, RealDrift]:
    """Return the drifts that were measured on real clips, by the name of the clip."""
    document = read_yaml(Path(__file__).with_name("real_drift.yaml"))
    return {name: document.parse(RealDrift, each, name) for name, each in document.data.items()}


@dataclass(frozen=True)
class Drift:
    """A drift of a frame's geometry and colours. Each amount does nothing at its default."""

    wobble: float = 0.0
    """The largest smooth displacement, as a share of the width."""
    phases: tuple[float, ...] = (0, 0, 0, 0)
    saturation: float = 1.0
    contrast: float = 1.0
    vividness: float = 1.0
    """The saturation of strongly coloured objects alone."""
    real: str | None = None
    """The name of a real clip whose drift is applied to the frame."""

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Draw one kind of drift, or none."""
        kind, share = rng.integers(6), rng.uniform(0.4, 1)
        if kind == 0:
            return cls(wobble=share * 3 / 832, phases=tuple(rng.uniform(0, 2 * np.pi, 4)))
        if kind == 1:
            return cls(saturation=1 + 0.8 * share, contrast=1 + 0.35 * share)
        if kind == 2:
            return cls(vividness=1 - 0.4 * share)
        return cls(real=str(rng.choice(list(real_drifts())))) if kind == 3 else cls()

    def __str__(self) -> str:
        if self.real:
            return f"the drift of {self.real}"
        amounts = {"wobble": self.wobble, "saturation": self.saturation - 1, "vividness": self.vividness - 1}
        return ", ".join(f"{name} {amount:+.1%}" for name, amount in amounts.items() if amount) or "no drift"

    def apply(self, pixels: Pixels, share: float = 1.0) -> Pixels:
        """Return the frame with this `share` of the drift."""
        if self == Drift():
            return pixels
        picture = self._moved(pixels, share).astype(np.float32)
        if self.real:
            picture += float(share) * (cv2.transform(picture, np.array(real_drifts()[self.real].colours)) - picture)
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        gain: Pixels | float = float(1 + share * (self.saturation - 1))
        if self.vividness != 1:
            strength = cv2.cvtColor(picture, cv2.COLOR_RGB2HSV)[..., 1]
            gain = cv2.merge([1 + float(share) * (self.vividness - 1) * np.clip((strength - 0.45) / 0.15, 0, 1)] * 3)
        picture = (grey + (picture - grey) * gain - 128) * float(1 + share * (self.contrast - 1)) + 128
        return np.asarray(np.clip(picture, 0, 255).astype(np.uint8))

    def _moved(self, pixels: Pixels, share: float) -> Pixels:
        height, width = pixels.shape[:2]
        if self.real:
            flow = np.array(real_drifts()[self.real].flow) / 1000
        elif self.wobble:
            (y, x), (a, b, c, d) = np.mgrid[0:1:24j, 0:1:40j], self.phases
            flow = self.wobble * np.dstack(
                [np.sin(11 * y + a) * np.cos(5 * x + b), np.sin(17 * x + c) * np.cos(4 * y + d)]
            )
        else:
            return pixels
        moves = (-share * width * flow).astype(np.float32)
        return remapped(pixels, cv2.resize(moves, (width, height), interpolation=cv2.INTER_CUBIC))
