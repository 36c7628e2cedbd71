"""Where the controls lie at 1280 × 720. The page, the pointer and the probes all take their places from here.

Every fact lies within the central 72% of the frame, so that a shift of 14% keeps it in view.
"""

from dualexam.core.probes import Box

from .types import FILTERS, LINES, PER_CLICK

SCROLL = 720
"""From the top of the page to its bottom."""

BOXES: dict[str, Box] = {
    "search": (188, 108, 432, 56),
    "query": (196, 114, 330, 44),
    "sorter": (632, 108, 296, 56),
    "sort": (690, 114, 204, 44),
    "basket": (940, 108, 152, 56),
    "cart_count": (1028, 114, 56, 44),
    "filter_panel": (188, 176, 204, 440),
    "filters_on": (328, 186, 52, 44),
    **{f"filters.{name}": (204, 244 + 46 * row, 30, 30) for row, name in enumerate(FILTERS)},
    "price": (202, 456, 176, 56),
    "max_price": (238, 462, 84, 44),
    "resets": (204, 552, 30, 30),
    "heading": (514, 178, 310, 44),
    "results": (404, 228, 420, 388),
    "cart_panel": (836, 176, 256, 440),
    **{
        f"cart.{line}.{part}": (left, top + 96 * row, width, height)
        for row, line in enumerate(LINES)
        for part, (left, top, width, height) in {
            "colour": (848, 230, 76, 76),
            "name": (934, 228, 150, 28),
            "remove": (934, 262, 38, 38),
            "quantity": (978, 259, 58, 44),
            "add": (1042, 262, 38, 38),
        }.items()
    },
    **{f"per_click.{items}": (848 + 80 * column, 558, 72, 44) for column, items in enumerate(PER_CLICK)},
}
"""A box that shows a fact is named by the fact's path."""
