"""Probes as data: where to look in a frame, and how. They never hold the true value."""

from typing import Literal

from .parts import Image
from .words import Frozen

Box = tuple[int, int, int, int]
"""Left, top, width and height, in pixels of the true frame."""


class Glyphs(Frozen):
    """Which of these glyphs does each region show?"""

    kind: Literal["glyphs"] = "glyphs"
    templates: dict[str, Image]
    """By label: `styles` pictures of a region, side by side, for the ways that a glyph may fairly be drawn."""
    styles: int = 1
    regions: dict[str, Box]
    """By the path that the reading fills in `state`, such as `cells.C4`."""


class View(Frozen):
    """What it takes to read one step's frame with no environment at hand."""

    scenery: Image
    """A true frame from this viewpoint. Only its static part is used, to align and to correct colours."""
    moving: tuple[Box, ...]
    """The regions of `scenery` that are not static."""
    probes: tuple[Glyphs, ...]

    @property
    def paths(self) -> list[str]:
        return [path for probe in self.probes for path in probe.regions]

    def places(self, path: str, *values: object) -> list[Box]:
        """Where to look to tell these values of a fact apart."""
        return [probe.regions[path] for probe in self.probes if path in probe.regions]
