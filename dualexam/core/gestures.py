"""The actions that every screen shares. Coordinates are pixels of the screenshot, from its top left corner.

The docstrings of these actions are shown to models as the descriptions of their tools.
"""

import math
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from .actions import Action
from .errors import unknown

Modifier = Literal["ctrl", "alt", "shift"]
NOTCH = 100
"""About how many pixels one notch of the wheel scrolls."""
KEYS = (
    *("Enter", "Tab", "Space", "Backspace", "Delete", "Escape", "Insert", "Home", "End", "PageUp", "PageDown"),
    *("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", *(f"F{number}" for number in range(1, 13))),
)
"""The keys that have a name. Any other key is written as its character."""
_KEY_NAMES = {key.lower(): key for key in KEYS} | {
    **{key.removeprefix("Arrow").lower(): key for key in KEYS if key.startswith("Arrow")},
    "return": "Enter",
    "esc": "Escape",
    "del": "Delete",
    "pgup": "PageUp",
    "pgdn": "PageDown",
    " ": "Space",
    "plus": "+",
    "minus": "-",
}
_MODIFIER_NAMES = {name: name for name in get_args(Modifier)} | {"control": "ctrl"}


def _round_float(number: object) -> object:
    """Round a float, since models often write coordinates with decimals."""
    return round(number) if isinstance(number, float) and math.isfinite(number) else number


def _canonical(keys: str) -> str:
    """Return the standard spelling of a chord. Models write the same one as `Control+S`, `ctrl+s` or `CTRL + S`."""
    head, key = (keys[:-2], "+") if keys.endswith("++") or keys == "+" else keys.rpartition("+")[::2]
    held = {name.strip().lower() for name in head.split("+") if head}
    if invalid := held - _MODIFIER_NAMES.keys():
        raise ValueError(unknown("modifier", min(invalid), get_args(Modifier)))
    key = key.strip() or key
    key = _KEY_NAMES.get(key.lower().replace("_", ""), key.lower() if held and key.isascii() else key)
    if key not in KEYS and not (len(key) == 1 and key.isascii() and key.isprintable()):
        raise ValueError(unknown("key", key, KEYS))
    modifiers = {_MODIFIER_NAMES[name] for name in held}
    return "+".join([*(name for name in get_args(Modifier) if name in modifiers), key])


def _typable(text: str) -> str:
    """Return the text with plain newlines. Raises `ValueError` if it has a character that no key types."""
    text = text.replace("\r\n", "\n")
    if invalid := [each for each in text if not each.isprintable() and each not in "\n\t"]:
        raise ValueError(f"no key types {invalid[0]!r}")
    return text


Coordinate = Annotated[int, Field(ge=0, le=100_000), BeforeValidator(_round_float)]


# The base of the actions that point at the screen.
class Pointing(Action):
    x: Coordinate
    y: Coordinate

    @property
    def points(self) -> dict[tuple[str, str], tuple[int, int]]:
        """The action's points, each keyed by the names of its two arguments."""
        return {("x", "y"): (self.x, self.y)}


class Click(Pointing):
    """Click a point, or on a touch screen tap it."""

    button: Literal["left", "right"] = "left"
    times: int = Field(default=1, ge=1, le=3, description="2 for a double click.")
    holding: Modifier | None = Field(default=None, description="A key to hold meanwhile.")


class LongPress(Pointing):
    """Touch a point and hold it."""


class Hover(Pointing):
    """Move the pointer to a point."""


class Drag(Pointing):
    """Press at one point, move to another and let go. On a touch screen, a swipe."""

    to_x: Coordinate
    to_y: Coordinate

    @property
    def points(self) -> dict[tuple[str, str], tuple[int, int]]:
        return super().points | {("to_x", "to_y"): (self.to_x, self.to_y)}


class Scroll(Pointing):
    """Turn the wheel with the pointer at a point."""

    direction: Literal["up", "down", "left", "right"]
    notches: int = Field(default=5, ge=1, le=50, description=f"Each is about {NOTCH} pixels.")


class Type(Action):
    """Type text into whatever has the focus. A newline presses Enter, and a tab presses Tab."""

    text: Annotated[str, Field(min_length=1, max_length=2000), AfterValidator(_typable)]


class Press(Action):
    """Press a key or a chord, such as Enter, ArrowDown, F2 or ctrl+s."""

    keys: Annotated[str, Field(min_length=1, max_length=40, examples=["ctrl+s"]), AfterValidator(_canonical)]
    times: int = Field(default=1, ge=1, le=50)

    @property
    def chord(self) -> tuple[tuple[str, ...], str]:
        """The modifiers and the key. The key is one of `KEYS`, or a character."""
        modifiers, key = self.keys[:-1].split("+")[:-1], self.keys[:-1].rpartition("+")[2] + self.keys[-1]
        return tuple(modifiers), key


class Back(Action):
    """Go back to the page or screen before."""


class GoTo(Action):
    """Open an address in the browser."""

    url: str = Field(min_length=1, max_length=2000)


class Wait(Action):
    """Do nothing for one turn."""


COMPUTER: tuple[type[Action], ...] = (Click, Hover, Drag, Scroll, Type, Press, Wait)
BROWSER: tuple[type[Action], ...] = (*COMPUTER, Back, GoTo)
PHONE: tuple[type[Action], ...] = (Click, LongPress, Drag, Type, Press, Back, Wait)
