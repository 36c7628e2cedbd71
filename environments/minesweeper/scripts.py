"""Seeded scripts for world models. Every step changes the board, and none touches a mine."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from dualexam.core import Action

from .board import Board
from .types import Flag, Reveal, Unflag

Kind = Literal["flag", "unflag", "number", "opening"]
_LARGEST_OPENING = 16
"""A prompt lists every cell that a reveal uncovers, and has to stay readable."""


def pick(cells: Sequence[str], rng: np.random.Generator) -> str:
    return cells[int(rng.integers(len(cells)))]


def plan(steps: int, pattern: Sequence[Kind], rng: np.random.Generator) -> list[Kind]:
    """The pattern once in order, so that each kind occurs and is possible; then shuffled rounds of it."""
    kinds = list(pattern)
    while len(kinds) < steps:
        kinds += [pattern[index] for index in rng.permutation(len(pattern))]
    return kinds[:steps]


def follow(board: Board, kinds: Sequence[Kind], rng: np.random.Generator) -> Iterator[Action]:
    """A step whose kind is not possible on the board reveals a number, or else puts a flag."""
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
