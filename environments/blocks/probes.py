"""The probes that read the cells, the hotbar, the hand and the gravity switch."""

from functools import cache

from dualexam.core import Colour, Swatch, Zones
from dualexam.core.probes import corners

from .._shared.scenes import PAINTS
from .rendering import HAND_PIXEL, HERE, SLOT_PIXELS, SWITCH_PIXELS, front_face
from .types import BLOCKS, CELLS, EMPTY


@cache
def make_probes() -> tuple[Swatch | Zones, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    colours: dict[str, Colour] = {block: PAINTS[block].colour for block in BLOCKS}
    cells = (
        Swatch(
            path=f"cells.{cell}",
            region=HERE.zone(front_face(cell), (0.24, 0, 0.24)),
            colours=colours,
            share=0.5,
            otherwise=EMPTY,
        )
        for cell in CELLS
    )
    slots = {block: corners((x - 29, y - 42, 58, 84)) for block, (x, y) in SLOT_PIXELS.items()}
    sides = {side: corners((x - 33, y - 26, 66, 46)) for side, (x, y) in SWITCH_PIXELS.items()}
    return (
        *cells,
        Zones(path="slot", colour=PAINTS["cyan"].colour, area=1200, zones=slots),
        Swatch(
            path="hand", region=corners((HAND_PIXEL[0] - 50, HAND_PIXEL[1] - 28, 110, 72)), colours=colours, share=0.25
        ),
        Zones(path="gravity", colour=PAINTS["red"].colour, area=1400, zones=sides, elsewhere=None),
    )
