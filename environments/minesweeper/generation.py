"""Generates boards that can be cleared without a guess."""

import numpy as np

from .rules import Board, neighbours
from .solver import needs_no_guess
from .types import Initial

_MAX_TRIES = 5000


def generate_board(initial: Initial, rng: np.random.Generator) -> Board:
    """Return a random board, or raise `ValueError` if none fits the settings.

    An opened board can be cleared without a guess, and at least half of its safe cells are still covered.
    """

    cells = list(neighbours(initial.width, initial.height))
    for _ in range(_MAX_TRIES):
        mines = initial.layout or [cells[index] for index in rng.choice(len(cells), initial.mines, replace=False)]
        board = Board(initial.width, initial.height, mines)
        blanks = [cell for cell in cells if board.under(cell) == "0"]
        if initial.opened and blanks:
            board.reveal(blanks[rng.integers(len(blanks))])
        if initial.layout or not initial.opened:
            return board
        if blanks and 2 * len(list(board.hidden_safe())) >= len(cells) - initial.mines and needs_no_guess(board):
            return board
    raise ValueError(f"no board with these settings could be solved without guessing, in {_MAX_TRIES} tries")
