"""What a player can do with the blocks."""

from collections.abc import Iterator
from itertools import takewhile

from dualexam.core import Action

from .types import BLOCKS, CELLS, EMPTY, Place, Remove, Select, State, ToggleGravity


def options() -> Iterator[Action]:
    yield ToggleGravity()
    yield from (Select(slot=slot) for slot in range(1, len(BLOCKS) + 1))
    for cell in CELLS:
        yield from (Place(cell=cell), Remove(cell=cell))


def after(state: State, action: Action) -> State | str:
    state = state.model_copy(update={"path": []})
    match action:
        case Select(slot=slot):
            return state.model_copy(update={"slot": BLOCKS[slot - 1], "hand": BLOCKS[slot - 1]})
        case Place(cell=cell):
            if state.cells[cell] != EMPTY:
                return f"{cell} has a block."
            path = drop(state, cell) if state.gravity == "on" else [cell]
            return filled(state, path[-1], state.hand).model_copy(update={"aim": cell, "path": path})
        case Remove(cell=cell):
            emptied = filled(state, cell, EMPTY).model_copy(update={"aim": cell})
            return f"{cell} is empty." if state.cells[cell] == EMPTY else emptied
    return toggled(state)


def toggled(state: State) -> State:
    return state.model_copy(update={"gravity": "off" if state.gravity == "on" else "on"})


def filled(state: State, cell: str, content: str) -> State:
    return state.model_copy(update={"cells": state.cells | {cell: content}})


def drop(state: State, cell: str) -> list[str]:
    """The empty cells from this one down to the ground, or to a block."""
    downwards = (f"{cell[0]}{row}" for row in range(int(cell[1]), 0, -1))
    return list(takewhile(lambda each: state.cells[each] == EMPTY, downwards))
