"""Squares of a board. A square is its row times `STRIDE` plus its column, and a set of squares is a bit mask.

A board that is shifted as a mask has at most seven columns, so that the eighth keeps its rows apart.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

STRIDE = 8
STEPS = {"UP": -STRIDE, "DOWN": STRIDE, "LEFT": -1, "RIGHT": 1}
Numbers = NDArray[np.int64]
Masks = TypeVar("Masks", int, Numbers)
"""One mask, or an array of masks that have at most seven rows."""
Item = TypeVar("Item")


def name_of(square: int) -> str:
    """Return a square's name. The top left one is `A1`."""
    return f"{chr(ord('A') + square % STRIDE)}{square // STRIDE + 1}"


def rectangle(width: int, height: int) -> list[int]:
    """Return the squares of a board in reading order."""
    return [row * STRIDE + column for row in range(height) for column in range(width)]


def board_for(count: int) -> tuple[int, int]:
    """Return the width and height of the smallest board of which `count` squares are at most four fifths."""
    return next(size for size in ((4, 4), (5, 4), (5, 5), (6, 5), (6, 6)) if 4 * size[0] * size[1] >= 5 * count)


def mask_of(squares: Iterable[int]) -> int:
    """Return the mask of some distinct squares."""
    return sum(1 << square for square in squares)


def squares_in(mask: int) -> list[int]:
    """Return the squares of a mask in reading order."""
    squares = []
    while mask:
        squares.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return squares


def holds(mask: int, square: int) -> bool:
    """Return whether a mask holds a square, which may be off the board."""
    return square >= 0 and bool(mask >> square & 1)


def distance(first: int, second: int) -> int:
    """Return the number of steps between two squares on an empty board."""
    return abs(first // STRIDE - second // STRIDE) + abs(first % STRIDE - second % STRIDE)


def shifted(masks: Masks, step: int) -> Masks:
    """Move every square by a step."""
    return masks << step if step > 0 else masks >> -step


def flood(reach: Masks, free: Masks) -> Masks:
    """Return the free squares that can be walked to from those in `reach`."""
    while True:
        grown: Any = (reach | reach << 1 | reach >> 1 | reach << STRIDE | reach >> STRIDE) & free
        same = grown == reach
        if same if isinstance(same, bool) else same.all():
            return reach
        reach = grown


def is_connected(floor: int) -> bool:
    """Return whether every square of a floor can be walked to from every other."""
    return flood(floor & -floor, floor) == floor


def carve(rng: np.random.Generator, width: int, height: int, count: int) -> int:
    """Return a random connected floor of `count` squares."""
    floor = mask_of(rectangle(width, height))
    while floor.bit_count() > count:
        smaller = floor ^ 1 << pick(rng, squares_in(floor))
        floor = smaller if is_connected(smaller) else floor
    return floor


def with_wall_moved(rng: np.random.Generator, floor: int, board: int, keep: int = 0) -> int:
    """Return a floor with one wall of a board moved to a square outside `keep`, or unchanged if that would split it."""
    walls, bare = squares_in(board ^ floor), squares_in(floor & ~keep)
    changed = floor ^ 1 << pick(rng, walls) ^ 1 << pick(rng, bare) if walls and bare else floor
    return changed if is_connected(changed) else floor


def pick(rng: np.random.Generator, items: Sequence[Item]) -> Item:
    """Return one item at random."""
    return items[int(rng.integers(len(items)))]


def sample(rng: np.random.Generator, items: Sequence[Item], count: int) -> tuple[Item, ...]:
    """Return `count` different items at random."""
    return tuple(items[index] for index in rng.permutation(len(items))[:count])
