"""Generates levels by a breadth-first search that pulls the crates away from their pads."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from .rules import STEPS, STRIDE, Push, Puzzle, shortest_walks

_MAX_POSITIONS = 6000
_MAX_TRIES = 400
_Position = tuple[tuple[int, ...], int]
"""A node of the search: the squares of the crates, and a bit mask of the squares that the porter can reach."""


@lru_cache(maxsize=64)
def generate_level(
    seed: int, size: tuple[int, int], colours: tuple[str, ...], pushes: int
) -> tuple[Puzzle, tuple[Push, ...]]:
    """Return a puzzle and its shortest solution, which has exactly `pushes` pushes.

    Greedy play does not solve the puzzle. Raise `ValueError` if no such puzzle is found.
    """
    rng = np.random.default_rng(seed)
    for _ in range(_MAX_TRIES):
        solved = _solved_puzzle(rng, size, colours)
        for puzzle, solution in _search_backwards(solved, pushes):
            if (
                not any(map(puzzle.is_on_pad, range(len(colours))))
                and any(puzzle.pushes([puzzle.vase]))
                and _defeats_greedy_play(puzzle)
            ):
                return puzzle, solution
    raise ValueError(f"no room with these settings takes {pushes} pushes, in {_MAX_TRIES} tries")


def greedy_push(puzzle: Puzzle) -> Push | None:
    """Return a push that brings a crate nearer to a pad of its colour, or None if there is none."""

    def distance(square: int, colour: str) -> int:
        pads = (pad for pad, pad_colour in zip(puzzle.pads, puzzle.colours, strict=True) if pad_colour == colour)
        away = (abs(pad // STRIDE - square // STRIDE) + abs(pad % STRIDE - square % STRIDE) for pad in pads)
        return min(away)

    colour_at = dict(zip(puzzle.crates, puzzle.colours, strict=True))
    nearer = (
        (at, step)
        for at, step in puzzle.pushes(puzzle.crates)
        if distance(at + step, colour_at[at]) < distance(at, colour_at[at])
    )
    return next(nearer, None)


def _defeats_greedy_play(puzzle: Puzzle) -> bool:
    """Return whether greedy pushes fail to solve the puzzle."""
    while push := greedy_push(puzzle):
        puzzle = replace(puzzle, porter=push[0] - push[1]).after_step(push[1])
    return not all(map(puzzle.is_on_pad, range(len(puzzle.crates))))


def _solved_puzzle(rng: np.random.Generator, size: tuple[int, int], colours: tuple[str, ...]) -> Puzzle:
    """Return a random connected room in which every crate is on its pad."""
    squares = [row * STRIDE + column for row in range(1, size[1] + 1) for column in range(1, size[0] + 1)]
    while True:
        vase, porter, *rest = map(int, rng.permutation(squares)[len(squares) // 4 :])
        if len(shortest_walks({porter, *rest}, porter)) == len(rest) + 1:
            pads = tuple(rest[: len(colours)])
            return Puzzle(frozenset({vase, porter, *rest}), pads, pads, colours, vase, porter)


def _search_backwards(solved: Puzzle, pushes: int) -> Iterator[tuple[Puzzle, tuple[Push, ...]]]:
    """Yield each puzzle that is exactly `pushes` pushes away from the solved one, with its solution."""
    floor = sum(1 << square for square in solved.floor - {solved.vase})
    are_alike = len(set(solved.colours)) == 1

    def position(crates: tuple[int, ...], porter: int) -> _Position:
        free, reach, before = floor - sum(1 << square for square in crates), 1 << porter, 0
        while reach != before:
            before, reach = reach, (reach | reach << 1 | reach >> 1 | reach << STRIDE | reach >> STRIDE) & free
        return tuple(sorted(crates)) if are_alike else crates, reach

    solutions: dict[_Position, tuple[Push, ...]] = {position(solved.pads, each): () for each in sorted(solved.free)}
    for crates, reach in (waiting := list(solutions)):
        solution = solutions[crates, reach]
        if len(solution) == pushes:
            yield replace(solved, crates=crates, porter=reach.bit_length() - 1), solution
        elif len(solutions) > _MAX_POSITIONS:
            return
        else:
            for index, square in enumerate(crates):
                for step in STEPS.values():
                    if reach >> square - step & 1 and reach >> square - 2 * step & 1:
                        earlier = position((*crates[:index], square - step, *crates[index + 1 :]), square - 2 * step)
                        if earlier not in solutions:
                            solutions[earlier] = ((square - step, step), *solution)
                            waiting.append(earlier)
