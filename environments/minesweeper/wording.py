"""The actions and facts in words, for the prompts of generators, judges and errands."""

from itertools import groupby
from typing import cast

from pydantic import JsonValue

from dualexam.core import Action

from .rules import Board, Face
from .types import Flag, Reveal, Toggle, Unflag, cell_of

_COLOURS = dict(zip("12345678", ["blue", "green", "red", "navy", "maroon", "teal", "black", "grey"], strict=True))


def describe_action(action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    cell = cell_of(action)
    place = f"cell {cell} (column {cell[0]}, row {cell[1:]})"
    if isinstance(action, Toggle):
        return f"Right-click {place}. If it has no flag it gets a red one, and if it has one it loses it."
    if isinstance(action, Flag):
        return f"Right-click {place} to put a red flag on it."
    if isinstance(action, Unflag):
        return f"Right-click {place} to take its flag off, leaving it covered."
    return f"Left-click {place} to uncover it."


def describe_uncovered(board: Board, action: Action) -> str:
    """Describe the cells that an action will uncover, which a generator cannot know."""
    if not isinstance(action, Reveal) or not (opened := board.opening(action.cell)):
        return ""
    if list(opened) == [action.cell]:
        return f"It shows {_in_words(opened[action.cell])}."
    by_face = groupby(sorted(opened, key=opened.__getitem__), key=opened.__getitem__)
    listed = "; ".join(f"{_in_words(face)} at {', '.join(cells)}" for face, cells in by_face)
    return f"That uncovers {len(opened)} cells: {listed}."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    shown = {"hidden": "is covered, with no flag", "flag": "has a flag"}.get(str(value))
    return f"cell {path.removeprefix('cells.')} {shown or f'shows {_in_words(cast(Face, value))}'}"


def _in_words(face: Face) -> str:
    return {"0": "a flat blank", "mine": "a black mine on red"}.get(face, f"the number {face} in {_COLOURS.get(face)}")
