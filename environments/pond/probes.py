"""The probes that count each population."""

from functools import cache

from dualexam.core import Count

from .._shared.scenes import PAINTS
from .rendering import BANK_Y, COLOURS, HERE, POND_Y

_SIZES = {"fish": 0.019, "ducklings": 0.021, "lilies": 0.021, "dragonflies": 0.024, "frogs": 0.021, "bank frogs": 0.021}
"""The area of one plant or animal as the camera sees it, in square metres."""


@cache
def make_probes() -> tuple[Count, ...]:
    """Return the probes that read the facts from the main viewpoint."""
    water, bank = HERE.zone((0, POND_Y, 0.05), (1.42, 0.76, 0.05)), HERE.zone((0, BANK_Y, 0.08), (1.15, 0.19, 0.02))
    return tuple(
        Count(
            path=f"counts.{name}",
            colour=PAINTS[paint].colour,
            region=bank if name == "bank frogs" else water,
            area=HERE.area((0, BANK_Y if name == "bank frogs" else 0, 0), _SIZES[name]),
        )
        for name, paint in COLOURS.items()
    )
