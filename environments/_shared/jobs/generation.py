"""What several jobs draw from: names, and photographs of cartons on shelves."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

MARKS = 9
"""The number of different labels on cartons: three shapes in three colours."""


class Names(Frozen):
    """The names that worlds are filled from."""

    people: tuple[tuple[str, str], ...]
    """Pairs of names that look alike."""
    firms: tuple[str, ...]
    endings: tuple[str, ...]
    towns: tuple[str, ...]
    goods: tuple[tuple[str, str], ...]
    """Pairs of articles that look alike."""
    stores: tuple[str, ...]
    roles: tuple[str, ...]

    def crowd(self, rng: Random, count: int) -> list[str]:
        """Return the names of `count` people, in which each even place starts a pair of look-alikes."""
        return [name for pair in rng.sample(self.people, (count + 1) // 2) for name in rng.sample(pair, 2)][:count]


@cache
def names() -> Names:
    """Return the shipped names."""
    document = read_yaml(Path(__file__).with_name("names.yaml"))
    return document.parse(Names, document.data)


class Carton(NamedTuple):
    """A carton in a photograph. Its position and size are in pixels, and rows count from the top."""

    mark: int
    is_torn: bool
    row: int
    x: int
    width: int
    height: int


def shelve(rng: Random, marks: Sequence[int], width: int) -> list[Carton]:
    """Put one carton for each mark on shelves `width` pixels wide, in a random order. About a sixth are torn."""
    cartons, row, x = [], 0, 14
    for mark in rng.sample(marks, len(marks)):
        wide, gap = rng.randint(40, 54), rng.choice([1, 2, 3, 12])
        if x + gap + wide > width - 12:
            row, x = row + 1, 14
        cartons.append(Carton(mark, rng.random() < 1 / 6, row, x + gap, wide, rng.randint(36, 48)))
        x += gap + wide
    return cartons
