"""Seeded scripts for world models. Every step changes the board, and none touches a mine."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from dualexam.core import Action

from .rules import Board
from .types import Flag, Reveal, Unflag

StepKind = Literal["flag", "unflag", "number", "opening"]
_LARGEST_OPENING = 16
"""The most cells that one reveal may uncover. The prompt lists them all, and must stay readable."""


def pick(cells: Sequence[str], rng: np.random.Generator) -> str:
    """Return one of the cells, chosen at random."""
    return cells[int(rng.integers(len(cells)))]


def plan(steps: int, pattern: Sequence[StepKind], rng: np.random.Generator) -> list[StepKind]:
    """Return the kind of each step.

    The pattern comes first in order, so that each kind occurs and is possible. Shuffled copies of it follow.
    """
    kinds = list(pattern)
    while len(kinds) < steps:
        kinds += [pattern[index] for index in rng.permutation(len(pattern))]
    return kinds[:steps]


def follow(board: Board, kinds: Sequence[StepKind], rng: np.random.Generator) -> Iterator[Action]:
    """Yield an action of each kind. If a kind is not possible on the board, reveal a number or else put a flag."""
    for kind in kinds:
        hidden, flagged = board.showing("hidden"), board.showing("flag")
        numbers = [cell for cell in hidden if board.under(cell) not in ("0", "mine")]
        blanks = [cell for cell in hidden if kind == "opening" and 1 < len(board.opening(cell)) <= _LARGEST_OPENING]
        if kind == "unflag" and flagged:
            yield Unflag(cell=pick(flagged, rng))
        elif kind != "flag" and (blanks or numbers):
            yield Reveal(cell=pick(blanks or numbers, rng))
        elif hidden:
            yield Flag(cell=pick(hidden, rng))
