"""The probes that read the page's facts from a frame."""

from dualexam.core import Colour, Image, Swatch, View, Writing, Zones
from dualexam.core.probes import Box, Polygon, Probe, corners

from .layout import BOXES
from .types import FILTERS, LINES, PER_CLICK

TEXTS = ("query", "heading", "sort")
NUMBERS = ("max_price", "filters_on", "cart_count", *(f"cart.{line}.quantity" for line in LINES))
TICKS = ("resets", *(f"filters.{name}" for name in FILTERS))
PICTURES = tuple(f"cart.{line}.colour" for line in LINES)

_FILLED = Colour(hue=0, spread=180, saturation=(0.35, 1.0))
"""Any strong colour, because a generator need not match the shop's own."""
_HUES = {"red": (0, 22), "yellow": (46, 22), "green": (135, 40), "blue": (212, 28), "purple": (282, 30)}
_PAINTS = {name: Colour(hue=hue, spread=spread, saturation=(0.35, 1.0)) for name, (hue, spread) in _HUES.items()}
_CHOICES = {items: BOXES[f"per_click.{items}"] for items in PER_CLICK}


def _inside(box: Box, margin: int) -> Polygon:
    left, top, width, height = box
    return corners((left + margin, top + margin, width - 2 * margin, height - 2 * margin))


_PROBES: tuple[Probe, ...] = (
    *(Writing(path=path, region=BOXES[path]) for path in TEXTS),
    *(Writing(path=path, region=BOXES[path], form="number") for path in NUMBERS),
    *(
        Swatch(path=path, region=_inside(BOXES[path], 4), colours={"on": _FILLED}, share=0.25, otherwise="off")
        for path in TICKS
    ),
    *(
        Swatch(path=path, region=_inside(BOXES[path], 8), colours=_PAINTS, share=0.12, otherwise="none")
        for path in PICTURES
    ),
    Zones(
        path="per_click",
        colour=_FILLED,
        area=2700,
        zones={items: corners(box) for items, box in _CHOICES.items()},
        elsewhere=None,
    ),
)
_MOVING = (*(BOXES[name] for name in (*TEXTS, *NUMBERS, *TICKS, *PICTURES, "results")), *_CHOICES.values())


def view_of(first_frame: Image, is_away: bool) -> View:
    """Return the probes of a step.

    A generator cannot know the bottom of the page, so the only thing that is read there is that the top is out of view.
    """
    probes = () if is_away else _PROBES
    free = (BOXES["results"],)
    return View(scenery=first_frame, moving=_MOVING, probes=probes, viewpoint="view", may_leave=is_away, free=free)
