"""What a hand can do to a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from dualexam.core.words import JsonObject


@dataclass(frozen=True)
class Click:
    """With the left button, in pixels of the frame."""

    x: int
    y: int


@dataclass(frozen=True)
class Press:
    key: str
    """A character, or a name such as `Enter`, as a browser's key events give it."""


Input = Click | Press


def typing(text: str) -> tuple[Press, ...]:
    return tuple(map(Press, text))


def as_controls(inputs: Sequence[Input]) -> JsonObject:
    """For at most one click, and the keys that follow it."""
    controls: JsonObject = {}
    if click := next((each for each in inputs if isinstance(each, Click)), None):
        controls["pointer"] = {"x": click.x, "y": click.y, "button": "left"}
    if keys := [each.key for each in inputs if isinstance(each, Press)]:
        controls["keys"] = [*keys]
    return controls
