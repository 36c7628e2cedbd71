"""Reads a frame with a view's probes."""

from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic import JsonValue

from ..core import Frozen, Image, View
from ..core.probes import Box

if TYPE_CHECKING:
    from .align import Scenery


class FrameInView(Frozen):
    frame: Image
    view: View


class FrameReading(Frozen):
    lost: bool = False
    """The scene was not found in the frame."""
    facts: dict[str, JsonValue] = {}
    """By path. A fact that could not be read is absent."""
    drift: float | None = None
    warp: tuple[float, ...] = ()
    """As `Aligned` has it."""

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the true frame lies in the one that was read, as shares of their widths and heights."""
        a, b, c, d, e, f, g, h, i = self.warp if len(self.warp) == 9 else (1, 0, 0, 0, 1, 0, 0, 0, 1)
        depth = g * x + h * y + i or 1.0
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth


class ProbeReader:
    version = "probes/2"
    reading = FrameReading

    def read(self, evidence: FrameInView) -> FrameReading:
        from ..media.images import decode
        from .glyphs import read_glyphs

        aligned = _scenery(evidence.view.scenery, evidence.view.moving).align(decode(evidence.frame))
        if aligned is None:
            return FrameReading(lost=True)
        read = {path: value for probe in evidence.view.probes for path, value in read_glyphs(probe, aligned).items()}
        facts: dict[str, JsonValue] = {path: value for path, value in read.items() if value is not None}
        return FrameReading(facts=facts, drift=round(aligned.drift, 4), warp=tuple(round(n, 4) for n in aligned.warp))


@lru_cache(maxsize=32)
def _scenery(image: Image, moving: tuple[Box, ...]) -> "Scenery":
    from ..media.images import decode
    from .align import Scenery

    return Scenery(decode(image), moving)
