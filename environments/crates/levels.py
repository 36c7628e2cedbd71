"""Seeded levels, found by a breadth-first search that pulls crates away from their pads."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from .room import STEPS, STRIDE, Push, Room, walks

_MOST_POSITIONS = 6000
_TRIES = 400
_Position = tuple[tuple[int, ...], int]
"""The crates, and the squares that the porter can reach, as bits."""


@lru_cache(maxsize=64)
def level(seed: int, size: tuple[int, int], colours: tuple[str, ...], pushes: int) -> tuple[Room, tuple[Push, ...]]:
    """A room that takes exactly so many pushes and defeats greed, with its solution."""
    rng = np.random.default_rng(seed)
    for _ in range(_TRIES):
        solved = _solved_room(rng, size, colours)
        for room, solution in _pulled(solved, pushes):
            if not any(map(room.is_home, range(len(colours)))) and any(room.pushes([room.vase])) and _beats_greed(room):
                return room, solution
    raise ValueError(f"no room with these settings takes {pushes} pushes, in {_TRIES} tries")


def greedy_push(room: Room) -> Push | None:
    """One that brings a crate nearer to a pad of its colour."""

    def distance(square: int, colour: str) -> int:
        pads = (pad for pad, its in zip(room.pads, room.colours, strict=True) if its == colour)
        away = (abs(pad // STRIDE - square // STRIDE) + abs(pad % STRIDE - square % STRIDE) for pad in pads)
        return min(away)

    colour_at = dict(zip(room.crates, room.colours, strict=True))
    nearer = (
        (at, step)
        for at, step in room.pushes(room.crates)
        if distance(at + step, colour_at[at]) < distance(at, colour_at[at])
    )
    return next(nearer, None)


def _beats_greed(room: Room) -> bool:
    while push := greedy_push(room):
        room = replace(room, porter=push[0] - push[1]).after(push[1])
    return not all(map(room.is_home, range(len(room.crates))))


def _solved_room(rng: np.random.Generator, size: tuple[int, int], colours: tuple[str, ...]) -> Room:
    squares = [row * STRIDE + column for row in range(1, size[1] + 1) for column in range(1, size[0] + 1)]
    while True:
        vase, porter, *rest = map(int, rng.permutation(squares)[len(squares) // 4 :])
        if len(walks({porter, *rest}, porter)) == len(rest) + 1:
            pads = tuple(rest[: len(colours)])
            return Room(frozenset({vase, porter, *rest}), pads, pads, colours, vase, porter)


def _pulled(solved: Room, pushes: int) -> Iterator[tuple[Room, tuple[Push, ...]]]:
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
        elif len(solutions) > _MOST_POSITIONS:
            return
        else:
            for index, square in enumerate(crates):
                for step in STEPS.values():
                    if reach >> square - step & 1 and reach >> square - 2 * step & 1:
                        earlier = position((*crates[:index], square - step, *crates[index + 1 :]), square - 2 * step)
                        if earlier not in solutions:
                            solutions[earlier] = ((square - step, step), *solution)
                            waiting.append(earlier)
