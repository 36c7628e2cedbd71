"""The layout of the task bar at the bottom of the screen.

JWM has no accessibility tree, so these positions are taken from its settings in `system.yaml`.
"""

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
_LEFT, _RIGHT, _MAX_BUTTON_WIDTH = 339, 1279, 170


class TaskbarWindow(NamedTuple):
    """An open window, as the task bar shows it."""

    title: str
    is_active: bool


def button(index: int, count: int) -> Box:
    """Return the box of a window's button, when `count` windows are open."""
    width = min(_MAX_BUTTON_WIDTH, (_RIGHT - _LEFT) // count)
    return _LEFT + index * width, TOP, width, _HEIGHT


def elements(windows: Sequence[TaskbarWindow]) -> list[Element]:
    """Return the task bar as elements of an accessibility tree."""
    launchers = [Element(role="launcher", name=name, box=box, depth=1) for name, box in LAUNCHERS.items()]
    buttons = [
        Element(
            role="window button",
            name=title,
            states=("active",) if is_active else (),
            box=button(at, len(windows)),
            depth=1,
        )
        for at, (title, is_active) in enumerate(windows)
    ]
    return [Element(role="task bar"), *launchers, *buttons]
