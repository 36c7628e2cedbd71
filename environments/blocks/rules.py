"""The rules of the building game."""

from collections.abc import Iterator
from itertools import takewhile

from dualexam.core import Action

from .types import BLOCKS, CELLS, EMPTY, Place, Remove, Select, State, ToggleGravity


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    yield ToggleGravity()
    yield from (Select(slot=slot) for slot in range(1, len(BLOCKS) + 1))
    for cell in CELLS:
        yield from (Place(cell=cell), Remove(cell=cell))


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    state = state.model_copy(update={"path": []})
    match action:
        case Select(slot=slot):
            return state.model_copy(update={"slot": BLOCKS[slot - 1], "hand": BLOCKS[slot - 1]})
        case Place(cell=cell):
            if state.cells[cell] != EMPTY:
                return f"{cell} has a block."
            path = fall_path(state, cell) if state.gravity == "on" else [cell]
            return filled(state, path[-1], state.hand).model_copy(update={"aim": cell, "path": path})
        case Remove(cell=cell):
            emptied = filled(state, cell, EMPTY).model_copy(update={"aim": cell})
            return f"{cell} is empty." if state.cells[cell] == EMPTY else emptied
    return toggled(state)


def toggled(state: State) -> State:
    """Return the state with gravity switched the other way."""
    return state.model_copy(update={"gravity": "off" if state.gravity == "on" else "on"})


def filled(state: State, cell: str, content: str) -> State:
    """Return the state with one cell set to a colour, or to `empty`."""
    return state.model_copy(update={"cells": state.cells | {cell: content}})


def fall_path(state: State, cell: str) -> list[str]:
    """Return the empty cells from this one down to the ground or to a block."""
    downwards = (f"{cell[0]}{row}" for row in range(int(cell[1]), 0, -1))
    return list(takewhile(lambda each: state.cells[each] == EMPTY, downwards))
