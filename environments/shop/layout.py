"""The positions of the controls at 1280 × 720. The page, the pointer and the probes all use them.

Every fact lies within the central 72% of the frame, so that it stays in view after a shift of 14%.
"""

from dualexam.core.probes import Box

from .types import FILTERS, LINES, PER_CLICK

SCROLL_DISTANCE = 720
"""The distance that the page scrolls from top to bottom, in pixels."""

BOXES: dict[str, Box] = {
    "search": (188, 106, 436, 60),
    "query": (195, 112, 340, 48),
    "sorter": (632, 106, 296, 60),
    "sort": (687, 112, 210, 48),
    "basket": (936, 106, 156, 60),
    "cart_count": (1021, 112, 64, 48),
    "filter_panel": (188, 176, 204, 440),
    "filters_on": (324, 184, 56, 48),
    **{f"filters.{name}": (204, 244 + 46 * row, 30, 30) for row, name in enumerate(FILTERS)},
    "price": (202, 454, 176, 60),
    "max_price": (238, 460, 98, 48),
    "resets": (204, 552, 30, 30),
    "heading": (500, 174, 330, 48),
    "results": (404, 228, 420, 388),
    "cart_panel": (836, 176, 256, 440),
    **{
        f"cart.{line}.{part}": (left, top + 96 * row, width, height)
        for row, line in enumerate(LINES)
        for part, (left, top, width, height) in {
            "colour": (848, 230, 76, 76),
            "name": (934, 228, 150, 26),
            "remove": (934, 264, 36, 36),
            "quantity": (975, 258, 64, 48),
            "add": (1044, 264, 36, 36),
        }.items()
    },
    **{f"per_click.{items}": (848 + 80 * column, 558, 72, 44) for column, items in enumerate(PER_CLICK)},
}
"""The box of each part of the page. A box that shows a fact is named by the fact's path."""
