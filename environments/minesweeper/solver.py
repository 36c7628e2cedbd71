"""Deduction from what a player sees: the faces and the number of mines, but never the mines themselves."""

from collections.abc import Mapping
from itertools import permutations

from .rules import Board, Face


def deduce(faces: Mapping[str, Face], around: Mapping[str, tuple[str, ...]], total: int) -> tuple[set[str], set[str]]:
    """Return the covered cells that are certainly safe, and those that are certainly mines. Flags are not trusted.

    It reasons from one number, from two numbers together, and from the total count of mines. That is what people do
    without trial and error.
    """
    covered = frozenset(cell for cell, face in faces.items() if face in ("hidden", "flag"))
    clues = {(covered.intersection(around[cell]), int(face)) for cell, face in faces.items() if face.isdigit()}
    clues.add((covered, total))
    safe: set[str] = set()
    mines: set[str] = set()
    while True:
        known = len(safe) + len(mines)
        clues = {(cells - safe - mines, count - len(cells & mines)) for cells, count in clues}
        clues = {(cells, count) for cells, count in clues if cells}
        for cells, count in clues:
            if count == 0:
                safe |= cells
            elif count == len(cells):
                mines |= cells
        for (cells, count), (others, other_count) in permutations(clues, 2):
            if count - other_count == len(cells - others):
                mines |= cells - others
                safe |= others - cells
        if len(safe) + len(mines) == known:
            return safe, mines


def needs_no_guess(board: Board) -> bool:
    """Return whether deduction alone clears the board from its current position. The board is not changed."""
    faces = dict(board.faces)
    try:
        while safe := deduce(board.faces, board.around, len(board.mines))[0]:
            for cell in safe:
                board.faces[cell] = "hidden" if board.faces[cell] == "flag" else board.faces[cell]
                board.reveal(cell)
        return not any(board.hidden_safe())
    finally:
        board.faces = faces
