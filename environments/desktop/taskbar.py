"""The bar at the foot of the screen. JWM offers no accessibility tree, so this is its layout, from `system.yaml`."""

from collections.abc import Sequence
from typing import NamedTuple

from dualexam.core import Element
from dualexam.core.probes import Box

TOP, _HEIGHT = 688, 32
LAUNCHERS: dict[str, Box] = {
    name: (left, TOP, width, _HEIGHT)
    for name, left, width in [
        ("Files", 1, 58), ("Sheets", 59, 73), ("Text", 132, 56), ("Images", 188, 77), ("PDF", 265, 56),
    ]
}  # fmt: skip
_LEFT, _RIGHT, _WIDEST = 339, 1279, 170


class Window(NamedTuple):
    title: str
    is_active: bool


def button(index: int, count: int) -> Box:
    width = min(_WIDEST, (_RIGHT - _LEFT) // count)
    return _LEFT + index * width, TOP, width, _HEIGHT


def elements(windows: Sequence[Window]) -> list[Element]:
    launchers = [Element(role="launcher", name=name, box=box, depth=1) for name, box in LAUNCHERS.items()]
    buttons = [
        Element(role="window button", name=title, states=("active",) * is_active, box=button(at, len(windows)), depth=1)
        for at, (title, is_active) in enumerate(windows)
    ]
    return [Element(role="task bar"), *launchers, *buttons]
