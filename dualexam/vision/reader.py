"""Reads a frame with a view's probes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic import Field, JsonValue

from ..core import Frozen, Image, View
from ..core.probes import AWAY, HERE, Box, Count, Glyphs, Level, Offset, Period, Swatch, Writing, Zones
from ..core.shots import Shot

if TYPE_CHECKING:
    from .align import Aligned, Scenery
    from .colours import Painted


class FrameInView(Frozen):
    frame: Image
    view: View
    shot: Shot | None = Field(default=None, exclude_if=lambda shot: shot is None)
    """The step's clip, if it has one and a probe is timed."""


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
    version = "probes/4"
    reading = FrameReading

    def read(self, evidence: FrameInView) -> FrameReading:
        from ..media.images import decode
        from .align import FAR

        view = evidence.view
        aligned = scenery_of(view.scenery, view.moving).align(decode(evidence.frame))
        if aligned is None:
            if view.viewpoint and view.may_leave:
                return FrameReading(facts={view.viewpoint: AWAY})
            return FrameReading(lost=True)
        facts = {path: value for path, value in _facts(evidence, aligned) if value is not None}
        if view.viewpoint:
            facts[view.viewpoint] = AWAY if aligned.drift > FAR else HERE
        return FrameReading(facts=facts, drift=round(aligned.drift, 4), warp=tuple(round(n, 4) for n in aligned.warp))


def _facts(evidence: FrameInView, aligned: "Aligned") -> Iterator[tuple[str, JsonValue]]:
    from . import objects
    from .colours import Painted
    from .glyphs import read_glyphs

    painted = Painted(aligned.pixels)
    for probe in evidence.view.probes:
        match probe:
            case Glyphs():
                yield from read_glyphs(probe, aligned).items()
            case Zones():
                yield probe.path, objects.read_zones(probe, aligned, painted, _painted(evidence.view.scenery))
            case Offset():
                yield probe.path, objects.read_offset(probe, aligned, painted)
            case Swatch():
                yield probe.path, objects.read_swatch(probe, aligned, painted)
            case Count():
                yield probe.path, objects.read_count(probe, aligned, painted)
            case Level():
                yield probe.path, objects.read_level(probe, aligned, painted)
            case Writing():
                from .writing import read_writing

                yield probe.path, read_writing(probe, aligned)
            case Period() if evidence.shot:
                from .motion import read_period

                yield probe.path, read_period(probe, evidence.shot, aligned)


@lru_cache(maxsize=32)
def scenery_of(image: Image, moving: tuple[Box, ...]) -> "Scenery":
    from ..media.images import decode
    from .align import Scenery

    return Scenery(decode(image), moving)


@lru_cache(maxsize=16)
def _painted(image: Image) -> "Painted":
    from ..media.images import decode
    from .colours import Painted

    return Painted(decode(image))
